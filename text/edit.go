package text

import (
	"fmt"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// Insert adds text at a position. Its formatting follows from the characters
// on either side: it is bold after bold text, and linked only inside a link.
func (d *Doc) Insert(at int, text string) error {
	if n := len(d.typed); at == d.caret && n < cap(d.typed) && len(text) == 1 && text[0] < utf8.RuneSelf {
		d.typed = d.typed[:n+1]
		d.typed[n], d.caret = text[0], at+1
		return nil
	}
	if err := d.insert(at, text); err != nil {
		return fmt.Errorf("insert at %d: %w", at, err)
	}
	return nil
}

func (d *Doc) insert(at int, text string) error {
	chars := 1
	if len(text) != 1 || text[0] >= utf8.RuneSelf {
		if err := d.checkEdit(at, 0, text); err != nil || text == "" {
			return err
		}
		chars = oplog.RuneCount(text)
	} else if !d.inRange(at, 0) {
		return d.outOfRange()
	}
	if at != d.caret || len(text) > cap(d.typed)-len(d.typed) {
		d.settle()
		if d.marks.Len() > 0 && (at == 0 || !d.seq.IsPlainGap(at-1)) {
			if format, needsMarks := d.typedFormat(at); needsMarks {
				return d.splice(at, 0, delta.Op{Insert: text, Attributes: format})
			}
		}
		if len(text) > d.keystrokes {
			d.newDraft().Insert(oplog.Insert, d.charBefore(at), delta.Op{Insert: text})
			return d.commit(chars == 1)
		}
		d.start, d.typed = at, d.log.Text.Room(len(text), d.keystrokes)
	}
	d.caret, d.typed = at+chars, append(d.typed, text...)
	return nil
}

// typedFormat returns the formatting that text typed at a position should get,
// and whether the gap there would give it another.
func (d *Doc) typedFormat(at int) (format delta.Attributes, needsMarks bool) {
	v := d.present()
	left, gap := v.formats(d.charBefore(at))
	if at == 0 {
		left = delta.Attributes{}
	}
	// By the built-in rules, the right neighbour can only confirm what the left one has.
	var right delta.Attributes
	if at < d.Len() && (!left.IsZero() || len(d.rules) > 0) {
		right, _ = v.formats(d.seq.At(at))
	}
	if left == gap && right == gap {
		return gap, false
	}
	format = d.rules.Inherit(left, right)
	return format, format != gap
}

// InsertEmbed adds an embed, such as an image, which takes one position.
func (d *Doc) InsertEmbed(at int, kind string, value any) error {
	d.settle()
	v, err := d.limits.pair(kind, value)
	if err == nil {
		err = d.checkEdit(at, 0, "")
	}
	if err == nil {
		format, _ := d.typedFormat(at)
		err = d.splice(at, 0, delta.Op{Embed: delta.Embed{Type: kind, Value: v}, Attributes: format})
	}
	if err != nil {
		return fmt.Errorf("insert embed at %d: %w", at, err)
	}
	return nil
}

// Delete removes n positions.
func (d *Doc) Delete(at, n int) error {
	if erased := d.start - d.caret; n == 1 && at == d.caret-1 && at >= 0 && erased > 0 && erased < d.keystrokes {
		d.caret = at
		return nil
	}
	if err := d.delete(at, n); err != nil {
		return fmt.Errorf("delete %d at %d: %w", n, at, err)
	}
	return nil
}

func (d *Doc) delete(at, n int) error {
	d.settle()
	switch {
	case !d.inRange(at, n):
		return d.outOfRange()
	case n > d.keystrokes:
		d.draftDelete(d.newDraft(), at, n)
		return d.commit(n == 1)
	case n == 1:
		d.start, d.caret = at+1, at
		return nil
	}
	for d.keystrokes -= n; n > 0; {
		first, deleted := d.seq.DeleteAt(at, n)
		d.log.Delete(oplog.Delete, first, deleted)
		n -= int(deleted)
	}
	return nil
}

func (d *Doc) draftDelete(draft *oplog.Draft, at, n int) {
	for n > 0 {
		r := d.seq.RunFrom(at)
		count := min(n, int(r.Len))
		draft.Delete(r.First, int32(count))
		at, n = at+count, n-count
	}
}

// Replace puts text in the place of n positions. The text gets the formatting
// of the first of them, and marks that others put on them meanwhile cover it.
func (d *Doc) Replace(at, n int, text string) error {
	d.settle()
	err := d.checkEdit(at, n, text)
	switch {
	case err != nil:
	case n == 0:
		err = d.insert(at, text)
	case text == "":
		err = d.delete(at, n)
	default:
		format, _ := d.present().formats(d.seq.At(at))
		err = d.splice(at, n, delta.Op{Insert: text, Attributes: d.inline(format)})
	}
	if err != nil {
		return fmt.Errorf("replace %d at %d: %w", n, at, err)
	}
	return nil
}

// splice puts op, with exactly its attributes, in the place of n positions.
func (d *Doc) splice(at, n int, op delta.Op) error {
	draft := d.newDraft()
	on := marks.Range{Before: d.charBefore(at), After: d.charAt(at + n)}
	left := on.Before
	if n > 0 {
		left = d.seq.At(at)
	}
	on.First, on.Last = draft.Insert(oplog.Insert, left, op)
	d.draftDelete(draft, at, n)
	d.draftFormat(left, on, op.Attributes)
	return d.commit(n == 0 && on.First == on.Last)
}

// draftFormat gives new text exactly a format, whatever the gap after left would give it.
func (d *Doc) draftFormat(left fugue.Char, on marks.Range, format delta.Attributes) {
	_, gap := d.present().formats(left)
	for key, value := range gap.Diff(format).All() {
		d.draft.Mark(d.rules.Mark(key, value, on))
	}
}

func (d *Doc) checkEdit(at, n int, text string) error {
	if !d.inRange(at, n) {
		return d.outOfRange()
	}
	if text != "" && !utf8.ValidString(text) {
		return fmt.Errorf("%w: the text is not valid UTF-8", ErrInvalid)
	}
	return nil
}

func (d *Doc) inRange(at, n int) bool { return at >= 0 && n >= 0 && n <= d.Len()-at }

func (d *Doc) outOfRange() error { return fmt.Errorf("%w [0, %d]", ErrOutOfRange, d.Len()) }

func (d *Doc) charBefore(at int) fugue.Char {
	if at == 0 {
		return fugue.Start
	}
	return d.seq.At(at - 1)
}

func (d *Doc) charAt(at int) fugue.Char {
	if at == d.Len() {
		return fugue.End
	}
	return d.seq.At(at)
}
