package text

import (
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

// An observer is nil once it has been stopped.
type observer func(change delta.Delta)

// Observe calls f after each call that changes the content, local or remote,
// with the Delta that takes the old content to the new. It does so until stop
// is called. f may read the document, but an edit from within it is refused.
func (d *Doc) Observe(f func(change delta.Delta)) (stop func()) {
	d.settle()
	o := new(observer(f))
	d.observers = append(d.observers, o)
	d.liftPen()
	return func() {
		*o = nil
		d.observers = slices.DeleteFunc(slices.Clone(d.observers), func(other *observer) bool { return other == o })
	}
}

// notify tells the observers what has changed since an earlier state.
func (d *Doc) notify(before oplog.Past) {
	change := d.viewAt(before).diff(d.present())
	d.phase = notifying
	for _, o := range d.observers {
		if *o != nil && len(change) > 0 {
			(*o)(change)
		}
	}
}
