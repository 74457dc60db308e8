// Package marks holds the formatting of a document apart from its text, after
// "Peritext" by Litt, Lim, Kleppmann and van Hardenberg.
//
// A mark gives a key a value between two anchors, which are edges of
// characters. Where the anchors sit decides whether the mark grows:
//
//	       r e d   f o x !
//	bold          [f o x [!     ends before "!", so text typed after "x" is bold
//	link          [f o x]!      ends after "x", so that text is not linked
//
// Marks are never removed. On each character, for each key, the one with the
// latest [Stamp] wins, and a null value means no formatting.
package marks

import (
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
)

// A Stamp orders writes to one key: by Lamport time, and then by replica.
type Stamp struct {
	Lamport int
	Replica uint64
}

// After reports whether a write stamped s prevails over one stamped other.
func (s Stamp) After(other Stamp) bool {
	return s.Lamport > other.Lamport || s.Lamport == other.Lamport && s.Replica > other.Replica
}

// A Mark gives a key a value between two anchors.
type Mark struct {
	Key        string
	Value      delta.Value
	Start, End fugue.Edge
	Stamp      Stamp
}

// contest names what marks compete for: their key, except that all line types
// compete together, so that no line ends up with two.
func (m *Mark) contest() string {
	if delta.IsLineType(m.Key) {
		return ""
	}
	return m.Key
}

// A Range is a stretch of visible characters, and its visible neighbours.
type Range struct{ Before, First, Last, After fugue.Char }

// Mark returns a mark on a range, anchored as the key's rule demands and not
// yet stamped. A false value is an unmark, as null is.
func (r Rules) Mark(key string, value delta.Value, on Range) Mark {
	m := Mark{Key: key, Start: fugue.Before(on.First), End: fugue.After(on.Last)}
	if value.IsSet() {
		m.Value = value
	}
	growsStart, growsEnd := r.Of(key).grows(value)
	if growsStart {
		m.Start = fugue.After(on.Before)
	}
	if growsEnd {
		m.End = fugue.Before(on.After)
	}
	return m
}

// A Set holds the marks on one sequence. The zero Set is empty.
//
// The label of a character or gap names the stack of marks that cover it.
// Stacks share their lower layers, so a mark adds one layer for each distinct
// stack that it covers, and each layer works out its formatting at most once.
type Set struct {
	marks  []Mark  // in order of arrival
	layers []layer // by label; layers[0] is the empty stack
}

type layer struct {
	below  fugue.Label
	above  fugue.Label // the last layer put on this one
	mark   int32
	winner int32 // the mark in the stack that wins this mark's contest
	latest int32 // the mark in the stack with the latest stamp

	forks    bool // several layers lie on this one
	resolved bool
	format   delta.Attributes
}

// Len returns the number of marks. They are numbered from 0 as they are added.
func (s *Set) Len() int { return len(s.marks) }

// Add lays m over the characters of seq between its anchors.
func (s *Set) Add(m Mark, seq *fugue.Sequence) {
	if s.layers == nil {
		s.layers = []layer{{resolved: true}}
	}
	mark := int32(len(s.marks))
	s.marks = append(s.marks, m)
	seq.Relabel(m.Start, m.End, func(below fugue.Label) fugue.Label {
		above := s.layers[below].above
		if above != 0 && s.layers[above].mark == mark {
			return above
		}
		top := s.push(below, mark)
		s.layers[below].above, s.layers[below].forks = top, above != 0
		return top
	})
}

func (s *Set) push(below fugue.Label, mark int32) fugue.Label {
	top := layer{below: below, mark: mark, winner: mark, latest: mark}
	m := &s.marks[mark]
	// Only a concurrent mark can be later than m, so most searches end at once.
	for l := below; l != 0 && s.marks[s.layers[l].latest].Stamp.After(m.Stamp); l = s.layers[l].below {
		top.latest = s.layers[below].latest
		if rival := s.layers[l].winner; s.marks[rival].contest() == m.contest() {
			if s.marks[rival].Stamp.After(m.Stamp) {
				top.winner = rival
			}
			break
		}
	}
	s.layers = append(s.layers, top)
	return fugue.Label(len(s.layers) - 1)
}

// Format returns the formatting of a character or gap with the given label.
func (s *Set) Format(label fugue.Label) delta.Attributes {
	if label == 0 {
		return delta.Attributes{}
	}
	if !s.layers[label].resolved {
		s.resolve(label)
	}
	return s.layers[label].format
}

// resolve works out the formatting of a stack, and of the forks on the way to
// it. Doing so for every layer would make n comments on one word cost n².
func (s *Set) resolve(label fugue.Label) {
	path := make([]fugue.Label, 0, 16)
	base := label
	for ; !s.layers[base].resolved; base = s.layers[base].below {
		path = append(path, base)
	}
	format := s.layers[base].format
	writes := make([]delta.Attribute, 0, 16)
	for _, l := range slices.Backward(path) {
		top := &s.layers[l]
		if m := &s.marks[top.mark]; top.winner == top.mark {
			if delta.IsLineType(m.Key) {
				format = withoutLineType(format.Apply(delta.NewAttributes(writes...)))
				writes = writes[:0]
			}
			writes = append(writes, delta.Attribute{Key: m.Key, Value: m.Value})
		}
		if top.forks || l == label {
			format, writes = format.Apply(delta.NewAttributes(writes...)), writes[:0]
			top.format, top.resolved = format, true
		}
	}
}

func withoutLineType(format delta.Attributes) delta.Attributes {
	return format.Filter(func(key string, _ delta.Value) bool { return !delta.IsLineType(key) })
}

// A Subset picks the marks of an earlier version: all of those numbered below
// Floor, and the later ones for which Has returns true.
type Subset struct {
	Floor int
	Has   func(mark int) bool
}

// FormatIn is like Format, but counts only a subset of the marks. It costs
// what has been added since the subset's floor.
func (s *Set) FormatIn(label fugue.Label, subset Subset) delta.Attributes {
	var kept []int32
	base, dropped := label, false
	for ; base != 0 && int(s.layers[base].mark) >= subset.Floor; base = s.layers[base].below {
		if mark := s.layers[base].mark; subset.Has(int(mark)) {
			kept = append(kept, mark)
		} else {
			dropped = true
		}
	}
	if !dropped {
		return s.Format(label)
	}
	s.Format(base) // so that the next call finds it resolved
	permanent := len(s.layers)
	for _, mark := range slices.Backward(kept) {
		base = s.push(base, mark)
	}
	format := s.Format(base)
	s.layers = s.layers[:permanent]
	return format
}

// Winners returns the marks of a subset that win their contest on a character
// or gap with the given label.
func (s *Set) Winners(label fugue.Label, subset Subset) []int {
	var winners []int
	contests := map[string]int{}
	for ; label != 0; label = s.layers[label].below {
		mark := int(s.layers[label].mark)
		if mark >= subset.Floor && !subset.Has(mark) {
			continue
		}
		m := &s.marks[mark]
		if i, ok := contests[m.contest()]; !ok {
			contests[m.contest()] = len(winners)
			winners = append(winners, mark)
		} else if m.Stamp.After(s.marks[winners[i]].Stamp) {
			winners[i] = mark
		}
	}
	return winners
}
