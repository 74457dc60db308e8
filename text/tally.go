package text

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/descant-text/descant/fugue"
)

// A tally gives every character a number, mostly 0. It is built as steps up
// and down, which sum turns into totals that the other methods can read.
type tally []count

// A count holds from one character up to the next count.
type count struct {
	first fugue.Char
	n     int
}

// add adds n to a range of characters.
func (t tally) add(first fugue.Char, chars int32, n int) tally {
	return append(t, count{first, n}, count{first + fugue.Char(chars), -n})
}

func (t tally) sum() tally {
	slices.SortFunc(t, func(a, b count) int { return cmp.Compare(a.first, b.first) })
	totals, total := t[:0], 0
	for _, step := range t {
		total += step.n
		if n := len(totals); n > 0 && totals[n-1].first == step.first {
			totals = totals[:n-1]
		}
		totals = append(totals, count{step.first, total})
	}
	return totals
}

// after returns the index of the first count that starts after c.
func (t tally) after(c fugue.Char) int {
	return sort.Search(len(t), func(i int) bool { return t[i].first > c })
}

// split cuts a run where the tally changes, and adds it to each piece's Deletes.
func (t tally) split(r fugue.Run) iter.Seq[fugue.Run] {
	return func(yield func(fugue.Run) bool) {
		for next := t.after(r.First); r.Len > 0; next++ {
			piece := r
			if next > 0 {
				piece.Deletes += int32(t[next-1].n)
			}
			if next < len(t) {
				piece.Len = min(r.Len, int32(t[next].first-r.First))
			}
			if !yield(piece) {
				return
			}
			r.First, r.Len = piece.Last()+1, r.Len-piece.Len
		}
	}
}
