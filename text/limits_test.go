package text_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/memory"
	"github.com/descant-text/descant/text"
)

// withinLimit checks that doc keeps to a size, and loads again under it.
func withinLimit(t *testing.T, doc *text.Doc, size int) {
	t.Helper()
	if doc.Size() > size {
		t.Errorf("the size is %d, past the limit of %d", doc.Size(), size)
	}
	loaded := reload(doc, text.WithLimits(text.Limits{Size: size}))
	same(t, "reloaded", loaded.Delta(), doc.Delta())
	if loaded.Size() > doc.Size() {
		t.Errorf("loading took the size from %d to %d", doc.Size(), loaded.Size())
	}
}

// Compaction numbers text that was typed backwards in a row, so one delete can
// take it all. Other replicas still get an op for each character.
func TestADeleteCountsAsTheOpsThatItBecomes(t *testing.T) {
	backwards := text.New()
	for range 1000 {
		do(backwards.Insert(0, "x"))
	}
	do(backwards.Compact(backwards.Version()))
	for _, size := range []int{backwards.Size() + 2000, 100 * backwards.Size()} {
		fork := func() *text.Doc { return backwards.Fork(text.WithLimits(text.Limits{Size: size})) }
		doc := fork()
		if err := doc.Delete(0, 1000); err != nil {
			fails(t, err, text.ErrLimit)
		}
		withinLimit(t, doc, size)

		quiet, watched := fork(), fork()
		for at := 999; at >= 0 && errors.Join(quiet.Delete(at, 1), watched.Delete(at, 1)) == nil; at-- {
			watched.Version()
		}
		equal(t, "size with reads between the keys", watched.Size(), quiet.Size())
		withinLimit(t, quiet, size)
	}
}

func TestParentsCountTowardsTheSize(t *testing.T) {
	hub := text.New()
	for range 2 {
		base := hub.Version()
		for range 200 {
			got(hub.ApplyDeltaAt(base, ops(`[{"insert":"x"}]`)))
		}
	}
	withinLimit(t, hub, hub.Size())
	do(text.New(text.WithLimits(text.Limits{Size: hub.Size()})).Apply(got(hub.ChangesSince(text.Version{}))))

	// A cut that holds their parents, and one more head, makes stragglers of them.
	base := hub.Version()
	do(hub.Insert(0, "y"))
	cut := hub.Version()
	for range 200 {
		got(hub.ApplyDeltaAt(base, ops(`[{"insert":"x"}]`)))
	}
	do(hub.Compact(cut))
	withinLimit(t, hub, hub.Size())
}

// An unmark grows, so all later typing lies under those of every earlier comment.
func TestResolvedCommentsTakeMemoryInStepWithTheirNumber(t *testing.T) {
	heapAfter := func(comments int) int {
		const sentence = "A sentence. "
		before, doc := memory.Live(), text.New()
		for i := range comments {
			at, key := doc.Len(), fmt.Sprint("comment:", i)
			do(doc.Insert(at, sentence), doc.Mark(at, doc.Len(), key, true), doc.Unmark(at, doc.Len(), key))
		}
		same(t, "content", doc.Delta(), delta.Delta{{Insert: strings.Repeat(sentence, comments)}})
		defer runtime.KeepAlive(doc)
		return memory.Live() - before
	}
	if few, many := heapAfter(500), heapAfter(5000); many > 20*few {
		t.Errorf("ten times the comments took the heap from %d to %d bytes", few, many)
	}
}

// A cache trusts Size to within a factor of two.
func TestSizeCountsTheMemoryOfMarksThatCrossEachOther(t *testing.T) {
	const length = 50_000
	before := memory.Live()
	doc, r := typed(1, strings.Repeat("x", length)), rand.New(rand.NewPCG(1, 0))
	for i := range 5000 {
		a, b := r.IntN(length), r.IntN(length)
		do(doc.Mark(min(a, b), max(a, b), pick(r, inlineKeys), i%7))
	}
	if heap, size := memory.Live()-before, doc.Size(); heap > 2*size || heap < size/2 {
		t.Errorf("the size is %d, but the document takes %d bytes", size, heap)
	}
}
