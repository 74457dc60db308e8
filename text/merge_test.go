package text_test

import (
	"testing"

	"github.com/descant-text/descant/text"
)

type edit func(*text.Doc) error

func insert(at int, s string) edit { return func(d *text.Doc) error { return d.Insert(at, s) } }
func remove(at, n int) edit        { return func(d *text.Doc) error { return d.Delete(at, n) } }
func change(source string) edit    { return func(d *text.Doc) error { return d.ApplyDelta(ops(source)) } }

func replace(at, n int, s string) edit {
	return func(d *text.Doc) error { return d.Replace(at, n, s) }
}

func mark(from, to int, key string, value any) edit {
	return func(d *text.Doc) error { return d.Mark(from, to, key, value) }
}

func unmark(from, to int, key string) edit {
	return func(d *text.Doc) error { return d.Unmark(from, to, key) }
}

func apply(doc *text.Doc, edits []edit) (updates [][]byte) {
	for _, e := range edits {
		updates = append(updates, update(doc, func() error { return e(doc) }))
	}
	return updates
}

// TestConcurrentEdits runs each case with both orders of replica ids and of delivery.
func TestConcurrentEdits(t *testing.T) {
	for _, c := range []struct {
		name, initial string
		a, b          []edit
		want, or      string
	}{
		{
			name: "typing where a formatted word was", initial: `[{"insert":"abcdef"}]`,
			a:    []edit{mark(1, 4, "link", "u"), mark(2, 4, "bold", true), remove(1, 3), insert(1, "X")},
			want: `[{"insert":"aXef"}]`,
		}, {
			name: "typing beside an unlinked letter", initial: `[{"insert":"abcde"}]`,
			a:    []edit{mark(0, 5, "link", "u"), unmark(2, 3, "link"), insert(2, "X")},
			want: `[{"insert":"ab","attributes":{"link":"u"}},{"insert":"Xc"},{"insert":"de","attributes":{"link":"u"}}]`,
		}, {
			name: "replacing a bold word", initial: `[{"insert":"Monday","attributes":{"bold":true}},{"insert":" noon"}]`,
			a:    []edit{replace(0, 6, "Friday")},
			want: `[{"insert":"Friday","attributes":{"bold":true}},{"insert":" noon"}]`,
		}, {
			name: "link against replace", initial: `[{"insert":"Monday noon"}]`,
			a: []edit{mark(0, 6, "link", "u")}, b: []edit{replace(0, 6, "Friday")},
			want: `[{"insert":"Friday","attributes":{"link":"u"}},{"insert":" noon"}]`,
		}, {
			name: "link against a Delta that replaces", initial: `[{"insert":"Monday noon"}]`,
			a: []edit{mark(0, 6, "link", "u")}, b: []edit{change(`[{"delete":6},{"insert":"Friday"}]`)},
			want: `[{"insert":"Friday","attributes":{"link":"u"}},{"insert":" noon"}]`,
		}, {
			name: "overlapping bold", initial: `[{"insert":"aa bb cc"}]`,
			a: []edit{mark(0, 5, "bold", true)}, b: []edit{mark(3, 8, "bold", true)},
			want: `[{"insert":"aa bb cc","attributes":{"bold":true}}]`,
		}, {
			name: "typing inside bold", initial: `[{"insert":"big dog"}]`,
			a: []edit{mark(0, 7, "bold", true)}, b: []edit{insert(4, "old ")},
			want: `[{"insert":"big old dog","attributes":{"bold":true}}]`,
		}, {
			name: "overlapping comments", initial: `[{"insert":"uvwxyz"}]`,
			a: []edit{mark(0, 4, "comment:a", true)}, b: []edit{mark(2, 6, "comment:b", true)},
			want: `[{"insert":"uv","attributes":{"comment:a":true}},{"insert":"wx","attributes":{"comment:a":true,"comment:b":true}},
				{"insert":"yz","attributes":{"comment:b":true}}]`,
		}, {
			name: "removing one of two comments", initial: `[{"insert":"uvwxyz"}]`,
			a: []edit{mark(0, 4, "comment:a", true), unmark(0, 4, "comment:a")}, b: []edit{mark(2, 6, "comment:b", true)},
			want: `[{"insert":"uv"},{"insert":"wxyz","attributes":{"comment:b":true}}]`,
		}, {
			name: "a Delta's insert is exactly as it says", initial: `[{"insert":"Sale","attributes":{"bold":true}}]`,
			a:    []edit{change(`[{"retain":4},{"insert":" ends"}]`)},
			want: `[{"insert":"Sale","attributes":{"bold":true}},{"insert":" ends"}]`,
		}, {
			name: "an embed keeps its own alignment", initial: `[{"insert":{"video":"v"},"attributes":{"align":"center","header":1}}]`,
			a:    []edit{insert(1, "x")},
			want: `[{"insert":{"video":"v"},"attributes":{"align":"center"}},{"insert":"x"}]`,
		}, {
			name: "false unmarks", initial: `[{"insert":"ab","attributes":{"bold":true}}]`,
			a:    []edit{mark(0, 1, "bold", false), change(`[{"retain":1},{"retain":1,"attributes":{"bold":false}}]`)},
			want: `[{"insert":"ab"}]`,
		}, {
			name: "heading against list item", initial: `[{"insert":"a\n"}]`,
			a: []edit{mark(0, 1, "header", 1)}, b: []edit{mark(0, 1, "list", "bullet")},
			want: `[{"insert":"a"},{"insert":"\n","attributes":{"header":1}}]`,
			or:   `[{"insert":"a"},{"insert":"\n","attributes":{"list":"bullet"}}]`,
		}, {
			name: "clearing another line type", initial: `[{"insert":"a"},{"insert":"\n","attributes":{"list":"bullet"}}]`,
			a:    []edit{unmark(0, 1, "header")},
			want: `[{"insert":"a"},{"insert":"\n","attributes":{"list":"bullet"}}]`,
		}, {
			name: "a line key reaches every line touched", initial: `[{"insert":"ab\ncd\nef"}]`,
			a: []edit{mark(1, 3, "header", 1), mark(3, 3, "align", "right"), mark(7, 8, "header", 2), insert(3, "x")},
			want: `[{"insert":"ab"},{"insert":"\n","attributes":{"header":1}},{"insert":"xcd"},{"insert":"\n","attributes":{"align":"right"}},
				{"insert":"ef"},{"insert":"\n","attributes":{"header":2}}]`,
		}, {
			name: "Enter at a heading's end against appending", initial: `[{"insert":"Plan"},{"insert":"\n","attributes":{"header":1}}]`,
			a:    []edit{change(`[{"retain":4},{"insert":"\n","attributes":{"header":1}},{"retain":1,"attributes":{"header":null}}]`)},
			b:    []edit{change(`[{"retain":4},{"insert":" B"}]`), mark(0, 1, "header", 2)},
			want: `[{"insert":"Plan B"},{"insert":"\n","attributes":{"header":2}},{"insert":"\n"}]`,
		}, {
			name: "a new paragraph against words at both ends", initial: `[{"insert":"one\ntwo\n"}]`,
			a:    []edit{change(`[{"retain":3},{"insert":"\nnew"}]`)},
			b:    []edit{change(`[{"retain":3},{"insert":" more"},{"retain":1},{"insert":"and "}]`)},
			want: `[{"insert":"one more\nnew\nand two\n"}]`,
		}, {
			name: "an image paragraph against words at the next one's start", initial: `[{"insert":"a\n"}]`,
			a: []edit{change(`[{"insert":"X"}]`)}, b: []edit{change(`[{"insert":{"image":"i"}},{"insert":"\n"}]`)},
			want: `[{"insert":{"image":"i"}},{"insert":"\nXa\n"}]`,
		}, {
			name: "two splits", initial: `[{"insert":"abcdef\n"}]`,
			a: []edit{change(`[{"retain":2},{"insert":"\n"}]`)}, b: []edit{change(`[{"retain":4},{"insert":"\n"}]`)},
			want: `[{"insert":"ab\ncd\nef\n"}]`,
		}, {
			name: "bold against code block", initial: `[{"insert":"run it\n"}]`,
			a: []edit{mark(0, 3, "bold", true)}, b: []edit{mark(0, 6, "code-block", true)},
			want: `[{"insert":"run","attributes":{"bold":true}},{"insert":" it"},{"insert":"\n","attributes":{"code-block":true}}]`,
		}, {
			name: "one line deleted with either newline", initial: `[{"insert":"one\ntwo\nthree\n"}]`,
			a: []edit{change(`[{"retain":3},{"delete":4}]`)}, b: []edit{change(`[{"retain":4},{"delete":4}]`)},
			want: `[{"insert":"one\nthree\n"}]`,
		}, {
			name: "typing backwards", initial: `[]`,
			a:    []edit{insert(0, "c"), insert(0, "b"), insert(0, "a")},
			b:    []edit{insert(0, "z"), insert(0, "y"), insert(0, "x")},
			want: `[{"insert":"abcxyz"}]`, or: `[{"insert":"xyzabc"}]`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, ids := range [][2]uint64{{1, 2}, {2, 1}} {
				base := got(text.From(ops(c.initial)))
				a, b := base.Fork(text.WithReplica(ids[0])), base.Fork(text.WithReplica(ids[1]))
				fromA, fromB := apply(a, c.a), apply(b, c.b)
				for _, u := range fromB {
					do(a.Apply(u))
				}
				for i := range fromA {
					do(b.Apply(fromA[len(fromA)-1-i]))
				}
				same(t, "the other replica", b.Delta(), a.Delta())
				if c.or == "" || a.Delta().String() != ops(c.or).String() {
					same(t, "content", a.Delta(), ops(c.want))
				}
			}
		})
	}
}

