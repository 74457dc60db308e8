package align

import (
	"iter"
	"slices"
	"strings"
)

// A Text is valid UTF-8, with what alignment must know of its structure.
type Text struct {
	String  string
	objects []object
	walls   []int // the offsets of cells that are not the first of their rows
}

// An Object is something that is not text, such as an image. It matches only
// an equal object.
type Object struct{ Kind, Value string }

type object struct {
	Object
	at int
}

// A Run describes a stretch of a text.
type Run struct {
	Len    int
	Object Object // what the run, a single character, stands for, if anything
	Row    string // the table row of the cells that end in the run, if any
}

// NewText returns a text with the structure that its runs describe.
func NewText(text string, runs iter.Seq[Run]) Text {
	t := Text{String: text}
	at, row, rowEnd := 0, "", 0 // the last cell so far was in row, and ended at rowEnd
	for r := range runs {
		if r.Object.Kind != "" {
			t.objects = append(t.objects, object{r.Object, at})
		}
		end := at + r.Len
		for r.Row != "" {
			n := strings.IndexByte(text[at:end], '\n')
			if n < 0 {
				break
			}
			if r.Row == row && !strings.Contains(text[rowEnd:at], "\n") {
				t.walls = append(t.walls, rowEnd)
			}
			at += n + 1
			row, rowEnd = r.Row, at
		}
		at = end
	}
	return t
}

// Slice returns the characters in a span.
func (t Text) Slice(s Span) string { return t.String[s.From:s.To] }

// Key returns a string that is equal for spans with equal text and objects.
func (t Text) Key(s Span) string {
	i, _ := slices.BinarySearchFunc(t.objects, s.From, func(o object, at int) int { return o.at - at })
	if i == len(t.objects) || t.objects[i].at >= s.To {
		return t.Slice(s)
	}
	var key strings.Builder
	for ; i < len(t.objects) && t.objects[i].at < s.To; i++ {
		o := t.objects[i]
		// No valid text holds the byte 0xff.
		key.WriteString(t.String[s.From:o.at] + "\xff" + o.Kind + "\xff" + o.Value + "\xff")
		s.From = o.at
	}
	key.WriteString(t.Slice(s))
	return key.String()
}

// cells returns how many cells follow the first in the rows of a span.
func (t Text) cells(s Span) int {
	first, _ := slices.BinarySearch(t.walls, s.From)
	end, _ := slices.BinarySearch(t.walls, s.To)
	return end - first
}
