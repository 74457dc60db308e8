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

func (r Run) end() Char { return r.First + Char(r.Len) }

func (r Run) holds(c Char) bool { return uint32(c-r.First) < uint32(r.Len) }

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
	siblings map[origins][]Char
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
	return s.RunFrom(pos).First
}

// RunFrom returns the part of a visible run that starts at a position in code
// points, which must be in range.
func (s *Sequence) RunFrom(pos int) Run {
	if s.pos < 0 || uint32(int32(pos)-s.pos) >= uint32(s.run().points()) {
		s.seekPosition(int32(pos))
	}
	r, offset := *s.run(), int32(pos)-s.pos
	r.First, r.Len = r.First+Char(offset), r.Len-offset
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
	return s.rank(c)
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

// Insert adds n characters right after left, for an author who had seen
// everything in the Sequence. See [Sequence.Merge] for other authors.
func (s *Sequence) Insert(left Char, n int) {
	s.insertAfter(left, left, n)
}

// insertAfter puts n new characters, whose left origin is left, after spot.
func (s *Sequence) insertAfter(spot, left Char, n int) {
	s.seek(spot)
	s.cutAfter(spot)
	gap := s.run().Gap
	if spot != left {
		s.setApart(s.count)
	}
	s.count += Char(n)
	s.place(Run{First: s.count - Char(n), Len: int32(n), Labels: Labels{gap, gap}})
}

// Extend adds one character after the newest. It is Insert at its cheapest.
func (s *Sequence) Extend() {
	r := s.run()
	if r.end() != s.count || r.Deletes != 0 || r.Gap != r.Label || r.Len == maxRun {
		s.Insert(s.count-1, 1)
		return
	}
	r.Len++
	s.index.add(Run{First: s.count, Len: 1}, s.leaf)
	s.count++
	s.resize(Size{1, 1})
}

// place puts visible characters after the cursor's run.
func (s *Sequence) place(fresh Run) {
	for fresh.Len > 0 {
		part := fresh
		part.Len = min(fresh.Len, maxRun)
		if r := s.run(); s.joins(*r, part) {
			r.Len += part.Len
		} else {
			s.insertRun(part)
		}
		s.index.add(part, s.leaf)
		s.resize(Size{part.Len, part.Len})
		fresh.First, fresh.Len = part.end(), fresh.Len-part.Len
	}
}

// Delete turns the n characters numbered from first into tombstones.
func (s *Sequence) Delete(first Char, n int) {
	for end := first + Char(n); first < end; {
		s.seek(first)
		part := *s.run()
		part.First, part.Len = first, int32(min(end, part.end())-first)
		s.deletePart(part)
		first = part.end()
	}
}

// DeleteAt turns the visible characters from a position in code points into
// tombstones, as many of n as lie in one run, and returns them.
func (s *Sequence) DeleteAt(pos, n int) (first Char, deleted int32) {
	part := s.RunFrom(pos)
	part.Len = min(part.Len, int32(n))
	s.deletePart(part)
	return part.First, part.Len
}

// deletePart deletes some of the cursor's run.
func (s *Sequence) deletePart(part Run) {
	lost := s.measure(part)
	part.Deletes++
	if !s.growTombstone(part) {
		s.cutBefore(part.First)
		s.cutAfter(part.Last())
		s.run().Deletes++
		s.joinNeighbours()
	}
	s.resize(Size{}.minus(lost))
}

// growTombstone hands one end of the cursor's run to the tombstone beside it,
// so that a held Backspace or Delete key adds no runs.
func (s *Sequence) growTombstone(part Run) bool {
	r := s.run()
	switch {
	case part.Len == r.Len:
		return false
	case part.end() == r.end() && s.slot+1 < s.leaf.n:
		next := &s.leaf.runs[s.slot+1]
		if !s.joins(part, *next) {
			return false
		}
		next.First, next.Len = part.First, next.Len+part.Len
		r.Len, r.Gap = r.Len-part.Len, r.Label
		return true
	case part.First == r.First && s.slot > 0:
		prev := &s.leaf.runs[s.slot-1]
		if !s.joins(*prev, part) {
			return false
		}
		prev.Len += part.Len
		r.First, r.Len = part.end(), r.Len-part.Len
		return true
	}
	return false
}
