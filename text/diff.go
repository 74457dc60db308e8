package text

import (
	"iter"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
)

// insertRun adds the characters of a run to a Delta.
func (s *state) insertRun(b *delta.Builder, r fugue.Run, format delta.Attributes) {
	for part, embed := range s.log.Parts(r) {
		if embed != nil {
			b.Add(delta.Op{Embed: *embed, Attributes: format})
		} else {
			b.Insert(string(s.log.Text.Slice(part.First, part.Len)), format)
		}
	}
}

// A difference is a run that one of two views shows, and that they may show differently.
type difference struct {
	fugue.Run
	start   int // in units of the first view
	was, is bool
}

// differences iterates, in order, over where v and target may differ.
func (v *view) differences(target *view) iter.Seq[difference] {
	return func(yield func(difference) bool) {
		start, done := 0, 0 // done counts units of the present
		for _, r := range v.changedRuns(slices.Concat(v.later, target.later), v, target) {
			start += r.start - done
			done = r.start + v.units(r.Run)
			for from := range v.pieces(r.Run) {
				was := from.Deletes == 0
				from.Deletes = r.Deletes
				for to := range target.pieces(from) {
					if is := to.Deletes == 0; (was || is) && !yield(difference{to, start, was, is}) {
						return
					}
					if was {
						start += v.seq.Units(to)
					}
				}
			}
		}
	}
}

// diff returns the change that takes the content of v to that of target.
func (v *view) diff(target *view) delta.Delta {
	var b delta.Builder
	done := 0
	for d := range v.differences(target) {
		b.Retain(d.start-done, delta.Attributes{})
		units := v.seq.Units(d.Run)
		switch done = d.start + units; {
		case d.was && d.is:
			b.Retain(units, v.format(d.Run).Diff(target.format(d.Run)))
		case d.was:
			b.Delete(units)
		default:
			v.insertRun(&b, d.Run, target.format(d.Run))
			done = d.start
		}
	}
	return b.Delta()
}

// DeltaAt returns the content at a version.
func (d *Doc) DeltaAt(v Version) (delta.Delta, error) {
	d.settle()
	past, err := d.resolve(v)
	if err != nil {
		return nil, err
	}
	return d.viewAt(past).content(), nil
}

// Diff returns the change that takes the content at one version to that at
// another. It follows the characters themselves, so text that was deleted and
// typed again shows as such.
func (d *Doc) Diff(from, to Version) (delta.Delta, error) {
	d.settle()
	before, after, err := d.views(from, to)
	if err != nil {
		return nil, err
	}
	return before.diff(after), nil
}

func (d *Doc) views(from, to Version) (before, after *view, err error) {
	fromPast, err := d.resolve(from)
	if err != nil {
		return nil, nil, err
	}
	toPast, err := d.resolve(to)
	if err != nil {
		return nil, nil, err
	}
	return d.viewAt(fromPast), d.viewAt(toPast), nil
}
