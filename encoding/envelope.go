// Package encoding turns a document's operations into files and updates, and
// back. docs/format.md specifies the bytes.
//
//	magic | version | column | column | ... | CRC-32C
//
// A column is a byte string of like values, which zstd compresses far better
// than it would whole records. Decoding checks form and limits; whether the
// operations make sense is for the document that receives them to say.
//
// Programs reach all this through package text.
package encoding

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"github.com/descant-text/descant/internal/oplog"
)

const (
	formatVersion = 1
	fileMagic     = "\x89Descant"
	updateMagic   = "\xdc"
	editMagic     = "\xdd" // an update of one op
)

// ErrNewerFormat reports data written by a later release.
var ErrNewerFormat = errors.New("written in a newer format: upgrade Descant to read it")

// Limits bounds what decoding may allocate.
type Limits struct {
	Size    int // bytes of an update, or of a file's content or history, once decoded
	Waiting int // the same for a file's waiting changes
	Value   int // bytes of one key, value, author or message
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", oplog.ErrDamaged, fmt.Sprintf(format, args...))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// withPreamble and withChecksum append what goes around a body.
func withPreamble(out []byte, magic string) []byte {
	return append(append(out, magic...), formatVersion)
}

func withChecksum(out []byte) []byte {
	return binary.BigEndian.AppendUint32(out, crc32.Checksum(out, castagnoli))
}

// bodyOf undoes withPreamble and withChecksum.
func bodyOf(data []byte, magic string) ([]byte, error) {
	end := len(data) - crc32.Size
	switch ok := hasMagic(data, magic); {
	case !ok && magic == fileMagic:
		return nil, damaged("not a Descant file")
	case !ok:
		return nil, damaged("not a Descant update")
	case end <= len(magic) || binary.BigEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], castagnoli):
		return nil, damaged("the checksum does not match, so bytes are missing or changed")
	case data[len(magic)] > formatVersion:
		return nil, fmt.Errorf("format %d: %w", data[len(magic)], ErrNewerFormat)
	case data[len(magic)] == 0:
		return nil, damaged("format 0 does not exist")
	}
	return data[len(magic)+1 : end], nil
}

func hasMagic(data []byte, magic string) bool {
	return len(data) >= len(magic) && data[0] == magic[0] && (len(magic) == 1 || string(data[:len(magic)]) == magic)
}

// An envelope hands out the columns of a file or an update whose checksum is right.
type envelope struct {
	decoding
	columns [fileColumns]reader // of a packed column its frame, until it is unpacked
	sizes   [fileColumns]int    // once unpacked
	packed  uint                // bit i is set if column i is packed
	ahead   [fileColumns]func() ([]byte, error)
}

func newEnvelope() *envelope {
	e := new(envelope)
	for i := range e.columns {
		e.columns[i].decoding = &e.decoding
	}
	return e
}

// open takes up data with at most so many columns.
func (e *envelope) open(data []byte, magic string, columns int, limits Limits) error {
	rest, err := bodyOf(data, magic)
	if err != nil {
		return err
	}
	e.decoding, e.packed = decoding{Limits: limits, budget: limits.Size}, 0
	for i := range columns {
		word, size := binary.Uvarint(rest)
		if size <= 0 && len(rest) > 0 || word>>1 > uint64(len(rest)-size) {
			return damaged("a column ends early")
		}
		c, end := &e.columns[i], size+int(word>>1)
		c.data, c.at, rest = rest[size:end], 0, rest[end:]
		if e.sizes[i] = len(c.data); word&1 != 0 {
			e.packed, e.sizes[i] = e.packed|1<<i, c.number(math.MaxInt32)
			if e.sizes[i]/maxRatio > c.left() {
				e.fail("a packed column is too short for its size")
			}
		}
	}
	if len(rest) > 0 {
		return damaged("there are more than %d columns", columns)
	}
	return e.err
}

func (e *envelope) isPacked(i int) bool { return e.packed>>i&1 != 0 }

// column charges the size of a column, and returns a reader of it. Each is to be
// asked for once.
func (e *envelope) column(i int) *reader {
	if e.charge(e.sizes[i]); e.isPacked(i) {
		e.unpack(i)
	}
	return &e.columns[i]
}

// front returns the first n bytes of a column, in memory of their own.
func (e *envelope) front(i, n int) []byte {
	if n > e.sizes[i] {
		e.fail("a column ends early")
	}
	if e.charge(n); e.err != nil {
		return nil
	}
	if !e.isPacked(i) {
		return slices.Clone(e.columns[i].take(n))
	}
	return e.unpacked(unpack(e.columns[i].rest(), n, false))
}

func (e *envelope) unpack(i int) {
	var column []byte
	if ahead := e.ahead[i]; ahead != nil {
		column, e.ahead[i] = e.unpacked(ahead()), nil
	} else if e.err == nil {
		column = e.unpacked(unpack(e.columns[i].rest(), e.sizes[i], true))
	}
	e.columns[i].data, e.columns[i].at = column, 0
}

func (e *envelope) unpacked(column []byte, err error) []byte {
	if err != nil {
		e.fail("a packed column: %v", err)
	}
	return column
}

// prefetch starts to unpack a large column on another core. That reads the
// caller's bytes, so the column must be asked for, or waited for, before they
// are handed back.
func (e *envelope) prefetch(i int) {
	frame, size := e.columns[i].rest(), e.sizes[i]
	if e.isPacked(i) && len(frame) >= minBackground/2 && size <= e.budget {
		ahead := sync.OnceValues(func() ([]byte, error) { return unpack(frame, size, true) })
		e.ahead[i] = ahead
		go func() { _, _ = ahead() }() // whoever asks for the column gets the result
	}
}

// wait returns once no column is being unpacked.
func (e *envelope) wait() {
	for _, ahead := range e.ahead {
		if ahead != nil {
			_, _ = ahead() // nobody wants the column
		}
	}
}
