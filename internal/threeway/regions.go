package threeway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/descant-text/descant/internal/align"
)

// A hunk is an edit by one side. Among whole lines it either inserts or
// deletes, and deletes one block at most: an edit in one of many deleted
// paragraphs then saves only that one.
type hunk struct {
	align.Edit
	by       Side
	bond     bond // with the same side's next hunk
	replaces span // the lines of the base that inserted lines stand in for
}

// A bond says how far two hunks read as one change.
type bond uint8

const (
	apart bond = iota
	loose      // an overlap in one takes in the other
	tight      // so little is left between them that to write there is an overlap
)

// A cluster is hunks that touch the same text, or one alone. Each character in
// its stretch of the base is deleted by at least one of them.
type cluster struct {
	hunks []hunk
	place
	isEcho bool // it inserts words that the other side typed right beside it
}

// A place is a stretch of the base, and what each side has for it.
type place struct {
	base  span
	sides [2]span
}

// A region is a run of clusters that bonds hold together.
type region []cluster

func (r region) place() place {
	p, last := r[0].place, r[len(r)-1].place
	p.base.To, p.sides[Current].To, p.sides[Saved].To = last.base.To, last.sides[Current].To, last.sides[Saved].To
	return p
}

func (m *merger) regions() []region {
	hunks := append(m.hunks(Current), m.hunks(Saved)...)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Or(a.Old.From-b.Old.From, a.rank()-b.rank()) })
	clusters := clustersOf(hunks)
	m.findEchoes(clusters)
	var regions []region
	var open [2]bond
	first := 0
	for i, c := range clusters {
		for _, h := range c.hunks {
			open[h.by] = h.bond
		}
		if open == [2]bond{} {
			regions = append(regions, clusters[first:i+1])
			first = i + 1
		}
	}
	return regions
}

// rank orders hunks at one place: new lines, new words, and then the rest.
func (h hunk) rank() int {
	switch {
	case h.Old.Len() > 0:
		return 2
	case h.Lines:
		return 0
	}
	return 1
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
	insertAlike := a.rank() == b.rank() && a.Old.Len() == 0
	// Words put at the start of a line are part of it, and so is a line joined to it.
	entersDeletedLine := !a.Lines && b.Lines && b.Old.Len() > 0
	return insertAlike || entersDeletedLine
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

func (m *merger) hunks(by Side) []hunk {
	edits := m.sides[by].Edits
	hunks := make([]hunk, 0, len(edits))
	for _, e := range edits {
		if e.Lines {
			hunks = m.appendLineHunks(hunks, e, by)
		} else {
			hunks = append(hunks, hunk{Edit: e, by: by})
		}
	}
	m.bondWords(hunks)
	return hunks
}

// appendLineHunks splits an edit of whole lines. The new blocks stand in for as
// many of the old, and are bound to those.
func (m *merger) appendLineHunks(hunks []hunk, e align.Edit, by Side) []hunk {
	first, at := len(hunks), m.insertionPoint(e, by)
	deleted := m.base.blocks(e.Old)
	for _, block := range deleted {
		hunks = append(hunks, hunk{Edit: align.Edit{Old: block, Lines: true}, by: by})
	}
	if e.New.Len() == 0 {
		return hunks
	}
	insertion := hunk{Edit: align.Edit{Old: span{From: at, To: at}, New: e.New, Lines: true}, by: by}
	replaced := min(len(deleted), len(m.sides[by].blocks(e.New)))
	if replaced > 0 {
		insertion.replaces = span{From: e.Old.From, To: deleted[replaced-1].To}
	}
	ahead, _ := slices.BinarySearchFunc(deleted, at, func(block span, at int) int { return block.From - at })
	hunks = slices.Insert(hunks, first+ahead, insertion)
	for i := range max(replaced, ahead) {
		hunks[first+i].bond = loose
	}
	return hunks
}

// insertionPoint chooses where among the lines that e deletes its new ones go:
// first, unless the other side inserted much the same lines further on.
func (m *merger) insertionPoint(e align.Edit, by Side) int {
	other := &m.sides[by.other()]
	var longest align.Edit
	for _, o := range other.Edits[other.editAfter(e.Old.From):] {
		if o.Old.From > e.Old.To {
			break
		}
		if o.Lines && o.Old.From > e.Old.From && o.New.Len() > longest.New.Len() && (o.Old.Len() == 0 || o.Old.From < e.Old.To) {
			longest = o
		}
	}
	var added [2]span
	if added[by], added[by.other()] = e.New, longest.New; e.New.Len() > 0 && longest.New.Len() > 0 {
		if unshared := m.unsharedBlocks(added); len(unshared) != 1 || unshared[0] != added {
			return longest.Old.From
		}
	}
	return e.Old.From
}

// bondWords binds the hunks in a line that are larger than what lies between
// them. Such text is mostly a chance match, like "the" in a rewritten sentence.
func (m *merger) bondWords(hunks []hunk) {
	between := func(i int) (text string, ok bool) {
		a, b := hunks[i], hunks[i+1]
		if a.Lines || b.Lines || m.respaces(a) || m.respaces(b) {
			return "", false
		}
		text = m.base.String[a.Old.To:b.Old.From]
		return text, !strings.Contains(text, "\n")
	}
	// after[i] is the size of hunk i and of those that follow it word for word.
	after := make([]int, len(hunks))
	for i, h := range slices.Backward(hunks) {
		if after[i] = h.size(); i+1 == len(hunks) {
			continue
		}
		if text, ok := between(i); ok && align.IsBlank(text) {
			hunks[i].bond = tight
			after[i] += len(text) + after[i+1]
		}
	}
	before := 0
	for i := range len(hunks) - 1 {
		before += hunks[i].size()
		text, ok := between(i)
		switch smaller := min(before, after[i+1]); {
		case hunks[i].bond == tight:
		case ok && 3*len(text) <= smaller:
			hunks[i].bond = tight
		case ok && len(text) <= smaller:
			hunks[i].bond = loose
		default:
			before = 0
		}
	}
}

func (h hunk) size() int { return max(h.Old.Len(), h.New.Len()) }

func (m *merger) typed(h hunk) string { return m.sides[h.by].Slice(h.New) }

// respaces reports whether h only swaps white space, as rewrapping does.
func (m *merger) respaces(h hunk) bool {
	return !h.Lines && h.Old.Len() > 0 && h.New.Len() > 0 && align.IsBlank(m.base.Slice(h.Old)) && align.IsBlank(m.typed(h))
}
