package delta_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
)

func ExampleDelta_Diff() {
	bold := delta.Attributes{}.With("bold", delta.Bool(true))
	before := delta.Delta{{Insert: "Price: 10\n"}}
	after := delta.Delta{{Insert: "Price", Attributes: bold}, {Insert: ": 12\n"}}
	change, err := before.Diff(after)
	fmt.Println(change, err)
	// Output: [{"retain":5,"attributes":{"bold":true}},{"retain":2},{"insert":"12"},{"delete":2}] <nil>
}

func TestDiffRefusesChanges(t *testing.T) {
	content, change := delta.Delta{{Insert: "a"}}, delta.Delta{{Retain: 1}}
	for _, pair := range [][2]delta.Delta{{content, change}, {change, content}, {content, {{Insert: "\xff"}}}} {
		if _, err := pair[0].Diff(pair[1]); !errors.Is(err, delta.ErrInvalid) {
			t.Errorf("%v to %v: got %v, want ErrInvalid", pair[0], pair[1], err)
		}
	}
}

func TestDiffComposesToItsTarget(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	texts := []string{"a", "cat", "🍎", "猫", " ", " ", ".", "\n", delta.EmbedText}
	random := func() (ops delta.Delta) {
		for range rng.IntN(20) {
			op := delta.Op{Insert: texts[rng.IntN(len(texts))]}
			if rng.IntN(8) == 0 {
				op = delta.Op{Embed: delta.Embed{Type: "image", Value: delta.Int(rng.IntN(2))}}
			}
			if rng.IntN(3) == 0 {
				op.Attributes = op.Attributes.With("size", delta.Int(rng.IntN(2)))
			}
			ops = append(ops, op)
		}
		return ops
	}
	for range 3000 {
		middle := random()
		from, to := slices.Concat(random(), middle, random()), slices.Concat(random(), middle)
		change, err := from.Diff(to)
		if err != nil {
			t.Fatal(err)
		}
		got, err := from.Compose(change)
		if want, _ := to.Compose(nil); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v to %v: change %v gives %v, %v", from, to, change, got, err)
		}
	}
}

// BenchmarkDiff sets inputs on which a shortest edit is quadratic beside prose
// of the same size in which every paragraph has changed.
func BenchmarkDiff(b *testing.B) {
	// text returns words drawn from a vocabulary by seed, with one in every
	// changed replaced, and a newline after every perLine.
	text := func(size int, seed uint64, vocabulary, perLine, changed int) delta.Delta {
		words := rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.1, 2, uint64(vocabulary-1))
		var s strings.Builder
		for i := 1; s.Len() < size; i++ {
			if word := words.Uint64(); i%changed == 0 {
				s.WriteString("changed")
			} else {
				fmt.Fprintf(&s, "word%d", word)
			}
			if i%perLine == 0 {
				s.WriteByte('\n')
			} else {
				s.WriteByte(' ')
			}
		}
		return delta.Delta{{Insert: s.String()}}
	}
	const never = 1 << 30
	for _, c := range []struct {
		name                         string
		seed                         uint64
		vocabulary, perLine, changed int
	}{
		{"prose", 1, 20000, 60, 50},
		{"few edits", 1, 20000, 60, 10000},
		{"unrelated", 2, 20000, 60, never},
		{"one line", 1, 20000, never, 50},
		{"one unrelated line", 2, 20000, never, never},
		{"two words", 2, 2, 60, never},
		{"two words on one line", 2, 2, never, never},
		{"two lines", 2, 2, 1, never},
	} {
		for _, size := range []int{100 << 10, 1 << 20} {
			from := text(size, 1, c.vocabulary, c.perLine, never)
			to := text(size, c.seed, c.vocabulary, c.perLine, c.changed)
			b.Run(fmt.Sprintf("%s/%dKB", c.name, size>>10), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := from.Diff(to); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
