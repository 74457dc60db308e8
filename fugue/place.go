package fugue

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
				if winner, ok := s.enrol(sibling{fresh, self.tie}, origins{left, self.right}); ok {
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
	if spot != left {
		s.apart.add(fresh)
	}
	s.Insert(spot, n)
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

// enrol lists a character among those with the same origins, and returns the
// last of them that goes before it. Resuming the scan there keeps thousands of
// replicas that insert at one spot from passing each other one by one.
func (s *Sequence) enrol(fresh sibling, o origins) (winner Char, ok bool) {
	if s.siblings == nil {
		s.siblings = map[origins]siblings{}
	}
	s.siblings[o], winner, ok = s.siblings[o].add(fresh)
	return winner, ok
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
