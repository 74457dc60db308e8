package fugue

import (
	"slices"
	"sort"
)

// siblings lists characters with the same origins, in the order of their ties.
// It is cut into pages, so that adding to thousands moves only a few.
type siblings [][]sibling

type sibling struct {
	char Char
	tie  Tie
}

const siblingsPerPage = 64

// add returns the list with another sibling, and the one before that, if any.
func (list siblings) add(fresh sibling) (_ siblings, previous Char, ok bool) {
	if list == nil {
		return siblings{{fresh}}, 0, false
	}
	p := max(sort.Search(len(list), func(p int) bool { return fresh.tie.wins(list[p][0].tie) })-1, 0)
	page := list[p]
	i := sort.Search(len(page), func(i int) bool { return fresh.tie.wins(page[i].tie) })
	if ok = i > 0; ok {
		previous = page[i-1].char
	}
	page = slices.Insert(page, i, fresh)
	if list[p] = page; len(page) == siblingsPerPage {
		half := len(page) / 2
		list[p] = page[:half]
		list = slices.Insert(list, p+1, slices.Clone(page[half:]))
	}
	return list, previous, ok
}
