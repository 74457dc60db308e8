// Package encoding turns a document's operations into files and updates, and
// back. docs/format.md specifies the bytes.
//
//	magic | version | CRC-32C | CBOR [packed, [column, column, ...]]
//
// A column is a byte string of like values, which zstd compresses far better
// than it would whole records. Decoding checks form and limits; whether the
// operations make sense is for the document that receives them to say.
//
// Programs reach all this through package text.
package encoding

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/descant-text/descant/internal/oplog"
)

const (
	formatVersion = 1
	fileMagic     = "\x89Descant"
	updateMagic   = "\xdc"
	// minPacked is the size below which compression costs more time than the
	// bytes that it saves are worth.
	minPacked = 512
)

// ErrNewerFormat reports data written by a later release.
var ErrNewerFormat = errors.New("written in a newer format: upgrade Descant to read it")

// Limits bounds what decoding may allocate.
type Limits struct {
	Size  int // bytes in all, once decompressed and decoded
	Value int // bytes of one key, value, author or message
}

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", oplog.ErrDamaged, fmt.Sprintf(format, args...))
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A body is the columns of a file or an update. Missing ones are empty.
type body struct {
	_       struct{} `cbor:",toarray"`
	Packed  uint16   // bit i is set if column i is a zstd frame
	Columns [][]byte
}

var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithSingleSegment(true), zstd.WithAllLitEntropyCompression(true)))
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)))
	})
	cborWriter = must(cbor.EncOptions{NilContainers: cbor.NilContainerAsEmpty}.UserBufferEncMode())
	cborReader = must(cbor.DecOptions{MaxArrayElements: 16, IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden}.DecMode())
)

// must unwraps a call that fails only if its fixed options are wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// seal compresses columns and wraps them in an envelope.
func seal(magic string, columns [][]byte) ([]byte, error) {
	for len(columns) > 0 && len(columns[len(columns)-1]) == 0 {
		columns = columns[:len(columns)-1]
	}
	b, size := body{Columns: columns}, len(magic)+16
	for i, column := range columns {
		if len(column) >= minPacked {
			if packed := packer().EncodeAll(column, make([]byte, 0, len(column)/2)); len(packed) < len(column) {
				columns[i], b.Packed = packed, b.Packed|1<<i
			}
		}
		size += len(columns[i]) + 5
	}
	out := bytes.NewBuffer(append(append(make([]byte, 0, size), magic...), formatVersion, 0, 0, 0, 0))
	if err := cborWriter.MarshalToBuffer(&b, out); err != nil {
		return nil, err
	}
	data := out.Bytes()
	binary.BigEndian.PutUint32(data[len(magic)+1:], checksum(data[len(magic):]))
	return data, nil
}

// checksum covers what follows the magic number, less the checksum itself.
func checksum(data []byte) uint32 {
	return crc32.Update(crc32.Checksum(data[:1], castagnoli), castagnoli, data[5:])
}

// unseal checks an envelope, and returns its first n columns decompressed.
func unseal(data []byte, magic string, n int, budget *budget) ([][]byte, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok && magic == fileMagic:
		return nil, damaged("not a Descant file")
	case !ok:
		return nil, damaged("not a Descant update")
	case len(rest) < 5 || binary.BigEndian.Uint32(rest[1:]) != checksum(rest):
		return nil, damaged("the checksum does not match, so bytes are missing or changed")
	case rest[0] > formatVersion:
		return nil, fmt.Errorf("format %d: %w", rest[0], ErrNewerFormat)
	case rest[0] == 0:
		return nil, damaged("format 0 does not exist")
	case len(rest) > budget.left:
		return nil, budget.spend(len(rest))
	}
	b := body{Columns: make([][]byte, 0, n)}
	if err := cborReader.Unmarshal(rest[5:], &b); err != nil {
		return nil, damaged("%v", err)
	}
	for len(b.Columns) < n {
		b.Columns = append(b.Columns, nil)
	}
	for i := range n {
		var err error
		if b.Packed&(1<<i) != 0 {
			b.Columns[i], err = unpack(b.Columns[i], budget)
		} else {
			err = budget.spend(len(b.Columns[i]))
		}
		if err != nil {
			return nil, err
		}
	}
	return b.Columns[:n], nil
}

func unpack(frame []byte, budget *budget) ([]byte, error) {
	var header zstd.Header
	if err := header.Decode(frame); err != nil || !header.HasFCS {
		return nil, damaged("a compressed column does not state its size")
	}
	size := int(min(header.FrameContentSize, uint64(budget.left)+1))
	if err := budget.spend(size); err != nil {
		return nil, err
	}
	// With 16 bytes to spare, the decoder may use its wide copies to the end.
	column, err := unpacker().DecodeAll(frame, make([]byte, 0, size+16))
	if err != nil {
		return nil, damaged("%v", err)
	}
	return column, nil
}

// A budget is what remains of the limits while one input is decoded.
type budget struct {
	Limits
	left int
}

func newBudget(limits Limits) *budget { return &budget{limits, limits.Size} }

func (b *budget) spend(n int) error {
	if b.left -= n; b.left < 0 {
		return fmt.Errorf("%w: the data decodes to more than Limits.Size, %d bytes", oplog.ErrLimit, b.Size)
	}
	return nil
}
