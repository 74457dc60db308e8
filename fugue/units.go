package fugue

import "slices"

// Widen records that c takes two UTF-16 units. Call it for such characters in
// ascending order.
func (s *Sequence) Widen(c Char) {
	s.seek(c)
	s.wide = append(s.wide, c)
	if s.run().Deletes == 0 {
		s.resize(Size{Units: 1})
	}
}

// Units returns the length in UTF-16 units of the characters of r, visible or not.
func (s *Sequence) Units(r Run) int { return int(r.Len + s.wideCount(r.First, r.end())) }

// CharAtUnit returns the character that covers a unit of r, and whether that
// unit is the second of its two.
func (s *Sequence) CharAtUnit(r Run, unit int) (c Char, inside bool) {
	c = r.First + Char(unit)
	for _, wide := range s.wideIn(r.First, r.end()) {
		if wide >= c {
			break
		}
		if c--; c == wide {
			return c, true
		}
	}
	return c, false
}

func (t *tree) wideIn(first, end Char) []Char {
	from, _ := slices.BinarySearch(t.wide, first)
	n, _ := slices.BinarySearch(t.wide[from:], end)
	return t.wide[from : from+n]
}

func (t *tree) wideCount(first, end Char) int32 {
	if t.wide == nil {
		return 0
	}
	return int32(len(t.wideIn(first, end)))
}

// measure returns the visible size of r.
func (t *tree) measure(r Run) Size {
	if r.Deletes > 0 {
		return Size{}
	}
	return Size{r.Len, r.Len + t.wideCount(r.First, r.end())}
}
