package text

import (
	"fmt"
	"slices"

	"github.com/descant-text/descant/delta"
)

// ApplyDelta edits the document as a Quill change describes. Its retains and
// deletes count UTF-16 units, and an insert gets exactly the attributes that it
// lists. Attributes of lines count only on newlines and embeds.
func (d *Doc) ApplyDelta(change delta.Delta) error {
	d.settle()
	err := d.plan(d.present(), change)
	if err == nil {
		err = d.commit(false)
	}
	if err != nil {
		return fmt.Errorf("apply delta: %w", err)
	}
	return nil
}

// ApplyDeltaAt serves an editor that holds no replica. It records a change
// that the editor made to the content at base, and returns the change that
// takes the editor's result to the content at d.Version().
//
// Give each editing session its own id with [WithReplica]. A change that is
// sent again then counts once, and a different change at a base that lacks the
// session's earlier ones is refused with [ErrReplicaReused].
func (d *Doc) ApplyDeltaAt(base Version, change delta.Delta, options ...Option) (catchUp delta.Delta, err error) {
	d.settle()
	if catchUp, err = d.applyDeltaAt(base, change, d.offshoot(options)); err != nil {
		return nil, fmt.Errorf("apply delta: %w", err)
	}
	return catchUp, nil
}

func (d *Doc) applyDeltaAt(base Version, change delta.Delta, editor settings) (delta.Delta, error) {
	past, err := d.resolve(base)
	if err != nil {
		return nil, err
	}
	parents := d.log.HeadsOf(base.ids())
	if err := d.plan(d.viewAt(past), change); err != nil {
		return nil, err
	}
	edited, err := d.commitAs(editor.replica, parents, editor.meta)
	if err != nil {
		return nil, err
	}
	result, err := d.resolve(edited)
	if err != nil {
		return nil, err
	}
	after := d.viewAt(result)
	catchUp := after.diff(d.present())
	if !slices.ContainsFunc(change, d.setsLineKey) {
		return catchUp, nil
	}
	// Refusing a waiting update may have rebuilt the log, so the base is looked up again.
	if past, err = d.resolve(base); err != nil {
		return nil, err
	}
	return d.correction(change, d.viewAt(past), after).Compose(catchUp)
}

// correction returns what takes an editor's result to what the document made of
// its change. The editor may hold what a document cannot, such as two types on one line.
func (d *Doc) correction(change delta.Delta, before, after *view) delta.Delta {
	before.prepare()
	after.prepare()
	var b delta.Builder
	from, to := 0, 0 // in units of before, and of after
	compare := func(stated delta.Attributes, units int) {
		for r := range after.between(to, to+units) {
			b.Retain(d.seq.Units(r), stated.Diff(after.format(r)))
		}
		to += units
	}
	for _, op := range change {
		switch {
		case op.Delete > 0:
		case op.IsInsert():
			compare(op.Attributes, op.Len())
		case op.Attributes.IsZero():
			b.Add(op)
			to += op.Retain
		default:
			for r := range before.between(from, from+op.Retain) {
				compare(before.format(r).Apply(op.Attributes), d.seq.Units(r))
			}
		}
		from += op.Retain + op.Delete
	}
	return b.Delta()
}

func (d *Doc) setsLineKey(op delta.Op) bool { return d.inline(op.Attributes) != op.Attributes }