func TestAPhraseByTwoReplicasIsNeverSplit(t *testing.T) {
	for _, ids := range [][3]uint64{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
		a, b := typed(ids[2], "world").Fork(text.WithReplica(ids[0])), typed(ids[1], "NOTE")
		do(a.Insert(0, "hello "), a.Merge(b))
		if s := a.String(); s != "hello worldNOTE" && s != "NOTEhello world" {
			t.Errorf("with ids %v: got %q", ids, s)
		}
	}
}

func TestImportsOfOneArticleMergeToOneCopy(t *testing.T) {
	empty := ops(`[{"insert":"\n"}]`)
	a, b, c := got(text.From(empty)), got(text.From(empty, text.WithAuthor("importer"))), got(text.From(empty))
	apply(b, []edit{change(`[{"retain":1,"attributes":{"header":2}}]`), change(`[{"insert":"Plan"}]`)})
	do(a.Apply(got(b.ChangesSince(text.Version{}))), a.Merge(c), c.Merge(b))
	for _, doc := range []*text.Doc{a, b, c} {
		same(t, "content", doc.Delta(), ops(`[{"insert":"Plan"},{"insert":"\n","attributes":{"header":2}}]`))
	}
}

func TestTheLaterFieldWins(t *testing.T) {
	a, b := text.New(text.WithReplica(1)), text.New(text.WithReplica(2))
	do(a.SetField("title", "A"), b.SetField("title", "B"), a.SetField("draft", false), a.SetField("tag", 1), a.SetField("tag", nil))
	do(a.Merge(b))
	equal(t, "fields", reload(a).Fields().String(), `{"draft":false,"title":"B"}`)
}

