package encoding

import (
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

// EncodeUpdate returns an update that holds the changes and their text.
func EncodeUpdate(changes []oplog.Change) ([]byte, error) {
	// One allocation serves everything that a small update needs.
	u := new(struct {
		sealer
		changeWriter
		bytes   [96]byte
		writers [2]writer
	})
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
	e, err := open(update, updateMagic, limits)
	if err != nil {
		return nil, err
	}
	e.prefetch(updateText)
	r := newChangeReader(e, updateHeaders, updateOps, updateTargets, updatePayloads)
	changes, text := r.read(), string(e.column(updateText))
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
