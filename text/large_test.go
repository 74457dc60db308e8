package text_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// prose returns n characters that compress a little, some of them beyond ASCII.
func prose(r *rand.Rand, n int) string {
	letters := []rune(pick(r, []string{"etaoin shrdlu", "etaoin shrdlu\n", "etaoin shrdlu\nç字🍎"}))
	var b strings.Builder
	for range n {
		b.WriteRune(pick(r, letters))
	}
	return b.String()
}

// write edits as a person does, in bursts and now and then on a long range. It
// checks the text against a plain array.
func write(t *testing.T, r *rand.Rand, doc *text.Doc, edits int) {
	t.Helper()
	want, at := []rune(doc.String()), 0
	for range edits {
		if r.IntN(3) > 0 {
			at = r.IntN(len(want) + 1)
		}
		n := r.IntN(min(len(want)-at, pick(r, []int{3, 3, 3, 3, 20, 20, 700})) + 1)
		switch r.IntN(20) {
		case 0:
			do(doc.Mark(at, at+r.IntN(len(want)-at+1), pick(r, inlineKeys), 1+r.IntN(2)))
		case 1:
			do(doc.Mark(at, at+n, pick(r, inlineKeys), true), doc.Unmark(at+n/2, at+n, pick(r, inlineKeys)))
		case 2:
			do(doc.InsertEmbed(at, "image", n))
			want = slices.Insert(want, at, '\uFFFC')
		case 3, 4:
			pasted := prose(r, 2*n)
			do(doc.Replace(at, n/2, pasted))
			want = slices.Replace(want, at, at+n/2, []rune(pasted)...)
		case 5, 6, 7:
			do(doc.Delete(at, n))
			want = slices.Delete(want, at, at+n)
		case 8, 9, 10:
			for range min(at, r.IntN(9)) {
				at--
				do(doc.Delete(at, 1))
				want = slices.Delete(want, at, at+1)
			}
		default:
			word := []rune(prose(r, r.IntN(12)))
			want = slices.Insert(want, at, word...)
			for _, key := range word {
				do(doc.Insert(at, string(key)))
				at++
			}
		}
	}
	if doc.String() != string(want) {
		t.Fatal("the text differs from a plain array's")
	}
}

// Only large documents have deep trees, packed columns and files written on two cores.
func TestLargeDocumentsAgreeHoweverTheyArrive(t *testing.T) {
	forSeeds(t, 3, func(t *testing.T, r *rand.Rand) {
		relay := typed(99, prose(r, pick(r, []int{10, 40_000})))
		docs := make([]*text.Doc, 2+r.IntN(10))
		for i := range docs {
			docs[i] = relay.Fork(replica(uint64(i))...)
		}
		var revisions []revision
		for round := range 60 {
			i := r.IntN(len(docs))
			doc := docs[i]
			doc.Begin(text.WithTime(time.Date(1900+5*round, 1, 2, 3, 4, 5, round, time.UTC)))
			sent := update(doc, func() error { write(t, r, doc, pick(r, []int{1, 10, 300})); return nil })
			do(relay.Apply(sent))
			clear(sent) // nothing may be holding on to it
			revisions = append(revisions, revision{doc.Version(), doc.Delta()})
			switch r.IntN(8) {
			case 0, 1:
				do(doc.Merge(pick(r, docs)))
			case 2, 3:
				do(doc.Apply(got(relay.ChangesFor(doc.Summary()))))
			case 4:
				file := got(doc.MarshalBinary())
				content := got(text.Content(file))
				docs[i] = got(text.Load(file, replica(uint64(i))...))
				clear(file)
				same(t, "content", content, doc.Delta())
				same(t, "loaded", docs[i].Delta(), content)
			case 5:
				var acks []text.Version
				for _, other := range docs {
					do(doc.Merge(other))
					acks = append(acks, other.Version())
				}
				do(doc.Compact(got(doc.Stable(acks...))))
			}
		}
		want, whole := relay.Delta(), text.New()
		do(whole.Apply(got(relay.ChangesSince(text.Version{}))))
		for _, doc := range append(docs, whole) {
			do(doc.Apply(got(relay.ChangesFor(doc.Summary()))))
			same(t, "merged", doc.Delta(), want)
			same(t, "reloaded", reload(doc).Delta(), want)
		}
		equal(t, "history", reload(relay).History(), relay.History())
		for range 5 {
			old := pick(r, revisions)
			same(t, "DeltaAt", got(whole.DeltaAt(old.version)), old.content)
			same(t, "Diff", composed(old.content, got(whole.Diff(old.version, whole.Version()))), want)
		}
	})
}

func TestUndoAndRedoRetraceLongEdits(t *testing.T) {
	forSeeds(t, 20, func(t *testing.T, r *rand.Rand) {
		doc := typed(1, prose(r, 5000))
		stack, states := doc.UndoStack(), []delta.Delta{doc.Delta()}
		for range 20 {
			at := r.IntN(doc.Len())
			do(doc.Replace(at, 1+r.IntN(min(doc.Len()-at, 1500)), prose(r, 2+r.IntN(1500))))
			states = append(states, doc.Delta())
		}
		for range 2 { // the second time, the steps act on copies of copies
			for _, want := range slices.Backward(states[:len(states)-1]) {
				got(stack.Undo())
				same(t, "undone", doc.Delta(), want)
			}
			for _, want := range states[1:] {
				got(stack.Redo())
				same(t, "redone", doc.Delta(), want)
			}
		}
	})
}

func TestAHubReadsEveryVersionOfBranchesThatNeverMerge(t *testing.T) {
	forSeeds(t, 20, func(t *testing.T, r *rand.Rand) {
		hub, mirror := text.New(), text.New()
		authors := []*text.Doc{text.New(replica(1)...), text.New(replica(2)...), text.New(replica(3)...)}
		var revisions []revision
		for range 200 {
			author, before := pick(r, authors), hub.Version()
			do(hub.Apply(update(author, func() error { return author.Insert(author.Len(), pick(r, words)) })))
			do(mirror.Apply(got(hub.ChangesSince(before))))
			same(t, "relayed", mirror.Delta(), hub.Delta())
			revisions = append(revisions, revision{hub.Version(), hub.Delta()}, revision{author.Version(), author.Delta()})
			old := pick(r, revisions)
			same(t, "DeltaAt", got(hub.DeltaAt(old.version)), old.content)
		}
	})
}
