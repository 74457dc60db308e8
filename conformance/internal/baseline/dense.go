package baseline

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// A dense sequence sorts characters by identifiers between any two of which
// there is room for a third, so it needs no tombstones. Its variants differ in
// how they choose that third.
type dense struct {
	clock
	chars []denseOp
	// base is the number of digits at a depth, and choose returns the last
	// levels of an identifier, with a first digit strictly between two others.
	base   func(depth int) uint64
	choose func(depth int, low, high uint64) []level
}

// A level is one digit of an identifier. Its owner keeps apart the identifiers
// of two replicas that choose the same digit.
type level struct {
	Digit uint64
	Owner stamp `json:",omitzero"`
}

type denseOp struct {
	Path    []level
	Char    rune
	Deleted bool
}

// newFractional reads an identifier as a fraction, and takes the midpoint. The
// replica and the time follow as further digits, to make it unique.
func newFractional(replica uint64) sequence[denseOp] {
	s := &dense{clock: clock{Replica: replica}, base: func(int) uint64 { return 128 }}
	s.choose = func(_ int, low, high uint64) []level {
		return []level{{Digit: (low + high) / 2}, {Digit: replica}, {Digit: s.next().Time}}
	}
	return s
}

// newLogoot has a large base, and takes a random digit not far above the lower
// bound, which leaves room for typing forwards.
func newLogoot(replica uint64) sequence[denseOp] {
	const boundary = 1_000_000
	s := &dense{clock: clock{Replica: replica}, base: func(int) uint64 { return 1 << 32 }}
	random := rand.New(rand.NewPCG(replica, 0))
	s.choose = func(_ int, low, high uint64) []level {
		return []level{{low + 1 + random.Uint64N(min(high-low-1, boundary)), s.next()}}
	}
	return s
}

// newLSEQ doubles the base at each depth, and keeps near the lower and the upper
// bound by turns, so that one of any two depths suits the direction of typing.
func newLSEQ(replica uint64) sequence[denseOp] {
	const boundary = 10
	s := &dense{clock: clock{Replica: replica}, base: func(depth int) uint64 { return 32 << min(depth, 48) }}
	random := rand.New(rand.NewPCG(replica, 0))
	s.choose = func(depth int, low, high uint64) []level {
		step := 1 + random.Uint64N(min(high-low-1, boundary))
		if depth%2 == 0 {
			return []level{{low + step, s.next()}}
		}
		return []level{{high - step, s.next()}}
	}
	return s
}

func (s *dense) insert(at int, char rune) denseOp {
	var left, right, path []level
	if at > 0 {
		left = s.chars[at-1].Path
	}
	if at < len(s.chars) {
		right = s.chars[at].Path
	}
	// Follow the left identifier down to the first depth with a free digit.
	for depth := 0; ; depth++ {
		low, high := level{}, s.base(depth)
		if depth < len(left) {
			low = left[depth]
		}
		if right != nil {
			high = right[depth].Digit
		}
		if low.Digit+1 < high {
			path = append(path, s.choose(depth, low.Digit, high)...)
			s.see(s.next())
			return denseOp{Path: path, Char: char}
		}
		if path = append(path, low); right != nil && low != right[depth] {
			right = nil // whatever follows is now below it
		}
	}
}

func (s *dense) delete(at int) denseOp { return denseOp{Path: s.chars[at].Path, Deleted: true} }

func (s *dense) play(op denseOp) {
	i, found := slices.BinarySearchFunc(s.chars, op, func(a, b denseOp) int {
		return slices.CompareFunc(a.Path, b.Path, func(a, b level) int {
			return cmp.Or(cmp.Compare(a.Digit, b.Digit), cmp.Compare(a.Owner.Replica, b.Owner.Replica), a.Owner.compare(b.Owner))
		})
	})
	switch {
	case !op.Deleted:
		s.chars = slices.Insert(s.chars, i, op)
	case found:
		s.chars = slices.Delete(s.chars, i, i+1)
	}
}

func (s *dense) text() (text []rune) {
	for _, c := range s.chars {
		text = append(text, c.Char)
	}
	return text
}

func (s *dense) Footprint() (nodes, idBytes int) {
	for _, c := range s.chars {
		for _, l := range c.Path {
			if idBytes += Size(l.Digit); l.Owner != (stamp{}) {
				idBytes += l.Owner.size()
			}
		}
	}
	return len(s.chars), idBytes
}
