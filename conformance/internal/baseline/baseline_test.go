package baseline_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/baseline"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func textOf(r engine.Replica) string { return must(r.Read()).Content.Text() }

// A comparison is only fair if each baseline is a correct CRDT: a local edit does
// what it would to a string, and each update delivered once converges.
func TestBaselinesAreCorrect(t *testing.T) {
	for _, e := range baseline.Engines() {
		t.Run(e.Name(), rapid.MakeCheck(func(t *rapid.T) {
			var replicas []engine.Replica
			for id := range uint64(5) {
				replicas = append(replicas, must(e.Open(engine.Config{ID: id}, nil)))
			}
			var updates [][]byte
			author, letter := rapid.SampledFrom(replicas[:3]), 'a'
			for range 30 {
				r := author.Draw(t, "author")
				if rapid.Bool().Draw(t, "pull") {
					must(0, r.Merge(must(author.Draw(t, "peer").Save())))
				}
				before := []rune(textOf(r))
				at := rapid.IntRange(0, len(before)).Draw(t, "at")
				count := rapid.IntRange(0, min(1, len(before)-at)).Draw(t, "count")
				typed := []rune{letter, letter + 1}[:rapid.IntRange(0, 2).Draw(t, "typed")]
				letter += 2
				updates = append(updates, must(r.Edit(engine.Edit{Op: engine.Replace, At: at, Count: count, Text: string(typed)})))
				if got, want := textOf(r), string(slices.Replace(before, at, at+count, typed...)); got != want {
					t.Fatalf("a local edit gave %q, want %q", got, want)
				}
			}
			for i, update := range rapid.Permutation(updates).Draw(t, "order") {
				must(0, replicas[3].Apply(updates[i]))
				must(0, replicas[4].Apply(update))
			}
			if inOrder, shuffled := textOf(replicas[3]), textOf(replicas[4]); inOrder != shuffled {
				t.Fatalf("in order %q, shuffled %q", inOrder, shuffled)
			}
		}))
	}
}
