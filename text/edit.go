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
	if d.keystrokes > 0 && at == d.typing && at >= 0 && len(text) == 1 && text[0] < utf8.RuneSelf {
		d.keystrokes, d.typing = d.keystrokes-1, at+1
		d.log.Extend(1)
		d.log.Text.AppendASCII(text[0])
		d.seq.Extend()
		return nil
	}
	if err := d.insert(at, text); err != nil {
		return fmt.Errorf("insert at %d: %w", at, err)
	}
	return nil
}

func (d *Doc) insert(at int, text string) error {
	if err := d.checkEdit(at, 0, text); err != nil || text == "" {
		return err
	}
	left := d.charBefore(at)
	if d.marks.Len() > 0 {
		if format, needsMarks := d.typedFormat(at); needsMarks {
			return d.splice(at, 0, delta.Op{Insert: text, Attributes: format})
		}
	}
	n := oplog.RuneCount(text)
	if len(text) > d.keystrokes {
		d.newDraft().Insert(oplog.Insert, left, delta.Op{Insert: text})
		if err := d.commit(n == 1); err != nil {
			return err
		}
		d.typing = at + n
		return nil
	}
	d.keystrokes, d.typing = d.keystrokes-len(text), at+n
	d.log.Insert(oplog.Insert, left, int32(n))
	d.log.Text.Append(text, n)
	d.seq.Insert(left, n)
	if n < len(text) {
		d.widen(d.seq.Next() - fugue.Char(n))
	}
	return nil
}

// typedFormat returns the formatting that text typed at a position should get,
// and whether the gap there would give it another.
func (d *Doc) typedFormat(at int) (format delta.Attributes, needsMarks bool) {
	v := d.present()
	var right delta.Attributes
	if at < d.Len() {
		right, _ = v.formats(d.seq.At(at))
	}
	left, gap := v.formats(d.charBefore(at))
	if at == 0 {
		left = delta.Attributes{}
	}
	if left == gap && right == gap {
		return gap, false
	}
	format = d.rules.Inherit(left, right)
	return format, format != gap
}

// InsertEmbed adds an embed, such as an image, which takes one position.
func (d *Doc) InsertEmbed(at int, kind string, value any) error {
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
	if n > 0 && n <= d.keystrokes && at >= 0 && at <= d.Len()-n {
		d.keystrokes, d.typing = d.keystrokes-n, -1
		for n > 0 {
			first, deleted := d.seq.DeleteAt(at, n)
			d.log.Delete(oplog.Delete, first, deleted)
			n -= int(deleted)
		}
		return nil
	}
	if err := d.delete(at, n); err != nil {
		return fmt.Errorf("delete %d at %d: %w", n, at, err)
	}
	return nil
}

func (d *Doc) delete(at, n int) error {
	if err := d.checkEdit(at, n, ""); err != nil || n == 0 {
		return err
	}
	d.draftDelete(d.newDraft(), at, n)
	return d.commit(n == 1)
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
	if at < 0 || n < 0 || n > d.Len()-at {
		return fmt.Errorf("%w [0, %d]", ErrOutOfRange, d.Len())
	}
	if text != "" && !utf8.ValidString(text) {
		return fmt.Errorf("%w: the text is not valid UTF-8", ErrInvalid)
	}
	return nil
}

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
