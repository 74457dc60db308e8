package marks

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/descant-text/descant/delta"
)

// Standings are the winning mark of each contest that some marks have entered.
// They never change.
//
// Most are a short list. But every comment is a contest, and the unmark that
// resolves it goes on winning, so thousands of stretches of text may each have
// thousands of winners. Long lists are therefore halved by the bits of their
// contests, and standings share the halves in which they agree. Equal standings
// have the same shape.
type standings struct {
	list        []int32       // in order of contest
	halves      *[2]standings // in the place of a list longer than maxList
	first, last int32         // of the contests
	weight      int           // of the winners
}

const maxList = 16

// middle returns the contest that starts the second half of a range of them.
func middle(first, last int32) int32 {
	return last &^ (1<<(bits.Len32(uint32(first^last))-1) - 1)
}

func fromHalves(low, high standings) standings {
	return standings{halves: &[2]standings{low, high}, first: low.first, last: high.last, weight: low.weight + high.weight}
}

// split cuts halved standings at the middle of a range that holds them.
func (w *standings) split(middle int32) (low, high standings) {
	switch {
	case w.last < middle:
		return *w, standings{}
	case w.first >= middle:
		return standings{}, *w
	}
	return w.halves[0], w.halves[1]
}

func (w *standings) equal(other *standings) bool {
	if w.halves == nil || other.halves == nil {
		return w.halves == other.halves && slices.Equal(w.list, other.list)
	}
	return w.halves == other.halves || w.halves[0].equal(&other.halves[0]) && w.halves[1].equal(&other.halves[1])
}

// entrants are the marks of a Set, by number.
type entrants []entrant

// before returns how many of some marks, in order of contest, come before a contest.
func (e entrants) before(marks []int32, contest int32) int {
	return sort.Search(len(marks), func(i int) bool { return e[marks[i]].contest >= contest })
}

// arrange returns the standings of a list of winners, which is not empty.
func (e entrants) arrange(list []int32) standings {
	first, last := e[list[0]].contest, e[list[len(list)-1]].contest
	if len(list) > maxList {
		n := e.before(list, middle(first, last))
		return fromHalves(e.arrange(list[:n]), e.arrange(list[n:]))
	}
	weight := 0
	for _, mark := range list {
		weight += e[mark].weight()
	}
	return standings{list: list, first: first, last: last, weight: weight}
}

// enter returns the standings after more marks, in order of contest, have
// competed. It keeps them in an empty buffer, if that has room.
func (e entrants) enter(w standings, more, buf []int32) standings {
	switch {
	case len(more) == 0:
		return w
	case w.halves == nil:
		if len(w.list) >= cap(buf) {
			buf = make([]int32, 0, len(w.list)+len(more))
		}
		return e.arrange(e.compete(buf, w.list, more))
	}
	at := middle(min(w.first, e[more[0]].contest), max(w.last, e[more[len(more)-1]].contest))
	low, high := w.split(at)
	n := e.before(more, at)
	return fromHalves(e.enter(low, more[:n], nil), e.enter(high, more[n:], nil))
}

// compete appends the winners among two lists that are in order of contest.
func (e entrants) compete(winners, a, b []int32) []int32 {
	for len(a)+len(b) > 0 {
		var next int32
		if len(b) == 0 || len(a) > 0 && e[a[0]].contest <= e[b[0]].contest {
			next, a = a[0], a[1:]
		} else {
			next, b = b[0], b[1:]
		}
		if last := len(winners) - 1; last < 0 || e[winners[last]].contest != e[next].contest {
			winners = append(winners, next)
		} else if e[next].stamp.After(e[winners[last]].stamp) {
			winners[last] = next
		}
	}
	return winners
}

// unions remembers what pairs of halves have been united to. Neighbouring
// stretches of text differ in a few winners, and so ask for the same pairs.
type unions map[[2]*[2]standings]standings

// unite is enter for the winners of other standings.
func (e entrants) unite(a, b standings, known unions, buf []int32) standings {
	switch {
	case b.halves == nil:
		return e.enter(a, b.list, buf)
	case a.halves == nil:
		return e.enter(b, a.list, buf)
	}
	pair := [2]*[2]standings{a.halves, b.halves}
	union, ok := known[pair]
	if !ok {
		at := middle(min(a.first, b.first), max(a.last, b.last))
		aLow, aHigh := a.split(at)
		bLow, bHigh := b.split(at)
		union = fromHalves(e.unite(aLow, bLow, known, nil), e.unite(aHigh, bHigh, known, nil))
		known[pair] = union
	}
	return union
}

// spell returns the formatting that standings give.
func (e entrants) spell(w *standings) delta.Attributes {
	return delta.NewAttributes(e.appendSet(make([]delta.Attribute, 0, 8), w)...)
}

// appendSet appends the attributes of the winners that are no unmarks.
func (e entrants) appendSet(attrs []delta.Attribute, w *standings) []delta.Attribute {
	if w.halves != nil && w.weight > 0 {
		return e.appendSet(e.appendSet(attrs, &w.halves[0]), &w.halves[1])
	}
	for _, mark := range w.list {
		if attr := e[mark].Attribute; attr.Value.IsSet() {
			attrs = append(attrs, attr)
		}
	}
	return attrs
}
