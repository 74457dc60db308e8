package encoding

import (
	"math"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/internal/oplog"
)

// The columns of a file. The first three hold the content, and stand alone.
const (
	fileText = iota
	fileFormats
	fileValues
	fileSnapshot
	fileLengths
	filePlaces
	fileWaiting
	fileChanges
	fileColumns = fileChanges + changeColumns
)

// A FileWriter builds a file. Text is stored once, in document order: what is
// visible, and then what is deleted, much of which repeats it. The zero
// FileWriter is ready to use, and Content and History may run at the same time.
type FileWriter struct {
	sealer
}

// Content sets the current content and the text, which is that of the content
// and then that of the tombstones.
func (w *FileWriter) Content(content delta.Delta, text []byte) {
	visible := 0
	for i := range content {
		visible += len(content[i].Text())
	}
	formats, values := encodeContent(content, visible)
	w.add(fileFormats, formats)
	w.add(fileValues, values)
	w.columns[fileText].data = text
	w.columns[fileText].pack(visible)
}

// History sets the snapshot, if there is one, and the changes after it.
// Neither has its text.
func (w *FileWriter) History(snapshot *oplog.Snapshot, changes []oplog.Change) {
	cw := newChangeWriter()
	if snapshot != nil {
		records := encodeSnapshot(&cw.names, snapshot)
		lengths, places := encodeOrder(&cw.names, snapshot.Order, &records)
		w.add(fileSnapshot, records)
		w.add(fileLengths, lengths)
		w.add(filePlaces, places)
	}
	cw.write(changes)
	cw.addTo(&w.sealer, fileChanges)
}

// Finish adds the waiting updates, and returns the file.
func (w *FileWriter) Finish(waiting [][]oplog.Change) []byte {
	var updates column
	for _, changes := range waiting {
		update := EncodeUpdate(changes)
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
	f := FileReader{newEnvelope()}
	return f, f.envelope.open(file, fileMagic, fileColumns, limits)
}

// Close waits until nothing reads the file any more. Call it after History.
func (f FileReader) Close() { f.envelope.wait() }

// TextSize returns the bytes of text that the file says it has, tombstones included.
func (f FileReader) TextSize() int { return f.envelope.sizes[fileText] }

// Content returns the current content. It needs no other part.
func (f FileReader) Content() (delta.Delta, error) {
	e := f.envelope
	e.prefetch(fileValues)
	formats := e.column(fileFormats)
	visible := e.validText(e.front(fileText, formats.number(math.MaxInt32)))
	content := decodeContent(grow.Finish(visible), formats, e.column(fileValues))
	return content, e.err
}

// Text is Content with its text, and that of the tombstones. All three may share
// the memory of the file.
func (f FileReader) Text() (content delta.Delta, visible, deleted string, err error) {
	e := f.envelope
	e.budget = e.Size
	formats, text := e.column(fileFormats), e.column(fileText)
	visible = grow.Finish(e.validText(text.take(formats.number(text.left()))))
	content = decodeContent(visible, formats, e.column(fileValues))
	deleted = grow.Finish(e.validText(text.rest()))
	return content, visible, deleted, e.err
}

// History returns the snapshot, or nil, and the changes after it. Meanwhile
// it has the text decompressed on another core.
func (f FileReader) History() (snapshot *oplog.Snapshot, b *oplog.Batch, err error) {
	e := f.envelope
	e.prefetch(fileText)
	var r changeReader
	r.start(e, fileChanges)
	if records := e.column(fileSnapshot); records.left() > 0 {
		snapshot = decodeSnapshot(&r.names, records, e.column(fileLengths), e.column(filePlaces))
	}
	if b = r.read(); snapshot != nil && len(snapshot.Stragglers) > len(b.Changes) {
		e.fail("the snapshot describes changes that are missing")
	}
	return snapshot, b, e.err
}

// Waiting returns the updates that wait for their parents.
func (f FileReader) Waiting() (updates [][]oplog.Change, err error) {
	e := f.envelope
	e.budget = e.Waiting
	for r := e.column(fileWaiting); r.left() > 0 && e.err == nil; {
		b, err := DecodeUpdate(r.take(r.number(r.left())), Limits{Size: e.budget, Value: e.Value})
		if err != nil {
			return nil, err
		}
		for i := range b.Changes {
			e.charge(b.Changes[i].Size())
		}
		updates = append(updates, b.Changes)
	}
	return updates, e.err
}
