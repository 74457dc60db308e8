package threeway

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// A piece is a stretch of the result.
type piece struct {
	op     delta.Op
	from   [2]int // its byte offset in each side as given, or nowhere
	wrap   wrap
	spaced bool // a space must go before it
}

// continuedBy reports whether next follows p in the given side too.
func (p *piece) continuedBy(next *piece, by Side) bool {
	return p.from[by] != nowhere && p.from[by]+len(p.op.Text()) == next.from[by]
}

type output struct {
	texts    [2]string // of the sides, as they were given
	pieces   []piece
	overlaps []Overlap // From and To count pieces, until finish
}

// add appends a piece, without a space that the merge alone puts at the edge of
// a line, as when one side joins two paragraphs and the other deletes the second.
// It reports whether anything was left of the piece.
func (o *output) add(p piece) bool {
	last := len(o.pieces) - 1
	switch {
	case strings.HasPrefix(p.op.Insert, "\n") && o.hasSuffix(" ") && o.isMidLine(&o.pieces[last], len(o.pieces[last].op.Insert)):
		o.trimSuffix(" ")
	case strings.HasPrefix(p.op.Insert, " ") && (last < 0 || o.hasSuffix("\n")) && o.isMidLine(&p, -1):
		if p.op.Insert = p.op.Insert[1:]; p.op.Insert == "" {
			return false
		}
		for by, at := range p.from {
			if at != nowhere {
				p.from[by]++
			}
		}
	}
	o.pieces = append(o.pieces, p)
	return true
}

// isMidLine reports whether the character at an offset from the start of a piece
// is neither a newline nor outside the text, in each side that has the piece.
func (o *output) isMidLine(p *piece, offset int) bool {
	for by, from := range p.from {
		if at := from + offset; from != nowhere && (at < 0 || at >= len(o.texts[by]) || o.texts[by][at] == '\n') {
			return false
		}
	}
	return true
}

// report records an overlap that reaches from a piece to the end so far.
func (o *output) report(first int, overlap Overlap) {
	for i, earlier := range slices.Backward(o.overlaps) {
		if overlap.Key == "" || earlier.To < first {
			break
		}
		if overlap.From, overlap.To = earlier.From, first; overlap == earlier {
			o.overlaps[i].To = len(o.pieces) // the same dispute goes on
			return
		}
	}
	overlap.From, overlap.To = first, len(o.pieces)
	o.overlaps = append(o.overlaps, overlap)
}

// setApart makes sure of white space between two rival versions, which start
// at the given pieces. A comma may come before it.
func (o *output) setApart(first, second int) {
	if first == second || second == len(o.pieces) {
		return
	}
	before, _ := utf8.DecodeLastRuneInString(o.pieces[second-1].op.Text())
	after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(o.pieces[second].op.Text(), ","))
	o.pieces[second].spaced = !unicode.IsSpace(before) && !unicode.IsSpace(after)
}

func (o *output) finish(endsInNewline bool) *Result {
	o.endText(endsInNewline)
	o.separateWords()
	o.wrapOneWay()
	o.placeOverlaps()
	o.insertSpaces()
	return &Result{Overlaps: o.overlaps, pieces: o.pieces, texts: o.texts}
}

// placeOverlaps turns the places of overlaps from pieces into code points.
func (o *output) placeOverlaps() {
	if len(o.overlaps) == 0 {
		return
	}
	starts := make([]int, len(o.pieces)+1)
	for i, p := range o.pieces {
		if starts[i+1] = starts[i] + utf8.RuneCountInString(p.op.Text()); p.spaced {
			starts[i+1]++
		}
	}
	for i := range o.overlaps {
		overlap := &o.overlaps[i]
		overlap.From, overlap.To = starts[min(overlap.From, len(o.pieces))], starts[min(overlap.To, len(o.pieces))]
	}
	slices.SortStableFunc(o.overlaps, func(a, b Overlap) int { return a.From - b.From })
}

func (o *output) insertSpaces() {
	if !slices.ContainsFunc(o.pieces, func(p piece) bool { return p.spaced }) {
		return
	}
	pieces := make([]piece, 0, len(o.pieces)+len(o.overlaps))
	for i, p := range o.pieces {
		if p.spaced {
			space := delta.Op{Insert: " ", Attributes: inline(common(o.pieces[i-1].op.Attributes, p.op.Attributes))}
			pieces = append(pieces, piece{op: space, from: [2]int{nowhere, nowhere}})
		}
		pieces = append(pieces, p)
	}
	o.pieces = pieces
}

// endText adds or removes the final newline.
func (o *output) endText(endsInNewline bool) {
	if !endsInNewline {
		o.trimSuffix("\n")
	} else if !o.hasSuffix("\n") {
		o.pieces = append(o.pieces, piece{op: delta.Op{Insert: "\n"}, from: [2]int{nowhere, nowhere}})
	}
}

func (o *output) hasSuffix(char string) bool {
	return len(o.pieces) > 0 && strings.HasSuffix(o.pieces[len(o.pieces)-1].op.Insert, char)
}

func (o *output) trimSuffix(char string) {
	if !o.hasSuffix(char) {
		return
	}
	last := len(o.pieces) - 1
	op := &o.pieces[last].op
	if op.Insert = strings.TrimSuffix(op.Insert, char); op.Insert == "" {
		o.pieces = o.pieces[:last]
	}
}

// separateWords puts a space in each word of the result that neither side has,
// as when each deleted one of the spaces around a dash.
func (o *output) separateWords() {
	isSpace := func(c byte) bool { return c == ' ' || c == '\n' }
	for i := 1; i < len(o.pieces); i++ {
		before, after := &o.pieces[i-1], &o.pieces[i]
		if before.continuedBy(after, Current) && before.continuedBy(after, Saved) {
			continue
		}
		if text := before.op.Text(); isSpace(text[len(text)-1]) || isSpace(after.op.Text()[0]) {
			continue
		}
		// Take the pieces around the seam as far as a space on each side.
		first := i - 1
		for first > 0 && !strings.ContainsAny(o.pieces[first].op.Insert, " \n") {
			first--
		}
		for i+1 < len(o.pieces) && !strings.ContainsAny(o.pieces[i].op.Insert, " \n") {
			i++
		}
		separate(o.pieces[first : i+1])
	}
}

// separate does the work of separateWords for the words that cross from one of
// the pieces to the next.
func separate(pieces []piece) {
	var text strings.Builder
	ends := make([]int, len(pieces))
	for i, p := range pieces {
		part := p.op.Text()
		if space := strings.LastIndexAny(part, " \n"); i == 0 {
			part = part[space+1:]
		} else if i == len(pieces)-1 && space >= 0 {
			part = part[:strings.IndexAny(part, " \n")]
		}
		if p.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(part)
		ends[i] = text.Len()
	}
	i := 0
	for word := range align.Words(text.String(), span{To: text.Len()}) {
		for ends[i] <= word.From {
			i++
		}
		for has := [2]bool{true, true}; ends[i] < word.To; i++ {
			for by := range has {
				has[by] = has[by] && pieces[i].continuedBy(&pieces[i+1], Side(by))
			}
			if !has[Current] && !has[Saved] {
				pieces[i+1].spaced, has = true, [2]bool{true, true}
			}
		}
	}
}
