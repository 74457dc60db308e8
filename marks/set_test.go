package marks_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/marks"
)

// fold applies, in order of their stamps, the marks that cover a character.
// The sequence is one run, so characters stand in the order of their numbers.
func fold(all []marks.Mark, c fugue.Char) (format delta.Attributes) {
	all = slices.Clone(all)
	slices.SortFunc(all, func(a, b marks.Mark) int {
		if a.Stamp.After(b.Stamp) {
			return 1
		}
		return -1
	})
	for _, m := range all {
		if (m.Start.Char < c || m.Start == fugue.Before(c)) && (c < m.End.Char || m.End == fugue.After(c)) {
			if delta.IsLineType(m.Key) {
				format = format.Without("header").Without("list")
			}
			format = format.Apply(delta.Attributes{}.With(m.Key, m.Value))
		}
	}
	return format
}

func TestTheLatestMarkWinsInAnyOrderOfArrival(t *testing.T) {
	const length = 200
	values := []delta.Value{{}, delta.Int(1), delta.Int(2)}
	for seed := range uint64(120) {
		keys := []string{"bold", "link", "comment:a", "header", "list"}
		for i := range seed % 2 * seed { // long standings are kept in halves
			keys = append(keys, fmt.Sprint("comment:", i))
		}
		r := rand.New(rand.NewPCG(seed, 0))
		edge := func() fugue.Edge { return fugue.Edge{Char: fugue.Char(r.IntN(length + 1)), After: r.IntN(2) == 0} }
		seq := fugue.New()
		seq.Insert(fugue.Start, length)
		var set marks.Set
		var all, some []marks.Mark
		floor, has := r.IntN(150), func(mark int) bool { return mark%3 == 0 }
		for i := range 150 {
			m := marks.Mark{Key: keys[r.IntN(len(keys))], Value: values[r.IntN(len(values))], Start: edge(), End: edge()}
			m.Stamp = marks.Stamp{Lamport: r.IntN(10), Replica: r.Uint64()}
			set.Add(m, seq)
			if all = append(all, m); i < floor || has(i) {
				some = append(some, m)
			}
			if r.IntN(1+int(seed/2)) > 4 { // some stacks grow deep unread
				continue
			}
			whole, earlier := set.Read(seq), set.ReadSome(seq, floor, has)
			c := fugue.Char(1 + r.IntN(length))
			label, _ := seq.LabelsOf(c)
			var winners []marks.Mark
			won := earlier.Winners()
			won.Add(c, label)
			for mark, m := range all {
				if won.Has(mark) {
					winners = append(winners, m)
				}
			}
			got := [3]delta.Attributes{earlier.Format(earlier.Cover(c), label), whole.Format(whole.Cover(c), label), fold(winners, c)}
			if want := [3]delta.Attributes{fold(some, c), fold(all, c), fold(some, c)}; got != want {
				t.Fatalf("seed %d, mark %d: got %v, want %v", seed, i, got, want)
			}
		}
	}
}

func ExampleRules_Inherit() {
	bold := delta.Attributes{}.With("bold", delta.Bool(true))
	boldLink := bold.With("link", delta.String("/about"))
	fmt.Println(marks.Rules{}.Inherit(boldLink, delta.Attributes{}))
	fmt.Println(marks.Rules{}.Inherit(boldLink, boldLink))
	fmt.Println(marks.Rules{"bold": marks.None}.Inherit(boldLink, delta.Attributes{}))
	// Output:
	// {"bold":true}
	// {"bold":true,"link":"/about"}
	// {}
}
