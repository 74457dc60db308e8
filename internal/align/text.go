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

// A Run is a stretch of a text.
type Run struct {
	Text   string
	Object Object // what Text, a single character, stands for, if anything
	Row    string // the table row of the cells that end in Text, if any
}

// NewText returns the text made of runs, which it reads twice.
func NewText(runs iter.Seq[Run]) Text {
	size := 0
	for r := range runs {
		size += len(r.Text)
	}
	var t Text
	var text strings.Builder
	text.Grow(size)
	row, lineStart := "", 0
	for r := range runs {
		at := text.Len()
		if r.Object.Kind != "" {
			t.objects = append(t.objects, object{r.Object, at})
		}
		for line := range strings.Lines(r.Text) {
			if at += len(line); line[len(line)-1] != '\n' {
				break
			}
			if r.Row != "" && r.Row == row {
				t.walls = append(t.walls, lineStart)
			}
			row, lineStart = r.Row, at
		}
		text.WriteString(r.Text)
	}
	t.String = text.String()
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
