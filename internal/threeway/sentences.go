package threeway

import (
	"iter"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/descant-text/descant/internal/align"
)

// movedSentences finds the sentences that the side deleted in one place and
// typed, word for word, in another. They are in the order of the side.
func (s *side) movedSentences(base *content) (moves []align.Move) {
	deleted := map[string]span{}
	for old := range base.editedSentences(s.Edits, func(e align.Edit) span { return e.Old }) {
		deleted[base.Key(old)] = old
	}
	if len(deleted) == 0 {
		return nil
	}
	for typed := range s.editedSentences(s.Edits, func(e align.Edit) span { return e.New }) {
		if old, found := deleted[s.Key(typed)]; found {
			moves = append(moves, align.Move{Old: old, New: typed})
			delete(deleted, s.Key(typed))
		}
	}
	return moves
}

// editedSentences iterates over the sentences that hold some of the given part
// of an edit, without the white space after them.
func (c *content) editedSentences(edits []align.Edit, part func(align.Edit) span) iter.Seq[span] {
	return func(yield func(span) bool) {
		at := 0
		for _, e := range edits {
			edited := part(e)
			if edited.Len() == 0 {
				continue
			}
			at += strings.LastIndexByte(c.String[at:max(at, edited.From)], '\n') + 1
			for next := sentences.FromString(c.String[at:]); at < edited.To && next.Next(); at += len(next.Value()) {
				sentence := span{From: at, To: at + len(strings.TrimRightFunc(next.Value(), unicode.IsSpace))}
				if sentence.To > max(at, edited.From) && !yield(sentence) {
					return
				}
			}
		}
	}
}
