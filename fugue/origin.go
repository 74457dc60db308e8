package fugue

import "slices"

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
	for i := from; i < b.n; i++ {
		c, found := &b.children[i], End
		switch {
		case s.unseen(c.oldest, c.newest):
		case !s.history.Saw(s.author, c.oldest) && s.followsOldest(level, c):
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

// A descent says whether the author of every character below a child had seen
// the oldest of them. If so, whoever has not seen that one has seen none. This
// lets a search pass one author's text, however its arrival was mixed with others'.
type descent uint8

const (
	descentUnknown descent = iota
	fromOldest
	mixedDescent
)

func (s search) followsOldest(level int, c *child) bool {
	if c.descent == descentUnknown {
		c.descent = fromOldest
		if s.isMixed(level, c) {
			c.descent = mixedDescent
		}
	}
	return c.descent == fromOldest
}

func (s search) isMixed(level int, c *child) bool {
	stray := func(first Char) bool { return first != c.oldest && !s.history.Saw(first, c.oldest) }
	if level == 0 {
		l := s.leaves[c.id]
		return slices.ContainsFunc(l.runs[:l.n], func(r Run) bool { return stray(r.First) })
	}
	b := s.branches[c.id]
	for i := range b.n {
		if below := &b.children[i]; stray(below.oldest) || !s.followsOldest(level-1, below) {
			return true
		}
	}
	return false
}
