package baseline

import "slices"

// blockRGA orders as RGA does, but keeps characters with consecutive stamps in
// one block, which an edit in its middle splits.
type blockRGA struct {
	clock
	blocks []block
}

// A block is a stretch of text named by its first character. As an operation it
// holds one character to insert after Left, or names one to delete.
type block struct {
	ID, Left stamp
	Text     []rune
	Deleted  bool
}

func newBlockRGA(replica uint64) sequence[block] { return &blockRGA{clock: clock{Replica: replica}} }

// visible returns the stamps of the characters that are not deleted.
func (s *blockRGA) visible() (ids []stamp) {
	for _, b := range s.blocks {
		for i := 0; i < len(b.Text) && !b.Deleted; i++ {
			ids = append(ids, b.ID.plus(i))
		}
	}
	return ids
}

func (s *blockRGA) insert(at int, char rune) block {
	b := block{ID: s.next(), Text: []rune{char}}
	if at > 0 {
		b.Left = s.visible()[at-1]
	}
	return b
}

func (s *blockRGA) delete(at int) block { return block{ID: s.visible()[at], Deleted: true} }

func (s *blockRGA) play(op block) {
	i := 0
	if op.Deleted {
		i = s.split(op.ID, 0)
		s.split(op.ID, 1)
		s.blocks[i].Deleted = true
	} else {
		if op.Left != (stamp{}) {
			i = s.split(op.Left, 1)
		}
		for i < len(s.blocks) && s.blocks[i].ID.compare(op.ID) > 0 {
			i++
		}
		s.see(op.ID)
		s.blocks = slices.Insert(s.blocks, i, op)
	}
	s.join(i + 1)
	s.join(i)
}

// split makes a boundary just before (0) or after (1) a character, and returns
// the index of the block that follows it.
func (s *blockRGA) split(id stamp, side int) int {
	i := slices.IndexFunc(s.blocks, func(b block) bool {
		return b.ID.Replica == id.Replica && b.ID.Time <= id.Time && id.Time < b.ID.plus(len(b.Text)).Time
	})
	b := s.blocks[i]
	n := int(id.Time-b.ID.Time) + side
	if n == 0 {
		return i
	}
	if n < len(b.Text) {
		s.blocks[i].Text = b.Text[:n]
		s.blocks = slices.Insert(s.blocks, i+1, block{ID: b.ID.plus(n), Text: b.Text[n:], Deleted: b.Deleted})
	}
	return i + 1
}

// join makes one block of block i and the one before, if it carries that one on.
func (s *blockRGA) join(i int) {
	if i == 0 || i >= len(s.blocks) {
		return
	}
	if a, b := &s.blocks[i-1], s.blocks[i]; a.ID.plus(len(a.Text)) == b.ID && a.Deleted == b.Deleted {
		a.Text = slices.Concat(a.Text, b.Text)
		s.blocks = slices.Delete(s.blocks, i, i+1)
	}
}

func (s *blockRGA) text() (text []rune) {
	for _, b := range s.blocks {
		if !b.Deleted {
			text = append(text, b.Text...)
		}
	}
	return text
}

func (s *blockRGA) Footprint() (nodes, idBytes int) {
	for _, id := range s.visible() {
		idBytes += id.size()
	}
	return len(s.blocks), idBytes
}
