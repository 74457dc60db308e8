package encoding

import (
	"slices"
	"sync"

	"github.com/descant-text/descant/internal/oplog"
)

// An edit is an update of one small op, as a live editor sends for each key.
// Columns would take a tenth of its bytes and a third of its time, so the same
// values go one after another, and then the text.

func isEdit(c *oplog.Change) bool {
	if len(c.Ops) != 1 {
		return false
	}
	size := len(c.Text) + c.Meta.Size()
	for i := range c.Payloads {
		size += len(c.Payloads[i].Key) + len(c.Payloads[i].Value.String())
	}
	return size < minPacked
}

type editWriter struct {
	changeWriter
	out column
}

type editReader struct {
	changeReader
	body reader
}

var (
	editWriters = sync.Pool{New: func() any {
		w := new(editWriter)
		for i := range w.columns {
			w.columns[i] = &w.out
		}
		return w
	}}
	editReaders = sync.Pool{New: func() any {
		r := new(editReader)
		r.decoding = new(decoding)
		r.body.decoding = r.decoding
		for i := range r.columns {
			r.columns[i] = &r.body
		}
		return r
	}}
)

func encodeEdit(edit []oplog.Change) []byte {
	w := editWriters.Get().(*editWriter)
	w.names.reset()
	w.out = withPreamble(w.out[:0], editMagic)
	w.write(edit)
	w.out = withChecksum(append(w.out, edit[0].Text...))
	update := slices.Clone(w.out)
	editWriters.Put(w)
	return update
}

func decodeEdit(update []byte, limits Limits) (*oplog.Batch, error) {
	body, err := bodyOf(update, editMagic)
	if err != nil {
		return nil, err
	}
	r, b := editReaders.Get().(*editReader), oplog.NewBatch()
	r.reset()
	*r.decoding, r.body.data, r.body.at = decoding{Limits: limits, budget: limits.Size - len(body)}, body, 0
	r.change(b, 1)
	b, err = r.withText(b, r.body.rest())
	editReaders.Put(r)
	return b, err
}
