package text_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/descant-text/descant/text"
)

func TestACounterCompactsToAlmostNothing(t *testing.T) {
	doc := typed(1, "Count: 0\n")
	for i := range 100_000 {
		do(doc.Replace(7, 1, strconv.Itoa(i%10)))
	}
	do(doc.Compact(doc.Version()))
	alone := len(got(doc.MarshalBinary()))
	if alone >= 1000 {
		t.Errorf("the file has %d bytes", alone)
	}
	const replicas = 200
	for range replicas {
		got(doc.ApplyDeltaAt(doc.Version(), ops(`[{"retain":7},{"insert":"5"},{"delete":1}]`)))
	}
	do(doc.Compact(doc.Version()))
	if added := len(got(doc.MarshalBinary())) - alone; added > 32*replicas {
		t.Errorf("%d replicas add %d bytes", replicas, added)
	}
	equal(t, "text", reload(doc).String(), "Count: 5\n")
}

func TestCompactionErasesWhatWasDeleted(t *testing.T) {
	// The file is too small to be compressed, so its bytes can be searched.
	doc := text.New(text.WithMessage("secret message"))
	do(doc.Insert(0, "keep ΩsecretΩ this"), doc.Mark(5, 13, "link", "secret link"), doc.InsertEmbed(7, "image", "secret image"))
	do(doc.Mark(0, 4, "color", "secret colour"), doc.Mark(0, 4, "color", "red"), doc.SetField("title", "secret title"))
	do(doc.Delete(5, 10), doc.SetField("title", "public"))
	equal(t, "secrets before", bytes.Count(got(doc.MarshalBinary()), []byte("secret")), 5)
	want := doc.Delta()
	do(doc.Compact(doc.Version()))
	if file := got(doc.MarshalBinary()); bytes.Contains(file, []byte("secret")) || bytes.ContainsRune(file, 'Ω') {
		t.Errorf("the file is %q", file)
	}
	same(t, "content", reload(doc).Delta(), want)
	equal(t, "fields", reload(doc).Fields().String(), `{"title":"public"}`)
}

func TestWorkFromBeforeTheCutGetsItsOwnError(t *testing.T) {
	doc := typed(1, "one two three")
	old, offline := doc.Version(), doc.Fork()
	undo := doc.UndoStack()
	do(doc.Delete(3, 4), doc.Compact(doc.Version()))
	updates := apply(offline, []edit{insert(5, "x"), insert(0, "y")})
	doc = reload(doc)
	_, sinceErr := doc.ChangesSince(old)
	_, forkErr := doc.ForkAt(text.Version{})
	for _, err := range []error{doc.Apply(updates[0]), doc.Merge(offline), offline.Merge(doc), sinceErr, forkErr} {
		if fails(t, err, text.ErrCompacted); !strings.Contains(err.Error(), "load a copy") {
			t.Errorf("%q does not say how to recover", err)
		}
	}
	equal(t, "text", doc.String(), "one three")
	equal(t, "missing", doc.Missing(), nil)
	equal(t, "can undo", got(undo.Undo()), false)
}

func TestCompactionDropsOnlyTheUpdatesThatWouldWaitInVain(t *testing.T) {
	doc, stranger := typed(1, "a"), typed(2, "lost")
	colleague, lost := doc.Fork(), stranger.Version()
	do(stranger.Merge(typed(3, "b")), stranger.Insert(0, "c"))
	first := update(colleague, func() error { return colleague.Insert(1, "1") })
	second := update(colleague, func() error { return colleague.Insert(2, "2") })
	do(doc.Apply(got(stranger.ChangesSince(lost))), doc.Apply(second), doc.Compact(doc.Version()))

	fails(t, doc.Refused(), text.ErrCompacted)
	equal(t, "missing", doc.Missing(), []text.Gap{{Replica: colleague.Replica(), From: 0, To: 1}})
	do(doc.Apply(first))
	equal(t, "text", doc.String(), "a12")
}

func TestUndoOutlivesAnEarlierCut(t *testing.T) {
	doc := typed(1, "AXC-tail")
	do(doc.Delete(3, 5))
	cut, undo := doc.Version(), doc.UndoStack()
	do(doc.Delete(1, 1), doc.Compact(cut))
	got(undo.Undo())
	equal(t, "text", doc.String(), "AXC")
}

func TestChildrenOfADroppedTombstoneKeepTheirPlace(t *testing.T) {
	doc := typed(1, "AbbbC")
	do(doc.Insert(3, "X"), doc.Delete(4, 1), doc.Delete(1, 2), doc.Compact(doc.Version()))
	equal(t, "text", reload(doc).String(), "AXC")
}

func TestUndoReachesPastDroppedCharacters(t *testing.T) {
	for _, c := range []struct {
		initial      string
		mine, theirs edit
		want         string
	}{
		{"0abcX1", remove(4, 1), remove(1, 3), "0X1"},
		{"one two three", mark(0, 13, "bold", true), remove(4, 4), "one three"},
	} {
		a := typed(1, c.initial)
		do(a.Insert(4, "d"), a.Delete(4, 1))
		b, undo := a.Fork(), a.UndoStack()
		do(c.mine(a), c.theirs(b))
		a.Begin()
		do(a.Merge(b))
		do(a.Compact(got(a.Stable(b.Version()))))
		got(undo.Undo())
		same(t, "content", a.Delta(), ops(`[{"insert":"`+c.want+`"}]`))
	}
}

func TestAReusedIDShowsAcrossTheCut(t *testing.T) {
	doc := typed(7, "cat")
	do(doc.Compact(doc.Version()), doc.Apply(got(typed(7, "cat").ChangesSince(text.Version{}))))
	for _, word := range []string{"dog", "dogs"} {
		fails(t, doc.Apply(got(typed(7, word).ChangesSince(text.Version{}))), text.ErrReplicaReused)
	}
	equal(t, "text", doc.String(), "cat")
}
