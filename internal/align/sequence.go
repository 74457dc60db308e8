package align

import (
	"cmp"
	"slices"
)

const (
	// anchorDepth bounds how often the gaps between anchors are searched for
	// anchors of their own.
	anchorDepth = 4
	// searchWidth is the number of edits up to which a gap with no anchors
	// gets a shortest edit. The work for each element is in proportion to it.
	searchWidth = 64
)

// Sequences returns the edits that take one sequence to another, as spans of
// indexes. Elements that occur once in each are matched first, since they are
// the least likely to be equal by chance.
func Sequences[T comparable](from, to []T) []Edit {
	d := differ[T]{old: from, new: to}
	d.compare(Span{0, len(from)}, Span{0, len(to)}, anchorDepth)
	d.match(len(from), len(to), 0)
	return d.edits
}

// A differ turns matches, which it must find in order, into edits.
type differ[T comparable] struct {
	old, new     []T
	oldAt, newAt int // just after the last match
	edits        []Edit
}

func (d *differ[T]) match(i, j, n int) {
	if i > d.oldAt || j > d.newAt {
		d.edits = append(d.edits, Edit{Old: Span{d.oldAt, i}, New: Span{d.newAt, j}})
	}
	d.oldAt, d.newAt = i+n, j+n
}

func (d *differ[T]) compare(a, b Span, depth int) {
	for a.Len() > 0 && b.Len() > 0 && d.old[a.From] == d.new[b.From] {
		d.match(a.From, b.From, 1)
		a.From++
		b.From++
	}
	suffix := 0
	for a.Len() > 0 && b.Len() > 0 && d.old[a.To-1] == d.new[b.To-1] {
		a.To--
		b.To--
		suffix++
	}
	if a.Len() > 0 && b.Len() > 0 {
		d.compareMiddle(a, b, depth)
	}
	if suffix > 0 {
		d.match(a.To, b.To, suffix)
	}
}

func (d *differ[T]) compareMiddle(a, b Span, depth int) {
	olds, news, anchors := d.shared(a, b)
	if len(anchors) == 0 || depth == 0 {
		for len(olds) > 0 && len(news) > 0 {
			x, y := d.search(olds, news)
			olds, news = olds[x:], news[y:]
		}
		return
	}
	for _, anchor := range Chain(anchors) {
		d.compare(Span{a.From, anchor.Old}, Span{b.From, anchor.New}, depth-1)
		d.match(anchor.Old, anchor.New, 1)
		a.From, b.From = anchor.Old+1, anchor.New+1
	}
	d.compare(a, b, depth-1)
}

// An element is a member of a sequence, with a number for its value.
type element struct{ at, value int32 }

// shared returns the elements of each span whose value is in the other too,
// and a link for each value that is in both just once.
func (d *differ[T]) shared(a, b Span) (olds, news []element, anchors []Link) {
	type tally struct{ inOld, inNew, oldAt int32 }
	var tallies []tally
	values := map[T]int32{}
	olds = make([]element, 0, a.Len())
	for i := a.From; i < a.To; i++ {
		value, seen := values[d.old[i]]
		if !seen {
			value = int32(len(tallies))
			values[d.old[i]] = value
			tallies = append(tallies, tally{oldAt: int32(i)})
		}
		tallies[value].inOld++
		olds = append(olds, element{int32(i), value})
	}
	news = make([]element, 0, b.Len())
	for j := b.From; j < b.To; j++ {
		if value, seen := values[d.new[j]]; seen {
			tallies[value].inNew++
			news = append(news, element{int32(j), value})
		}
	}
	for _, e := range news {
		if t := tallies[e.value]; t.inOld == 1 && t.inNew == 1 {
			anchors = append(anchors, Link{Old: int(t.oldAt), New: int(e.at), Weight: 1})
		}
	}
	olds = slices.DeleteFunc(olds, func(e element) bool { return tallies[e.value].inNew == 0 })
	return olds, news, anchors
}

// search is Myers's greedy algorithm, cut off at searchWidth edits. It records
// the matches on the path that got furthest, and returns where that ended.
func (d *differ[T]) search(olds, news []element) (x, y int) {
	// reach[e][i] is the furthest x after e edits of which i are deletions. It
	// lies on the diagonal x-y = 2i-e, and is -1 if that is out of bounds.
	var reach [searchWidth + 1][searchWidth + 1]int32
	step := func(e, i int) (x, previous int) {
		x = -1
		if e == 0 {
			return 0, 0
		}
		if i < e && reach[e-1][i] >= 0 && int(reach[e-1][i])-(2*i-e) <= len(news) {
			x, previous = int(reach[e-1][i]), i
		}
		if i > 0 && reach[e-1][i-1] >= 0 && int(reach[e-1][i-1]) < len(olds) && int(reach[e-1][i-1]) >= x {
			x, previous = int(reach[e-1][i-1])+1, i-1
		}
		return x, previous
	}
	var edits, deletions int
	for e := 0; e <= searchWidth && x+y < len(olds)+len(news); e++ {
		for i := 0; i <= e; i++ {
			px, _ := step(e, i)
			py := px - (2*i - e)
			for px >= 0 && px < len(olds) && py < len(news) && olds[px].value == news[py].value {
				px++
				py++
			}
			reach[e][i] = int32(px)
			if px >= 0 && px+py > x+y {
				x, y, edits, deletions = px, py, e, i
			}
		}
	}
	var path [searchWidth + 1]int
	for e := edits; e >= 0; e-- {
		path[e] = deletions
		_, deletions = step(e, deletions)
	}
	for e, i := range path[:edits+1] {
		for px, _ := step(e, i); px < int(reach[e][i]); px++ {
			d.match(int(olds[px].at), int(news[px-(2*i-e)].at), 1)
		}
	}
	return x, y
}

// A Link proposes to match one place in an old sequence with one in a new.
type Link struct{ Old, New, Weight int }

// Chain returns the heaviest set of links that do not cross or share a place,
// in order. Weights must be positive. It reorders links.
func Chain(links []Link) []Link {
	// Among links with one New, descending Old keeps any two out of one chain.
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(a.New-b.New, b.Old-a.Old) })
	olds := make([]int, len(links))
	for i, link := range links {
		olds[i] = link.Old
	}
	slices.Sort(olds)

	// Chains are named by their last link, counted from 1. best is a Fenwick
	// tree over the ranks of Old, holding the heaviest chain that ends there.
	type chain struct{ weight, previous int }
	chains := make([]chain, len(links)+1)
	best := make([]int, len(links)+1)
	heaviestBelow := func(rank int) (heaviest int) {
		for ; rank > 0; rank &= rank - 1 {
			if chains[best[rank]].weight > chains[heaviest].weight {
				heaviest = best[rank]
			}
		}
		return heaviest
	}
	for i, link := range links {
		rank, _ := slices.BinarySearch(olds, link.Old)
		previous := heaviestBelow(rank)
		chains[i+1] = chain{chains[previous].weight + link.Weight, previous}
		for rank++; rank < len(best); rank += rank & -rank {
			if chains[i+1].weight > chains[best[rank]].weight {
				best[rank] = i + 1
			}
		}
	}
	var heaviest []Link
	for i := heaviestBelow(len(links)); i > 0; i = chains[i].previous {
		heaviest = append(heaviest, links[i-1])
	}
	slices.Reverse(heaviest)
	return heaviest
}
