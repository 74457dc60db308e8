package oplog

import (
	"slices"
	"sync"

	"github.com/descant-text/descant/internal/grow"
)

// A Batch is a list of changes on their way into or out of a log. Its memory is
// used again, so that relaying a keystroke allocates next to nothing.
type Batch struct {
	Changes []Change

	// The changes are slices of these.
	Parents  []ID
	Ops      []Op
	Payloads []Payload

	lease grow.Lease
}

var batches = sync.Pool{New: func() any { return new(Batch) }}

// NewBatch returns an empty Batch.
func NewBatch() *Batch { return batches.Get().(*Batch) }

// Release gives up the batch and its changes.
func (b *Batch) Release() {
	if !b.lease.Renew(len(b.Ops)+len(b.Parents), cap(b.Ops)+cap(b.Parents)) {
		return
	}
	// What the next use may not overwrite would keep a document's text alive.
	if len(b.Changes) > 1 {
		clear(b.Changes)
	}
	clear(b.Payloads)
	b.Changes, b.Parents, b.Ops, b.Payloads = b.Changes[:0], b.Parents[:0], b.Ops[:0], b.Payloads[:0]
	batches.Put(b)
}

// Add appends an empty change.
func (b *Batch) Add() *Change {
	grow.Reserve(&b.Changes, 1)
	b.Changes = append(b.Changes, Change{})
	return &b.Changes[len(b.Changes)-1]
}

// cloneChanges returns changes that share no memory with a batch or an update.
func cloneChanges(changes []Change) []Change {
	changes = slices.Clone(changes)
	for i := range changes {
		c := &changes[i]
		c.Parents, c.Ops, c.Text, c.Payloads = slices.Clone(c.Parents), slices.Clone(c.Ops), slices.Clone(c.Text), slices.Clone(c.Payloads)
	}
	return changes
}
