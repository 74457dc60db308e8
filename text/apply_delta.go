package text

import (
	"fmt"

	"github.com/descant-text/descant/delta"
)

// ApplyDelta edits the document as a Quill change describes. Its retains and
// deletes count UTF-16 units, and an insert gets exactly the attributes that it
// lists. Attributes of lines count only on newlines and embeds.
func (d *Doc) ApplyDelta(change delta.Delta) error {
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
	parents, past, err := d.resolve(base)
	if err != nil {
		return nil, err
	}
	if err := d.plan(d.viewAt(past), change); err != nil {
		return nil, fmt.Errorf("apply delta: %w", err)
	}
	editor := d.offshoot(options)
	edited, err := d.commitAs(editor.replica, parents, editor.meta)
	if err != nil {
		return nil, fmt.Errorf("apply delta: %w", err)
	}
	return d.Diff(edited, d.Version())
}
