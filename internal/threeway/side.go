package threeway

import (
	"slices"
	"sort"

	"github.com/descant-text/descant/internal/align"
)

// A side is content, and the edits that take the base to it.
type side struct {
	*content
	align.Alignment
}

func (s *side) alignWith(base *content) { s.Alignment = align.Texts(base.Text, s.Text) }

// source returns where a character of the side is in the base, and the offset
// in the side up to which the two run alike. For a character that was typed it
// returns nowhere, and the edit.
func (s *side) source(at int) (inBase, end int, typed align.Edit) {
	i := sort.Search(len(s.Edits), func(i int) bool { return s.Edits[i].New.To > at })
	if i < len(s.Edits) && s.Edits[i].New.From <= at {
		return nowhere, s.Edits[i].New.To, s.Edits[i]
	}
	if end = len(s.String); i < len(s.Edits) {
		end = s.Edits[i].New.From
	}
	return at - s.shiftBefore(i), end, align.Edit{}
}

// image returns where a character of the base is in the side, or nowhere if it
// was deleted, and for how many bytes the same holds.
func (s *side) image(inBase int) (at, n int) {
	i := s.editAfter(inBase)
	at = inBase + s.shiftBefore(i)
	switch {
	case i == len(s.Edits):
		return at, len(s.String) - at
	case s.Edits[i].Old.From <= inBase:
		return nowhere, s.Edits[i].Old.To - inBase
	}
	return at, s.Edits[i].Old.From - inBase
}

// gap returns what the side has in a gap between characters of the base: the
// lines inserted there, or the replacement of the text around it.
func (s *side) gap(inBase int) span {
	i, _ := slices.BinarySearchFunc(s.Edits, inBase, func(e align.Edit, at int) int { return e.Old.To - at })
	for ; i < len(s.Edits) && s.Edits[i].Old.From <= inBase; i++ {
		e := s.Edits[i]
		if e.Old.From < inBase && inBase < e.Old.To || e.Old.Len() == 0 && e.Lines {
			return e.New
		}
		if e.Old.From == inBase {
			break
		}
	}
	at := inBase + s.shiftBefore(i)
	return span{From: at, To: at}
}

// shiftBefore returns how much the edits before edit i lengthen the text.
func (s *side) shiftBefore(i int) int {
	if i == 0 {
		return 0
	}
	return s.Edits[i-1].New.To - s.Edits[i-1].Old.To
}

// deletesLines reports whether an edit of whole lines takes all of a span of the base.
func (s *side) deletesLines(inBase span) bool {
	i := s.editAfter(inBase.From)
	return i < len(s.Edits) && s.Edits[i].Lines && s.Edits[i].Old.From <= inBase.From && inBase.To <= s.Edits[i].Old.To
}

// editAfter returns the index of the first edit that ends after an offset of the base.
func (s *side) editAfter(inBase int) int {
	return sort.Search(len(s.Edits), func(i int) bool { return s.Edits[i].Old.To > inBase })
}

// writesIn reports whether the side put words in an empty line of the base.
func (s *side) writesIn(inBase int) bool {
	at, _ := s.image(inBase)
	return at != nowhere && !s.startsLine(at)
}
