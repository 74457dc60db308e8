package text

import (
	"cmp"
	"fmt"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

// Begin starts a new change in the history: later edits are listed under the
// time and message given, and the author given or else the previous one.
func (d *Doc) Begin(options ...Option) {
	d.settle()
	d.meta = d.signature(options)
	d.liftPen()
	d.unsigned = true
	d.undo.endStep()
}

// signature returns the metadata of a new change, by the replica's author
// unless the options name another.
func (d *Doc) signature(options []Option) oplog.Meta {
	return settings{meta: oplog.Meta{Author: d.meta.Author}}.with(options).meta
}

// A phase is what a document is in the middle of.
type phase uint8

const (
	idle phase = iota
	recording
	notifying
)

var errObserving = fmt.Errorf("%w: an observer may not edit the document", ErrInvalid)

// transact makes the changes of record as one, or none of them. Then it applies
// the updates that waited for them, and tells the observers.
func (d *Doc) transact(record func() error) error {
	switch d.phase {
	case recording:
		return record()
	case notifying:
		return errObserving
	}
	d.liftPen()
	d.phase = recording
	defer func() { d.phase = idle }()
	before := d.log.Now()
	if err := record(); err != nil {
		d.rewind(before)
		return err
	}
	if d.waiting.Size() > 0 {
		d.waiting.Drain(d.log, before, d.apply, func(_ *oplog.Waiting, err error) { d.refuse(err) })
	}
	if len(d.observers) > 0 {
		d.notify(before)
	}
	return nil
}

// advance plays what the log has gained since an earlier state. Only then does
// it show whether the formatting is too heavy to be read.
func (d *Doc) advance(before oplog.Past) error {
	d.play(before.Floor(), d.seq.Next())
	if !d.marks.Fits(d.seq, d.limits.Size/2) {
		d.rewind(before)
		return fmt.Errorf("%w: spelled out, the formatting would take more than half of Limits.Size, %d bytes", ErrLimit, d.limits.Size)
	}
	return nil
}

// rewind takes back operations that have been played. It is slow, and rare.
func (d *Doc) rewind(before oplog.Past) {
	if d.log.Len() > before.Floor() {
		d.undo.endStep()
		copied := d.copyAt(before)
		*d.log, copied.log = *copied.log, d.log // callers may be holding the log
		d.state, d.draft = copied, oplog.Draft{}
	}
}

// newDraft returns the draft, emptied.
func (d *Doc) newDraft() *oplog.Draft {
	d.draft.Reset(d.log)
	return &d.draft
}

// commit records the draft as an edit by this replica, perhaps of a single character.
func (d *Doc) commit(keystroke bool) error {
	if d.draft.IsEmpty() {
		return nil
	}
	var meta *oplog.Meta
	if d.unsigned {
		meta = new(d.meta)
	}
	var end oplog.Index
	err := d.transact(func() error {
		before := d.log.Now()
		if err := d.record(d.replica, d.log.Heads(), meta); err != nil {
			return err
		}
		d.undo.record(before, keystroke)
		end, d.unsigned = d.log.Len(), false
		return nil
	})
	if err == nil && end == d.log.Len() {
		d.lowerPen()
	}
	return err
}

// record adds the draft to the log, and plays it. A nil meta carries on the
// replica's previous change.
func (d *Doc) record(replica uint64, parents []oplog.Index, meta *oplog.Meta) error {
	if err := cmp.Or(d.limits.checkMeta(meta), d.limits.checkSize(d.log.Size()+d.draft.Size(parents)+meta.Size())); err != nil {
		return err
	}
	before := d.log.Now()
	d.log.Begin(replica, parents, meta)
	d.draft.Commit()
	return d.advance(before)
}

// commitAs records the draft as a change that a replica made on top of some
// operations, unless d already holds that change. It returns the version that
// ends with it.
func (d *Doc) commitAs(replica uint64, parents []oplog.Index, meta oplog.Meta) (Version, error) {
	if d.draft.IsEmpty() {
		return versionOf(d.log.IDs(parents)), nil
	}
	first := d.log.CountIn(d.log.PastOf(parents), replica)
	end := versionOf([]oplog.ID{{Replica: replica, Seq: first + d.draft.Len() - 1}})
	return end, d.transact(func() error {
		switch {
		case d.log.Count(replica) > first: // it has gone on from there, which is sound only for a repeat
			return d.receive([]oplog.Change{d.draft.Change(replica, parents)})
		case d.log.CarriesOn(replica, meta):
			return d.record(replica, parents, nil)
		}
		return d.record(replica, parents, &meta)
	})
}

// commitHashed records the draft on top of everything, under a replica id hashed
// from its parents and operations. Replicas that make the same change to the
// same version then merge to one copy of it.
func (d *Doc) commitHashed(meta oplog.Meta) error {
	heads := d.log.Heads()
	_, err := d.commitAs(d.draft.Hash(heads), heads, meta)
	return err
}

// recordHashed is commitHashed for a change to the present content.
func (d *Doc) recordHashed(change delta.Delta, meta oplog.Meta) error {
	if err := d.plan(d.present(), change); err != nil {
		return err
	}
	return d.commitHashed(meta)
}

// join leaves the document with one head, by an operation that does nothing.
func (d *Doc) join() error {
	if len(d.log.Heads()) <= 1 {
		return nil
	}
	d.newDraft().Join()
	return d.commitHashed(oplog.Meta{})
}
