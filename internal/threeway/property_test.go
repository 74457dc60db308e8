package threeway

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
)

// A drafter writes odd documents in the notation of rich, as lists of parts.
type drafter struct{ *rand.Rand }

func (d drafter) parts(n int) (parts []string) {
	choices := []string{
		" ", " ", " ", " ", " ", "a", "the", ". ", ",", "猫", "🍎", "<bold:b>", "<link=x:c d>", "<link=y:c>", "<comment:e f>",
		"<soft-break: >", "[image=a]", "[video=a]", "|", "|", "<list:|>", "<code-block:|>", "<table=r:|>", "<table=r:|>", "<table=s:|>",
	}
	for range n {
		if i := d.IntN(len(choices) + 10); i < len(choices) {
			parts = append(parts, choices[i])
		} else {
			parts = append(parts, fmt.Sprint("word", d.IntN(40), " "))
		}
	}
	return parts
}

func (d drafter) edit(parts []string) []string {
	parts = slices.Clone(parts)
	for range d.IntN(5) {
		from := d.IntN(len(parts) + 1)
		to := min(from+d.IntN(1<<d.IntN(6)), len(parts))
		cut := slices.Clone(parts[from:to])
		if parts = slices.Delete(parts, from, to); d.IntN(3) == 0 {
			parts = slices.Insert(parts, d.IntN(len(parts)+1), cut...)
		} else {
			parts = slices.Insert(parts, from, d.parts(d.IntN(1<<d.IntN(6)))...)
		}
	}
	return parts
}

func forDrafts(n int, property func(base, a, b delta.Delta)) {
	d := drafter{rand.New(rand.NewPCG(1, 2))}
	read := func(parts []string) delta.Delta { return rich(strings.Join(parts, "")) }
	for range n {
		base := d.parts(d.IntN(80))
		a := d.edit(base)
		b := d.edit([][]string{base, base, a}[d.IntN(3)])
		property(read(base), read(a), read(b))
	}
}

// only returns content with just the attributes and embeds that keep accepts.
func only(content delta.Delta, keep func(key string) bool) delta.Delta {
	var b delta.Builder
	for _, op := range content {
		op.Attributes = op.Attributes.Filter(func(key string, _ delta.Value) bool { return keep(key) })
		if !op.IsEmbed() || keep(op.Embed.Type) {
			b.Add(op)
		}
	}
	return b.Delta()
}

func TestOneChangeComesThroughExactly(t *testing.T) {
	isNotLabel := func(key string) bool { return key != rowKey }
	forDrafts(700, func(base, changed, _ delta.Delta) {
		for _, sides := range [][2]delta.Delta{{base, changed}, {changed, base}, {changed, changed}} {
			result := Merge(base, sides[0], sides[1], Both)
			if !slices.Equal(only(result.Content(), isNotLabel), only(changed, isNotLabel)) || result.Overlaps != nil {
				t.Fatalf("base %v\ncurrent %v\nsaved %v\ngot %v\noverlaps %v", base, sides[0], sides[1], result.Content(), result.Overlaps)
			}
		}
	})
}

func TestPolicyMattersOnlyInOverlaps(t *testing.T) {
	forDrafts(700, func(base, current, saved delta.Delta) {
		given := fmt.Sprint(base, current, saved)
		both := Merge(base, current, saved, Both)
		for _, keep := range []Side{Current, Saved, Both} {
			result := Merge(base, current, saved, keep)
			text := result.Content().Text()
			if err := result.Content().CheckContent(); err != nil || both.Overlaps == nil && text != both.Content().Text() {
				t.Fatalf("%s: keeping %d gives %q, %v", given, keep, text, err)
			}
			for _, o := range result.Overlaps {
				if o.From > o.To || o.To > utf8.RuneCountInString(text) {
					t.Fatalf("%s: overlap %+v in %q", given, o, text)
				}
			}
		}
		if fmt.Sprint(base, current, saved) != given {
			t.Fatalf("%s: the merge wrote to what it was given", given)
		}
	})
}

func TestCarryChangesOnlyWhatIsHidden(t *testing.T) {
	expresses := func(key string) bool { return key != "comment" && key != "video" }
	videos := func(content delta.Delta) int { return strings.Count(content.String(), `"video"`) }
	inOneLine := func(content delta.Delta) string { return strings.ReplaceAll(only(content, expresses).Text(), "\n", "") }
	forDrafts(700, func(base, body, _ delta.Delta) {
		if got := carry(t, base, only(base, expresses), expresses); !slices.Equal(got, base) {
			t.Fatalf("an unchanged body:\ngot  %v\nwant %v", got, base)
		}
		body = only(body, expresses)
		if got := carry(t, base, body, expresses); videos(got) != videos(base) || inOneLine(got) != inOneLine(body) {
			t.Fatalf("base %v\nbody %v\ngot  %v", base, body, got)
		}
	})
}

func TestEditsFollowAnyMoves(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		var lines, edited []string
		for i := range 2 + r.IntN(10) {
			line := fmt.Sprintf("Part p%d tells of the w%d and its x%d.|", i, i, i)
			lines = append(lines, line)
			edited = append(edited, strings.Replace(line, " the ", []string{" the ", " a ", " the <bold:new> ", " "}[r.IntN(4)], 1))
		}
		var moved, want string
		for _, i := range r.Perm(len(lines)) {
			moved, want = moved+lines[i], want+edited[i]
		}
		for _, sides := range [][2]string{{moved, strings.Join(edited, "")}, {strings.Join(edited, ""), moved}} {
			result := Merge(rich(strings.Join(lines, "")), rich(sides[0]), rich(sides[1]), Both)
			if check(t, result.Content(), want); t.Failed() || result.Overlaps != nil {
				t.Fatalf("%q has the overlaps %q", sides, describe(result))
			}
		}
	}
}
