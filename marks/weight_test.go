package marks

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
)

// Fits trusts the running weight, so no mark may add more than it is charged.
func TestAMarkIsChargedAllThatItAdds(t *testing.T) {
	const length = 600
	keys := []string{"bold", "link", "comment:a", "comment:b", "header", "list"}
	values := []delta.Value{{}, delta.Int(1), delta.Int(2), delta.String(strings.Repeat("x", 100_000))}
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		seq := fugue.New()
		for range length {
			seq.Insert(fugue.Start, 1) // a run each, in falling order
		}
		var set Set
		for i := range 40 {
			from := 1 + r.IntN(length)
			to := from - r.IntN(min(from, 1<<r.IntN(10)))
			set.Add(Mark{
				Key: keys[r.IntN(len(keys))], Value: values[r.IntN(len(values))], Stamp: Stamp{r.IntN(10), r.Uint64()},
				Start: fugue.Edge{Char: fugue.Char(from), After: r.IntN(2) == 0},
				End:   fugue.Edge{Char: fugue.Char(to), After: r.IntN(2) == 0},
			}, seq)
			bound := set.weight
			set.weight++ // so that Fits measures
			if !set.Fits(seq, bound) {
				t.Fatalf("seed %d, mark %d: the formatting takes more than %d bytes", seed, i, bound)
			}
		}
	}
}
