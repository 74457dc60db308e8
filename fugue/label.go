package fugue

import "iter"

// An Edge is the boundary just before or just after a character. Text inserted
// between two characters lands after the first one's edge and before the
// second one's. The ends of a Sequence are After(Start) and Before(End).
type Edge struct {
	Char  Char
	After bool
}

// Before returns the edge just before c.
func Before(c Char) Edge { return Edge{c, false} }

// After returns the edge just after c.
func After(c Char) Edge { return Edge{c, true} }

// precedes reports whether a stands before b.
func (s *Sequence) precedes(a, b Edge) bool {
	if a.Char == b.Char {
		return !a.After && b.After
	}
	return s.Rank(a.Char) < s.Rank(b.Char)
}

// LabelsOf returns the own label of c, and that of the gap after it.
func (s *Sequence) LabelsOf(c Char) (char, gap Label) {
	s.seek(c)
	r := s.run()
	if c == r.Last() {
		return r.Label, r.Gap
	}
	return r.Label, r.Label
}

// Covers iterates over the labels that c and the gap after it share with whole
// subtrees. They count as much as its own.
func (s *Sequence) Covers(c Char) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		if !s.covered {
			return
		}
		for n := &s.leafOf(c).node; n.parent != none; {
			parent := s.branches[n.parent]
			if cover := parent.children[n.slot].cover; cover != 0 && !yield(cover) {
				return
			}
			n = &parent.node
		}
	}
}

// Relabel passes one label of each character and gap between two edges through
// change: its own, or one of its covers. So it costs O(log n) however much lies
// between. If the edges are in the wrong order, nothing does. It reports whether
// it changed a cover.
func (s *Sequence) Relabel(from, to Edge, change func(Label) Label) (covered bool) {
	if !s.precedes(from, to) {
		return false
	}
	if to.Char != End {
		s.cutAt(to)
	}
	s.cutAt(from)
	first, start := s.leaf, halfSlot(s.slot, from)
	last := s.lastLeaf()
	end := 2 * last.n
	if to.Char != End {
		last, end = s.find(to.Char)
		end = halfSlot(end, to)
	}
	if first == last {
		first.relabel(start, end, change)
		return false
	}
	first.relabel(start, 2*first.n, change)
	last.relabel(0, end, change)
	cover := func(children []child) {
		for i := range children {
			children[i].cover, s.covered, covered = change(children[i].cover), true, true
		}
	}
	left, right := &first.node, &last.node
	for left.parent != right.parent {
		a, b := s.branches[left.parent], s.branches[right.parent]
		cover(a.children[left.slot+1 : a.n])
		cover(b.children[:right.slot])
		left, right = &a.node, &b.node
	}
	cover(s.branches[left.parent].children[left.slot+1 : right.slot])
	return covered
}

// halfSlot numbers the labels of a leaf in order, two to a run, and returns the
// first after an edge of the run in a slot.
func halfSlot(slot int, e Edge) int {
	if e.After {
		return 2*slot + 1
	}
	return 2 * slot
}

func (l *leaf) relabel(from, to int, change func(Label) Label) {
	for i := from; i < to; i++ {
		if r := &l.runs[i/2]; i%2 == 0 {
			r.Label = change(r.Label)
		} else {
			r.Gap = change(r.Gap)
		}
	}
}

// cutAt makes e an end of a run, and leaves the cursor on that run.
func (s *Sequence) cutAt(e Edge) {
	s.seek(e.Char)
	if e.After {
		s.cutAfter(e.Char)
	} else {
		s.cutBefore(e.Char)
	}
}
