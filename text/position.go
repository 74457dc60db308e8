package text

import (
	"errors"
	"fmt"
	"math"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// A Position is a place for a cursor or an end of a comment. It holds on to a
// character, so it keeps its place through any edit, on every replica.
// Positions compare equal with ==, and the zero Position is the start.
type Position struct {
	char   oplog.CharID
	before bool
}

// PositionAfter returns a position at an index that holds on to the character
// on its left, so text inserted there goes after it. Use it to end a range.
func (d *Doc) PositionAfter(at int) (Position, error) {
	d.settle()
	if err := d.checkEdit(at, 0, ""); err != nil {
		return Position{}, fmt.Errorf("position at %d: %w", at, err)
	}
	return Position{char: d.log.CharID(d.charBefore(at))}, nil
}

// PositionBefore returns a position at an index that holds on to the character
// on its right, so text inserted there goes before it. Use it to start a range.
func (d *Doc) PositionBefore(at int) (Position, error) {
	d.settle()
	if err := d.checkEdit(at, 0, ""); err != nil {
		return Position{}, fmt.Errorf("position at %d: %w", at, err)
	}
	return Position{d.log.CharID(d.charAt(at)), true}, nil
}

// Resolve returns the index of a position now. If its character has been
// deleted, gone is true and at is where it stood, or 0 once compaction has
// dropped it.
func (d *Doc) Resolve(p Position) (at int, gone bool, err error) {
	d.settle()
	c, err := d.log.Char(p.char)
	switch {
	case errors.Is(err, ErrCompacted):
		return 0, true, nil
	case err != nil:
		return 0, false, fmt.Errorf("position %v: %w: this document lacks its character", p, err)
	case c == fugue.Start:
		return 0, false, nil
	case c == fugue.End:
		return d.Len(), false, nil
	}
	at, gone = int(d.seq.Offset(c).Points), d.seq.RunOf(c).Deletes > 0
	if !p.before && !gone {
		at++
	}
	return at, gone, nil
}

// String returns the text form, which needs no escaping in a URL or a form.
func (p Position) String() string {
	n := 2 * (int(p.char.Index) + 1)
	if p.before {
		n++
	}
	return textForm.EncodeToString(appendID(nil, p.char.Replica, n))
}

// ParsePosition reads the text form of a position.
func ParsePosition(text string) (Position, error) {
	b, _ := textForm.DecodeString(text) // only what prints as the same text is valid
	id, _, _ := cutID(b)
	p := Position{oplog.CharID{Replica: id.Replica, Index: int32(min(id.Seq/2-1, math.MaxInt32))}, id.Seq%2 == 1}
	if p.String() != text {
		return Position{}, fmt.Errorf("%w: %.40q is not a position", ErrInvalid, text)
	}
	return p, nil
}

// MarshalText returns the text form.
func (p Position) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads the text form.
func (p *Position) UnmarshalText(text []byte) error {
	parsed, err := ParsePosition(string(text))
	if err == nil {
		*p = parsed
	}
	return err
}
