package fugue

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/descant-text/descant/internal/grow"
)

// A Builder applies a whole history to an empty Sequence. Knowing the edits
// ahead, it can cut the characters once into pieces that no edit will split,
// link those in a list, and fill the tree from left to right.
type Builder struct {
	next    Char
	inserts []insert
	deletes []stretch

	cuts   cutSet
	pieces []piece
	runs   []Run

	lease grow.Lease
}

type insert struct {
	left, end Char // end follows the last character inserted
	seen      Char
	deletes   int32 // how many came before it
}

type stretch struct{ first, end Char }

// A piece holds the characters up to the first of the next by number.
type piece struct {
	first   Char
	next    int32 // in document order; 0 after the last
	deletes int32
}

// A Builder's lists take as much memory as the Sequence, so they are used again.
var builders = sync.Pool{New: func() any { return new(Builder) }}

// NewBuilder returns a Builder with no edits.
func NewBuilder() *Builder {
	b := builders.Get().(*Builder)
	b.next, b.inserts, b.deletes = Start+1, b.inserts[:0], b.deletes[:0]
	return b
}

// Insert adds n characters right after left, by an author who had seen at least
// the characters numbered below seen.
func (b *Builder) Insert(left Char, n int32, seen Char) {
	b.next += Char(n)
	b.inserts = append(b.inserts, insert{left, b.next, seen, int32(len(b.deletes))})
}

// Delete deletes the n characters numbered from first.
func (b *Builder) Delete(first Char, n int32) {
	b.deletes = append(b.deletes, stretch{first, first + Char(n)})
}

// Build applies the edits up to the first insert that meets a concurrent one,
// and so needs [Sequence.Merge]; [Sequence.Next] then tells which that is. The
// Builder must not be used afterwards.
func (b *Builder) Build(s *Sequence, h History) {
	b.cut()
	b.countDeletes(b.link(h))
	s.fill(b.walk())
	if b.lease.Renew(len(b.pieces)+len(b.cuts)+len(b.deletes), cap(b.pieces)+cap(b.cuts)+cap(b.deletes)) {
		builders.Put(b)
	}
}

// cut makes the pieces, each linked to the next by number.
func (b *Builder) cut() {
	cuts := resized(b.cuts, int(b.next/64)+1)
	clear(cuts)
	cuts.add(Start)
	cuts.add(Start + 1)
	for _, e := range b.inserts {
		cuts.add(e.left + 1)
		cuts.add(e.end)
	}
	for _, e := range b.deletes {
		cuts.add(e.first)
		cuts.add(e.end)
	}
	pieces, n := resized(b.pieces, 2*(1+len(b.inserts)+len(b.deletes))), int32(0)
	for i := range cuts {
		cuts[i].before = n
		for rest := cuts[i].bits; rest != 0; rest &= rest - 1 {
			pieces[n] = piece{first: Char(i*64 + bits.TrailingZeros64(rest)), next: n + 1}
			n++
		}
	}
	pieces[0].next = 0
	b.cuts, b.pieces = cuts, pieces[:n]
}

// resized returns a list of n items of any value, in the memory of another if it can.
func resized[S ~[]T, T any](list S, n int) S { return grow.Double(list[:0], n)[:n] }

// link puts the pieces of inserts in their places, for as long as it can, and
// returns the deletes that come no later.
func (b *Builder) link(h History) []stretch {
	cuts, pieces, first := b.cuts, b.pieces, int32(1)
	for _, e := range b.inserts {
		left := &pieces[cuts.rank(e.left+1)-1]
		if e.seen != End {
			if right := pieces[left.next].first; right >= e.seen && !h.Saw(pieces[first].first, right) {
				return b.deletes[:e.deletes]
			}
		}
		end := cuts.rank(e.end)
		pieces[end-1].next, left.next, first = left.next, first, end
	}
	return b.deletes
}

func (b *Builder) countDeletes(deletes []stretch) {
	cuts, pieces := b.cuts, b.pieces
	for _, e := range deletes {
		pieces[cuts.rank(e.first)].deletes++
		pieces[cuts.rank(e.end)].deletes--
	}
	sum := int32(0)
	for i := range pieces {
		sum += pieces[i].deletes
		pieces[i].deletes = sum
	}
}

// walk returns the linked pieces as runs of any length. Whether a piece joins
// the one before is a toss-up, so it is settled by arithmetic, not by a branch.
func (b *Builder) walk() []Run {
	pieces, runs := b.pieces, resized(b.runs, len(b.pieces))
	var n, deletes int32
	var first, end Char
	for i := pieces[0].next; i != 0; i = pieces[i].next {
		p := &pieces[i]
		differs := int32(p.first^end) | (p.deletes ^ deletes)
		fresh := -differs >> 31 // all ones, or else 0
		n -= fresh
		first += (p.first - first) & Char(fresh)
		end, deletes = pieces[i+1].first, p.deletes
		runs[n-1] = Run{First: first, Len: int32(end - first), Deletes: deletes}
	}
	b.runs = runs
	return runs[:n]
}

// Restore fills an empty Sequence with runs whose order is already known. They
// must hold the characters numbered from 1 to some n, each once.
func (s *Sequence) Restore(runs []Run) {
	for _, r := range runs {
		s.apart.add(r.First)
	}
	s.fill(runs)
}

// fill packs runs into the leaves of an empty tree.
func (t *tree) fill(runs []Run) {
	full := t.leafLimit - t.leafLimit/8 // the rest is room for edits
	spare := make([]leaf, len(runs)/full)
	t.leaves, t.index = slices.Grow(t.leaves, len(spare)), nil
	l := t.leaves[0]
	for _, r := range runs {
		for t.count += Char(r.Len); r.Len > 0; r.First, r.Len = r.First+maxRun, r.Len-maxRun {
			if l.n == full {
				if len(spare) == 0 {
					spare = make([]leaf, 1)
				}
				l, spare = t.linkAfter(l, &spare[0]), spare[1:]
			}
			l.runs[uint(l.n)%leafRuns] = Run{First: r.First, Len: min(r.Len, maxRun), Deletes: r.Deletes}
			l.n++
		}
	}
	t.recount()
	t.flushed.size, t.flushed.count = t.size, t.count
}

// recount enters the leaves that fill made in the branches.
func (t *tree) recount() {
	left := t.summarize(t.leaves[0])
	t.root.children[0], t.size = left, left.size
	for _, l := range t.leaves[1:] {
		right := t.summarize(l)
		t.adopt(0, &t.leaves[l.prev].node, left, right)
		left, t.size = right, t.size.plus(right.size)
	}
	for n := &t.leaves[len(t.leaves)-1].node; n.parent != t.root.id; {
		parent := t.branches[n.parent]
		n = &parent.node
		t.branches[n.parent].children[n.slot] = parent.summarize()
	}
}

// A cutSet is the characters that start a piece, as bits.
type cutSet []struct {
	bits   uint64
	before int32 // the cuts in earlier words
}

func (set cutSet) add(c Char) { set[uint32(c)/64].bits |= 1 << (uint32(c) % 64) }

// rank returns the number of cuts below c.
func (set cutSet) rank(c Char) int32 {
	word := &set[uint32(c)/64]
	return word.before + int32(bits.OnesCount64(word.bits&(1<<(uint32(c)%64)-1)))
}
