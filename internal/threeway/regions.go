package threeway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/descant-text/descant/internal/align"
)

// A cluster is hunks that touch the same text, or one alone. Each character in
// its stretch of the base is deleted by at least one of them.
type cluster struct {
	hunks []hunk
	place
	isEcho bool // it inserts words that the other side typed right beside it

	continuesCompound bool // that the cluster before edits too
}

// A place is a stretch of the base, and what each side has for it.
type place struct {
	base  span
	sides [2]span
}

// extendedTo returns p with more of the base, which neither side changed.
func (p place) extendedTo(base span) place {
	for by := range p.sides {
		p.sides[by].From += base.From - p.base.From
		p.sides[by].To += base.To - p.base.To
	}
	p.base = base
	return p
}

// A region is a run of clusters that bonds and compounds hold together.
type region []cluster

func (r region) place() place {
	p, last := r[0].place, r[len(r)-1].place
	p.base.To, p.sides[Current].To, p.sides[Saved].To = last.base.To, last.sides[Current].To, last.sides[Saved].To
	return p
}

func (m *merger) regions() []region {
	hunks := append(m.hunks(Current), m.hunks(Saved)...)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Or(a.Old.From-b.Old.From, cmp.Compare(a.kind, b.kind)) })
	clusters := clustersOf(hunks)
	m.findEchoes(clusters)
	var regions []region
	var open [2]bond
	first := 0
	for i, c := range clusters {
		for _, h := range c.hunks {
			open[h.by] = h.bond
		}
		if i+1 < len(clusters) && m.shareCompound(c, clusters[i+1]) {
			clusters[i+1].continuesCompound = true
		} else if open == [2]bond{} {
			regions = append(regions, clusters[first:i+1])
			first = i + 1
		}
	}
	return regions
}

func clustersOf(hunks []hunk) []cluster {
	var clusters []cluster
	var shift [2]int // how much each side's hunks so far lengthen the text
	for len(hunks) > 0 {
		c := cluster{place: place{base: hunks[0].Old}}
		n, last := 1, hunks[0] // last is the hunk that reaches furthest
		for ; n < len(hunks) && meet(last, hunks[n]); n++ {
			if hunks[n].Old.To >= last.Old.To {
				last = hunks[n]
			}
		}
		c.hunks, hunks, c.base.To = hunks[:n], hunks[n:], last.Old.To
		for by := range c.sides {
			c.sides[by].From = c.base.From + shift[by]
		}
		for _, h := range c.hunks {
			shift[h.by] += h.New.Len() - h.Old.Len()
		}
		for by := range c.sides {
			c.sides[by].To = c.base.To + shift[by]
		}
		clusters = append(clusters, c)
	}
	return clusters
}

// meet reports whether a hunk and a later one cannot be applied each alone.
func meet(a, b hunk) bool {
	if a.Old.To != b.Old.From || a.by == b.by {
		return a.Old.To > b.Old.From
	}
	switch {
	case a.kind == b.kind && a.kind != changesText:
		return true // two insertions at one place
	case b.kind == endsRow:
		return a.Lines // a cell is part of the row that it joins
	case b.kind == insertsLines:
		return !a.Lines // it comes between two lines that a joins
	}
	// Words put at the start of a line are part of it, and so is a line joined to it.
	return (!a.Lines || a.kind == startsRow) && b.Lines && b.kind == changesText
}

// findEchoes finds words that both sides added, where for one side they are the
// start or end of a longer edit and so not quite at the same place.
func (m *merger) findEchoes(clusters []cluster) {
	for i := 1; i < len(clusters); i++ {
		first, second := &clusters[i-1], &clusters[i]
		a, b := first.hunks[0], second.hunks[0]
		if len(first.hunks)+len(second.hunks) > 2 || first.isEcho || a.by == b.by || a.Lines || b.Lines ||
			strings.Trim(m.base.String[a.Old.To:b.Old.From], " ") != "" || align.IsBlank(m.typed(a)) || align.IsBlank(m.typed(b)) {
			continue
		}
		wordsOfA, wordsOfB := m.wordList(a.by, a.New), m.wordList(b.by, b.New)
		second.isEcho = b.Old.Len() == 0 && strings.HasSuffix(wordsOfA, wordsOfB)
		first.isEcho = a.Old.Len() == 0 && strings.HasPrefix(wordsOfB, wordsOfA) && !second.isEcho
	}
}
