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

func (c *column) number(n int)     { *c = binary.AppendUvarint(*c, uint64(n)) }
func (c *column) signed(n int)     { c.number(zigzag(n)) }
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

func zigzag(n int) int   { return n<<1 ^ n>>63 }
func unzigzag(n int) int { return n>>1 ^ -(n & 1) }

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
	left int // of Limits.Size
	err  error
}

func (d *decoding) fail(format string, args ...any) {
	if d.err == nil {
		d.err = damaged(format, args...)
	}
}

func (d *decoding) charge(n int) {
	if d.left -= n; d.left < 0 && d.err == nil {
		d.err = d.tooLarge()
	}
}

// finish fails if there are bytes that nothing read.
func (d *decoding) finish(readers ...*reader) {
	for _, r := range readers {
		if len(r.data) > 0 {
			d.fail("a column is too long")
		}
	}
}

// A reader takes values off the front of a column.
type reader struct {
	*decoding
	data []byte
}

// number reads a varint that may be at most limit.
func (r *reader) number(limit int) int {
	if len(r.data) > 0 && r.data[0] < 0x80 && int(r.data[0]) <= limit {
		n := int(r.data[0])
		r.data = r.data[1:]
		return n
	}
	n, size := binary.Uvarint(r.data)
	if size <= 0 || limit < 0 || n > uint64(limit) {
		r.fail("a number is missing or out of range")
		r.data = nil
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

func (r *reader) signed() int { return unzigzag(r.number(2 * oplog.MaxCount)) }

// count reads how many records follow, and charges their size in memory.
func (r *reader) count(size int) int {
	n := r.number(math.MaxInt32)
	if r.charge(n * size); r.err != nil {
		return 0
	}
	return n
}

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.fail("a column ends early")
		r.data = nil
		return make([]byte, 8)
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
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
