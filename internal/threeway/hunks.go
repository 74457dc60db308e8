package threeway

import (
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
	kind     hunkKind
	bond     bond // with the same side's next hunk
	replaces span // the lines of the base that inserted lines stand in for
}

// A hunkKind orders the hunks at one place.
type hunkKind uint8

const (
	endsRow      hunkKind = iota // inserts cells at the end of the row before, or lines at that of a deleted block
	insertsLines                 // between lines, or between the cells of a row
	startsRow                    // likewise at the start of what is after
	insertsWords
	changesText // deletes or replaces
)

// A bond says how far two hunks read as one change.
type bond uint8

const (
	apart bond = iota
	loose      // an overlap in one takes in the other
	tight      // so little is left between them that to write there is an overlap
)

func (m *merger) hunks(by Side) []hunk {
	edits := m.sides[by].Edits
	hunks := make([]hunk, 0, len(edits))
	for _, e := range edits {
		switch {
		case e.Lines:
			hunks = m.appendLineHunks(hunks, e, by)
		case e.Old.Len() == 0:
			hunks = append(hunks, hunk{Edit: e, by: by, kind: insertsWords})
		default:
			hunks = append(hunks, hunk{Edit: e, by: by, kind: changesText})
		}
	}
	m.bondWords(hunks)
	m.bondRewrites(hunks)
	return hunks
}

// appendLineHunks splits an edit of whole lines. The new blocks stand in for as
// many of the old, and are bound to those.
func (m *merger) appendLineHunks(hunks []hunk, e align.Edit, by Side) []hunk {
	first, at := len(hunks), m.insertionPoint(e, by)
	deleted := m.base.parts(e.Old)
	for _, block := range deleted {
		hunks = append(hunks, hunk{Edit: align.Edit{Old: block, Lines: true}, by: by, kind: changesText})
	}
	if e.New.Len() == 0 {
		return hunks
	}
	insertion := hunk{Edit: align.Edit{Old: span{From: at, To: at}, New: e.New, Lines: true}, by: by}
	joinsLeft, joinsRight := m.sides[by].isInRow(e.New.From), m.sides[by].isInRow(e.New.To)
	if !joinsLeft && !joinsRight {
		joinsLeft, joinsRight = m.extendsDeleted(e, by)
	}
	switch {
	case joinsLeft && !joinsRight && e.Old.Len() == 0:
		insertion.kind = endsRow
	case joinsRight && !joinsLeft && e.Old.Len() == 0:
		insertion.kind = startsRow
	default:
		insertion.kind = insertsLines
	}
	replaced := min(len(deleted), len(m.sides[by].parts(e.New)))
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

// between returns the text between two hunks that change words in one line.
func (m *merger) between(a, b hunk) (text string, ok bool) {
	if a.Lines || b.Lines || m.respaces(a) || m.respaces(b) {
		return "", false
	}
	text = m.base.String[a.Old.To:b.Old.From]
	return text, !strings.Contains(text, "\n")
}

// bondWords binds the hunks in a line that are larger than what lies between
// them. Such text is mostly a chance match, like "the" in a rewritten sentence.
func (m *merger) bondWords(hunks []hunk) {
	// after[i] is the size of hunk i and of those that follow it word for word.
	after := make([]int, len(hunks))
	for i, h := range slices.Backward(hunks) {
		if after[i] = h.size(); i+1 == len(hunks) {
			continue
		}
		if text, ok := m.between(hunks[i], hunks[i+1]); ok && align.IsBlank(text) {
			hunks[i].bond = tight
			after[i] += len(text) + after[i+1]
		}
	}
	before := 0
	for i := range len(hunks) - 1 {
		before += hunks[i].size()
		text, ok := m.between(hunks[i], hunks[i+1])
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

// bondRewrites binds all the hunks in a line that they leave little of.
func (m *merger) bondRewrites(hunks []hunk) {
	for first, last := 0, 0; first < len(hunks); first = last + 1 {
		deleted, left := hunks[first].Old.Len(), 0
		for last = first; last+1 < len(hunks); last++ {
			text, ok := m.between(hunks[last], hunks[last+1])
			if !ok {
				break
			}
			deleted, left = deleted+hunks[last+1].Old.Len(), left+len(text)
		}
		for i := first; i < last && deleted >= 2*left; i++ {
			hunks[i].bond = max(hunks[i].bond, loose)
		}
	}
}

func (h hunk) size() int { return max(h.Old.Len(), h.New.Len()) }

func (m *merger) typed(h hunk) string { return m.sides[h.by].Slice(h.New) }

// respaces reports whether h only swaps white space, as rewrapping does.
func (m *merger) respaces(h hunk) bool {
	return !h.Lines && h.Old.Len() > 0 && h.New.Len() > 0 && align.IsBlank(m.base.Slice(h.Old)) && align.IsBlank(m.typed(h))
}
