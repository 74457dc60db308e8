package marks

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
)

// An outcome is the winners among some marks. It never changes.
type outcome struct {
	winners   []int32 // one for each contest, in order of contest
	format    delta.Attributes
	formatted bool
	few       [3]int32 // room for winners
}

var unmarked = &outcome{formatted: true}

// with returns the outcome after more marks have competed. It reorders them.
func (s *Set) with(o *outcome, more []int32) *outcome {
	if len(more) == 0 {
		return o
	}
	order := func(a, b int32) int { return strings.Compare(s.marks[a].contest(), s.marks[b].contest()) }
	slices.SortFunc(more, order)
	result, old := new(outcome), o.winners
	winners := result.few[:0]
	for len(old)+len(more) > 0 {
		var next int32
		if len(more) == 0 || len(old) > 0 && order(old[0], more[0]) <= 0 {
			next, old = old[0], old[1:]
		} else {
			next, more = more[0], more[1:]
		}
		if last := len(winners) - 1; last < 0 || order(winners[last], next) != 0 {
			winners = append(winners, next)
		} else if s.marks[next].Stamp.After(s.marks[winners[last]].Stamp) {
			winners[last] = next
		}
	}
	result.winners = winners
	return result
}

func (s *Set) join(a, b *outcome) *outcome {
	if a == unmarked {
		return b
	}
	both := s.joined[[2]*outcome{a, b}]
	if both == nil {
		if s.joined == nil {
			s.joined = map[[2]*outcome]*outcome{}
		}
		both = s.with(a, slices.Clone(b.winners))
		s.joined[[2]*outcome{a, b}] = both
	}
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

// Format returns the formatting of c, or of the gap after it, given the own
// label of that character or gap.
func (r *Reader) Format(c fugue.Char, label fugue.Label) delta.Attributes {
	if r.set.layers == nil {
		return delta.Attributes{}
	}
	o := r.outcome(c, label)
	if !o.formatted {
		list := make([]delta.Attribute, 0, 8)
		for _, mark := range o.winners {
			if m := &r.set.marks[mark]; m.Value.IsSet() {
				list = append(list, delta.Attribute{Key: m.Key, Value: m.Value})
			}
		}
		o.format, o.formatted = delta.NewAttributes(list...), true
	}
	return o.format
}

// Winners is like Format, but returns the numbers of the marks that decide the
// formatting, unmarks included. Callers must not change them.
func (r *Reader) Winners(c fugue.Char, label fugue.Label) []int32 {
	if r.set.layers == nil {
		return nil
	}
	return r.outcome(c, label).winners
}

func (r *Reader) outcome(c fugue.Char, label fugue.Label) *outcome {
	o := r.resolve(label)
	for cover := range r.seq.Covers(c) {
		o = r.set.join(o, r.resolve(cover))
	}
	return o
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
