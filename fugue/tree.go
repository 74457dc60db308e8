package fugue

const (
	leafRuns       = 32
	branchChildren = 16
	// maxRun bounds the index entries that splitting a leaf must rewrite.
	maxRun = 512
	none   = -1
)

// A tree is a counted B-tree of runs. It only grows, and its nodes name each
// other by number, so the garbage collector has nothing in them to scan.
type tree struct {
	leaves   []*leaf // leaves[0] is the first in order
	branches []*branch
	root     *branch
	height   int // levels of branches
	size     Size
	count    Char // the number that the next character gets

	index index
	trail trail
	wide  []Char // the characters of two UTF-16 units, ascending
	// apart has a bit for each character that may follow its predecessor by
	// number without having been inserted after it.
	apart charSet

	covered bool // some child has a cover

	cursor
	// Edits cluster, so most never leave their leaf. The branches and the index
	// show the tree as it was when it had this size and count, and all that has
	// changed since is in the cursor's leaf.
	flushed struct {
		size  Size
		count Char
	}

	leafLimit, branchLimit int // below the array sizes in tests
}

// A node is what leaves and branches share: a place in a parent.
type node struct {
	id, parent int32
	slot       int
	n          int
}

type leaf struct {
	node
	prev, next int32
	runs       [leafRuns]Run
}

type branch struct {
	node
	children [branchChildren]child
}

type child struct {
	id   int32
	size Size
	// No character below it has a number outside [oldest, newest].
	oldest, newest Char
	cover          Label   // see Block.Covers
	descent        descent // worked out by a search, until the next change
}

func (t *tree) init(leafLimit, branchLimit int, first Run) {
	t.leafLimit, t.branchLimit, t.count = leafLimit, branchLimit, first.end()
	t.root, t.height, t.flushed.count = t.newBranch(), 1, t.count
	t.root.n = 1
	t.leaf = &leaf{node: node{n: 1}, prev: none, next: none}
	t.leaf.runs[0] = first
	t.leaves = append(t.leaves, t.leaf)
}

func (t *tree) newBranch() *branch {
	b := &branch{node: node{id: int32(len(t.branches)), parent: none}}
	t.branches = append(t.branches, b)
	return b
}

func (t *tree) leafAt(id int32) *leaf {
	if id == none {
		return nil
	}
	return t.leaves[id]
}

// nodeAt returns a node by its level: 0 for a leaf, 1 for its parent and so on.
func (t *tree) nodeAt(level int, id int32) *node {
	if level == 0 {
		return &t.leaves[id].node
	}
	return &t.branches[id].node
}

func (t *tree) lastLeaf() *leaf {
	b := t.root
	for range t.height - 1 {
		b = t.branches[b.children[b.n-1].id]
	}
	return t.leaves[b.children[b.n-1].id]
}

// rankOf spells the path from the root to a leaf as one number, with room below
// it for the characters of the leaf.
func (t *tree) rankOf(l *leaf) (rank uint64) {
	weight := uint64(leafRuns * maxRun)
	for n := &l.node; n.parent != none; n = &t.branches[n.parent].node {
		rank += uint64(n.slot) * weight
		weight *= uint64(t.branchLimit)
	}
	return rank
}

// resize records a change in the size of the cursor's leaf.
func (t *tree) resize(by Size) { t.size = t.size.plus(by) }

// flush brings the branches and the index up to date.
func (t *tree) flush() {
	if t.size == t.flushed.size && t.count == t.flushed.count {
		return
	}
	pending := t.size.minus(t.flushed.size)
	for n := &t.leaf.node; n.parent != none; {
		parent := t.branches[n.parent]
		entry := &parent.children[n.slot]
		entry.size, entry.newest, entry.descent = entry.size.plus(pending), t.count-1, descentUnknown
		n = &parent.node
	}
	t.index.add(t.flushed.count, t.count, t.leaf)
	t.flushed.size, t.flushed.count = t.size, t.count
}

// makeRoom splits the cursor's leaf if it cannot take n more runs. The cursor
// stays on its run.
func (t *tree) makeRoom(n int) {
	if t.leaf.n+n > t.leafLimit {
		t.splitLeaf()
	}
}

// linkAfter makes an empty leaf follow left, and returns it.
func (t *tree) linkAfter(left, right *leaf) *leaf {
	right.id, right.prev, right.next = int32(len(t.leaves)), left.id, left.next
	t.leaves = append(t.leaves, right)
	if next := t.leafAt(left.next); next != nil {
		next.prev = right.id
	}
	left.next = right.id
	return right
}

func (t *tree) splitLeaf() {
	t.flush()
	left, right := t.leaf, t.linkAfter(t.leaf, new(leaf))
	keep := left.n / 2
	right.n = copy(right.runs[:], left.runs[keep:left.n])
	left.n = keep
	t.index.addLeaf(right)
	t.trail.add(right)
	kept := t.summarize(left)
	if t.slot >= keep {
		t.leaf, t.slot, t.leafPos = right, t.slot-keep, t.leafPos+kept.size.Points
	}
	t.adopt(0, &left.node, kept, t.summarize(right))
}

func (t *tree) summarize(l *leaf) child {
	runs, points, oldest, end := l.runs[:l.n], int32(0), End, Start
	for i := range runs {
		r := &runs[i]
		points, oldest, end = points+r.points(), min(oldest, r.First), max(end, r.end())
	}
	units := points
	if len(t.wide) > 0 {
		for _, r := range runs {
			units += t.measure(r).Units - r.points()
		}
	}
	return child{id: l.id, size: Size{points, units}, oldest: oldest, newest: end - 1}
}

func (b *branch) summarize() child {
	sum := child{id: b.id, oldest: End}
	for _, c := range b.children[:b.n] {
		sum.size = sum.size.plus(c.size)
		sum.oldest, sum.newest = min(sum.oldest, c.oldest), max(sum.newest, c.newest)
	}
	return sum
}

// adopt puts the two halves of a node that has split in its place. A branch
// splits as soon as it is full, so there is always room.
func (t *tree) adopt(level int, split *node, left, right child) {
	if split.parent == none {
		t.root = t.newBranch()
		t.root.n, t.height = 1, t.height+1
		split.parent, split.slot = t.root.id, 0
	}
	parent, slot := t.branches[split.parent], split.slot
	copy(parent.children[slot+2:], parent.children[slot+1:parent.n])
	left.cover, right.cover = parent.children[slot].cover, parent.children[slot].cover
	parent.children[slot], parent.children[slot+1] = left, right
	parent.n++
	t.claimChildren(level, parent, slot+1)
	if parent.n < t.branchLimit {
		return
	}
	sibling, keep := t.newBranch(), parent.n/2
	sibling.n = copy(sibling.children[:], parent.children[keep:parent.n])
	parent.n = keep
	t.claimChildren(level, sibling, 0)
	t.adopt(level+1, &parent.node, parent.summarize(), sibling.summarize())
}

// claimChildren tells the children of b, from a slot on, where they stand.
func (t *tree) claimChildren(level int, b *branch, from int) {
	for slot := from; slot < b.n; slot++ {
		n := t.nodeAt(level, b.children[slot].id)
		n.parent, n.slot = b.id, slot
	}
}

// A charSet has a bit for each character. The zero charSet is empty.
type charSet []uint64

func (set *charSet) add(c Char) {
	for len(*set) <= int(c/64) {
		*set = append(*set, 0)
	}
	(*set)[c/64] |= 1 << (c % 64)
}

func (set charSet) has(c Char) bool {
	return uint(c)/64 < uint(len(set)) && set[uint(c)/64]>>(uint(c)%64)&1 != 0
}
