package text

import (
	"fmt"
	"slices"

	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/oplog"
)

// ChangesSince returns an update with every operation that v lacks.
func (d *Doc) ChangesSince(v Version) ([]byte, error) {
	_, past, err := d.resolve(v)
	if err != nil {
		return nil, err
	}
	return encoding.EncodeUpdate(d.log.Update(slices.Collect(d.log.Outside(past))))
}

// ChangesFor returns an update with every operation that the summarised replica lacks.
func (d *Doc) ChangesFor(other Summary) ([]byte, error) {
	missing, err := d.log.Beyond(other.holdings)
	if err != nil {
		return nil, err
	}
	return encoding.EncodeUpdate(d.log.Update(missing))
}

// Apply merges an update. Updates may come in any order, any number of times.
// Changes whose parents have not arrived wait for them; see [Doc.Missing].
func (d *Doc) Apply(update []byte) error {
	changes, err := encoding.DecodeUpdate(update, d.limits.decoding())
	if err == nil {
		err = d.receive(changes)
	}
	if err != nil {
		return fmt.Errorf("apply update: %w", err)
	}
	return nil
}

// Merge brings in everything that other holds, its waiting updates included.
func (d *Doc) Merge(other *Doc) error {
	missing, err := other.log.BeyondLog(d.log)
	if err == nil {
		err = d.receive(append(other.log.Update(missing), other.waiting.Changes()...))
	}
	if err != nil {
		return fmt.Errorf("merge: %w", err)
	}
	return nil
}

// receive adds the changes that are ready, all or none, and makes the rest wait.
func (d *Doc) receive(changes []oplog.Change) error {
	before, checkpoint := d.log.Now(), d.log.Checkpoint()
	d.log.Grow(changes)
	early, err := d.logReady(changes)
	if err == nil {
		early, err = d.admit(early)
	}
	if err != nil {
		d.log.Rollback(checkpoint)
		return err
	}
	// A change may have come ahead of its parents within the same update.
	d.wake(before, slices.DeleteFunc(early, func(c *oplog.Change) bool { return d.waiting.Add(c, d.log) }))
	d.writing = false
	d.publish(before)
	return nil
}

func (d *Doc) logReady(changes []oplog.Change) (early []*oplog.Change, err error) {
	for i := range changes {
		c := &changes[i]
		if _, lacks := d.log.Lacks(c); lacks {
			early = append(early, c)
		} else if err := d.logChange(c); err != nil {
			return nil, err
		}
	}
	return early, nil
}

func (d *Doc) logChange(c *oplog.Change) error {
	if err := d.log.Receive(c); err != nil {
		return err
	}
	return d.limits.checkSize(d.log.Size())
}

func (d *Doc) admit(early []*oplog.Change) ([]*oplog.Change, error) {
	fresh, size, err := d.waiting.Admit(early, d.log)
	if size > 0 && d.waiting.Size()+size > d.limits.Waiting {
		return nil, fmt.Errorf("%w: more than Limits.Waiting, %d bytes, would wait for earlier updates", ErrLimit, d.limits.Waiting)
	}
	return fresh, err
}

// wake logs the ready changes, and then all that waited for anything logged
// since an earlier state.
func (d *Doc) wake(since oplog.Past, ready []*oplog.Change) {
	if d.waiting.Size() > 0 {
		for s := range d.log.Outside(since) {
			ready = append(ready, d.waiting.Release(d.log.ID(s.From).Replica, d.log)...)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		checkpoint := d.log.Checkpoint()
		if err := d.logChange(ready[0]); err != nil {
			d.log.Rollback(checkpoint)
			d.refused = fmt.Errorf("waiting update: %w", err)
			continue
		}
		d.writing = false
		ready = append(ready, d.waiting.Release(ready[0].Replica, d.log)...)
	}
}

// A Gap is the operations of a replica with sequence numbers in [From, To).
type Gap struct {
	Replica  uint64
	From, To int
}

// Missing returns the operations that waiting updates are known to need. Any
// replica that has them sends them in answer to a [Summary].
func (d *Doc) Missing() []Gap {
	var gaps []Gap
	for _, gap := range d.waiting.Gaps(d.log) {
		gaps = append(gaps, Gap(gap))
	}
	return gaps
}

// Refused returns why d last dropped a waiting change, or nil if it never has.
// Some faults, such as a reused replica id, show only when a change's parents
// arrive, and the sound update that brings them is not made to fail for it.
func (d *Doc) Refused() error { return d.refused }
