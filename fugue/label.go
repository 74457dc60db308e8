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

// Precedes reports whether a stands before b.
func (s *Sequence) Precedes(a, b Edge) bool {
	if a.Char == b.Char {
		return !a.After && b.After
	}
	return s.Rank(a.Char) < s.Rank(b.Char)
}

// LabelsOf returns the label of c, and that of the gap after it.
func (s *Sequence) LabelsOf(c Char) (char, gap Label) {
	s.seek(c)
	r := s.run()
	if c == r.Last() {
		return r.Label, r.Gap
	}
	return r.Label, r.Label
}

// Relabel passes the label of every character and gap between two edges
// through change. If the edges are in the wrong order there are none.
func (s *Sequence) Relabel(from, to Edge, change func(Label) Label) {
	if !s.Precedes(from, to) {
		return
	}
	if to.Char != End {
		s.cutAt(to)
	}
	s.cutAt(from)
	skipChars := from.After
	for {
		r := s.run()
		if !skipChars {
			if to == Before(r.First) {
				return
			}
			r.Label = change(r.Label)
		}
		if to == After(r.Last()) {
			return
		}
		r.Gap = change(r.Gap)
		if skipChars = false; !s.advance() {
			return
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
