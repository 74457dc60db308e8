package fugue

import (
	"slices"
	"sort"
)

// A History tells a Sequence how its characters came to be. It is asked only
// where inserts are concurrent.
type History interface {
	// Origins returns the neighbours that c had when it was inserted,
	// tombstones included. The right one may be given as Start, and is then
	// worked out from Saw. Both are End if they have been forgotten, which they
	// may be for a character that every later author has seen.
	Origins(c Char) (left, right Char)
	// Saw reports whether the author of c had seen other.
	Saw(c, other Char) bool
	// Unseen returns a range of numbers, perhaps empty, in which the author of c
	// had seen no character. The wider it is, the less has to be searched.
	Unseen(c Char) (from, to Char)
	// Tie returns what orders c among characters with the same origins.
	Tie(c Char) Tie
}

// A Tie orders concurrent inserts at one place: whole lines go first, and then
// the lower replica id.
type Tie struct {
	WholeLines bool
	Replica    uint64
}

func (a Tie) wins(b Tie) bool {
	if a.WholeLines != b.WholeLines {
		return a.WholeLines
	}
	return a.Replica < b.Replica
}

// A rival is what placement has learnt of a character in a contested gap.
type rival struct {
	right Char
	tie   Tie
}

type origins struct{ left, right Char }

// Merge adds n characters that their author inserted right after left, perhaps
// without having seen everything in the Sequence. The History must already
// know them, from [Sequence.Next] on.
//
// Between its two origins lie only characters concurrent with the insert. The
// scan over them gives the in-order walk of the Fugue tree, without the tree:
//
//   - One whose left origin is earlier than ours is outside our subtree: stop.
//   - One whose left origin is later belongs with a rival already passed.
//   - One with our left origin is a rival. With our right origin too, the tie
//     decides. With a later right origin, it goes first. With an earlier one it
//     is a left descendant of a rival still to come, and goes as that one does,
//     so the spot is held until then.
func (s *Sequence) Merge(left Char, n int, h History) {
	fresh := s.count
	s.cutAt(After(left))
	spot, held := left, false
	var self rival // not needed, and so not worked out, until a rival appears
scan:
	for s.advance() && !h.Saw(fresh, s.run().First) {
		other := s.run().First
		switch otherLeft, _ := h.Origins(other); {
		case otherLeft == left:
			if self.right == Start {
				self = s.rival(fresh, h)
				if last, ok := s.onlyLeftChild(origins{left, self.right}, h); ok {
					spot = last
					break scan
				}
				if winner, ok := s.enrol(fresh, origins{left, self.right}); ok {
					other = winner
					s.seek(other)
				}
			}
			r := s.rival(other, h)
			if r.right == self.right && self.tie.wins(r.tie) {
				break scan
			}
			held = s.Rank(r.right) < s.Rank(self.right)
		case s.Rank(otherLeft) < s.Rank(left):
			break scan
		}
		if !held {
			spot = s.run().Last()
		}
	}
	s.insertAfter(spot, left, n)
}

// onlyLeftChild returns the character before the right origin, if an insert
// would be that origin's only left child and so go there. Two replicas that
// type backwards at one spot would otherwise pass all of each other's text for
// each character.
func (s *Sequence) onlyLeftChild(o origins, h History) (before Char, ok bool) {
	if o.right == End {
		return 0, false
	}
	for r := range s.RunsBefore(o.right) {
		before = r.Last()
		break
	}
	left, _ := h.Origins(o.right)
	return before, left == o.left && before < o.right // a descendant would be newer
}

// enrol lists c among the characters with the same origins, and returns the
// last of them that goes before it. Resuming the scan there keeps thousands of
// replicas that insert at one spot from passing each other one by one.
func (s *Sequence) enrol(c Char, o origins) (winner Char, ok bool) {
	if s.siblings == nil {
		s.siblings = map[origins][]Char{}
	}
	list, tie := s.siblings[o], s.rivals[c].tie
	i := sort.Search(len(list), func(i int) bool { return tie.wins(s.rivals[list[i]].tie) })
	s.siblings[o] = slices.Insert(list, i, c)
	if i == 0 {
		return 0, false
	}
	return s.siblings[o][i-1], true
}

// RightOrigin returns the character that followed c when it was inserted: the
// first after its left origin that its author had seen. Since it follows from
// the history, updates need not carry it, and cannot lie about it.
func (s *Sequence) RightOrigin(c Char, h History) Char {
	left, right := h.Origins(c)
	if right != Start {
		return right
	}
	s.flush()
	search := search{tree: &s.tree, history: h, author: c}
	search.from, search.to = h.Unseen(c)
	l, slot := s.find(left)
	if left != l.runs[slot].Last() && h.Saw(c, left+1) {
		return left + 1
	}
	right = search.leaf(l, slot+1)
	for level, n := 0, &l.node; right == End && n.parent != none; level++ {
		parent := s.branches[n.parent]
		right = search.branch(level, parent, n.slot+1)
		n = &parent.node
	}
	return right
}

func (s *Sequence) rival(c Char, h History) rival {
	r, ok := s.rivals[c]
	if !ok {
		if s.rivals == nil {
			s.rivals = map[Char]rival{}
		}
		r = rival{s.RightOrigin(c, h), h.Tie(c)}
		s.rivals[c] = r
	}
	return r
}

// A search looks for the first character that the author of one had seen. An
// author who saw any of a run saw its first character.
type search struct {
	*tree
	history  History
	author   Char
	from, to Char // see History.Unseen
}

// unseen reports whether it is plain that the author saw nothing numbered in a range.
func (s search) unseen(oldest, newest Char) bool {
	return oldest >= s.author || oldest >= s.from && newest < s.to
}

func (s search) leaf(l *leaf, from int) Char {
	for _, r := range l.runs[from:l.n] {
		if !s.unseen(r.First, r.First) && s.history.Saw(s.author, r.First) {
			return r.First
		}
	}
	return End
}

// branch searches children, which stand at the given level, from a slot on.
func (s search) branch(level int, b *branch, from int) Char {
	for _, c := range b.children[from:b.n] {
		found := End
		switch {
		case s.unseen(c.oldest, c.newest):
		case level == 0:
			found = s.leaf(s.leaves[c.id], 0)
		default:
			found = s.branch(level-1, s.branches[c.id], 0)
		}
		if found != End {
			return found
		}
	}
	return End
}
