package fugue

// A cursor is the place of the run last read or changed.
type cursor struct {
	leaf *leaf
	slot int
	// The visible code points before the run, or none if not known, and if that
	// is known, before the leaf.
	pos, leafPos int32
}

// run takes a remainder that changes nothing, but spares a bounds check.
func (c *cursor) run() *Run { return &c.leaf.runs[uint(c.slot)%leafRuns] }

func (t *tree) moveTo(l *leaf, slot int) {
	if l != t.leaf {
		t.flush()
	}
	t.cursor = cursor{l, slot, none, none}
}

// seek moves the cursor to the run that holds c.
func (t *tree) seek(c Char) {
	if !t.run().holds(c) {
		t.jump(c)
	}
}

func (t *tree) jump(c Char) { t.moveTo(t.find(c)) }

// advance moves the cursor to the next run, if there is one.
func (t *tree) advance() bool {
	if t.slot+1 == t.leaf.n {
		next := t.leafAt(t.leaf.next)
		if next != nil {
			t.moveTo(next, 0)
		}
		return next != nil
	}
	t.step()
	return true
}

// step moves the cursor to the next run in its leaf.
func (t *tree) step() {
	if t.pos >= 0 {
		t.pos += t.run().points()
	}
	t.slot++
}

// points returns the visible length of r, without a branch.
func (r *Run) points() int32 { return r.Len & ((r.Deletes - 1) >> 31) }

// seekPosition moves the cursor to the run that shows code point pos.
func (t *tree) seekPosition(pos int32) {
	l, slot, start := t.leaf, t.slot, t.pos
	leafSize := t.branches[l.parent].children[l.slot].size.Points + t.size.Points - t.flushed.size.Points
	if start < 0 || uint32(pos-t.leafPos) >= uint32(leafSize) {
		t.flush()
		id, rest := t.root.id, pos
		for range t.height {
			children := &t.branches[id].children
			i := 0
			for ; rest >= children[i].size.Points; i++ {
				rest -= children[i].size.Points
			}
			id, leafSize = children[i].id, children[i].size.Points
		}
		l, slot, start = t.leaves[id], 0, pos-rest
		t.leaf, t.leafPos = l, start
		if rest > leafSize/2 { // the end is nearer
			slot, start = l.n, start+leafSize
		}
		t.trail.add(l)
	}
	for pos < start {
		slot--
		start -= l.runs[slot].points()
	}
	for ; pos >= start+l.runs[slot].points(); slot++ {
		start += l.runs[slot].points()
	}
	t.slot, t.pos = slot, start
}

// seekUnit moves the cursor to the run that shows UTF-16 unit pos, and returns
// the unit at which that run starts.
func (t *tree) seekUnit(pos int32) int32 {
	if t.size.Points == t.size.Units {
		t.seekPosition(pos)
		return t.pos
	}
	t.flush()
	var before Size
	id := t.root.id
	for range t.height {
		children := &t.branches[id].children
		slot := 0
		for ; pos >= before.Units+children[slot].size.Units; slot++ {
			before = before.plus(children[slot].size)
		}
		id = children[slot].id
	}
	t.cursor = cursor{t.leaves[id], 0, before.Points, before.Points}
	t.trail.add(t.leaf)
	for {
		end := before.plus(t.measure(*t.run()))
		if pos < end.Units {
			return before.Units
		}
		before = end
		t.advance()
	}
}

// offsetOfCursor returns the size of the text before the cursor's run. What
// has not been flushed is no part of it, since it lies in the cursor's own leaf.
func (t *tree) offsetOfCursor() Size {
	var offset Size
	for i := range t.slot {
		offset = offset.plus(t.measure(t.leaf.runs[i]))
	}
	for n := &t.leaf.node; n.parent != none; {
		parent := t.branches[n.parent]
		for _, c := range parent.children[:n.slot] {
			offset = offset.plus(c.size)
		}
		n = &parent.node
	}
	return offset
}
