package text_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/text"
)

func markdown(source string) delta.Delta { return got(parse.Markdown([]byte(source))) }

// imported returns a document with some Markdown, and its version.
func imported(source string, options ...text.Option) (*text.Doc, text.Version) {
	doc := got(text.From(markdown(source), options...))
	return doc, doc.Version()
}

func ExampleDoc_Submit() {
	body := func(s string) delta.Delta { return delta.Delta{{Insert: s}} }
	doc, _ := text.From(body("Opens at 9. Price: 10\n"))
	base := doc.Version() // both editors open their forms now

	_, _ = doc.Submit(base, body("Opens at 8. Price: 12\n"), text.WithAuthor("editor"))
	saved, _ := doc.Submit(base, body("Opens at 9. Price: 20\n"), text.WithAuthor("reviewer"))

	fmt.Print(doc.String())
	for _, o := range saved.Overlaps {
		fmt.Printf("[%d, %d): %s became %s and %s\n", o.From, o.To, o.Base, o.Current, o.Saved)
	}
	// Output:
	// Opens at 8. Price: 12 20
	// [19, 24): 10 became 12 and 20
}

func TestTwoSavesFromOneBase(t *testing.T) {
	const rest = "Second part.\n\nThird part.\n\n"
	for _, c := range []struct {
		name, base, a, b string
		want, reversed   string // reversed is set if the order of the saves shows
		overlaps         int
	}{
		{name: "word and mark", base: "Opens at 9.\n\nEntry is free.", a: "Opens at 10.\n\nEntry is free.", b: "Opens at 9.\n\nEntry is **free**.", want: "Opens at 10.\n\nEntry is **free**."},
		{name: "rival words", base: "Price: 10", a: "Price: 12", b: "Price: 20", want: "Price: 12 20", reversed: "Price: 20 12", overlaps: 1},
		{name: "edit in a deleted paragraph", base: "Keep.\n\n> Old *news* here.", a: "Keep.", b: "Keep.\n\n> Old *news* there.", want: "Keep.\n\n> Old *news* there.", overlaps: 1},
		{name: "same save", base: "helo", a: "hello", b: "hello", want: "hello"},
		{name: "same change in different saves", base: "helo big world", a: "hello big world", b: "hello big planet", want: "hello big planet"},
		{name: "edit in a moved paragraph", base: "Buy milk.\n\n" + rest, a: rest + "Buy milk.", b: "Buy oat milk.\n\n" + rest, want: rest + "Buy oat milk."},
		{name: "sentence after a mark", base: "It rains today.", a: "It rains **today**.", b: "It pours today. Bring boots.", want: "It pours **today**. Bring boots."},
		{name: "rewrapped", base: "one two three\nfour five", a: "one two\nthree four\nfive", b: "one two THREE\nfour five", want: "one two\nTHREE four\nfive"},
		{name: "link on a replaced word", base: "Monday noon", a: "[Monday](/m) noon", b: "Friday noon", want: "[Friday](/m) noon"},
		{name: "line type and words", base: "Plan", a: "## Plan", b: "The plan", want: "## The plan"},
		{name: "two list items", base: "- tea", a: "- tea\n- milk", b: "- tea\n- rice", want: "- tea\n- milk\n- rice", reversed: "- tea\n- rice\n- milk"},
		{name: "edit in a deleted code block", base: "Run:\n\n```sh\nmake\nmake test\n```", a: "Run:", b: "Run:\n\n```sh\nmake\nmake check\n```", want: "Run:\n\n```sh\nmake\nmake check\n```", overlaps: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.reversed == "" {
				c.reversed = c.want
			}
			for _, order := range [][3]string{{c.a, c.b, c.want}, {c.b, c.a, c.reversed}} {
				doc, base := imported(c.base)
				equal(t, "overlaps of the first save", len(got(doc.Submit(base, markdown(order[0]))).Overlaps), 0)
				saved := got(doc.Submit(base, markdown(order[1])))
				same(t, "content", doc.Delta(), markdown(order[2]))
				same(t, "content after a reload", reload(doc).Delta(), markdown(order[2]))
				same(t, "content at the next base", got(doc.DeltaAt(saved.Base)), markdown(order[1]))
				equal(t, "overlaps", len(saved.Overlaps), c.overlaps)
				equal(t, "version", saved.Version.String(), doc.Version().String())
			}
		})
	}
}

func TestSaveSentAgainCountsOnce(t *testing.T) {
	doc, base := imported("Price: 10")
	got(doc.Submit(base, markdown("Price: 12")))
	first := got(doc.Submit(base, markdown("Price: 20\n\nBook now.")))
	got(doc.Submit(first.Version, markdown("Price: 15"))) // someone settles it, and drops the new line

	doc = reload(doc)
	before := doc.Version()
	again := got(doc.Submit(base, markdown("Price: 20\n\nBook now."), text.WithAuthor("editor")))
	same(t, "content", doc.Delta(), markdown("Price: 15"))
	if doc.Version() != before || again.Version != before || again.Base != first.Base || again.Overlaps != nil {
		t.Errorf("got %+v, after %+v and at version %v", again, first, before)
	}
}

