// Package align finds what changed between two texts, in the terms in which a
// person would say it: these lines were added, that one moved, this word was
// replaced.
//
// It works from coarse to fine:
//
//	equal lines     anchor the two texts                   align.go
//	similar lines   pair up between anchors, or are moves  lines.go, pair.go, similar.go
//	words           are compared within each pair          words.go
//
// so words never match by chance across unrelated paragraphs. Every step does
// a bounded amount of work for each word. The result depends on the texts
// alone, never on a clock; where a shortest edit would be costly to find, a
// longer one is returned.
package align

import "slices"

// A Span is a half-open range of byte offsets, or of indexes in a sequence.
type Span struct{ From, To int }

// Len returns the length of the span.
func (s Span) Len() int { return s.To - s.From }

// An Edit replaces a span of the old text with a span of the new one. Either
// may be empty, and both end at word boundaries.
type Edit struct {
	Old, New Span
	Lines    bool // both spans are whole lines
}

// A Move says that whole lines which one edit deletes are the lines which
// another inserts, perhaps with some words changed.
type Move struct{ Old, New Span }

// An Alignment relates two texts. What lies between its edits is equal.
type Alignment struct {
	Edits []Edit // in order
	Moves []Move // in the order of the new text
}

// Texts aligns two texts.
func Texts(from, to Text) Alignment {
	if from.String == to.String && slices.Equal(from.objects, to.objects) {
		return Alignment{}
	}
	if len(from.walls) == 0 || len(to.walls) == 0 {
		from.walls, to.walls = nil, nil // cells can then only match lines
	}
	return alignLines(from, to, Span{0, len(from.String)}, Span{0, len(to.String)})
}

func alignLines(from, to Text, fromSpan, toSpan Span) Alignment {
	vocabulary := &vocabulary{ids: map[string]word{}}
	a := aligner{old: splitLines(from, fromSpan, vocabulary), new: splitLines(to, toSpan, vocabulary)}
	blocks := Sequences(a.old.keys, a.new.keys)
	slideLines(blocks, a.old.keys, a.new.keys)
	a.alignBlocks(blocks)
	a.Edits = joinLineEdits(a.Edits)
	return a.Alignment
}

// joinLineEdits makes one edit of edits to whole lines that touch.
func joinLineEdits(edits []Edit) []Edit {
	joined := edits[:0]
	for _, e := range edits {
		if n := len(joined) - 1; n >= 0 && e.Lines && joined[n].Lines && joined[n].Old.To == e.Old.From {
			joined[n].Old.To, joined[n].New.To = e.Old.To, e.New.To
		} else {
			joined = append(joined, e)
		}
	}
	return joined
}

// slideLines moves each insertion or deletion among repeated lines as late as
// it can go, so that one change is found at one place whatever else changed.
func slideLines(blocks []Edit, from, to []string) {
	limit := len(from)
	for i, block := range slices.Backward(blocks) {
		lines, span := changedSide(block, from, to)
		n := 0
		for block.Old.To+n < limit && span.Len() > 0 && lines[span.From+n] == lines[span.To+n] {
			n++
		}
		blocks[i] = block.shift(n)
		limit = blocks[i].Old.From
	}
}

// changedSide returns the sequence and span that e inserts or deletes. The
// span is empty if e does both.
func changedSide[T any](e Edit, from, to []T) ([]T, Span) {
	switch {
	case e.Old.Len() == 0:
		return to, e.New
	case e.New.Len() == 0:
		return from, e.Old
	}
	return nil, Span{}
}

func (e Edit) shift(n int) Edit {
	e.Old = Span{e.Old.From + n, e.Old.To + n}
	e.New = Span{e.New.From + n, e.New.To + n}
	return e
}
