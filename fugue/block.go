package fugue

import "iter"

// BlockRuns is the most runs that a [Block] has.
const BlockRuns = leafRuns

// A Block is a few adjacent runs, for readers that want to do things once for
// all of them. It holds until the Sequence next changes.
type Block struct {
	tree *tree
	leaf *leaf
}

// Blocks iterates over the whole Sequence.
func (s *Sequence) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for l := s.leaves[0]; l != nil && yield(Block{&s.tree, l}); {
			l = s.leafAt(l.next)
		}
	}
}

// BlockOf returns the block that holds c.
func (s *Sequence) BlockOf(c Char) Block { return Block{&s.tree, s.leafOf(c)} }

// Runs returns the runs of b, tombstones included, but not that of Start.
// Callers must not change them.
func (b Block) Runs() []Run {
	if b.leaf.id == 0 {
		return b.leaf.runs[1:b.leaf.n]
	}
	return b.leaf.runs[:b.leaf.n]
}

// IsHidden reports whether b holds only tombstones, without looking at them.
func (b Block) IsHidden() bool {
	return b.leaf != b.tree.leaf && b.tree.branches[b.leaf.parent].children[b.leaf.slot].size.Points == 0
}

// Covers iterates over the labels that all the characters and gaps of b share
// with whole subtrees. They count as much as their own.
func (b Block) Covers() iter.Seq[Label] {
	return func(yield func(Label) bool) {
		for n := &b.leaf.node; b.tree.covered && n.parent != none; {
			parent := b.tree.branches[n.parent]
			if cover := parent.children[n.slot].cover; cover != 0 && !yield(cover) {
				return
			}
			n = &parent.node
		}
	}
}
