package marks

import "github.com/descant-text/descant/fugue"

// Winners collects the marks that decide the formatting somewhere, unmarks included.
type Winners struct {
	reader *Reader
	won    []bool // by mark
	added  map[*[2]standings]bool
}

// Winners returns an empty collection of the marks that r reads.
func (r *Reader) Winners() *Winners {
	return &Winners{r, make([]bool, r.set.Len()), map[*[2]standings]bool{}}
}

// Add collects the winners on c, or on the gap after it, given the own label of either.
func (w *Winners) Add(c fugue.Char, label fugue.Label) {
	w.add(&w.reader.outcome(w.reader.Cover(c), label).standings)
}

func (w *Winners) add(s *standings) {
	for _, mark := range s.list {
		w.won[mark] = true
	}
	if s.halves != nil && !w.added[s.halves] {
		w.added[s.halves] = true
		w.add(&s.halves[0])
		w.add(&s.halves[1])
	}
}

// Has reports whether a mark has been collected, given its number.
func (w *Winners) Has(mark int) bool { return w.won[mark] }
