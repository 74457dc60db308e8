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
func (s *Sequence) Units(r Run) int { return int(r.Len) + len(s.wideIn(r)) }

// CharAtUnit returns the character that covers a unit of r, and whether that
// unit is the second of its two.
func (s *Sequence) CharAtUnit(r Run, unit int) (c Char, inside bool) {
	c = r.First + Char(unit)
	for _, wide := range s.wideIn(r) {
		if wide >= c {
			break
		}
		if c--; c == wide {
			return c, true
		}
	}
	return c, false
}

func (t *tree) wideIn(r Run) []Char {
	from, _ := slices.BinarySearch(t.wide, r.First)
	n, _ := slices.BinarySearch(t.wide[from:], r.end())
	return t.wide[from : from+n]
}

// measure returns the visible size of r.
func (t *tree) measure(r Run) Size {
	if r.Deletes > 0 {
		return Size{}
	}
	units := r.Len
	if t.wide != nil {
		units += int32(len(t.wideIn(r)))
	}
	return Size{r.Len, units}
}
