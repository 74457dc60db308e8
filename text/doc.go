// Package text is a rich-text document that merges concurrent edits.
//
// Each copy of a document is a replica. A replica edits on its own and trades
// updates with others, in any order and any number of times; replicas that
// hold the same operations show the same content.
//
//	edit ──▶ operations ──▶ log ──▶ sequence + marks ──▶ Delta
//	                        ▲ │
//	                 update ┘ └▶ update, file
//
// Positions count code points, except in a Delta, where they count UTF-16
// units as Quill does. An embed takes one position.
//
// A [Doc] belongs to one goroutine at a time, even for reading. A Delta that it
// has returned can be shared. A call that fails changes nothing.
package text

import (
	"cmp"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// A Doc is one replica of a document.
type Doc struct {
	pen
	state
	settings

	phase phase
	// unsigned is set until an operation has carried the current metadata.
	unsigned bool

	draft     oplog.Draft
	waiting   oplog.Queue
	refused   error
	observers []*observer
	undo      *UndoStack
}

// state is the history of a document, and all that follows from it.
type state struct {
	log    *oplog.Log
	seq    *fugue.Sequence
	marks  marks.Set
	fields map[string][]fieldWrite // in order of arrival
}

// New returns an empty document.
func New(options ...Option) *Doc {
	return newDoc(state{log: oplog.New(), seq: fugue.New()}, defaults().with(options))
}

func newDoc(s state, settings settings) *Doc {
	d := &Doc{state: s, settings: settings}
	d.unsigned = d.meta != oplog.Meta{} || s.log.Count(d.replica) > 0
	return d
}

// From returns a document with the given content. The content is recorded under
// a replica id hashed from it, so two imports of it merge to one copy.
func From(content delta.Delta, options ...Option) (*Doc, error) {
	d := New(options...)
	if err := d.recordHashed(content, d.meta); err != nil {
		// To an empty document a retain is merely out of range; say what is really wrong.
		return nil, cmp.Or(content.CheckContent(), err)
	}
	return d, nil
}

// Replica returns the id under which d records its edits.
func (d *Doc) Replica() uint64 { return d.replica }

// Len returns the number of positions: code points and embeds.
func (d *Doc) Len() int { return int(d.seq.Size().Points) + d.caret - d.start }

// Size estimates the bytes of memory that the document takes: its history, the
// index of its formatting, and the waiting updates.
func (d *Doc) Size() int {
	d.settle()
	// No limit counts the stacks of marks. Their size depends on the shape of the
	// tree, so a document could refuse the updates that it once took.
	return d.log.Size() + d.marks.Size() + d.waiting.Size()
}

// String returns the text without its formatting, and U+FFFC for each embed.
func (d *Doc) String() string {
	d.settle()
	return grow.Finish(d.present().gather(d.buffer(), false))
}

// Delta returns the content.
func (d *Doc) Delta() delta.Delta {
	d.settle()
	return d.present().content()
}

// play applies the operations of the log from an index on, which insert the
// characters from firstChar on.
func (s *state) play(from oplog.Index, firstChar fugue.Char) {
	if from == 0 && s.log.Snapshot() == nil {
		from = s.log.Build(s.seq)
		s.addWrites(from)
	}
	for e := range s.log.Entries(from, s.log.Len()) {
		switch {
		case e.Kind.Inserts() && e.Char < s.seq.Next():
			// A snapshot has placed it.
		case e.Kind.Inserts() && s.log.IsConcurrent(e.Op):
			s.seq.Merge(e.Target, int(e.Len), s.log)
		case e.Kind.Inserts():
			s.seq.Insert(e.Target, int(e.Len))
		case e.Kind.Deletes():
			s.seq.Delete(e.Deleted(), int(e.Len))
		case e.Kind == oplog.Mark:
			s.marks.Add(s.log.Marks()[e.Target].Mark, s.seq)
		case e.Kind == oplog.Field:
			s.addField(int(e.Target))
		}
	}
	s.widen(firstChar)
}

// addWrites applies the first marks and fields of the log: those before an index.
func (s *state) addWrites(end oplog.Index) {
	for _, w := range s.log.Marks() {
		if w.Op >= end {
			break
		}
		s.marks.Add(w.Mark, s.seq)
	}
	for i, w := range s.log.Fields() {
		if w.Op >= end {
			break
		}
		s.addField(i)
	}
}

// widen tells the sequence which new characters take two UTF-16 units.
func (s *state) widen(from fugue.Char) {
	for c := range s.log.Text.Wide(from) {
		s.seq.Widen(c)
	}
}
