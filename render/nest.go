package render

import (
	"cmp"
	"slices"

	"github.com/descant-text/descant/delta"
)

// A mark is an attribute of text, as the output spells it.
type mark struct {
	rank        rank
	open, close string
}

// A rank orders marks that cover the same text, outermost first.
type rank uint8

const (
	rankLink rank = iota
	rankChange
	rankOther
	rankItalic // outside bold, as CommonMark reads ***this***
	rankBold
	rankStrike
	rankCode
)

// A look is what a set of attributes means to a renderer.
type look struct {
	marks               []mark
	soft, hard          bool // its spaces are line breaks
	isHTML, isReference bool // its text is raw HTML, or footnote references
}

// note records an attribute that changes what text is, and reports whether key
// is one.
func (l *look) note(key string) bool {
	switch key {
	case "soft-break":
		l.soft = true
	case "hard-break":
		l.hard = true
	case "raw-html":
		l.isHTML = true
	case "footnote-ref":
		l.isReference = true
	default:
		return false
	}
	return true
}

// A run is a stretch of a line that has one look: text, or an embed.
type run struct {
	delta.Op
	*look
}

// A nester turns the marks of a line's runs, which overlap freely, into
// properly nested elements. The mark that lasts longest goes outermost, and a
// link is never cut in two.
type nester struct {
	open    []extent // outermost first
	waiting []extent // closed early, for another's sake, or not yet opened
}

// An extent is a mark, and the run before which it ends.
type extent struct {
	mark
	end int
}

// keep returns how many of the open marks can stay open for run i. The caller
// closes the others with pop, and then calls push.
func (n *nester) keep(runs []run, i int) int {
	keep := 0
	for keep < len(n.open) && n.open[keep].end > i {
		keep++
	}
	for _, m := range runs[i].marks {
		if i > 0 && slices.Contains(runs[i-1].marks, m) {
			continue
		}
		e := extent{m, i + 1}
		for e.end < len(runs) && slices.Contains(runs[e.end].marks, m) {
			e.end++
		}
		n.waiting = append(n.waiting, e)
		if m.rank == rankLink {
			if short := slices.IndexFunc(n.open[:keep], func(o extent) bool { return o.end < e.end }); short >= 0 {
				keep = short
			}
		}
	}
	return keep
}

// pop closes the innermost mark.
func (n *nester) pop() mark {
	last := n.open[len(n.open)-1]
	n.open, n.waiting = n.open[:len(n.open)-1], append(n.waiting, last)
	return last.mark
}

// push opens the marks that run i still lacks, and returns them.
func (n *nester) push(i int) []extent {
	from := len(n.open)
	for _, e := range n.waiting {
		if e.end > i {
			n.open = append(n.open, e)
		}
	}
	n.waiting = n.waiting[:0]
	if len(n.open) > from+1 {
		slices.SortStableFunc(n.open[from:], func(a, b extent) int {
			return cmp.Or(cmp.Compare(b.end, a.end), cmp.Compare(a.rank, b.rank))
		})
	}
	return n.open[from:]
}

// reset prepares for another line.
func (n *nester) reset() { n.open, n.waiting = n.open[:0], n.waiting[:0] }
