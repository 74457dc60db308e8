package encoding

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"runtime"

	"github.com/klauspost/compress/zstd"
)

const (
	// minPacked is the size below which the bytes that compression saves are not
	// worth the time.
	minPacked = 2560
	// minBackground is the size from which a column is worth a goroutine, which
	// takes about 0.1 ms to start on another core.
	minBackground = 16 << 10
	// window is how far back a frame may look for repeats.
	window = 1 << 20
	// maxRatio is the most that zstd can expand: a block of 128 KiB from 4 bytes.
	maxRatio = 1 << 15
)

// Coders take megabytes, so they are kept. A sync.Pool would drop them between
// two saves that are two collections apart.
var (
	encoders = newStock(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window),
			zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
	})
	decoders = newStock(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	})
)

// A stock keeps as many idle values as have been in use at once, up to one for each core.
type stock[T any] struct {
	idle   chan T
	create func() (T, error)
}

func newStock[T any](create func() (T, error)) stock[T] {
	return stock[T]{make(chan T, runtime.NumCPU()), create}
}

func (s stock[T]) get() T {
	select {
	case v := <-s.idle:
		return v
	default:
	}
	v, err := s.create()
	must(err)
	return v
}

func (s stock[T]) put(v T) {
	select {
	case s.idle <- v:
	default:
	}
}

// must is for calls that fail only if their fixed options are wrong.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// pack returns the size of a column and a zstd frame of it. A block ends after
// so many bytes, so that they can be unpacked at their own cost.
func pack(column []byte, front int) []byte {
	packed := bytes.NewBuffer(binary.AppendUvarint(make([]byte, 0, len(column)*5/8), uint64(len(column))))
	e := encoders.get()
	defer encoders.put(e)
	e.Reset(packed)
	if front > 0 {
		_, err := e.Write(column[:front])
		must(errors.Join(err, e.Flush()))
	}
	_, err := e.Write(column[front:])
	must(errors.Join(err, e.Close()))
	frame := packed.Bytes()
	*packed = bytes.Buffer{} // the encoder keeps its writer
	return frame
}

// unpack returns the first n bytes of a frame. If that is meant to be all of it, it must be.
func unpack(frame []byte, n int, all bool) ([]byte, error) {
	d := decoders.get()
	defer decoders.put(d)
	source := bytes.NewReader(frame)
	defer source.Reset(nil) // the decoder keeps its reader, and with it would keep the file
	if err := d.Reset(source); err != nil {
		return nil, err
	}
	column := make([]byte, n, n+1)
	if _, err := io.ReadFull(d, column); err != nil {
		return nil, err
	}
	if all {
		if _, err := d.Read(column[n : n+1]); !errors.Is(err, io.EOF) {
			return nil, errors.New("it does not end where it says")
		}
	}
	return column, nil
}
