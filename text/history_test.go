package text_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/descant-text/descant/text"
)

func TestHistoryAndBlameSurviveALoad(t *testing.T) {
	noon := time.Date(2027, 1, 2, 12, 0, 0, 5, time.UTC)
	a := got(text.From(ops(`[{"insert":"one\n"}]`), text.WithAuthor("writer"), text.WithTime(noon), text.WithMessage("draft")))
	b := a.Fork(text.WithAuthor("editor"))
	a.Begin(text.WithMessage("more"))
	do(a.Insert(3, " two"))
	for i, c := range "zero " { // one update for each keystroke, with other edits between
		do(a.Apply(apply(b, []edit{insert(i, string(c))})[0]))
	}
	doc := reload(a)
	var log, blame []string
	for _, c := range doc.History() {
		log = append(log, fmt.Sprint(c.Author, "/", c.Message, "/", c.Time.Equal(noon), "/", got(doc.DeltaAt(c.Version)).Text()))
	}
	equal(t, "history", log, []string{"writer/draft/true/one\n", "writer/more/false/one two\n", "editor//false/zero one\n"})
	for _, s := range doc.Blame() {
		blame = append(blame, s.Author+s.Message+":"+doc.String()[s.From:s.To])
	}
	equal(t, "blame", blame, []string{"editor:zero ", "writerdraft:one", "writermore: two", "writerdraft:\n"})
}

func TestRestoreMergesWithAConcurrentEdit(t *testing.T) {
	a := typed(1, "one")
	first := a.Version()
	do(a.Insert(3, " two"))
	second, b := a.Version(), a.Fork()
	do(a.Restore(first), b.Insert(0, "zero "), a.Merge(b))
	equal(t, "text", a.String(), "zero one")
	equal(t, "first", got(a.DeltaAt(first)).Text(), "one")
	equal(t, "second", got(a.DeltaAt(second)).Text(), "one two")
}

func TestTwoReplicasRestoreOneCopy(t *testing.T) {
	a := typed(1, "one two")
	whole := a.Version()
	do(a.Delete(3, 4))
	b := a.Fork()
	do(a.Restore(whole), b.Restore(whole), a.Merge(b))
	equal(t, "text", a.String(), "one two")
}

func TestRevertKeepsLaterChanges(t *testing.T) {
	doc := got(text.From(ops(`[{"insert":"The "},{"insert":"red","attributes":{"italic":true}},{"insert":" fox ran.\n"}]`)))
	doc.Begin(text.WithMessage("to revert"))
	do(doc.Replace(4, 3, "blue"), doc.Mark(9, 16, "link", "old"), doc.Mark(0, 0, "header", 1), doc.SetField("title", "Blue"))
	doc.Begin()
	do(doc.Insert(0, "Look! "), doc.Mark(19, 22, "link", "new"))
	doc = reload(doc)
	do(doc.Revert(doc.History()[1]))
	same(t, "content", doc.Delta(), ops(`[{"insert":"Look! The "},{"insert":"red","attributes":{"italic":true}},
		{"insert":" fox "},{"insert":"ran","attributes":{"link":"new"}},{"insert":".\n"}]`))
	equal(t, "fields", doc.Fields().String(), "{}")
}

func TestUndoLeavesOthersEditsAlone(t *testing.T) {
	a := text.New()
	undo := a.UndoStack()
	apply(a, []edit{
		change(`[{"insert":"H","attributes":{"color":"red"}}]`),
		change(`[{"retain":1},{"insert":"mmmm","attributes":{"color":"blue"}}]`),
	})
	b := a.Fork()
	do(change(`[{"retain":3},{"insert":"zz","attributes":{"color":"green"}}]`)(b), a.Merge(b))
	merged := a.Delta()
	got(undo.Undo())
	do(b.Merge(a))
	same(t, "undone", b.Delta(), ops(`[{"insert":"H","attributes":{"color":"red"}},{"insert":"zz","attributes":{"color":"green"}}]`))
	got(undo.Redo())
	same(t, "redone", a.Delta(), merged)
}

func TestUndoDoesNotReviveWhatAnotherDeleted(t *testing.T) {
	a := typed(1, "abcd")
	b, undo := a.Fork(), a.UndoStack()
	do(a.Delete(0, 3), b.Delete(1, 1), a.Merge(b))
	got(undo.Undo())
	equal(t, "text", a.String(), "acd")
}

func TestKeystrokesAreOneUndoStep(t *testing.T) {
	doc := text.New()
	undo := doc.UndoStack()
	apply(doc, []edit{insert(0, "a"), insert(1, "b"), insert(2, "c"), remove(2, 1), remove(1, 1), insert(1, "x")})
	doc.Begin()
	do(doc.Insert(2, "y"))
	var texts []string
	for got(undo.Undo()) {
		texts = append(texts, doc.String())
	}
	equal(t, "texts", texts, []string{"ax", "a", "abc", ""})
}

func TestPositionsFollowTheirText(t *testing.T) {
	a := typed(1, "one two three")
	b := a.Fork()
	start, end := got(a.PositionBefore(4)), got(a.PositionAfter(7))
	start = got(text.ParsePosition(start.String()))
	resolved := func(doc *text.Doc, p text.Position) string { return fmt.Sprint(doc.Resolve(p)) }

	do(b.Insert(7, "!"), b.Insert(4, "🍎"), b.Delete(0, 2), a.Merge(b))
	equal(t, "start", resolved(reload(a), start), "3 false <nil>")
	equal(t, "end", resolved(b, end), "6 false <nil>")
	equal(t, "ends", resolved(a, text.Position{})+resolved(a, got(a.PositionBefore(a.Len()))), "0 false <nil>13 false <nil>")
	do(a.Delete(1, 8))
	equal(t, "deleted", resolved(a, end), "1 true <nil>")
	do(a.Compact(a.Version()))
	equal(t, "dropped", resolved(a, end), "0 true <nil>")
	_, _, err := text.New().Resolve(start)
	fails(t, err, text.ErrUnknownVersion)
}
