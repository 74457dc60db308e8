package delta_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
)

func TestAttributesEqualAMap(t *testing.T) {
	// Long keys and values need two or three bytes for their lengths.
	keys := []string{"a", "ab", "b", "comment:1", "é", strings.Repeat("k", 128)}
	values := []delta.Value{{}, delta.Bool(true), delta.Int(0), delta.String(strings.Repeat("v", 20_000))}
	random := rand.New(rand.NewPCG(1, 0))
	var set delta.Attributes
	model := map[string]delta.Value{}
	for step := range 1000 {
		before := set.Apply(delta.Attributes{})
		if key := keys[random.IntN(len(keys))]; random.IntN(3) == 0 {
			set = set.Without(key)
			delete(model, key)
		} else {
			model[key] = values[random.IntN(len(values))]
			set = set.With(key, model[key])
		}
		if set != attributesOf(model) || !maps.Equal(maps.Collect(set.All()), model) {
			t.Fatalf("step %d: the set differs from a map with keys %q", step, slices.Sorted(maps.Keys(model)))
		}
		for _, key := range keys {
			want, wantFound := model[key]
			if got, found := set.Lookup(key); got != want || found != wantFound {
				t.Fatalf("step %d: Lookup(%q) = %.20s, %t; want %.20s, %t", step, key, got, found, want, wantFound)
			}
		}
		if before.Apply(before.Diff(set)) != attributesOf(applied(nil, model)) {
			t.Fatalf("step %d: applying the difference does not give its target", step)
		}
	}
}

func TestNewAttributesKeepsTheLaterOfTwo(t *testing.T) {
	got := delta.NewAttributes(
		delta.Attribute{Key: "b", Value: delta.Int(1)},
		delta.Attribute{Key: "a", Value: delta.Int(2)},
		delta.Attribute{Key: "b", Value: delta.Int(3)},
	)
	if want := `{"a":2,"b":3}`; got.String() != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
