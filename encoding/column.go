package encoding

import (
	"encoding/binary"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

// A column is a byte string being written.
type column []byte

func (c *column) number64(n int64) { *c = binary.AppendUvarint(*c, uint64(n)) }
func (c *column) number(n int)     { c.number64(int64(n)) }
func (c *column) signed(n int)     { c.number64(zigzag(int64(n))) }
func (c *column) fixed32(n uint32) { *c = binary.BigEndian.AppendUint32(*c, n) }
func (c *column) fixed64(n uint64) { *c = binary.BigEndian.AppendUint64(*c, n) }

func (c *column) text(s string) {
	c.number(len(s))
	*c = append(*c, s...)
}

func (c *column) pair(key string, value delta.Value) {
	c.text(key)
	if value.IsNull() {
		c.text("")
	} else {
		c.text(value.String())
	}
}

func zigzag(n int64) int64   { return n<<1 ^ n>>63 }
func unzigzag(n int64) int64 { return n>>1 ^ -(n & 1) }

// bit returns flag if set is true, and otherwise 0.
func bit(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

// A decoding is the state shared by the readers of one input. The first error
// sticks, and after it readers return zeros, so callers check once per record.
type decoding struct {
	Limits
	budget int // what is left of Limits.Size
	err    error
}

func (d *decoding) fail(format string, args ...any) {
	if d.err == nil {
		d.err = damaged(format, args...)
	}
}

func (d *decoding) charge(n int) {
	if d.budget -= n; d.budget < 0 {
		d.overspend()
	}
}

func (d *decoding) charge64(n int64) { d.charge(int(min(n, math.MaxInt))) }

func (d *decoding) overspend() {
	if d.err == nil {
		d.err = fmt.Errorf("%w: the data decodes to more than Limits.Size, %d bytes", oplog.ErrLimit, d.Size)
	}
}

// validText returns text if it is UTF-8, and otherwise fails.
func (d *decoding) validText(text []byte) []byte {
	if !utf8.Valid(text) {
		d.fail("the text is not valid UTF-8")
		return nil
	}
	return text
}

// finish fails if there are bytes that nothing read.
func (d *decoding) finish(readers ...*reader) {
	for _, r := range readers {
		if r.left() > 0 {
			d.fail("a column is too long")
		}
	}
}

// A reader takes values off the front of a column.
type reader struct {
	*decoding
	data []byte
	at   int
}

func (r *reader) rest() []byte { return r.data[r.at:] }

// left returns the number of bytes not yet read.
func (r *reader) left() int { return len(r.data) - r.at }

// number reads a varint that may be at most limit.
func (r *reader) number(limit int) int { return int(r.number64(int64(limit))) }

// number64 is number for those that may not fit an int of 32 bits.
func (r *reader) number64(limit int64) int64 {
	if at := r.at; uint(at) < uint(len(r.data)) && int64(r.data[at]) <= min(limit, 0x7f) {
		r.at++
		return int64(r.data[at])
	}
	n, size := binary.Uvarint(r.rest())
	if size <= 0 || limit < 0 || n > uint64(limit) {
		r.fail("a number is missing or out of range")
		r.at = len(r.data)
		return 0
	}
	r.at += size
	return int64(n)
}

func (r *reader) signed() int { return int(unzigzag(r.number64(2 * oplog.MaxCount))) }

// count reads how many records follow, and charges their size in memory.
func (r *reader) count(size int) int {
	n := r.number(math.MaxInt32)
	if r.charge64(int64(n) * int64(size)); r.err != nil {
		return 0
	}
	return n
}

func (r *reader) take(n int) []byte {
	if n > r.left() {
		r.fail("a column ends early")
		r.at = len(r.data)
		return make([]byte, 8)
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) byte() byte {
	if r.at >= len(r.data) {
		return r.take(1)[0]
	}
	r.at++
	return r.data[r.at-1]
}

func (r *reader) fixed32() uint32 { return binary.BigEndian.Uint32(r.take(4)) }
func (r *reader) fixed64() uint64 { return binary.BigEndian.Uint64(r.take(8)) }

func (r *reader) text() string {
	text := r.take(r.number(math.MaxInt32))
	switch {
	case !utf8.Valid(text):
		r.fail("a string is not valid UTF-8")
	case len(text) > r.Value && r.err == nil:
		r.err = fmt.Errorf("%w: a value of %d bytes is larger than Limits.Value, %d", oplog.ErrLimit, len(text), r.Value)
	}
	return string(text)
}

func (r *reader) pair() (key string, value delta.Value) {
	key, spelling := r.text(), r.text()
	if key == "" {
		r.fail("a key is empty")
	}
	if spelling == "" || r.err != nil {
		return key, value
	}
	value, err := delta.ParseValue(spelling)
	if err != nil || value.String() != spelling {
		r.fail("the value of %.40q is not canonical JSON", key)
	}
	return key, value
}
