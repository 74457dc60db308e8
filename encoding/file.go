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
	fileLengths
	filePlaces
	fileWaiting
	fileColumns
)

// A FileWriter builds a file. Text is stored once, in document order: what is
// visible in the content, and the rest as deleted text. The zero FileWriter is
// ready to use, and works best if it is given the text first.
type FileWriter struct {
	sealer
}

// Content sets the current content.
func (w *FileWriter) Content(content delta.Delta) {
	text, formats, values := encodeContent(content)
	w.add(fileText, text)
	w.add(fileFormats, formats)
	w.add(fileValues, values)
}

// Deleted sets the text of the tombstones.
func (w *FileWriter) Deleted(text []byte) { w.add(fileDeleted, text) }

// History sets the snapshot, if there is one, and the changes after it.
// Neither has its text.
func (w *FileWriter) History(snapshot *oplog.Snapshot, changes []oplog.Change) {
	var cw changeWriter
	if snapshot != nil {
		records := encodeSnapshot(&cw.names, snapshot)
		lengths, places := encodeOrder(&cw.names, snapshot.Order, &records)
		w.add(fileSnapshot, records)
		w.add(fileLengths, lengths)
		w.add(filePlaces, places)
	}
	cw.write(changes)
	cw.addTo(&w.sealer, fileHeaders, fileOps, fileTargets, filePayloads)
}

// Finish adds the waiting updates, and returns the file.
func (w *FileWriter) Finish(waiting [][]oplog.Change) ([]byte, error) {
	var updates column
	for _, changes := range waiting {
		update, err := EncodeUpdate(changes)
		if err != nil {
			return nil, err
		}
		updates.number(len(update))
		updates = append(updates, update...)
	}
	w.add(fileWaiting, updates)
	return w.seal(fileMagic)
}

// A FileReader decodes the parts of a file, each at most once and each within
// the limits.
type FileReader struct {
	envelope *envelope
}

// OpenFile checks the format version and the checksum of a file.
func OpenFile(file []byte, limits Limits) (FileReader, error) {
	f := FileReader{new(envelope)}
	return f, f.envelope.open(file, fileMagic, limits)
}

// Content returns the current content. It needs no other part.
func (f FileReader) Content() (delta.Delta, error) {
	e := f.envelope
	e.left = e.Size
	e.prefetch(fileValues)
	content := decodeContent(string(e.column(fileText)), e.reader(fileFormats), e.reader(fileValues))
	return content, e.err
}

// Deleted returns the text of the tombstones.
func (f FileReader) Deleted() (string, error) {
	f.envelope.left = f.envelope.Size
	text := string(f.envelope.column(fileDeleted))
	if !utf8.ValidString(text) {
		f.envelope.fail("the deleted text is not valid UTF-8")
	}
	return text, f.envelope.err
}

// History returns the snapshot, or nil, and the changes after it. Meanwhile
// it has the text decompressed on another core.
func (f FileReader) History() (snapshot *oplog.Snapshot, changes []oplog.Change, err error) {
	e := f.envelope
	e.prefetch(fileText)
	e.prefetch(fileDeleted)
	r := newChangeReader(e, fileHeaders, fileOps, fileTargets, filePayloads)
	if records := e.reader(fileSnapshot); len(records.data) > 0 {
		snapshot = decodeSnapshot(&r.names, &records, new(e.reader(fileLengths)), new(e.reader(filePlaces)))
	}
	if changes = r.read(); snapshot != nil && len(snapshot.Stragglers) > len(changes) {
		e.fail("the snapshot describes changes that are missing")
	}
	return snapshot, changes, e.err
}

// Waiting returns the updates that wait for their parents.
func (f FileReader) Waiting() (updates [][]oplog.Change, err error) {
	e := f.envelope
	e.left = e.Waiting
	for r := e.reader(fileWaiting); len(r.data) > 0 && e.err == nil; {
		changes, err := DecodeUpdate(r.take(r.number(len(r.data))), Limits{Size: e.left, Value: e.Value})
		if err != nil {
			return nil, err
		}
		for i := range changes {
			e.charge(changes[i].Size())
		}
		updates = append(updates, changes)
	}
	return updates, e.err
}
