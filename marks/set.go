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
	marks    entrants // in order of arrival
	layers   []layer  // by label; layers[0] is the empty stack
	contests map[string]int32
	heaviest []int // by contest, the weight of its heaviest mark
	joined   map[[2]*outcome]*outcome
	unions   unions

	// weight is at least the bytes that the formatting takes when spelled out
	// for each stretch of text, and widest is the same for any one stretch.
	weight, widest int
}

// An entrant is what is left to know of a mark once it has been laid.
type entrant struct {
	delta.Attribute
	stamp   Stamp
	contest int32
}

// contest numbers what marks compete for: their key, except that all line types
// compete together, so that no line ends up with two.
func (s *Set) contest(key string) int32 {
	number := s.contests[key]
	if number == 0 && !delta.IsLineType(key) {
		number = int32(len(s.heaviest))
		s.contests[key], s.heaviest = number, append(s.heaviest, 0)
	}
	return number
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

// Size estimates the bytes that the stacks take. A mark adds a layer to each
// different one that it lands on: mostly a few, but dozens if it crosses the ends
// of many other marks.
func (s *Set) Size() int {
	const layerSize, unionSize = 32, 256
	return layerSize*len(s.layers) + unionSize*len(s.unions)
}

// Add lays m over the characters of seq between its anchors.
func (s *Set) Add(m Mark, seq *fugue.Sequence) {
	if s.layers == nil {
		s.layers, s.contests, s.heaviest = []layer{{mark: -1, outcome: unmarked}}, map[string]int32{}, []int{0}
	}
	if len(s.joined)+len(s.unions) > len(s.layers) {
		s.joined, s.unions = nil, nil // most of it is stale by now
	}
	mark, entry := int32(len(s.marks)), entrant{delta.Attribute{Key: m.Key, Value: m.Value}, m.Stamp, s.contest(m.Key)}
	s.marks = append(grow.Double(s.marks, 1), entry)
	weight, first := entry.weight(), fugue.Label(len(s.layers))
	ends := s.weightOn(m.Start.Char, seq) + s.weightOn(m.End.Char, seq)
	labels := seq.Relabel(m.Start, m.End, func(below fugue.Label) fugue.Label {
		if under := &s.layers[below]; under.above < first {
			top := layer{below: below, mark: mark, depth: under.depth + 1, weight: under.weight + weight}
			under.above = fugue.Label(len(s.layers))
			s.layers = append(grow.Double(s.layers, 1), top)
		}
		return s.layers[below].above
	})
	if labels > 0 {
		// The mark weighs on each stretch that it covers, and each anchor may
		// cut in two the stretch that holds its character.
		s.weight += weight*min(labels, 2*len(s.marks)) + min(ends, 2*s.widest)
	}
	if heaviest := &s.heaviest[entry.contest]; weight > *heaviest {
		s.widest, *heaviest = s.widest+weight-*heaviest, weight
	}
	s.weight = min(s.weight, s.widest*2*len(s.marks))
}

// weightOn returns the weight of all the marks on c.
func (s *Set) weightOn(c fugue.Char, seq *fugue.Sequence) int {
	if c == fugue.End {
		return 0
	}
	own, _ := seq.LabelsOf(c)
	weight := s.layers[own].weight
	for cover := range seq.BlockOf(c).Covers() {
		weight += s.layers[cover].weight
	}
	return weight
}

func (m *entrant) weight() int {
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
		cover := reader.Cover(r.First)
		for _, label := range [...]fugue.Label{r.Label, r.Gap} {
			if o := reader.outcome(cover, label); !o.equal(&previous.standings) {
				weight, previous = weight+o.weight, o
			}
		}
		if weight > limit {
			return false
		}
	}
	s.weight = weight
	return true
}
