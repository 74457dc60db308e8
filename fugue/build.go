package fugue

import (
	"iter"
	"math/bits"
)

// An Edit is an insert of Len characters after Char, or a delete of Len
// characters numbered from Char.
type Edit struct {
	Char   Char
	Len    int32
	Delete bool
	// Concurrent is set if an insert's author had not seen every earlier edit.
	Concurrent bool
}

// Build applies a history to an empty Sequence, up to the first insert that
// meets a concurrent one and so needs [Sequence.Merge]. It returns how many
// edits it applied. They may insert characters numbered below end.
//
// Knowing the edits ahead, it can cut the characters once into pieces that no
// edit will split, link those in a list, and fill the tree from left to right.
func (s *Sequence) Build(edits iter.Seq[Edit], end Char, h History) (applied int) {
	cuts := cutsOf(edits, end)
	type piece struct {
		first   Char
		next    int32 // in document order; 0 after the last
		deletes int32 // more than the piece numbered before it has
	}
	pieces := make([]piece, 0, cuts.count)
	for first := range cuts.all() {
		pieces = append(pieces, piece{first: first, next: int32(len(pieces)) + 1})
	}
	pieces[0].next = 0
	for e := range edits {
		if e.Delete {
			pieces[cuts.rank(e.Char)].deletes++
			pieces[cuts.rank(e.Char+Char(e.Len))].deletes--
		} else {
			left := &pieces[cuts.rank(e.Char+1)-1]
			if e.Concurrent && left.next != 0 && !h.Saw(s.count, pieces[left.next].first) {
				break
			}
			first := cuts.rank(s.count)
			s.count += Char(e.Len)
			pieces[cuts.rank(s.count)-1].next, left.next = left.next, first
		}
		applied++
	}
	for i := 1; i < len(pieces); i++ {
		pieces[i].deletes += pieces[i-1].deletes
	}
	for i := pieces[0].next; i != 0; i = pieces[i].next {
		s.appendRun(Run{First: pieces[i].first, Len: int32(pieces[i+1].first - pieces[i].first), Deletes: pieces[i].deletes})
	}
	s.recount()
	return applied
}

// Restore fills an empty Sequence with runs whose order is already known. They
// must hold the characters numbered from 1 to some n, each once.
func (s *Sequence) Restore(runs []Run) {
	for _, r := range runs {
		s.setApart(r.First)
		s.appendRun(r)
		s.count = max(s.count, r.end())
	}
	s.recount()
}

// appendRun adds a run to the last leaf, and leaves the branches to recount.
func (t *tree) appendRun(r Run) {
	for r.Len > 0 {
		part := r
		part.Len = min(r.Len, maxRun)
		l := t.leaves[len(t.leaves)-1]
		switch last := &l.runs[l.n-1]; {
		case t.joins(*last, part):
			last.Len += part.Len
		case l.n < t.leafLimit-t.leafLimit/8: // the rest is room for edits
			l.runs[l.n] = part
			l.n++
		default:
			l = t.newLeafAfter(l)
			l.runs[0], l.n = part, 1
		}
		t.index.add(part, l)
		r.First, r.Len = part.end(), r.Len-part.Len
	}
}

// recount enters the leaves that appendRun made in the branches.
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
type cutSet struct {
	words []cutWord
	count int
}

type cutWord struct {
	bits   uint64
	before int32 // the cuts in earlier words
}

func cutsOf(edits iter.Seq[Edit], end Char) cutSet {
	set := cutSet{words: make([]cutWord, end/64+1)}
	add := func(c Char) { set.words[uint32(c)/64].bits |= 1 << (uint32(c) % 64) }
	next := Start + 1
	add(Start)
	add(next)
	for e := range edits {
		if e.Delete {
			add(e.Char)
			add(e.Char + Char(e.Len))
		} else {
			next += Char(e.Len)
			add(e.Char + 1)
			add(next)
		}
	}
	for i := range set.words {
		set.words[i].before = int32(set.count)
		set.count += bits.OnesCount64(set.words[i].bits)
	}
	return set
}

// rank returns the number of cuts below c.
func (set cutSet) rank(c Char) int32 {
	word := &set.words[uint32(c)/64]
	return word.before + int32(bits.OnesCount64(word.bits&(1<<(uint32(c)%64)-1)))
}

func (set cutSet) all() iter.Seq[Char] {
	return func(yield func(Char) bool) {
		for i, word := range set.words {
			for rest := word.bits; rest != 0; rest &= rest - 1 {
				if !yield(Char(i*64 + bits.TrailingZeros64(rest))) {
					return
				}
			}
		}
	}
}