func TestManyReplicasAtOneSpotSortByID(t *testing.T) {
	base, want := typed(0, "[]"), "["
	var updates [][]byte
	for i := range 300 {
		word := string(rune('一'+i)) + "."
		fork := base.Fork(text.WithReplica(uint64(i + 1)))
		updates, want = append(updates, apply(fork, []edit{insert(1, word)})...), want+word
	}
	for i := range updates {
		do(base.Apply(updates[i*77%len(updates)]))
	}
	equal(t, "text", base.String(), want+"]")
	equal(t, "reloaded", reload(base).String(), want+"]")
}

func TestSupersededMarksCostNothingToRead(t *testing.T) {
	doc := typed(1, "one two three")
	do(doc.Mark(4, 7, "bold", true))
	read := func() float64 { return testing.AllocsPerRun(10, func() { doc.Delta() }) }
	before, want := read(), doc.Delta()
	for range 5000 {
		do(doc.Mark(4, 7, "bold", true), doc.Unmark(4, 7, "bold"), doc.Mark(4, 7, "bold", true))
	}
	same(t, "content", doc.Delta(), want)
	if after := read(); after > before+1 {
		t.Errorf("reading takes %v allocations, and took %v", after, before)
	}
}

func TestTypingAllocatesNothingPerKeystroke(t *testing.T) {
	doc := typed(1, "start")
	do(doc.Mark(0, 5, "bold", true))
	allocs := testing.AllocsPerRun(5000, func() {
		if doc.Insert(doc.Len(), "x") != nil || doc.Insert(doc.Len(), "é") != nil || doc.Delete(doc.Len()-1, 1) != nil {
			t.Fatal("an edit failed")
		}
	})
	equal(t, "allocations", allocs, 0)
}

func TestTheCatchUpCorrectsWhatADocumentCannotHold(t *testing.T) {
	content := ops(`[{"insert":"a"},{"insert":"\n","attributes":{"header":1}}]`)
	doc := got(text.From(content))
	base, change := doc.Version(), ops(`[{"retain":2,"attributes":{"list":"bullet"}}]`)
	do(doc.Insert(0, "b"))
	catchUp := got(doc.ApplyDeltaAt(base, change))
	same(t, "document", doc.Delta(), ops(`[{"insert":"ba"},{"insert":"\n","attributes":{"list":"bullet"}}]`))
	same(t, "editor", composed(composed(content, change), catchUp), doc.Delta())
}
