package fugue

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

// LabelsOf returns the own label of c, and that of the gap after it.
func (s *Sequence) LabelsOf(c Char) (char, gap Label) {
	s.seek(c)
	r := s.run()
	if c == r.Last() {
		return r.Label, r.Gap
	}
	return r.Label, r.Label
}

// IsPlainGap reports whether the gap after the visible character at a position
// surely has the same labels as that character and the next visible one.
func (s *Sequence) IsPlainGap(pos int) bool {
	c := s.At(pos)
	r := s.run()
	if c != r.Last() {
		return true
	}
	for i := s.slot + 1; i < s.leaf.n; i++ {
		if next := &s.leaf.runs[i]; next.Deletes == 0 {
			return r.Gap == r.Label && next.Label == r.Label
		}
	}
	return false
}

// Relabel passes one label of each character and gap between two edges through
// change: its own, or one of its covers. So it costs O(log n) however much lies
// between. If the edges are in the wrong order, nothing does. Equal labels may
// be passed just once.
//
// It returns a bound on the stretches of equal labels between the edges.
func (s *Sequence) Relabel(from, to Edge, change func(Label) Label) (stretches int) {
	last, end := s.cutAt(to)
	leaves := len(s.leaves)
	first, start := s.cutAt(from)
	if first == last || len(s.leaves) > leaves { // the second cut may have moved the first
		last, end = s.cutAt(to)
	}
	if first == last {
		return first.relabel(start, end, change)
	}
	if s.rankOf(first) > s.rankOf(last) {
		return 0
	}
	return first.relabel(start, 2*first.n, change) + last.relabel(0, end, change) + s.coverBetween(&first.node, &last.node, change)
}

// coverBetween is Relabel for the leaves between two others.
func (t *tree) coverBetween(left, right *node, change func(Label) Label) (stretches int) {
	capacity := 2 * leafRuns // of labels, in a child at the level in hand
	cover := func(children []child) {
		for i := range children {
			children[i].cover, t.covered = change(children[i].cover), true
		}
		stretches += capacity * len(children)
	}
	for ; left.parent != right.parent; capacity *= branchChildren {
		a, b := t.branches[left.parent], t.branches[right.parent]
		cover(a.children[left.slot+1 : a.n])
		cover(b.children[:right.slot])
		left, right = &a.node, &b.node
	}
	cover(t.branches[left.parent].children[left.slot+1 : right.slot])
	return stretches
}

func (l *leaf) relabel(from, to int, change func(Label) Label) (stretches int) {
	was, is := Label(-1), Label(0)
	for i := from; i < to; i++ {
		r := &l.runs[uint(i)/2%leafRuns]
		label := &r.Label
		if i%2 != 0 {
			label = &r.Gap
		}
		if *label != was {
			was, is, stretches = *label, change(*label), stretches+1
		}
		*label = is
	}
	return stretches
}

// cutAt makes e an end of a run, and leaves the cursor on that run. Numbering
// the labels of its leaf in order, two to a run, it returns the first after e.
func (s *Sequence) cutAt(e Edge) (l *leaf, label int) {
	if e.Char == End {
		l = s.lastLeaf()
		return l, 2 * l.n
	}
	s.seek(e.Char)
	if e.After {
		s.cutAfter(e.Char)
		return s.leaf, 2*s.slot + 1
	}
	s.cutBefore(e.Char)
	return s.leaf, 2 * s.slot
}
