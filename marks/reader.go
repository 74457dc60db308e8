package marks

import (
	"cmp"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
)

// An outcome is the standings of some marks, and their formatting once that is needed.
type outcome struct {
	standings
	format delta.Attributes
	few    [4]int32 // room for a short list

	// The cover that it was last joined with, and the result, which spares most
	// lookups in Set.joined.
	cover, covered *outcome
}

var unmarked = new(outcome)

// with returns the outcome after more marks have competed. It reorders them.
func (s *Set) with(o *outcome, more []int32) *outcome {
	if len(more) == 0 {
		return o
	}
	marks := s.marks
	slices.SortFunc(more, func(a, b int32) int { return cmp.Compare(marks[a].contest, marks[b].contest) })
	result := new(outcome)
	result.standings = marks.enter(o.standings, more, result.few[:0])
	return result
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
			s.joined, s.unions = map[[2]*outcome]*outcome{}, unions{}
		}
		both = new(outcome)
		both.standings = s.marks.unite(cover.standings, o.standings, s.unions, both.few[:0])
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
	if o.format.IsZero() && o.weight > 0 {
		o.format = r.set.marks.spell(&o.standings)
	}
	return o.format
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
	fresh := make([]int32, 0, 16)
	for i, l := range slices.Backward(path) {
		top := &layers[l]
		settled := top.mark < r.floor
		if settled || r.has(int(top.mark)) {
			fresh = append(fresh, top.mark)
		}
		if i > 0 && top.depth%stride != 0 && (!settled || layers[path[i-1]].mark < r.floor) {
			continue
		}
		if o, fresh = r.set.with(o, fresh), fresh[:0]; settled {
			top.outcome = o
		} else {
			r.above[l] = o
		}
	}
	return o
}