func TestUnchangedSaveRecordsNothing(t *testing.T) {
	doc, base := imported("one")
	do(doc.Insert(0, "zero "))
	before := doc.Version()
	if saved := got(doc.Submit(base, markdown("one"))); saved.Base != base || saved.Version != before || doc.Version() != before {
		t.Errorf("got %+v, want the base %v and the version %v", saved, base, before)
	}
}

func TestEditorKeepsTypingFromItsLastSave(t *testing.T) {
	const rest = "Second part.\n\nThird part.\n\n"
	doc, base := imported("Buy milk for 10\n\n" + rest)
	got(doc.Submit(base, markdown(rest+"Buy milk for 12")))
	for i, step := range [][2]string{
		{"Buy oat milk for 20", "Buy oat milk for 12 20"},
		{"Buy soy milk for 25 euros", "Buy soy milk for 12 25 euros"},
		{"Buy milk for 25 euros.", "Buy milk for 12 25 euros."},
	} {
		saved := got(doc.Submit(base, markdown(step[0]+"\n\n"+rest)))
		same(t, "content", doc.Delta(), markdown(rest+step[1]))
		equal(t, "overlaps, which only the first has", len(saved.Overlaps) > 0, i == 0)
		base = saved.Base
	}
}

func TestManySavesOfOneWord(t *testing.T) {
	doc, base := imported("Price: 10")
	for _, body := range []string{"Price: 12", "Price: 20", "Price: 30", "Cost: 20"} {
		got(doc.Submit(base, markdown(body)))
	}
	same(t, "content", doc.Delta(), markdown("Cost: 12 20 30"))
}

func TestOverlapPolicies(t *testing.T) {
	for policy, want := range map[text.OverlapPolicy]string{
		text.KeepBoth:    "New price: 12 20 in May",
		text.KeepCurrent: "New price: 12 in May",
		text.KeepSaved:   "New price: 20 in May",
	} {
		doc, base := imported("Old price: 10 in June")
		got(doc.Submit(base, markdown("New price: 12 in June")))
		saved := got(doc.Submit(base, markdown("Old price: 20 in May"), text.WithOverlaps(policy)))
		same(t, "content", doc.Delta(), markdown(want))
		equal(t, "overlaps", saved.Overlaps, []text.Overlap{{From: 11, To: len(want) - len(" in May"), Base: "10", Current: "12", Saved: "20"}})
	}
}

func TestFailedSaveChangesNothing(t *testing.T) {
	_, unknown := imported("another article")
	doc, base := imported("Price: 10")
	got(doc.Submit(base, markdown("Price: 12")))
	before := got(doc.MarshalBinary())
	doc.Observe(func(change delta.Delta) { t.Errorf("observed %v", change) })

	saved, err := doc.Submit(base, markdown("Price: 20"), text.WithOverlaps(text.Refuse))
	fails(t, err, text.ErrOverlap)
	equal(t, "overlaps", saved.Overlaps, []text.Overlap{{From: 7, To: 12, Base: "10", Current: "12", Saved: "20"}})
	_, err = doc.Submit(unknown, markdown("Price: 20"))
	fails(t, err, text.ErrUnknownVersion)
	_, err = doc.Submit(base, delta.Delta{{Retain: 1}})
	fails(t, err, text.ErrInvalid)
	_, err = doc.Submit(base, delta.Delta{{Insert: "\xff"}})
	fails(t, err, text.ErrInvalid)
	_, err = doc.Submit(base, delta.Delta{{Insert: "\xff"}}, text.WithExpressible(func(string) bool { return false }))
	fails(t, err, text.ErrInvalid)
	_, err = doc.Submit(base, markdown("Price: 20"), text.WithOverlaps(text.Refuse+1))
	fails(t, err, text.ErrInvalid)
	equal(t, "file", got(doc.MarshalBinary()), before)

	do(doc.Compact(doc.Version()))
	_, err = doc.Submit(base, markdown("Price: 20"))
	fails(t, err, text.ErrCompacted)
}

// The repair retypes a long paragraph, so only it passes the limit.
func TestSaveWhoseRepairIsTooLargeChangesNothing(t *testing.T) {
	long := strings.Repeat("word ", 2000)
	doc, base := imported("Keep.\n\n" + long + "old")
	got(doc.Submit(base, markdown("Keep.")))
	doc = reload(doc, text.WithLimits(text.Limits{Size: doc.Size() + len(long)/2}))
	before := doc.Version()
	_, err := doc.Submit(base, markdown("Keep.\n\n"+long+"new"))
	fails(t, err, text.ErrLimit)
	equal(t, "version", doc.Version().String(), before.String())
	do(doc.Insert(0, "Do "))
	same(t, "content", reload(doc).Delta(), markdown("Do Keep."))
}

func TestObserversSeeOnlyTheMergedContent(t *testing.T) {
	doc, base := imported("Price: 10")
	got(doc.Submit(base, markdown("Price: 12")))
	content, seen := doc.Delta(), []string(nil)
	doc.Observe(func(change delta.Delta) {
		content = got(content.Compose(change))
		seen = append(seen, content.Text())
	})
	got(doc.Submit(base, markdown("Price: 20")))
	equal(t, "contents", seen, []string{"Price: 12 20\n"})
}

