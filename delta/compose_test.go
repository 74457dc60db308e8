package delta_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/descant-text/descant/delta"
)

func TestCompose(t *testing.T) {
	for name, test := range map[string]struct{ first, second, want string }{
		"deleting an insert leaves nothing": {`[{"insert":"a"}]`, `[{"delete":1}]`, `[]`},
		"deletes add up":                    {`[{"delete":1}]`, `[{"delete":2}]`, `[{"delete":3}]`},
		"inserts go before deletes":         {`[{"delete":1}]`, `[{"insert":"a"}]`, `[{"insert":"a"},{"delete":1}]`},
		"an emoji is two units":             {`[{"insert":"🍎b"}]`, `[{"retain":2},{"delete":1}]`, `[{"insert":"🍎"}]`},
		"a change retains past its end":     {`[{"insert":"a"}]`, `[{"retain":3},{"delete":1}]`, `[{"insert":"a"},{"retain":2},{"delete":1}]`},
		"null leaves content": {
			`[{"insert":"a","attributes":{"bold":true}}]`, `[{"retain":1,"attributes":{"bold":null}}]`, `[{"insert":"a"}]`,
		},
		"null stays in a change": {
			`[{"retain":1,"attributes":{"bold":true}}]`, `[{"retain":1,"attributes":{"bold":null}}]`, `[{"retain":1,"attributes":{"bold":null}}]`,
		},
	} {
		got, err := fromJSON(t, test.first).Compose(fromJSON(t, test.second))
		if err != nil || got.String() != test.want {
			t.Errorf("%s: got %v, %v; want %s", name, got, err, test.want)
		}
	}
}

func TestComposeRefuses(t *testing.T) {
	for _, test := range []struct {
		change delta.Delta
		want   error
	}{
		{delta.Delta{{Retain: 2}, {Insert: "x"}}, delta.ErrSplitsCharacter},
		{delta.Delta{{Delete: 2}}, delta.ErrSplitsCharacter},
		{delta.Delta{{Retain: -1}}, delta.ErrInvalid},
		{delta.Delta{{Insert: "x", Delete: 1}}, delta.ErrInvalid},
		{delta.Delta{{Insert: "\xff"}}, delta.ErrInvalid},
	} {
		if _, err := (delta.Delta{{Insert: "a🍎"}}).Compose(test.change); !errors.Is(err, test.want) {
			t.Errorf("%v: got %v, want %v", test.change, err, test.want)
		}
	}
}

// TestComposeEqualsAPlainArray also checks that changes may be composed with
// each other first.
func TestComposeEqualsAPlainArray(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		_, array := editAtRandom(random, nil)
		start := contentOf(array)
		var changes delta.Delta
		for range 5 {
			before := contentOf(array)
			var change delta.Delta
			change, array = editAtRandom(random, array)
			want := contentOf(array)
			if got, err := before.Compose(change); err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v then %v\ngot  %v, %v\nwant %v", seed, before, change, got, err, want)
			}
			var err error
			if changes, err = changes.Compose(change); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if got, err := start.Compose(changes); err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v then the composed %v\ngot  %v, %v\nwant %v", seed, start, changes, got, err, want)
			}
		}
	}
}

// A character is an element of the plain array.
type character struct {
	insert     delta.Op // one code point or embed, with no attributes
	formatting map[string]delta.Value
}

// editAtRandom returns a change, and the array as that change leaves it.
func editAtRandom(random *rand.Rand, old []character) (change delta.Delta, edited []character) {
	inserts := []delta.Op{{Insert: "a"}, {Insert: "é"}, {Insert: "語"}, {Insert: "🍎"}, {Insert: "\n"}, {Embed: delta.Embed{Type: "image", Value: delta.String("a.png")}}}
	for range random.IntN(12) {
		formatting := randomFormatting(random)
		span := old[:random.IntN(min(len(old), 4)+1)]
		switch random.IntN(4) {
		case 0:
			change, old = append(change, delta.Op{Delete: contentOf(span).Len()}), old[len(span):]
		case 1:
			change, old = append(change, delta.Op{Retain: contentOf(span).Len(), Attributes: attributesOf(formatting)}), old[len(span):]
			for _, c := range span {
				edited = append(edited, character{c.insert, applied(c.formatting, formatting)})
			}
		default:
			c := character{inserts[random.IntN(len(inserts))], applied(nil, formatting)}
			typed := slices.Repeat([]character{c}, 1+random.IntN(3))
			change, edited = append(change, contentOf(typed)...), append(edited, typed...)
		}
	}
	return change, append(edited, old...)
}

func randomFormatting(random *rand.Rand) map[string]delta.Value {
	values := []delta.Value{{}, delta.Bool(false), delta.Bool(true), delta.Int(2)}
	formatting := map[string]delta.Value{}
	for range random.IntN(3) {
		formatting[fmt.Sprint("key", random.IntN(3))] = values[random.IntN(len(values))]
	}
	return formatting
}

func applied(formatting, change map[string]delta.Value) map[string]delta.Value {
	result := map[string]delta.Value{}
	maps.Copy(result, formatting)
	maps.Copy(result, change)
	maps.DeleteFunc(result, func(_ string, v delta.Value) bool { return v.IsNull() || v == delta.Bool(false) })
	return result
}

func attributesOf(formatting map[string]delta.Value) delta.Attributes {
	var list []delta.Attribute
	for key, value := range formatting {
		list = append(list, delta.Attribute{Key: key, Value: value})
	}
	return delta.NewAttributes(list...)
}

func contentOf(array []character) delta.Delta {
	var content delta.Delta
	for _, c := range array {
		op := c.insert
		op.Attributes = attributesOf(c.formatting)
		if last := len(content) - 1; last >= 0 && !op.IsEmbed() && !content[last].IsEmbed() && content[last].Attributes == op.Attributes {
			content[last].Insert += op.Insert
		} else {
			content = append(content, op)
		}
	}
	return content
}
