package baseline

import "slices"

// A list keeps one item for each character, deleted or not, and places a new
// one relative to the neighbours that its author saw.
type list struct {
	clock
	items []item
	place func(l *list, it item) int
}

// An item is a character, or with Deleted set the operation that deletes it.
type item struct {
	ID, Left, Right stamp
	Char            rune
	Deleted         bool
}

func newRGA(replica uint64) sequence[item] {
	return &list{clock: clock{Replica: replica}, place: placeRGA}
}

// placeRGA goes after the left neighbour, past every later item. Descendants are
// later than their ancestors, so a sibling is skipped with its whole subtree.
func placeRGA(l *list, it item) int {
	i := l.find(it.Left) + 1
	for i < len(l.items) && l.items[i].ID.compare(it.ID) > 0 {
		i++
	}
	return i
}

func newYATA(replica uint64) sequence[item] {
	return &list{clock: clock{Replica: replica}, place: placeYATA}
}

// placeYATA goes between the two neighbours, at the first spot where the line to
// its left neighbour crosses no other item's. Lower replicas go first.
func placeYATA(l *list, it item) int {
	left := l.find(it.Left)
	spot := left + 1
	for i := spot; i < len(l.items) && l.items[i].ID != it.Right; i++ {
		other := l.items[i]
		switch origin := l.find(other.Left); {
		case origin < left:
			return spot
		case origin == left && other.ID.Replica < it.ID.Replica, origin > left && origin < spot:
			spot = i + 1
		case origin == left && other.Right == it.Right:
			return spot
		}
	}
	return spot
}

// find returns -1 for the zero stamp, which is right for a left neighbour.
func (l *list) find(id stamp) int {
	return slices.IndexFunc(l.items, func(it item) bool { return it.ID == id })
}

// visible returns the indexes of the items that are not deleted.
func (l *list) visible() (indexes []int) {
	for i, it := range l.items {
		if !it.Deleted {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (l *list) insert(at int, char rune) item {
	it, next := item{ID: l.next(), Char: char}, 0
	if at > 0 {
		left := l.visible()[at-1]
		it.Left, next = l.items[left].ID, left+1
	}
	if next < len(l.items) {
		it.Right = l.items[next].ID
	}
	return it
}

func (l *list) delete(at int) item { return item{ID: l.items[l.visible()[at]].ID, Deleted: true} }

func (l *list) play(it item) {
	if it.Deleted {
		l.items[l.find(it.ID)].Deleted = true
		return
	}
	l.see(it.ID)
	l.items = slices.Insert(l.items, l.place(l, it), it)
}

func (l *list) text() (text []rune) {
	for _, i := range l.visible() {
		text = append(text, l.items[i].Char)
	}
	return text
}

func (l *list) Footprint() (nodes, idBytes int) {
	for _, i := range l.visible() {
		idBytes += l.items[i].ID.size()
	}
	return len(l.items), idBytes
}