func TestSaveKeepsWhatItsFormatCannotExpress(t *testing.T) {
	asMarkdown := text.WithExpressible(func(key string) bool { return !strings.HasPrefix(key, "comment") })
	doc, _ := imported("Price is 40 euros")
	do(doc.Mark(9, 11, "comment:a", true))
	base := doc.Version()
	do(doc.Mark(12, 17, "comment:b", true))
	got(doc.Submit(base, markdown("Cost is 40 euros"), asMarkdown))
	same(t, "content", doc.Delta(), ops(`[{"insert":"Cost is "},{"insert":"40","attributes":{"comment:a":true}},
		{"insert":" "},{"insert":"euros","attributes":{"comment:b":true}},{"insert":"\n"}]`))

	got(doc.Submit(doc.Version(), markdown("Cost is 40 euros")))
	same(t, "content after a save that could have had comments", doc.Delta(), markdown("Cost is 40 euros"))
}

func TestRepairKeepsEachAuthorsCharacters(t *testing.T) {
	for price := range 20 { // the saves' hashed ids fall in both orders
		doc, base := imported("Price: 100 euros", text.WithAuthor("importer"))
		got(doc.Submit(base, markdown("Price: 777 euros"), text.WithAuthor("editor")))
		cursor := got(doc.PositionBefore(8))
		got(doc.Submit(base, markdown(fmt.Sprintf("Price: %d euros", 200+price)), text.WithAuthor("reviewer")))
		if at, gone, err := doc.Resolve(cursor); at != 8 || gone || err != nil {
			t.Fatalf("the cursor is at %d, gone: %v, error: %v", at, gone, err)
		}
		var authors []string
		for _, span := range doc.Blame() {
			authors = append(authors, slices.Repeat([]string{span.Author[:1]}, span.To-span.From)...)
		}
		equal(t, "authors of "+doc.String(), strings.Join(authors, ""), "iiiiiiieeerrrriiiiiii")
	}
}

func TestRepairsOnSeparateReplicasAgree(t *testing.T) {
	const rest = "Second part.\n\nThird part.\n\n"
	for _, c := range []struct{ name, base, a, b, want string }{
		{"duplicate", "helo big world", "hello big world", "hello big planet", "hello big planet"},
		{"duplicate line", "one", "ONE\n\ntwo", "one\n\ntwo\n\nthree", "ONE\n\ntwo\n\nthree"},
		{"move", "Buy milk.\n\n" + rest, rest + "Buy milk.", "Buy oat milk.\n\n" + rest, rest + "Buy oat milk."},
		{"edit in a deleted paragraph", "Keep.\n\nOld news.", "Keep.", "Keep.\n\nGood news.", "Keep.\n\nGood news."},
	} {
		t.Run(c.name, func(t *testing.T) {
			one, base := imported(c.base)
			other := one.Fork()
			for _, save := range []struct {
				doc  *text.Doc
				body string
			}{{one, c.a}, {one, c.b}, {other, c.b}, {other, c.a}} {
				got(save.doc.Submit(base, markdown(save.body)))
			}
			fromOne := got(one.ChangesFor(other.Summary()))
			do(one.Merge(other), other.Apply(fromOne))
			same(t, "one replica", one.Delta(), markdown(c.want))
			same(t, "the other", other.Delta(), markdown(c.want))
		})
	}
}

// An update that waits for a save is not part of the merge, and so must not be
// repaired away.
func TestUpdateThatWaitsForASaveSurvivesIt(t *testing.T) {
	doc, base := imported("one two")
	other := doc.Fork()
	got(other.Submit(base, markdown("one TWO")))
	do(doc.Apply(update(other, func() error { return other.Insert(7, " three") })))
	got(doc.Submit(base, markdown("ONE two")))
	saved := got(doc.Submit(base, markdown("one TWO")))
	same(t, "content", doc.Delta(), markdown("ONE TWO three"))
	equal(t, "version", saved.Version.String(), doc.Version().String())
}

func TestSavePrevailsOverMarksThatLeftNoTrace(t *testing.T) {
	doc, base := imported("one two")
	do(doc.Mark(0, 3, "bold", true), doc.Unmark(0, 3, "bold"))
	got(doc.Submit(base, markdown("**one** two")))
	same(t, "content", doc.Delta(), markdown("**one** two"))
}

// Each replica puts its own earlier save first, so the two repairs differ.
func TestRivalRepairsOnSeparateReplicasLoseNothing(t *testing.T) {
	one, base := imported("Price: 10")
	other := one.Fork()
	a, b := markdown("Price: 12"), markdown("Price: 20")
	got(one.Submit(base, a))
	got(one.Submit(base, b))
	got(other.Submit(base, b))
	got(other.Submit(base, a))
	do(one.Merge(other))
	words := strings.Fields(one.String())
	slices.Sort(words)
	equal(t, "words", words, []string{"12", "20", "Price:"})
}
