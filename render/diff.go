package render

import (
	"fmt"
	"io"
	"unicode/utf16"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// The attributes that stand for changes. They are not valid UTF-8, so no
// document can hold them and pass off its text as a change.
const (
	keyInserted    = "\x00\xffinserted"
	keyDeleted     = "\x00\xffdeleted"
	keyReformatted = "\x00\xffreformatted"
)

var changeMarks = map[string]mark{
	keyInserted:    {rankChange, "<ins>", "</ins>"},
	keyDeleted:     {rankChange, "<del>", "</del>"},
	keyReformatted: {rankChange, `<mark class="reformatted">`, "</mark>"},
	"strike":       {rankStrike, "<s>", "</s>"}, // <del> is taken
}

// Diff writes the content old as HTML, with a change to it shown in place:
// inserted text in <ins>, deleted text in <del>, and text whose formatting
// changed in <mark class="reformatted">. A block whose line was inserted,
// deleted or restyled says so in the attribute data-change. Raw HTML and front
// matter are shown as source. It is as safe as [HTML].
//
// It is an error if the change does not fit old.
func Diff(w io.Writer, old, change delta.Delta, opts ...Option) error {
	both, err := overlay(old, change)
	if err != nil {
		return err
	}
	return writeHTML(w, both, opts, true)
}

// overlay returns the old and the new content in one, with what differs marked.
func overlay(old, change delta.Delta) (delta.Delta, error) {
	if err := change.Check(); err != nil {
		return nil, err
	}
	var out delta.Builder
	rest := old
	var head delta.Op
	for _, op := range deletesFirst(change) {
		if op.IsInsert() {
			op.Attributes = op.Attributes.With(keyInserted, delta.Bool(true))
			out.Add(op)
			continue
		}
		for n := op.Len(); n > 0; {
			if !head.IsInsert() {
				if len(rest) == 0 {
					return nil, fmt.Errorf("%w: the change reaches %d units past the end of the content", delta.ErrInvalid, n)
				}
				head, rest = rest[0], rest[1:]
			}
			piece, units := cutUnits(&head, n)
			if n -= units; n < 0 {
				return nil, delta.ErrSplitsCharacter
			}
			if changed := piece.Attributes.Apply(op.Attributes); op.Delete > 0 {
				piece.Attributes = piece.Attributes.With(keyDeleted, delta.Bool(true))
			} else if !op.Attributes.IsZero() && withoutSoftBreak(changed) != withoutSoftBreak(piece.Attributes) {
				piece.Attributes = changed.With(keyReformatted, delta.Bool(true))
			}
			out.Add(piece)
		}
	}
	out.Add(head)
	return append(out.Delta(), rest...), nil
}

// withoutSoftBreak keeps rewrapping from showing as a change.
func withoutSoftBreak(attrs delta.Attributes) delta.Attributes { return attrs.Without("soft-break") }

// deletesFirst reorders each replacement the way that people read one.
func deletesFirst(change delta.Delta) delta.Delta {
	ordered := make(delta.Delta, 0, len(change))
	inserts := 0 // how many end ordered
	for _, op := range change {
		switch ordered = append(ordered, op); {
		case op.IsInsert():
			inserts++
		case op.Delete > 0:
			moved := ordered[len(ordered)-1-inserts:]
			copy(moved[1:], moved)
			moved[0], inserts = op, 0
		default:
			inserts = 0
		}
	}
	return ordered
}

// cutUnits takes n UTF-16 units off the start of an insert, or all that it
// has. It takes one more where n ends inside a character.
func cutUnits(op *delta.Op, n int) (piece delta.Op, units int) {
	piece = *op
	for i, r := range op.Insert {
		if units >= n {
			piece.Insert, op.Insert = op.Insert[:i], op.Insert[i:]
			return piece, units
		}
		units += utf16.RuneLen(r)
	}
	*op = delta.Op{}
	return piece, piece.Len()
}

// lineChange writes the attribute that says how a line changed, if it did.
func (h *htmlWriter) lineChange(l *outline.Line) {
	for _, key := range [...]string{keyInserted, keyDeleted, keyReformatted} {
		if h.isDiff && l.Attributes.Get(key).IsSet() {
			h.buf = appendAttribute(h.buf, "data-change", key[len("\x00\xff"):])
		}
	}
}
