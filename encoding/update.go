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
	// One allocation serves every column of a small update.
	small := make([]byte, 96)
	w := changeWriter{headers: small[:0:48], ops: small[48:48:56], targets: small[56:56:80]}
	w.write(changes)
	text := small[80:80]
	for i := range changes {
		text = append(text, changes[i].Text...)
	}
	return seal(updateMagic, [][]byte{
		updateHeaders: w.headers, updateOps: w.ops, updateTargets: w.targets,
		updateText: text, updatePayloads: w.payloads,
	})
}

// DecodeUpdate returns the changes in an update.
func DecodeUpdate(update []byte, limits Limits) ([]oplog.Change, error) {
	d := &decoding{budget: newBudget(limits)}
	columns, err := unseal(update, updateMagic, updateColumns, d.budget)
	if err != nil {
		return nil, err
	}
	r := newChangeReader(d, columns[updateHeaders], columns[updateOps], columns[updateTargets], columns[updatePayloads])
	changes, err := r.read()
	if err != nil {
		return nil, err
	}
	text, inserted := string(columns[updateText]), 0
	for i := range changes {
		inserted += changes[i].Inserted()
	}
	if !utf8.ValidString(text) || utf8.RuneCountInString(text) != inserted {
		return nil, damaged("the text is not %d characters of UTF-8", inserted)
	}
	for i := range changes {
		size := oplog.RuneOffset(text, changes[i].Inserted())
		changes[i].Text, text = text[:size], text[size:]
	}
	return changes, nil
}
