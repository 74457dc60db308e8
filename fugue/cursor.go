package fugue

// A cursor is the place of the run last read or changed.
type cursor struct {
	leaf *leaf
	slot int
	pos  int32 // visible code points before the run, or none if not known
}

// run takes a remainder that changes nothing, but spares a bounds check.
func (c *cursor) run() *Run { return &c.leaf.runs[uint(c.slot)%leafRuns] }

func (t *tree) moveTo(l *leaf, slot int) {
	if l != t.leaf {
		t.flush()
	}
	t.cursor = cursor{l, slot, none}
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
	if t.pos >= 0 {
		t.pos += t.run().points()
	}
	t.slot++
	return true
}

func (r Run) points() int32 {
	if r.Deletes > 0 {
		return 0
	}
	return r.Len
}

// seekPosition moves the cursor to the run that shows code point pos.
func (t *tree) seekPosition(pos int32) {
	leafSize := t.branches[t.leaf.parent].children[t.leaf.slot].size.Points + t.pending.Points
	if t.pos >= 0 && max(pos-t.pos, t.pos-pos) <= leafSize && t.scanLeaf(pos) {
		return
	}
	t.flush()
	id, rest := t.root.id, pos
	for range t.height {
		children := &t.branches[id].children
		slot := 0
		for ; rest >= children[slot].size.Points; slot++ {
			rest -= children[slot].size.Points
		}
		id = children[slot].id
	}
	t.cursor = cursor{t.leaves[id], 0, pos - rest}
	t.scanLeaf(pos)
}

// scanLeaf is seekPosition within the cursor's leaf. It reports success.
func (t *tree) scanLeaf(pos int32) bool {
	runs, slot, start := t.leaf.runs[:t.leaf.n], t.slot, t.pos
	for pos < start {
		if slot--; slot < 0 {
			return false
		}
		start -= runs[slot].points()
	}
	for ; slot < len(runs); slot++ {
		end := start + runs[slot].points()
		if pos < end {
			t.slot, t.pos = slot, start
			return true
		}
		start = end
	}
	return false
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
	t.cursor = cursor{t.leaves[id], 0, before.Points}
	for {
		end := before.plus(t.measure(*t.run()))
		if pos < end.Units {
			return before.Units
		}
		before = end
		t.advance()
	}
}

// offsetOfCursor returns the size of the text before the cursor's run. The
// pending change is no part of it, since it lies in the cursor's own leaf.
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
