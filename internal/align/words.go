package align

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
)

// Words iterates over the pieces between the Unicode word boundaries in a span
// of text: words, punctuation marks and stretches of white space.
func Words(text string, s Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for pieces := words.FromString(text[s.From:s.To]); pieces.Next(); {
			if !yield(Span{s.From + pieces.Start(), s.From + pieces.End()}) {
				return
			}
		}
	}
}

// IsBlank reports whether text holds nothing but white space.
func IsBlank(text string) bool { return strings.TrimSpace(text) == "" }

// EndsSentence reports whether text ends in a full stop or the like, before
// any closing quotes, brackets and white space.
func EndsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.White_Space, unicode.Quotation_Mark, unicode.Pe)
	}))
	return unicode.Is(unicode.Sentence_Terminal, last)
}

// A passage is a span of text, cut at its word boundaries.
type passage struct {
	keys   []string // of every piece
	starts []int    // the offset of every piece, and of the end
	words  []string // the keys of the pieces that are not blank
	pieces []int    // the index of each of words among keys, and of the end
}

func (p *passage) read(t Text, s Span) {
	pieces, words := s.Len()*2/5+2, s.Len()/4+2 // room for prose
	p.keys, p.starts = slices.Grow(p.keys[:0], pieces), slices.Grow(p.starts[:0], pieces)
	p.words, p.pieces = slices.Grow(p.words[:0], words), slices.Grow(p.pieces[:0], words)
	for piece := range Words(t.String, s) {
		key := t.Key(piece)
		if !IsBlank(key) {
			p.words, p.pieces = append(p.words, key), append(p.pieces, len(p.keys))
		}
		p.keys, p.starts = append(p.keys, key), append(p.starts, piece.From)
	}
	p.starts, p.pieces = append(p.starts, s.To), append(p.pieces, len(p.keys))
}

func (p *passage) bytes(pieces Span) Span { return Span{p.starts[pieces.From], p.starts[pieces.To]} }

// alignWords records the edits within two spans that are versions of one text.
func (a *aligner) alignWords(from, to Span) {
	if strings.HasSuffix(a.old.Slice(from), "\n") && strings.HasSuffix(a.new.Slice(to), "\n") {
		from.To-- // the last newlines match, whatever is before them
		to.To--
	}
	from, to = a.narrow(from, to)
	a.oldWords.read(a.old.Text, from)
	a.newWords.read(a.new.Text, to)
	edits := pieceEdits(&a.oldWords, &a.newWords)
	for i, e := range edits {
		room := Span{0, len(a.oldWords.keys)}
		if i > 0 {
			room.From = edits[i-1].Old.To + 1
		}
		if i+1 < len(edits) {
			room.To = edits[i+1].Old.From - 1
		}
		e = slideWords(e, room, a.oldWords.keys, a.newWords.keys)
		edits[i] = e
		a.Edits = append(a.Edits, Edit{Old: a.oldWords.bytes(e.Old), New: a.newWords.bytes(e.New)})
	}
}

// narrow drops the equal ends of two long spans, which saves cutting them into
// words. It leaves a margin in which an edit can slide.
func (a *aligner) narrow(from, to Span) (Span, Span) {
	const margin = 512
	for from.Len() > 3*margin && to.Len() > 3*margin {
		n := wordStart(a.old.String[from.From : from.From+margin])
		if n == 0 || a.old.Key(Span{from.From, from.From + 2*margin}) != a.new.Key(Span{to.From, to.From + 2*margin}) {
			break
		}
		from.From += n
		to.From += n
	}
	for from.Len() > 3*margin && to.Len() > 3*margin {
		n := wordStart(a.old.String[from.To-margin : from.To])
		if n == 0 || a.old.Key(Span{from.To - 2*margin, from.To}) != a.new.Key(Span{to.To - 2*margin, to.To}) {
			break
		}
		from.To -= margin - n
		to.To -= margin - n
	}
	return from, to
}

// wordStart returns an offset near the middle of text that is a word boundary
// in any context, or 0 if it finds none.
func wordStart(text string) int {
	for i := len(text) / 2; i < len(text); i++ {
		if text[i-1] == ' ' && ' ' < text[i] && text[i] < utf8.RuneSelf {
			return i
		}
	}
	return 0
}

// pieceEdits matches words first, and then the white space between them, so
// that spaces never decide which words match.
func pieceEdits(from, to *passage) []Edit {
	var edits []Edit
	var gap Edit // starts after the last matched word
	i, j := 0, 0
	matchUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			gap.Old.To, gap.New.To = from.pieces[i], to.pieces[j]
			edits = appendGap(edits, gap, from.keys, to.keys)
			gap.Old.From, gap.New.From = gap.Old.To+1, gap.New.To+1
		}
	}
	for _, e := range Sequences(from.words, to.words) {
		matchUpTo(e.Old.From)
		i, j = e.Old.To, e.New.To
	}
	matchUpTo(len(from.words) + 1) // the ends match too
	return edits
}

// appendGap adds the edits for the pieces between two matched words.
func appendGap(edits []Edit, gap Edit, from, to []string) []Edit {
	for gap.Old.Len() > 0 && gap.New.Len() > 0 && from[gap.Old.From] == to[gap.New.From] {
		gap.Old.From++
		gap.New.From++
	}
	for gap.Old.Len() > 0 && gap.New.Len() > 0 && from[gap.Old.To-1] == to[gap.New.To-1] {
		gap.Old.To--
		gap.New.To--
	}
	if gap.Old.Len() == gap.New.Len() {
		// Word for word: each new word stands for the old one in its place.
		for i, j := gap.Old.From, gap.New.From; i < gap.Old.To; i, j = i+1, j+1 {
			if from[i] == to[j] {
				if i > gap.Old.From {
					edits = append(edits, Edit{Old: Span{gap.Old.From, i}, New: Span{gap.New.From, j}})
				}
				gap.Old.From, gap.New.From = i+1, j+1
			}
		}
	}
	if gap.Old.Len() > 0 || gap.New.Len() > 0 {
		edits = append(edits, gap)
	}
	return edits
}

// slideWords moves an insertion or deletion among repeated pieces, within room
// in the old text, to where its ends are most natural:
//
//	today[. Bring boots].    becomes    today.[ Bring boots.]
//
// Of equally good places it takes the last.
func slideWords(e Edit, room Span, from, to []string) Edit {
	keys, span := changedSide(e, from, to)
	if span.Len() == 0 {
		return e
	}
	n := 0
	for e.Old.From+n > room.From && keys[span.From+n-1] == keys[span.To+n-1] {
		n--
	}
	best, bestScore := n, -1
	for ; ; n++ {
		if score := breakScore(keys, span.From+n) + breakScore(keys, span.To+n); score >= bestScore {
			best, bestScore = n, score
		}
		if e.Old.To+n >= room.To || keys[span.From+n] != keys[span.To+n] {
			return e.shift(best)
		}
	}
}

// breakScore says how natural it is for an edit to end before keys[i].
func breakScore(keys []string, i int) int {
	switch {
	case i == 0 || i == len(keys) || keys[i-1] == "\n" || keys[i] == "\n":
		return 4
	case EndsSentence(keys[i-1]), i > 1 && IsBlank(keys[i-1]) && EndsSentence(keys[i-2]):
		return 3
	case IsBlank(keys[i-1]) || IsBlank(keys[i]):
		return 1
	}
	return 0
}
