package text

import (
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

// Begin starts a new change in the history: later edits are listed under the
// time and message given, and the author given or else the previous one.
func (d *Doc) Begin(options ...Option) {
	d.meta = d.signature(options)
	d.unsigned, d.writing, d.keystrokes = true, false, 0
	d.undo.endStep()
}

// signature returns the metadata of a new change, by the replica's author
// unless the options name another.
func (d *Doc) signature(options []Option) oplog.Meta {
	return settings{meta: oplog.Meta{Author: d.meta.Author}}.with(options).meta
}

// Observe calls f after each call that changes the content, local or remote,
// with the Delta that takes the old content to the new. It does so until stop
// is called. f may read the document but not edit it.
func (d *Doc) Observe(f func(change delta.Delta)) (stop func()) {
	d.observers, d.keystrokes = append(d.observers, &f), 0
	return func() {
		d.observers = slices.DeleteFunc(slices.Clone(d.observers), func(g *func(delta.Delta)) bool { return g == &f })
	}
}

// publish applies what the log has gained since an earlier state.
func (d *Doc) publish(before oplog.Past) {
	d.play(before.Floor(), d.seq.Next())
	d.notify(before)
}

func (d *Doc) notify(before oplog.Past) {
	d.keystrokes = 0
	if len(d.observers) == 0 {
		return
	}
	if change := d.viewAt(before).diff(d.present()); len(change) > 0 {
		for _, f := range d.observers {
			(*f)(change)
		}
	}
}

// beginLocal readies the log for operations of this replica that add at most
// size bytes.
func (d *Doc) beginLocal(size int) error {
	if err := d.limits.checkSize(d.log.Size() + size); err != nil || d.writing {
		return err
	}
	var meta *oplog.Meta
	if d.unsigned {
		meta = new(d.meta)
		if err := d.checkMeta(meta, size); err != nil {
			return err
		}
	}
	d.log.Begin(d.replica, d.log.Heads(), meta)
	d.writing, d.unsigned = true, false
	return nil
}

func (d *Doc) checkMeta(meta *oplog.Meta, size int) error {
	if err := d.limits.checkValue(meta.Author, meta.Message); err != nil {
		return err
	}
	return d.limits.checkSize(d.log.Size() + size + len(meta.Author) + len(meta.Message))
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
	before := d.log.Now()
	if err := d.beginLocal(d.draft.Size()); err != nil {
		return err
	}
	d.draft.Commit()
	d.play(before.Floor(), d.seq.Next())
	d.undo.record(before, keystroke)
	d.notify(before)
	if d.typing = -1; len(d.observers) == 0 && d.undo == nil {
		// With nothing listening, plain inserts and deletes can skip the draft.
		d.keystrokes = (d.limits.Size - d.log.Size()) / oplog.EditSize(1, 1)
	}
	return nil
}

// commitAs records the draft as a change that a replica made on top of some
// operations, unless d already holds that change. It returns the version that
// ends with it.
func (d *Doc) commitAs(replica uint64, parents []int, meta oplog.Meta) (Version, error) {
	if d.draft.IsEmpty() {
		return versionOf(d.log.IDs(parents)), nil
	}
	if d.log.Count(replica) > d.log.CountIn(d.log.PastOf(parents), replica) {
		// The replica has gone on from there, which is sound only for a repeat.
		c := d.draft.Change(replica, parents)
		return versionOf([]oplog.ID{{Replica: replica, Seq: c.Seq + c.Len() - 1}}), d.receive([]oplog.Change{c})
	}
	if err := d.checkMeta(&meta, d.draft.Size()); err != nil {
		return Version{}, err
	}
	before, signature := d.log.Now(), &meta
	if d.log.CarriesOn(replica, meta) {
		signature = nil
	}
	d.log.Begin(replica, parents, signature)
	d.draft.Commit()
	end := versionOf([]oplog.ID{d.log.ID(d.log.Len() - 1)})
	d.writing = false
	d.wake(before, nil)
	d.publish(before)
	return end, nil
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
