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
	"github.com/descant-text/descant/internal/grow"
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
// A label in the sequence names a stack of marks, in order of arrival. Stacks
// share their lower layers, and remember their winners once they have been read.
type Set struct {
	marks  []Mark  // in order of arrival
	layers []layer // by label; layers[0] is the empty stack
	joined map[[2]*outcome]*outcome

	// weight is at least the bytes that the formatting takes when spelled out
	// for each stretch of text, and covering is the bytes of the marks on covers.
	weight, covering int
}

type layer struct {
	below   fugue.Label
	above   fugue.Label // the last layer put on this one
	mark    int32
	depth   int32
	weight  int      // of all the marks in the stack
	outcome *outcome // nil until it is needed
}

// Len returns the number of marks. They are numbered from 0 as they are added.
func (s *Set) Len() int { return len(s.marks) }

// Add lays m over the characters of seq between its anchors.
func (s *Set) Add(m Mark, seq *fugue.Sequence) {
	if s.layers == nil {
		s.layers = []layer{{mark: -1, outcome: unmarked}}
	}
	if len(s.joined) > len(s.layers) {
		s.joined = nil // most of it is stale by now
	}
	mark := int32(len(s.marks))
	s.marks = append(grow.Double(s.marks, 1), m)
	weight := m.weight()
	covered := seq.Relabel(m.Start, m.End, func(below fugue.Label) fugue.Label {
		under := s.layers[below]
		if s.layers[under.above].mark != mark {
			s.layers[below].above = fugue.Label(len(s.layers))
			s.layers = append(grow.Double(s.layers, 1), layer{below: below, mark: mark, depth: under.depth + 1, weight: under.weight + weight})
		}
		s.weight += under.weight + weight + s.covering
		return s.layers[below].above
	})
	if covered {
		s.covering += weight
		s.weight += weight * 2 * len(s.marks) // each mark starts at most two stretches
	}
}

func (m *Mark) weight() int {
	if !m.Value.IsSet() {
		return 0
	}
	return len(m.Key) + len(m.Value.String())
}

// Fits reports whether the formatting takes about limit bytes or fewer when it
// is spelled out for each stretch of text, as a Delta does. A few marks can make
// that huge: a long link, say, over letters that each have their own colour.
// It measures only when a cheap bound is not enough.
func (s *Set) Fits(seq *fugue.Sequence, limit int) bool {
	if s.weight <= limit {
		return true
	}
	reader, previous, weight := s.Read(seq), unmarked, 0
	for r := range seq.Runs(fugue.Start) {
		for _, label := range [...]fugue.Label{r.Label, r.Gap} {
			if o := reader.outcome(r.First, label); !slices.Equal(o.winners, previous.winners) {
				for _, mark := range o.winners {
					weight += s.marks[mark].weight()
				}
				previous = o
			}
		}
		if weight > limit {
			return false
		}
	}
	s.weight = weight
	return true
}
