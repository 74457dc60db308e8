package align

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sketch shows an alignment as [old|new] within lines and {old|new} for whole ones.
func sketch(from, to string) string {
	var b strings.Builder
	at := 0
	for _, e := range Texts(Text{String: from}, Text{String: to}).Edits {
		format := "%s[%s|%s]"
		if e.Lines {
			format = "%s{%s|%s}"
		}
		fmt.Fprintf(&b, format, from[at:e.Old.From], from[e.Old.From:e.Old.To], to[e.New.From:e.New.To])
		at = e.Old.To
	}
	return b.String() + from[at:]
}

func TestEdits(t *testing.T) {
	for _, c := range []struct{ name, from, to, want string }{
		{"whole word", "Price: 10\n", "Price: 12\n", "Price: [10|12]\n"},
		{"word for word", "40 euros\n", "50 dollars\n", "[40|50] [euros|dollars]\n"},
		{"ideographs", "我喜欢猫\n", "我喜欢狗\n", "我喜欢[猫|狗]\n"},
		{"emoji sequence", "hi 👩‍👩‍👧\n", "hi 👩‍👩‍👦\n", "hi [👩‍👩‍👧|👩‍👩‍👦]\n"},
		{"sentence after", "It rains today.\n", "It pours today. Bring boots.\n", "It [rains|pours] today.[| Bring boots.]\n"},
		{"sentence before", "The cat sat.\n", "The dog ran. The cat sat.\n", "[|The dog ran. ]The cat sat.\n"},
		{"new line", "one\nthree\n", "one\ntwo\nthree\n", "one\n{|two\n}three\n"},
		{
			"new line like its neighbour", "The cat sat\n", "The dog barks loudly\nThe cat sat down\n",
			"{|The dog barks loudly\n}The cat sat[| down]\n",
		},
		{
			"unrelated lines", "It is the end.\n", "See the start.\nAnd then more.\n",
			"{It is the end.\n|See the start.\nAnd then more.\n}",
		},
		{
			"split", "We came by train, and we left by boat.\n", "We came by train.\nThen we left by boat.\n",
			"We came by train[, and|.\nThen] we left by boat.\n",
		},
		{"join", "one\ntwo\n", "one two\n", "one[\n| ]two\n"},
		{"rewrap", "aa bb cc dd\nee ff gg hh\nii jj\n", "aa bb cc\ndd ee ff\ngg hh ii jj\n", "aa bb cc[ |\n]dd[\n| ]ee ff[ |\n]gg hh[\n| ]ii jj\n"},
		{"no final newline", "one", "one two", "one[| two]"},
		{"from nothing", "", "one\n", "{|one\n}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sketch(c.from, c.to); got != c.want {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestMoves(t *testing.T) {
	const rest = "alpha\nbeta\ngamma\ndelta\n"
	for _, c := range []struct {
		name, from, to string
		want           []string
	}{
		{"line", "Milk\n" + rest, rest + "Milk\n", []string{"Milk\n", "Milk\n"}},
		{"edited line", "We left by the late boat.\n" + rest, rest + "We left by the last boat.\n", []string{"We left by the late boat.\n", "We left by the last boat.\n"}},
		{"block with a recurring line", "f {\n}\n" + rest + "}\n", rest + "}\nf {\n}\n", []string{"f {\n}\n", "f {\n}\n"}},
		{"recurring line alone", "}\n" + rest + "}\nend\n", rest + "}\nend\n}\n", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, m := range Texts(Text{String: c.from}, Text{String: c.to}).Moves {
				got = append(got, c.from[m.Old.From:m.Old.To], c.to[m.New.From:m.New.To])
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestObjectsMatchByValue(t *testing.T) {
	cat, dog := Run{Len: 3, Object: Object{"image", "cat"}}, Run{Len: 3, Object: Object{"image", "dog"}}
	got := Texts(NewText("\uFFFC\uFFFC", slices.Values([]Run{cat, dog})), NewText("\uFFFC", slices.Values([]Run{dog}))).Edits
	if want := []Edit{{Old: Span{0, 3}}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEditsTakeOneTextToTheOther(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pieces := strings.Split("a|b|cat|dog|horse|12|猫|👍🏽|.|,| | | | |\n", "|")
	random := func(n int) (text []string) {
		for range n {
			text = append(text, pieces[rng.IntN(len(pieces)-n%2)]) // odd lengths make one long line
		}
		return text
	}
	for range 3000 {
		text := random(rng.IntN(1 << rng.IntN(12)))
		from := strings.Join(text, "")
		for range rng.IntN(8) {
			i := rng.IntN(len(text) + 1)
			text = slices.Replace(text, i, min(i+rng.IntN(6), len(text)), random(rng.IntN(1<<rng.IntN(9)))...)
		}
		to := strings.Join(text, "")
		fromBreaks, toBreaks := boundaries(from), boundaries(to)
		var got strings.Builder
		at := 0
		for _, e := range Texts(Text{String: from}, Text{String: to}).Edits {
			got.WriteString(from[at:e.Old.From])
			if got.Len() != e.New.From || !fromBreaks[e.Old.From] || !fromBreaks[e.Old.To] || !toBreaks[e.New.From] || !toBreaks[e.New.To] {
				t.Fatalf("%q to %q: edit %v is misplaced", from, to, e)
			}
			got.WriteString(to[e.New.From:e.New.To])
			at = e.Old.To
		}
		if got.WriteString(from[at:]); got.String() != to {
			t.Fatalf("%q to %q: got %q", from, to, got.String())
		}
	}
}

func boundaries(text string) []bool {
	breaks := make([]bool, len(text)+1)
	breaks[0] = true
	for piece := range Words(text, Span{0, len(text)}) {
		breaks[piece.To] = true
	}
	return breaks
}

func TestSequencesWithNoAnchorsGetAShortestEdit(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		var from, to []int
		for range 1 + rng.IntN(30) {
			from, to = append(from, rng.IntN(3)), append(to, rng.IntN(3))
		}
		d := differ[int]{old: from, new: to}
		d.compare(Span{0, len(from)}, Span{0, len(to)}, 0)
		d.match(len(from), len(to), 0)
		kept := len(from)
		for _, e := range d.edits {
			kept -= e.Old.Len()
		}
		if want := longestCommon(from, to); kept != want {
			t.Fatalf("%v to %v keeps %d, want %d", from, to, kept, want)
		}
	}
}

func longestCommon(a, b []int) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		above := slices.Clone(row)
		for j, y := range b {
			if row[j+1] = max(row[j], above[j+1]); x == y {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestChainPrefersWeightToCount(t *testing.T) {
	got := Chain([]Link{{0, 1, 2}, {1, 2, 2}, {2, 0, 5}, {3, 3, 1}, {3, 4, 2}})
	if want := []Link{{2, 0, 5}, {3, 4, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
