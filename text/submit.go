package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/internal/threeway"
)

// ErrOverlap reports a save that was refused, under the policy [Refuse], because
// it overlaps changes made since its base.
var ErrOverlap = errors.New("overlapping edits")

// Saved is the outcome of [Doc.Submit].
type Saved struct {
	// Version is the document with the save merged in.
	Version Version
	// Base has exactly the body that was submitted. It is the base for the next
	// save of an editor that keeps typing without loading the merged content.
	Base Version
	// Overlaps are in the order of the document.
	Overlaps []Overlap
}

// An Overlap is a place that a save and the changes since its base both
// changed, in different ways. A text is empty where its side deleted the place,
// and shows an embed as its JSON.
type Overlap struct {
	From, To int    // the positions of what was kept, in the merged content
	Base     string // the text at the save's base
	Current  string // the text that the document had
	Saved    string // the text in the save

	// Key is set if the sides agree on the text but gave a mark two values, such
	// as two addresses for a link. The three strings are then its values. Only
	// one can be kept: the save's, unless the policy is KeepCurrent.
	Key string
}

// Submit merges a whole body that was edited from the content at base, however
// much the document has changed since.
//
// Changes are merged by whole words. One that both sides made appears once,
// and an edit follows a paragraph that the other side moved. Where both changed
// the same words, or one edited what the other deleted, nothing typed is lost
// and the overlap is reported; [WithOverlaps] chooses otherwise. A refused save
// returns its overlaps along with [ErrOverlap], placed as if both were kept.
//
// A save that d already holds changes nothing, and reports no overlaps. Options
// give the author, time and message, and [WithExpressible] the body's format.
func (d *Doc) Submit(base Version, content delta.Delta, options ...Option) (Saved, error) {
	d.settle()
	saved, err := d.submit(base, content, d.with(options).saving, d.signature(options))
	if err != nil {
		return Saved{Overlaps: saved.Overlaps}, fmt.Errorf("submit: %w", err)
	}
	return saved, nil
}

func (d *Doc) submit(base Version, body delta.Delta, how saveSettings, meta oplog.Meta) (Saved, error) {
	if how.overlaps > Refuse {
		return Saved{}, fmt.Errorf("%w: unknown overlap policy %d", ErrInvalid, how.overlaps)
	}
	past, err := d.resolve(base)
	if err != nil {
		return Saved{}, err
	}
	parents := d.log.HeadsOf(base.ids())
	atBase := d.viewAt(past)
	was := atBase.content()
	if how.expresses != nil {
		if body, err = threeway.Carry(was, body, how.expresses); err != nil {
			return Saved{}, err
		}
	}
	change, err := was.Diff(body) // which refuses a body that is not content
	if err != nil {
		return Saved{}, err
	}
	if err := d.plan(atBase, change); err != nil {
		return Saved{}, err
	}

	var saved Saved
	replica := d.draft.Hash(parents)
	if isRepeat := d.log.Count(replica) > 0; isRepeat || d.draft.IsEmpty() || base == d.Version() {
		saved.Base, err = d.commitAs(replica, parents, meta)
		saved.Version = d.Version()
		return saved, err
	}

	current, finish := d.Version(), d.join
	if !atBase.staysApart(was, change) {
		merged := threeway.Merge(was, d.Delta(), body, how.overlaps.keeps())
		for _, overlap := range merged.Overlaps {
			saved.Overlaps = append(saved.Overlaps, Overlap(overlap))
		}
		finish = func() error {
			return d.repair(merged, [2]Version{threeway.Current: current, threeway.Saved: saved.Base}, meta)
		}
	}
	if how.overlaps == Refuse && len(saved.Overlaps) > 0 {
		return saved, fmt.Errorf("%w: %d, the first at position %d", ErrOverlap, len(saved.Overlaps), saved.Overlaps[0].From)
	}
	err = d.transact(func() error {
		if saved.Base, err = d.commitAs(replica, parents, meta); err != nil {
			return err
		}
		return finish()
	})
	saved.Version = d.Version()
	return saved, err
}

func (p OverlapPolicy) keeps() threeway.Side {
	switch p {
	case KeepCurrent:
		return threeway.Current
	case KeepSaved:
		return threeway.Saved
	}
	return threeway.Both
}

// repairMessage tells a repair from its save in the history.
const repairMessage = "Merge with changes made meanwhile"

// repair takes the document, which holds the two sides and no more, to their
// three-way merge, and leaves it with one head.
func (d *Doc) repair(merged *threeway.Result, sides [2]Version, meta oplog.Meta) error {
	content := d.Delta()
	if slices.Equal(content, merged.Content()) {
		return d.join()
	}
	var changes [2]delta.Delta
	for i, side := range sides {
		var err error
		if changes[i], err = d.Diff(side, d.Version()); err != nil {
			return err
		}
	}
	// Replicas that repair the same duplicate apart must keep the same copy.
	hasLowerID := func(a, b int) bool {
		x, y := d.idAt(a), d.idAt(b)
		return cmp.Or(cmp.Compare(x.Replica, y.Replica), cmp.Compare(x.Index, y.Index)) < 0
	}
	meta.Message = repairMessage
	if err := d.recordHashed(merged.Repair(content, changes, hasLowerID), meta); err != nil {
		return err
	}
	return d.join()
}

// idAt returns the id of the character at a position in UTF-16 units.
func (d *Doc) idAt(pos int) oplog.CharID {
	c, _ := d.present().charAt(pos)
	return d.log.CharID(c)
}
