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
	wide  []Char // the characters of two UTF-16 units, ascending
	// apart has a bit for each character that may follow its predecessor by
	// number without having been inserted after it.
	apart []uint64

	covered bool // some child has a cover

	cursor
	// pending is a change in the size of the cursor's leaf that its ancestors
	// do not show yet. Edits cluster, so most never climb the tree.
	pending Size
	dirty   bool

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
	cover          Label // see Covers
}

func (t *tree) init(leafLimit, branchLimit int, first Run) {
	t.leafLimit, t.branchLimit, t.count = leafLimit, branchLimit, first.end()
	t.root, t.height = t.newBranch(), 1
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

func (t *tree) setApart(c Char) {
	for len(t.apart) <= int(c/64) {
		t.apart = append(t.apart, 0)
	}
	t.apart[c/64] |= 1 << (c % 64)
}

// joins reports whether next, which follows r, can become part of it.
func (t *tree) joins(r, next Run) bool {
	word := int(uint32(next.First) / 64)
	return r.end() == next.First && r.Deletes == next.Deletes && r.Label == next.Label && r.Gap == r.Label &&
		r.Len+next.Len <= maxRun && (word >= len(t.apart) || t.apart[word]>>(uint32(next.First)%64)&1 == 0)
}

// rank spells the path from the root to c as one number.
func (t *tree) rank(c Char) uint64 {
	l, slot := t.find(c)
	rank := uint64(slot)*maxRun + uint64(c-l.runs[slot].First)
	weight := uint64(leafRuns * maxRun)
	for n := &l.node; n.parent != none; n = &t.branches[n.parent].node {
		rank += uint64(n.slot) * weight
		weight *= uint64(t.branchLimit)
	}
	return rank
}

// resize records a change in the size of the cursor's leaf.
func (t *tree) resize(by Size) {
	t.size = t.size.plus(by)
	t.pending, t.dirty = t.pending.plus(by), true
}

// flush passes the pending change up the tree.
func (t *tree) flush() {
	if !t.dirty {
		return
	}
	for n := &t.leaf.node; n.parent != none; {
		parent := t.branches[n.parent]
		entry := &parent.children[n.slot]
		entry.size, entry.newest = entry.size.plus(t.pending), t.count-1
		n = &parent.node
	}
	t.pending, t.dirty = Size{}, false
}

// insertRun puts r after the cursor's run and moves the cursor to it. The
// caller accounts for its size and indexes it.
func (t *tree) insertRun(r Run) {
	t.makeRoom()
	if before := t.run(); t.pos >= 0 && before.Deletes == 0 {
		t.pos += before.Len
	}
	t.slot++
	t.openSlot(t.slot)
	t.leaf.runs[t.slot] = r
}

func (t *tree) openSlot(slot int) {
	l := t.leaf
	copy(l.runs[slot+1:l.n+1], l.runs[slot:l.n])
	l.n++
}

func (t *tree) closeSlot(slot int) {
	l := t.leaf
	copy(l.runs[slot:], l.runs[slot+1:l.n])
	l.n--
}

// cutAfter makes c, which the cursor's run holds, the last of that run.
func (t *tree) cutAfter(c Char) {
	if t.run().Last() == c {
		return
	}
	t.makeRoom()
	t.openSlot(t.slot)
	head, tail := t.run(), &t.leaf.runs[t.slot+1]
	head.Len, head.Gap = int32(c+1-head.First), head.Label
	tail.First, tail.Len = c+1, tail.Len-head.Len
}

// cutBefore makes c, which the cursor's run holds, the first of that run.
func (t *tree) cutBefore(c Char) {
	if t.run().First != c {
		t.cutAfter(c - 1)
		t.advance()
	}
}

// joinNeighbours merges the cursor's tombstone with like ones in its leaf.
func (t *tree) joinNeighbours() {
	runs := &t.leaf.runs
	absorb := func(slot int) {
		runs[slot].Len, runs[slot].Gap = runs[slot].Len+runs[slot+1].Len, runs[slot+1].Gap
		t.closeSlot(slot + 1)
	}
	if t.slot+1 < t.leaf.n && t.joins(runs[t.slot], runs[t.slot+1]) {
		absorb(t.slot)
	}
	if t.slot > 0 && t.joins(runs[t.slot-1], runs[t.slot]) {
		t.slot--
		absorb(t.slot)
	}
}

// makeRoom splits the cursor's leaf if it is full. The cursor stays on its run.
func (t *tree) makeRoom() {
	if t.leaf.n == t.leafLimit {
		t.splitLeaf()
	}
}

func (t *tree) newLeafAfter(left *leaf) *leaf {
	right := &leaf{node: node{id: int32(len(t.leaves))}, prev: left.id, next: left.next}
	t.leaves = append(t.leaves, right)
	if next := t.leafAt(left.next); next != nil {
		next.prev = right.id
	}
	left.next = right.id
	return right
}

func (t *tree) splitLeaf() {
	t.flush()
	left, right := t.leaf, t.newLeafAfter(t.leaf)
	keep := left.n / 2
	right.n = copy(right.runs[:], left.runs[keep:left.n])
	left.n = keep
	for i := range right.n {
		t.index.add(right.runs[i], right)
	}
	if t.slot >= keep {
		t.leaf, t.slot = right, t.slot-keep
	}
	t.adopt(0, &left.node, t.summarize(left), t.summarize(right))
}

func (t *tree) summarize(l *leaf) child {
	sum := child{id: l.id, oldest: End}
	for i := range l.n {
		sum.size = sum.size.plus(t.measure(l.runs[i]))
		sum.oldest, sum.newest = min(sum.oldest, l.runs[i].First), max(sum.newest, l.runs[i].Last())
	}
	return sum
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
