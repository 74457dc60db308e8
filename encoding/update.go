package encoding

import (
	"sync"

	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/internal/oplog"
)

// The columns of an update.
const (
	updateText = iota
	updateChanges
	updateColumns = updateChanges + changeColumns
)

// Writers and readers are pooled, since for a small update allocating one would
// cost more than using it.
var (
	updateWriters = sync.Pool{New: func() any { return &updateWriter{changeWriter: newChangeWriter()} }}
	updateReaders = sync.Pool{New: func() any { return &updateReader{envelope: newEnvelope()} }}
)

type updateWriter struct {
	sealer
	changeWriter
	text  column
	lease grow.Lease
}

func (u *updateWriter) release() {
	used, capacity := len(u.text), cap(u.text)
	for _, c := range u.changeWriter.columns {
		used, capacity = used+len(*c), capacity+cap(*c)
	}
	if u.lease.Renew(used, capacity) {
		updateWriters.Put(u)
	}
}

type updateReader struct {
	envelope *envelope
	changeReader
}

// EncodeUpdate returns an update that holds the changes and their text.
func EncodeUpdate(changes []oplog.Change) []byte {
	if len(changes) == 1 && isEdit(&changes[0]) {
		return encodeEdit(changes)
	}
	u := updateWriters.Get().(*updateWriter)
	defer u.release()
	u.text = u.text[:0]
	for i := range changes {
		u.text = append(u.text, changes[i].Text...)
	}
	u.add(updateText, u.text)
	u.reset()
	u.write(changes)
	u.addTo(&u.sealer, updateChanges)
	return u.seal(updateMagic)
}

// DecodeUpdate returns the changes in an update. Their text may be part of it.
func DecodeUpdate(update []byte, limits Limits) (*oplog.Batch, error) {
	if hasMagic(update, editMagic) {
		return decodeEdit(update, limits)
	}
	u := updateReaders.Get().(*updateReader)
	defer updateReaders.Put(u)
	e := u.envelope
	if err := e.open(update, updateMagic, updateColumns, limits); err != nil {
		return nil, err
	}
	e.prefetch(updateText)
	u.start(e, updateChanges)
	b := u.read()
	return e.withText(b, e.column(updateText).data)
}

// withText shares out the text of an update among its changes, and ends the decoding.
func (d *decoding) withText(b *oplog.Batch, text []byte) (*oplog.Batch, error) {
	rest := oplog.NewCutter(d.validText(text))
	for i := 0; i < len(b.Changes) && d.err == nil; i++ {
		b.Changes[i].Text = rest.Cut(b.Changes[i].Inserted())
	}
	if !rest.Done() {
		d.fail("the text is not as long as the operations say")
	}
	if d.err != nil {
		return nil, d.err
	}
	return b, nil
}
