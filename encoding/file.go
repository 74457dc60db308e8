package encoding

import (
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

// The columns of a file. The first three hold the content, and stand alone.
const (
	fileText = iota
	fileFormats
	fileValues
	fileDeleted
	fileHeaders
	fileOps
	fileTargets
	filePayloads
	fileSnapshot
	fileOrder
	fileWaiting
	fileColumns

	contentColumns = fileDeleted
)

// A File is a whole document. Its text is stored once, in document order: what
// is visible in Content, and the rest in Deleted. The snapshot and the changes
// carry none.
type File struct {
	Content  delta.Delta
	Deleted  []byte
	Snapshot *oplog.Snapshot // nil unless compacted
	Changes  []oplog.Change
	Waiting  []oplog.Change // with their text
}

// EncodeFile returns the bytes of a file.
func EncodeFile(f *File) ([]byte, error) {
	columns := make([][]byte, fileColumns)
	columns[fileText], columns[fileFormats], columns[fileValues] = encodeContent(f.Content)
	columns[fileDeleted] = f.Deleted
	var w changeWriter
	if f.Snapshot != nil {
		columns[fileSnapshot], columns[fileOrder] = encodeSnapshot(&w.names, f.Snapshot)
	}
	w.write(f.Changes)
	columns[fileHeaders], columns[fileOps], columns[fileTargets], columns[filePayloads] = w.headers, w.ops, w.targets, w.payloads
	if len(f.Waiting) > 0 {
		var err error
		if columns[fileWaiting], err = EncodeUpdate(f.Waiting); err != nil {
			return nil, err
		}
	}
	return seal(fileMagic, columns)
}

// DecodeContent returns the content of a file, and leaves its history packed.
func DecodeContent(file []byte, limits Limits) (delta.Delta, error) {
	d := &decoding{budget: newBudget(limits)}
	columns, err := unseal(file, fileMagic, contentColumns, d.budget)
	if err != nil {
		return nil, err
	}
	return decodeContent(d, string(columns[fileText]), columns[fileFormats], columns[fileValues])
}

// DecodeFile returns all of a file.
func DecodeFile(file []byte, limits Limits) (*File, error) {
	d := &decoding{budget: newBudget(limits)}
	columns, err := unseal(file, fileMagic, fileColumns, d.budget)
	if err != nil {
		return nil, err
	}
	f := &File{Deleted: columns[fileDeleted]}
	if !utf8.Valid(f.Deleted) {
		return nil, damaged("the deleted text is not valid UTF-8")
	}
	if f.Content, err = decodeContent(d, string(columns[fileText]), columns[fileFormats], columns[fileValues]); err != nil {
		return nil, err
	}
	r := newChangeReader(d, columns[fileHeaders], columns[fileOps], columns[fileTargets], columns[filePayloads])
	if len(columns[fileSnapshot]) > 0 {
		if f.Snapshot, err = decodeSnapshot(d, &r.names, columns[fileSnapshot], columns[fileOrder]); err != nil {
			return nil, err
		}
	}
	if f.Changes, err = r.read(); err != nil {
		return nil, err
	}
	if f.Snapshot != nil && len(f.Snapshot.Stragglers) > len(f.Changes) {
		return nil, damaged("the snapshot describes changes that are missing")
	}
	if len(columns[fileWaiting]) > 0 {
		if f.Waiting, err = DecodeUpdate(columns[fileWaiting], limits); err != nil {
			return nil, err
		}
	}
	return f, nil
}
