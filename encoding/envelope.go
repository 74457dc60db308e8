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
	minPacked = 4 << 10
	// minBackground is the size from which a column is worth a goroutine.
	minBackground = 8 << 10
)

// ErrNewerFormat reports data written by a later release.
var ErrNewerFormat = errors.New("written in a newer format: upgrade Descant to read it")

// Limits bounds what decoding may allocate.
type Limits struct {
	Size    int // bytes of an update, or of a file's content or history, once decoded
	Waiting int // the same for a file's waiting changes
	Value   int // bytes of one key, value, author or message
}

func (l Limits) tooLarge() error {
	return fmt.Errorf("%w: the data decodes to more than Limits.Size, %d bytes", oplog.ErrLimit, l.Size)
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

// A sealer gathers the columns of an envelope, and compresses large ones on
// other cores while the caller prepares the next.
type sealer struct {
	columns [fileColumns][]byte
	packed  [fileColumns]bool
	pending sync.WaitGroup
	body    body
	out     bytes.Buffer
}

func (s *sealer) add(i int, column []byte) {
	switch s.columns[i] = column; {
	case len(column) >= minBackground:
		s.pending.Go(func() { s.pack(i) })
	case len(column) >= minPacked:
		s.pack(i)
	}
}

func (s *sealer) pack(i int) {
	if frame := packer().EncodeAll(s.columns[i], make([]byte, 0, len(s.columns[i])/2)); len(frame) < len(s.columns[i]) {
		s.columns[i], s.packed[i] = frame, true
	}
}

// seal returns the envelope.
func (s *sealer) seal(magic string) ([]byte, error) {
	s.pending.Wait()
	b, size := &s.body, len(magic)+8
	for i, column := range s.columns {
		if len(column) > 0 {
			b.Columns, size = s.columns[:i+1], size+len(column)+5
			b.Packed |= uint16(bit(s.packed[i], 1<<i))
		}
	}
	s.out = *bytes.NewBuffer(append(append(make([]byte, 0, size+fileColumns), magic...), formatVersion, 0, 0, 0, 0))
	if err := cborWriter.MarshalToBuffer(b, &s.out); err != nil {
		return nil, err
	}
	data := s.out.Bytes()
	binary.BigEndian.PutUint32(data[len(magic)+1:], checksum(data[len(magic):]))
	return data, nil
}

// checksum covers what follows the magic number, less the checksum itself.
func checksum(data []byte) uint32 {
	return crc32.Update(crc32.Checksum(data[:1], castagnoli), castagnoli, data[5:])
}

// An envelope hands out the columns of a file or an update whose checksum is right.
type envelope struct {
	decoding
	body
	storage [fileColumns][]byte
	ahead   [fileColumns]func() ([]byte, error)
}

func (e *envelope) open(data []byte, magic string, limits Limits) error {
	e.decoding = decoding{Limits: limits, left: limits.Size}
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	switch {
	case !ok && magic == fileMagic:
		return damaged("not a Descant file")
	case !ok:
		return damaged("not a Descant update")
	case len(rest) < 5 || binary.BigEndian.Uint32(rest[1:]) != checksum(rest):
		return damaged("the checksum does not match, so bytes are missing or changed")
	case rest[0] > formatVersion:
		return fmt.Errorf("format %d: %w", rest[0], ErrNewerFormat)
	case rest[0] == 0:
		return damaged("format 0 does not exist")
	}
	e.Columns = e.storage[:0]
	if err := cborReader.Unmarshal(rest[5:], &e.body); err != nil {
		return damaged("%v", err)
	}
	if n := len(e.Columns); n > fileColumns || magic == updateMagic && n > updateColumns {
		return damaged("%d columns are too many", n)
	}
	return nil
}

// column returns a column, decompressed. Each is to be asked for once.
func (e *envelope) column(i int) []byte {
	switch {
	case i >= len(e.Columns):
		return nil
	case e.Packed&(1<<i) == 0:
		e.charge(len(e.Columns[i]))
		return e.Columns[i]
	case e.ahead[i] == nil:
		e.ahead[i] = e.unpacking(i)
	}
	column, err := e.ahead[i]()
	if err != nil {
		e.fail("%v", err)
		return nil
	}
	return column
}

func (e *envelope) reader(i int) reader { return reader{&e.decoding, e.column(i)} }

// prefetch starts to decompress a large column on another core.
func (e *envelope) prefetch(i int) {
	if i < len(e.Columns) && e.Packed&(1<<i) != 0 && len(e.Columns[i]) >= minBackground {
		unpack := sync.OnceValues(e.unpacking(i))
		e.ahead[i] = unpack
		go func() { _, _ = unpack() }() // column gets the result
	}
}

// unpacking charges the size of a packed column, and returns what decompresses it.
func (e *envelope) unpacking(i int) func() ([]byte, error) {
	frame := e.Columns[i]
	var header zstd.Header
	if err := header.Decode(frame); err != nil || !header.HasFCS {
		e.fail("a compressed column does not state its size")
	}
	size := int(min(header.FrameContentSize, uint64(e.Size)+1))
	if e.charge(size); e.err != nil {
		return func() ([]byte, error) { return nil, nil }
	}
	// With 16 bytes to spare, the decoder may use its wide copies to the end.
	return func() ([]byte, error) { return unpacker().DecodeAll(frame, make([]byte, 0, size+16)) }
}
