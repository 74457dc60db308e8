// Package fugue orders the characters of a document so that concurrent typing
// never interleaves. The order is FugueMax, from "The Art of the Fugue" by
// Weidner and Kleppmann.
//
// A [Sequence] holds no text. It numbers characters as they arrive, and keeps
// them as runs in a counted B-tree. A deleted character stays as a tombstone,
// since a concurrent edit may still name it:
//
//	typed "cat", then "r" before "t", then deleted "c"
//
//	run      [0]     [1]   [2]   [4]   [3]
//	text    Start     c     a     r     t
//	visible                 0     1     2
//
// Each character, and each gap between two, also carries opaque labels, which
// a new character takes from the gap that it lands in.
package fugue

import (
	"iter"
	"math"
	"slices"
)

// A Char names a character by the order in which this Sequence received it.
// The same character has different numbers on different replicas.
type Char int32

const (
	// Start stands before the first character. It is never visible.
	Start Char = 0
	// End stands after the last character.
	End Char = math.MaxInt32
)

// A Label is a caller's note on a character or a gap. Everything starts as 0.
type Label int32

// A Run is a stretch of adjacent characters with consecutive numbers, each
// inserted right after the one before, and alike in every other respect.
//
// The compiler keeps a struct in registers only if it has at most four fields.
type Run struct {
	First   Char
	Len     int32
	Deletes int32 // how many operations have deleted it; 0 if it is visible
	Labels
}

// Labels are the labels of a run.
type Labels struct {
	Label Label // of its characters, and of the gaps between them
	Gap   Label // of the gap after its last character
}

// Last returns the run's last character.
func (r Run) Last() Char { return r.First + Char(r.Len) - 1 }

func (r *Run) end() Char { return r.First + Char(r.Len) }

func (r *Run) holds(c Char) bool { return uint32(c-r.First) < uint32(r.Len) }

// A Size measures visible text in code points and in UTF-16 units.
type Size struct{ Points, Units int32 }

func (a Size) plus(b Size) Size  { return Size{a.Points + b.Points, a.Units + b.Units} }
func (a Size) minus(b Size) Size { return Size{a.Points - b.Points, a.Units - b.Units} }

// A Sequence is an ordered set of characters. Reading moves its cursor, so
// even readers must take turns.
type Sequence struct {
	tree

	// What placement has learnt about contested gaps.
	rivals   map[Char]rival
	siblings map[origins]siblings
}

// New returns an empty Sequence.
func New() *Sequence { return newSequence(leafRuns, branchChildren) }

func newSequence(leafLimit, branchLimit int) *Sequence {
	s := new(Sequence)
	// No tombstone reaches this count, so none joins the run of Start.
	s.init(leafLimit, branchLimit, Run{First: Start, Len: 1, Deletes: 1<<30 + 1})
	return s
}

// Size returns the size of the visible text.
func (s *Sequence) Size() Size { return s.size }

// Next returns the number that the next inserted character will get.
func (s *Sequence) Next() Char { return s.count }

// At returns the visible character at a position in code points, which must be
// in range.
func (s *Sequence) At(pos int) Char {
	if s.pos < 0 || uint32(int32(pos)-s.pos) >= uint32(s.run().points()) {
		s.seekPosition(int32(pos))
	}
	return s.run().First + Char(int32(pos)-s.pos)
}

// RunFrom returns the part of a visible run that starts at a position in code
// points, which must be in range.
func (s *Sequence) RunFrom(pos int) Run {
	first := s.At(pos)
	r := *s.run()
	r.First, r.Len = first, int32(r.end()-first)
	return r
}

// AtUnit returns the visible run that covers a position in UTF-16 units, which
// must be in range, and the position at which that run starts.
func (s *Sequence) AtUnit(pos int) (r Run, start int) {
	start = int(s.seekUnit(int32(pos)))
	return *s.run(), start
}

// RunOf returns the run that holds c.
func (s *Sequence) RunOf(c Char) Run {
	s.seek(c)
	return *s.run()
}

// Offset returns the size of the visible text before c.
func (s *Sequence) Offset(c Char) Size {
	s.seek(c)
	offset := s.offsetOfCursor()
	if r := *s.run(); r.Deletes == 0 {
		r.Len = int32(c - r.First)
		offset = offset.plus(s.measure(r))
	}
	return offset
}

// Rank returns a number that sorts c in document order. It holds until the
// Sequence next changes.
func (s *Sequence) Rank(c Char) uint64 {
	if c == End {
		return math.MaxUint64
	}
	l, slot := s.find(c)
	return s.rankOf(l) + uint64(slot)*maxRun + uint64(c-l.runs[slot].First)
}

// Runs iterates forwards from the run that holds c, tombstones included. The
// Sequence must not change meanwhile.
func (s *Sequence) Runs(c Char) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for l, slot := s.find(c); l != nil; l, slot = s.leafAt(l.next), 0 {
			for _, r := range l.runs[slot:l.n] {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// RunsBefore iterates backwards from the character before c. The Sequence must
// not change meanwhile.
func (s *Sequence) RunsBefore(c Char) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		l := s.lastLeaf()
		slot := l.n
		if c != End {
			l, slot = s.find(c)
			if r := l.runs[slot]; r.First < c {
				r.Len, r.Gap = int32(c-r.First), r.Label
				if !yield(r) {
					return
				}
			}
		}
		for {
			for _, r := range slices.Backward(l.runs[:slot]) {
				if !yield(r) {
					return
				}
			}
			if l = s.leafAt(l.prev); l == nil {
				return
			}
			slot = l.n
		}
	}
}
