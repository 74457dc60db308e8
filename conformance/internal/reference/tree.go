package reference

import (
	"cmp"
	"slices"

	"github.com/descant-text/descant/delta"
)

// A char is a code point or an embed.
type char struct {
	Rune  rune
	Embed delta.Embed `json:",omitzero"`
}

var newline = char{Rune: '\n'}

// An insert puts a character between its origins: the two characters, deleted
// or not, that were neighbours when it was typed.
type insert struct {
	Char        char
	Left, Right stamp
	WholeLines  bool `json:",omitempty"`
}

type node struct {
	insert
	id            stamp
	deleted       bool
	parent        *node
	before, after []*node // its left and right children, in order
}

// A tree is the FugueMax tree. Its root has the zero stamp and no character.
type tree struct {
	root  *node
	nodes map[stamp]*node
}

func newTree() *tree {
	root := &node{}
	return &tree{root, map[stamp]*node{{}: root}}
}

// add makes a character the left child of its right origin if that one descends
// from its left origin, and otherwise the right child of its left origin.
func (t *tree) add(id stamp, in insert) {
	n := &node{insert: in, id: id}
	left, right := t.nodes[in.Left], t.nodes[in.Right]
	if right.descendsFrom(left) {
		n.parent, right.before = right, t.withSibling(right.before, n)
	} else {
		n.parent, left.after = left, t.withSibling(left.after, n)
	}
	t.nodes[id] = n
}

func (n *node) descendsFrom(ancestor *node) bool {
	for p := n.parent; p != nil; p = p.parent {
		if p == ancestor {
			return true
		}
	}
	return false
}

// withSibling puts the later right origin first, then whole lines, then the
// lower replica. Left siblings all have their parent as their right origin.
func (t *tree) withSibling(siblings []*node, n *node) []*node {
	if len(siblings) == 0 {
		return []*node{n}
	}
	order := t.walk()
	index := indexOf(order)
	index[stamp{}] = len(order)
	rank := map[bool]int{true: 0, false: 1}
	return slices.SortedFunc(slices.Values(append(siblings, n)), func(a, b *node) int {
		return cmp.Or(
			cmp.Compare(index[b.Right], index[a.Right]),
			cmp.Compare(rank[a.WholeLines], rank[b.WholeLines]),
			cmp.Compare(a.id.Replica, b.id.Replica),
		)
	})
}

// walk returns the characters in document order, tombstones included.
func (t *tree) walk() []*node {
	var order []*node
	var visit func(*node)
	visit = func(n *node) {
		for _, child := range n.before {
			visit(child)
		}
		order = append(order, n)
		for _, child := range n.after {
			visit(child)
		}
	}
	visit(t.root)
	return order[1:] // nothing is a left child of the root
}

func indexOf(order []*node) map[stamp]int {
	index := make(map[stamp]int, len(order))
	for i, n := range order {
		index[n.id] = i
	}
	return index
}

// beside returns the character, deleted or not, that is one step to the right
// (+1) or left (-1) of another. Past either end lies the zero stamp.
func (t *tree) beside(id stamp, step int) stamp {
	ring := append(t.walk(), t.root)
	i := slices.Index(ring, t.nodes[id])
	return ring[(i+step+len(ring))%len(ring)].id
}
