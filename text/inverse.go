package text

import (
	"cmp"
	"iter"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// An inverse says how to take back the difference between two versions. It
// names characters, not positions, so it holds whatever happens later.
type inverse struct {
	inserted  []oplog.Range
	deleted   []deletion
	restyled  []restyling
	fieldKeys []string
	oldFields delta.Attributes
	newFields delta.Attributes
}

// A deletion is a stretch of deleted text, and the character that it followed.
type deletion struct {
	after oplog.CharID
	text  []restyling // only was matters
}

type restyling struct {
	oplog.Range
	was, is delta.Attributes
}

func invert(before, after *view) inverse {
	keys := slices.Concat(before.laterKeys, after.laterKeys)
	inv := inverse{fieldKeys: keys, oldFields: before.fieldValues(keys), newFields: after.fieldValues(keys)}
	before.prepare()
	deletedTo := -1
	for d := range before.differences(after) {
		if !d.is && d.start != deletedTo {
			left := fugue.Start
			if d.start > 0 {
				left, _ = before.charAt(d.start - 1)
			}
			inv.deleted = append(inv.deleted, deletion{after: before.log.CharID(left)})
		}
		for r := range before.log.Ranges(d.First, d.Len) {
			switch change := (restyling{r, before.format(d.Run), after.format(d.Run)}); {
			case !d.was:
				inv.inserted = append(inv.inserted, r)
			case !d.is:
				last := &inv.deleted[len(inv.deleted)-1]
				last.text, deletedTo = append(last.text, change), d.start+before.seq.Units(d.Run)
			case change.was != change.is:
				inv.restyled = append(inv.restyled, change)
			}
		}
	}
	return inv
}

// takeBack returns the change that undoes, in current, what of the change from
// was to is still stands there.
func takeBack(current, was, is delta.Attributes) delta.Attributes {
	if lineType(current) != lineType(is) {
		// Someone has set another line type since; the types are one value.
		was, is = was.Filter(notLineType), is.Filter(notLineType)
	}
	overwritten := map[string]bool{}
	for key := range is.Diff(current).All() {
		overwritten[key] = true
	}
	return is.Diff(was).Filter(func(key string, _ delta.Value) bool { return !overwritten[key] })
}

// A patch is part of a change, at a position in units.
type patch struct {
	at      int
	op      delta.Op    // a retain or a delete, or else
	revived []restyling // tombstones to insert copies of
}

// draftInverse fills the draft with an inverse, as far as it still applies. It
// returns the tombstones that the draft copies, in order.
func (d *Doc) draftInverse(inv inverse, copies copies) (copied []fugue.Run) {
	var b delta.Builder
	done := 0
	for _, p := range d.patches(inv, copies) {
		b.Retain(p.at-done, delta.Attributes{})
		b.Add(p.op)
		done = p.at + p.op.Len()
		for _, text := range p.revived {
			for r := range d.runsIn(text.Range) {
				if r.Deletes == 1 { // or else someone else has deleted it too
					d.insertRun(&b, r, text.was)
					copied = append(copied, r)
				}
			}
		}
	}
	d.newPlanner(d.present()).draft(b.Delta())
	d.draftFields(takeBack(d.present().fieldValues(inv.fieldKeys), inv.oldFields, inv.newFields))
	return copied
}

func (d *Doc) patches(inv inverse, copies copies) (patches []patch) {
	for _, deleted := range inv.deleted {
		p := patch{revived: deleted.text}
		for r := range d.runsIn(deleted.text[0].Range) {
			p.at = int(d.seq.Offset(r.First).Units) // in case compaction has dropped what it followed
			break
		}
		if deleted.after == oplog.StartID {
			p.at = 0
		}
		for r := range d.latest(oplog.Range{First: deleted.after, Len: 1}, copies) {
			p.at = int(d.seq.Offset(r.First).Units) + d.units(r)
		}
		patches = append(patches, p)
	}
	each := func(chars oplog.Range, op func(fugue.Run) delta.Op) {
		for r := range d.latest(chars, copies) {
			if r.Deletes == 0 {
				patches = append(patches, patch{at: int(d.seq.Offset(r.First).Units), op: op(r)})
			}
		}
	}
	for _, inserted := range inv.inserted {
		each(inserted, func(r fugue.Run) delta.Op { return delta.Op{Delete: d.units(r)} })
	}
	for _, change := range inv.restyled {
		each(change.Range, func(r fugue.Run) delta.Op {
			return delta.Op{Retain: d.units(r), Attributes: takeBack(d.present().format(r), change.was, change.is)}
		})
	}
	slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(a.at, b.at) })
	return patches
}

// runsIn iterates over the runs that hold a range, cut to fit it.
func (s *state) runsIn(chars oplog.Range) iter.Seq[fugue.Run] {
	return func(yield func(fugue.Run) bool) {
		for first, n := range s.log.Chars(chars) {
			for n > 0 {
				r := s.seq.RunOf(first)
				if r.First, r.Len = first, min(n, int32(r.Last()-first)+1); !yield(r) {
					return
				}
				first, n = r.Last()+1, n-r.Len
			}
		}
	}
}
