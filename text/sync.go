package text

import (
	"errors"
	"fmt"
	"slices"

	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/oplog"
)

// ChangesSince returns an update with every operation that v lacks.
func (d *Doc) ChangesSince(v Version) ([]byte, error) {
	d.settle()
	past, err := d.resolve(v)
	if err != nil {
		return nil, err
	}
	return d.update(slices.AppendSeq(make([]oplog.Stretch, 0, 4), d.log.Outside(past))), nil
}

func (d *Doc) update(stretches []oplog.Stretch) []byte {
	b := d.log.Update(stretches)
	update := encoding.EncodeUpdate(b.Changes)
	b.Release()
	return update
}

// ChangesFor returns an update with every operation that the summarised replica lacks.
func (d *Doc) ChangesFor(other Summary) ([]byte, error) {
	d.settle()
	missing, err := d.log.Beyond(other.holdings)
	if err != nil {
		return nil, err
	}
	return d.update(missing), nil
}

// Apply merges an update, whole or not at all. Updates may come in any order,
// any number of times. One whose parents have not all arrived waits for them;
// see [Doc.Missing].
func (d *Doc) Apply(update []byte) error {
	d.settle()
	b, err := encoding.DecodeUpdate(update, d.limits.decoding())
	if err == nil {
		err = d.transact(func() error { return d.receive(b.Changes) })
		b.Release()
	}
	if err != nil {
		return fmt.Errorf("apply update: %w", err)
	}
	return nil
}

// Merge brings in everything that other holds, its waiting updates included.
func (d *Doc) Merge(other *Doc) error {
	d.settle()
	other.settle()
	missing, err := other.log.BeyondLog(d.log)
	if err == nil {
		err = d.transact(func() error {
			b := other.log.Update(missing)
			defer b.Release()
			if err := d.limits.checkValues(b.Changes); err != nil {
				return err
			}
			if err := d.receive(b.Changes); err != nil {
				return err
			}
			d.inherit(other.waitingUpdates())
			return nil
		})
	}
	if err != nil {
		return fmt.Errorf("merge: %w", err)
	}
	return nil
}

// inherit takes over updates that waited elsewhere. Their faults are no reason
// to refuse the document that held them.
func (d *Doc) inherit(updates [][]oplog.Change) {
	for _, changes := range updates {
		err := d.limits.checkValues(changes)
		if err == nil {
			err = d.receive(changes)
		}
		if err != nil {
			d.refuse(err)
		}
	}
}

func (d *Doc) waitingUpdates() (updates [][]oplog.Change) {
	for _, w := range d.waiting.Updates() {
		updates = append(updates, w.Changes)
	}
	return updates
}

// receive applies an update, or makes it wait.
func (d *Doc) receive(changes []oplog.Change) (err error) {
	d.log.Grow(changes)
	if _, err := d.apply(changes); !errors.Is(err, oplog.ErrEarly) {
		return err
	}
	if err := d.log.CheckEarly(changes); err != nil {
		return err
	}
	update := oplog.NewWaiting(changes)
	if !d.waiting.Add(update, d.log, d.limits.Waiting) {
		return d.limits.tooMuchWaiting()
	}
	// It may lack only what it holds itself, or what other waiting updates do.
	d.waiting.Drain(d.log, d.log.Now(), d.apply, func(w *oplog.Waiting, fault error) {
		if w == update {
			err = fault
		} else {
			d.refuse(fault)
		}
	})
	return err
}

// apply adds changes to the log and plays them, or else names the one at fault.
func (d *Doc) apply(changes []oplog.Change) (fault int, err error) {
	before := d.log.Now()
	d.log.Checkpoint()
	for i := range changes {
		if err = d.log.Receive(&changes[i]); err == nil {
			err = d.limits.checkSize(d.log.Size())
		}
		if err != nil {
			d.log.Rollback()
			return i, err
		}
	}
	return len(changes) - 1, d.advance(before)
}

func (d *Doc) refuse(err error) { d.refused = fmt.Errorf("waiting update: %w", err) }

// A Gap is the operations of a replica with sequence numbers in [From, To).
type Gap struct {
	Replica  uint64
	From, To int
}

// Missing returns the operations that waiting updates are known to need. Any
// replica that has them sends them in answer to a [Summary].
func (d *Doc) Missing() []Gap {
	d.settle()
	var gaps []Gap
	for _, gap := range d.waiting.Gaps(d.log) {
		gaps = append(gaps, Gap(gap))
	}
	return gaps
}

// DropWaiting discards the waiting updates, such as when what they need is lost for good.
func (d *Doc) DropWaiting() {
	d.settle()
	d.waiting = oplog.Queue{}
}

// Refused returns why d last dropped a waiting update, or nil if it never has.
// Some faults, such as a reused replica id, show only when an update's parents
// arrive, and the sound update that brings them is not made to fail for it.
func (d *Doc) Refused() error {
	d.settle()
	return d.refused
}
