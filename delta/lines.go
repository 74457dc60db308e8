package delta

import (
	"iter"
	"strings"
)

// A Line is a view of one line of content, without the newline that ends it.
type Line struct {
	// Attributes are those of the newline.
	Attributes Attributes

	ops         Delta // the ops that hold the line's text and embeds
	skip, spare int   // bytes of the first and the last op that are not the line's
}

// Lines iterates over the lines of content. Text after the last newline is a
// line with no attributes.
func (d Delta) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		first, skip := 0, 0
		for i := range d {
			text := d[i].Insert
			for at := 0; ; {
				n := strings.IndexByte(text[at:], '\n')
				if n < 0 {
					break
				}
				at += n
				line := Line{d[i].Attributes, d[first : i+1], skip, len(text) - at}
				if n == 0 {
					line.ops, line.spare = d[first:i], 0
				}
				if !yield(line) {
					return
				}
				at++
				first, skip = i, at
				if at == len(text) {
					first, skip = i+1, 0
				}
			}
		}
		if first < len(d) {
			yield(Line{ops: d[first:], skip: skip})
		}
	}
}

// IsEmpty reports whether the line holds neither text nor embeds.
func (l Line) IsEmpty() bool { return len(l.ops) == 0 }

// Ops iterates over the line's text and embeds.
func (l Line) Ops() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		for i, op := range l.ops {
			if i == len(l.ops)-1 {
				op.Insert = op.Insert[:len(op.Insert)-l.spare]
			}
			if i == 0 {
				op.Insert = op.Insert[l.skip:]
			}
			if op.IsInsert() && !yield(op) {
				return
			}
		}
	}
}
