package encoding

import (
	"sync"
	"unicode/utf8"

	"github.com/descant-text/descant/internal/oplog"
)

// The columns of an update.
const (
	updateHeaders = iota
	updateOps
	updateTargets
	updateText
	updatePayloads
	updateColumns
)

// An updateWriter has room for a small update, such as a keystroke makes. It is
// pooled, since allocating it would cost more than filling it.
type updateWriter struct {
	sealer
	changeWriter
	bytes   [96]byte
	writers [2]writer
}

// An updateReader is the same for decoding.
type updateReader struct {
	envelope
	changeReader
	writers [2]writer
}

var (
	updateWriters = sync.Pool{New: func() any { return new(updateWriter) }}
	updateReaders = sync.Pool{New: func() any { return new(updateReader) }}
)

// EncodeUpdate returns an update that holds the changes and their text.
func EncodeUpdate(changes []oplog.Change) ([]byte, error) {
	u := updateWriters.Get().(*updateWriter)
	defer func() {
		*u = updateWriter{}
		updateWriters.Put(u)
	}()
	u.headers, u.ops, u.targets = u.bytes[:0:48], u.bytes[48:48:56], u.bytes[56:56:80]
	u.names.writers = u.writers[:0]
	text := u.bytes[80:80]
	for i := range changes {
		text = append(text, changes[i].Text...)
	}
	u.add(updateText, text)
	u.write(changes)
	u.addTo(&u.sealer, updateHeaders, updateOps, updateTargets, updatePayloads)
	return u.seal(updateMagic)
}

// DecodeUpdate returns the changes in an update.
func DecodeUpdate(update []byte, limits Limits) ([]oplog.Change, error) {
	u := updateReaders.Get().(*updateReader)
	defer func() {
		*u = updateReader{}
		updateReaders.Put(u)
	}()
	e := &u.envelope
	if err := e.open(update, updateMagic, limits); err != nil {
		return nil, err
	}
	e.prefetch(updateText)
	u.changeReader = newChangeReader(e, updateHeaders, updateOps, updateTargets, updatePayloads)
	u.names.writers = u.writers[:0]
	changes, text := u.read(), string(e.column(updateText))
	if !utf8.ValidString(text) {
		e.fail("the text is not valid UTF-8")
	}
	left := oplog.RuneCount(text)
	for i := 0; i < len(changes) && e.err == nil; i++ {
		n := changes[i].Inserted()
		size := oplog.RuneOffset(text, n)
		changes[i].Text, text, left = text[:size], text[size:], left-n
	}
	if left != 0 {
		e.fail("the text is not as long as the operations say")
	}
	if e.err != nil {
		return nil, e.err
	}
	return changes, nil
}
