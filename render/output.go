package render

import "io"

// flushSize is how much output gathers before it is written.
const flushSize = 32 << 10

// An output buffers what a renderer appends, and keeps the first error.
type output struct {
	w   io.Writer
	buf []byte
	err error
}

func (o *output) write(s string) { o.buf = append(o.buf, s...) }

// spill writes the buffer once it is full.
func (o *output) spill() {
	if len(o.buf) >= flushSize {
		_ = o.flush() // the final flush returns the error
	}
}

func (o *output) flush() error {
	if o.err == nil && len(o.buf) > 0 {
		_, o.err = o.w.Write(o.buf)
	}
	o.buf = o.buf[:0]
	return o.err
}
