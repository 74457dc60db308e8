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
func (s *Sequence) Blocks() iter.Seq[Block] { return s.blocks(0) }

// VisibleBlocks is Blocks without those that hold only tombstones.
func (s *Sequence) VisibleBlocks() iter.Seq[Block] { return s.blocks(1) }

func (t *tree) blocks(leastPoints int32) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		t.flush()
		t.visit(t.root, t.height, leastPoints, yield)
	}
}

// visit goes down from a branch, since following the links between leaves would
// wait for the memory of each, hidden or not.
func (t *tree) visit(b *branch, level int, leastPoints int32, yield func(Block) bool) bool {
	for i := range b.children[:b.n] {
		switch c := &b.children[i]; {
		case c.size.Points < leastPoints:
		case level == 1 && !yield(Block{t, t.leaves[c.id]}):
			return false
		case level > 1 && !t.visit(t.branches[c.id], level-1, leastPoints, yield):
			return false
		}
	}
	return true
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
