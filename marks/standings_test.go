package marks

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func listed(w standings) []int32 {
	if w.halves == nil {
		return w.list
	}
	return slices.Concat(listed(w.halves[0]), listed(w.halves[1]))
}

// Fits compares standings by shape, and must say the same on every replica.
func TestStandingsDoNotDependOnHowTheyWereReached(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		all, latest := make(entrants, 1+r.IntN(300)), map[int32]int32{}
		for i, lamport := range r.Perm(len(all)) {
			contest := int32(i/2*int(seed%2) + r.IntN(1+int(seed)))
			all[i] = entrant{stamp: Stamp{Lamport: lamport}, contest: contest}
			if rival, ok := latest[contest]; !ok || all[i].stamp.After(all[rival].stamp) {
				latest[contest] = int32(i)
			}
		}
		byContest := func(a, b int32) int { return cmp.Compare(all[a].contest, all[b].contest) }
		var reach func(from, to int) standings
		reach = func(from, to int) standings {
			if from == to {
				return standings{}
			}
			cut := from + r.IntN(to-from)
			if r.IntN(2) == 0 {
				return all.unite(reach(from, cut), reach(cut, to), unions{}, nil)
			}
			var more []int32
			for mark := cut; mark < to; mark++ {
				more = append(more, int32(mark))
			}
			slices.SortFunc(more, byContest)
			return all.enter(reach(from, cut), more, nil)
		}
		want := slices.SortedFunc(maps.Values(latest), byContest)
		a, b, fewer := reach(0, len(all)), reach(0, len(all)), reach(1, len(all))
		if got := listed(a); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the winners are %v, want %v", seed, got, want)
		}
		if !a.equal(&b) || a.equal(&fewer) == slices.Contains(want, 0) {
			t.Fatalf("seed %d: equal does not follow the winners", seed)
		}
	}
}
