package marks

import (
	"cmp"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
)

// An outcome is the winners among some marks. It never changes.
type outcome struct {
	winners   []int32 // one for each contest, in order of contest
	format    delta.Attributes
	formatted bool
	few       [5]int32 // room for winners

	// The cover that it was last joined with, and the result, which spares most
	// lookups in Set.joined.
	cover, covered *outcome
}

var unmarked = &outcome{formatted: true}

// with returns the outcome after more marks have competed. It reorders them.
func (s *Set) with(o *outcome, more []int32) *outcome {
	if len(more) == 0 {
		return o
	}
	marks := s.marks
	slices.SortFunc(more, func(a, b int32) int { return cmp.Compare(marks[a].contest, marks[b].contest) })
	result, old := new(outcome), o.winners
	winners := result.few[:0]
	if len(old) >= cap(winners) {
		winners = make([]int32, 0, len(old)+len(more))
	}
	for len(old)+len(more) > 0 {
		var next int32
		if len(more) == 0 || len(old) > 0 && marks[old[0]].contest <= marks[more[0]].contest {
			next, old = old[0], old[1:]
		} else {
			next, more = more[0], more[1:]
		}
		if last := len(winners) - 1; last < 0 || marks[winners[last]].contest != marks[next].contest {
			winners = append(winners, next)
		} else if marks[next].stamp.After(marks[winners[last]].stamp) {
			winners[last] = next
		}
	}
	result.winners = winners
	return result
}

// spell works out the formatting of an outcome.
func (s *Set) spell(o *outcome) {
	list := make([]delta.Attribute, 0, 8)
	for _, mark := range o.winners {
		if attr := s.marks[mark].Attribute; attr.Value.IsSet() {
			list = append(list, attr)
		}
	}
	o.format, o.formatted = delta.NewAttributes(list...), true
}

// join returns the outcome of the marks of a cover and of those beneath it.
func (s *Set) join(cover, o *outcome) *outcome {
	switch {
	case cover == unmarked:
		return o
	case o == unmarked: // which every Set shares, so it must not change
		return cover
	case o.cover == cover:
		return o.covered
	}
	both := s.joined[[2]*outcome{cover, o}]
	if both == nil {
		if s.joined == nil {
			s.joined = map[[2]*outcome]*outcome{}
		}
		both = s.with(cover, slices.Clone(o.winners))
		s.joined[[2]*outcome{cover, o}] = both
	}
	o.cover, o.covered = cover, both
	return both
}

// A Reader gives the formatting that some or all of a Set's marks produce. It
// holds until the next mark is added.
type Reader struct {
	set *Set
	seq *fugue.Sequence

	floor int32 // the marks numbered below it all count
	has   func(mark int) bool
	above map[fugue.Label]*outcome // of the stacks that reach the floor
}

// Read returns a Reader of all the marks on seq.
func (s *Set) Read(seq *fugue.Sequence) Reader {
	return Reader{set: s, seq: seq, floor: int32(len(s.marks))}
}

// ReadSome returns a Reader of the marks of an earlier version: those numbered
// below floor, and the later ones for which has returns true. Reading costs
// what has been added since the floor.
func (s *Set) ReadSome(seq *fugue.Sequence, floor int, has func(mark int) bool) Reader {
	return Reader{s, seq, int32(floor), has, map[fugue.Label]*outcome{}}
}

// A Cover is the marks that a character and the gap after it share with their
// whole block of the sequence.
type Cover struct{ outcome *outcome }

// Cover returns the cover of c.
func (r *Reader) Cover(c fugue.Char) Cover {
	if r.set.layers == nil {
		return Cover{unmarked} // finding the block could cost an index
	}
	return r.BlockCover(r.seq.BlockOf(c))
}

// BlockCover returns the cover of a block.
func (r *Reader) BlockCover(b fugue.Block) Cover {
	o := unmarked
	for label := range b.Covers() {
		o = r.set.join(o, r.resolve(label))
	}
	return Cover{o}
}

// Format returns the formatting of a character or gap, given its own label.
func (r *Reader) Format(under Cover, label fugue.Label) delta.Attributes {
	o := r.outcome(under, label)
	if !o.formatted {
		r.set.spell(o)
	}
	return o.format
}

// Winners is like Format, but returns the numbers of the marks that decide the
// formatting, unmarks included. Callers must not change them.
func (r *Reader) Winners(under Cover, label fugue.Label) []int32 {
	return r.outcome(under, label).winners
}

func (r *Reader) outcome(under Cover, label fugue.Label) *outcome {
	if label == 0 {
		return under.outcome
	}
	o := r.known(label)
	if o == nil {
		o = r.resolve(label)
	}
	if under.outcome == unmarked {
		return o
	}
	return r.set.join(under.outcome, o)
}

func (r *Reader) known(label fugue.Label) *outcome {
	if l := &r.set.layers[label]; l.mark < r.floor {
		return l.outcome
	}
	return r.above[label]
}

// Keeping the outcome of every layer would make n comments on one word cost n².
// So a heavy stack keeps one only at its top and at each stride.
const stride, heavy = 64, 1024

func (r *Reader) resolve(label fugue.Label) *outcome {
	o, layers := r.known(label), r.set.layers
	if o != nil {
		return o
	}
	path, base := make([]fugue.Label, 0, 16), label
	for ; o == nil; o = r.known(base) {
		path, base = append(path, base), layers[base].below
	}
	if under := &layers[base]; under.depth%stride != 0 && under.weight > heavy && layers[label].mark < r.floor {
		under.outcome = nil // it has most likely been covered for good
	}
	entrants := make([]int32, 0, 16)
	for i, l := range slices.Backward(path) {
		top := &layers[l]
		settled := top.mark < r.floor
		if settled || r.has(int(top.mark)) {
			entrants = append(entrants, top.mark)
		}
		if i > 0 && top.depth%stride != 0 && (!settled || layers[path[i-1]].mark < r.floor) {
			continue
		}
		if o, entrants = r.set.with(o, entrants), entrants[:0]; settled {
			top.outcome = o
		} else {
			r.above[l] = o
		}
	}
	return o
}
