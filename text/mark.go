package text

import (
	"bytes"
	"fmt"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// Mark gives the positions in [from, to) a value for a key: any JSON value but
// null. A line key, such as "header", applies to every line that the range
// touches, even if the range is empty.
func (d *Doc) Mark(from, to int, key string, value any) error {
	d.settle()
	v, err := d.limits.pair(key, value)
	if err == nil && v.IsNull() {
		err = fmt.Errorf("%w: the value is null; use Unmark", ErrInvalid)
	}
	if err == nil {
		err = d.mark(from, to, key, v)
	}
	if err != nil {
		return fmt.Errorf("mark [%d, %d) as %q: %w", from, to, key, err)
	}
	return nil
}

// Unmark removes a key from the positions in [from, to).
func (d *Doc) Unmark(from, to int, key string) error {
	d.settle()
	null, err := d.limits.pair(key, delta.Value{})
	if err == nil {
		err = d.mark(from, to, key, null)
	}
	if err != nil {
		return fmt.Errorf("unmark %q on [%d, %d): %w", key, from, to, err)
	}
	return nil
}

func (d *Doc) mark(from, to int, key string, value delta.Value) error {
	if err := d.checkEdit(from, to-from, ""); err != nil {
		return err
	}
	draft := d.newDraft()
	switch {
	case d.rules.Of(key) == marks.Line:
		d.draftLineMarks(from, to, delta.Attribute{Key: key, Value: value})
	case from < to:
		on := marks.Range{After: d.charAt(to), Last: d.charAt(to - 1), First: d.charAt(from), Before: d.charBefore(from)}
		draft.Mark(d.rules.Mark(key, value, on))
	}
	return d.commit(false)
}

// draftLineMarks marks the newline of each line that a range touches. A last
// line with no newline gets one, to carry the attribute.
func (d *Doc) draftLineMarks(from, to int, attr delta.Attribute) {
	last := max(from, to-1)
	for at := d.lineEnd(from); at < d.Len(); at = d.lineEnd(at + 1) {
		c := d.seq.At(at)
		format, _ := d.present().formats(c)
		write := attr
		// Clearing one line type must not clear another, which shares its place.
		if current := lineType(format); delta.IsLineType(attr.Key) && !attr.Value.IsSet() && current.Key != "" && current.Key != attr.Key {
			write = current
		}
		d.draft.Mark(d.rules.Mark(write.Key, write.Value, marks.Range{First: c, Last: c}))
		if at >= last {
			return
		}
	}
	on := marks.Range{Before: d.charBefore(d.Len()), After: fugue.End}
	if attr.Value.IsSet() && !d.log.Text.IsNewline(on.Before) {
		on.First, on.Last = d.draft.Insert(oplog.Insert, on.Before, delta.Op{Insert: "\n"})
		d.draftFormat(on.Before, on, delta.NewAttributes(attr))
	}
}

// lineEnd returns the position of the first newline from a position on, or else the length.
func (d *Doc) lineEnd(at int) int {
	for at < d.Len() {
		r := d.seq.RunFrom(at)
		text, _, found := bytes.Cut(d.log.Text.Slice(r.First, r.Len), []byte{'\n'})
		if at += oplog.RuneCount(text); found {
			break
		}
	}
	return at
}

// inline returns a format without the attributes of lines.
func (d *Doc) inline(format delta.Attributes) delta.Attributes {
	return format.Filter(func(key string, _ delta.Value) bool { return d.rules.Of(key) != marks.Line })
}

// lineType returns the first line type that a format sets, if any.
func lineType(format delta.Attributes) delta.Attribute {
	for key, value := range format.All() {
		if value.IsSet() && delta.IsLineType(key) {
			return delta.Attribute{Key: key, Value: value}
		}
	}
	return delta.Attribute{}
}
