package text_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/text"
)

// A cell is one character of the plain model of a document.
type cell struct {
	char   rune
	format map[string]int
}

// typedBetween restates how typed text is formatted, key by key.
func typedBetween(cells []cell, at int) map[string]int {
	var left, right map[string]int
	if at > 0 {
		left = cells[at-1].format
	}
	if at < len(cells) {
		right = cells[at].format
	}
	format := map[string]int{"bold": left["bold"], "lead": right["lead"], "span": left["span"]}
	if format["span"] == 0 {
		format["span"] = right["span"]
	}
	for _, key := range []string{"link", "comment:a", "comment:b"} {
		if left[key] == right[key] {
			format[key] = left[key]
		}
	}
	return format
}

func deltaOf(cells []cell) delta.Delta {
	var b delta.Builder
	for _, c := range cells {
		var format delta.Attributes
		for key, value := range c.format {
			if value != 0 {
				format = format.With(key, delta.Int(value))
			}
		}
		b.Insert(string(c.char), format)
	}
	return b.Delta()
}

func TestOneAuthorEqualsAPlainArray(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand) {
		doc := text.New(allRules...)
		var cells []cell
		splice := func(from, to int, word string, format map[string]int) {
			var fresh []cell
			for _, c := range word {
				fresh = append(fresh, cell{c, maps.Clone(format)})
			}
			cells = slices.Replace(cells, from, to, fresh...)
		}
		for range 80 {
			from, to := randomRange(r, len(cells))
			switch word, key, value := pick(r, words), pick(r, inlineKeys), r.IntN(3); r.IntN(6) {
			case 0, 1:
				for i, c := range []rune(word) {
					do(doc.Insert(from+i, string(c)))
					splice(from+i, from+i, string(c), typedBetween(cells, from+i))
				}
			case 2:
				do(doc.Delete(from, to-from))
				splice(from, to, "", nil)
			case 3:
				format := typedBetween(cells, from)
				if from < to {
					format = cells[from].format
				}
				do(doc.Replace(from, to-from, word))
				splice(from, to, word, format)
			default:
				if value == 0 {
					do(doc.Unmark(from, to, key))
				} else {
					do(doc.Mark(from, to, key, value))
				}
				for _, c := range cells[from:to] {
					c.format[key] = value
				}
			}
			same(t, "content", doc.Delta(), deltaOf(cells))
			equal(t, "length", doc.Len(), len(cells))
		}
	})
}

func TestApplyDeltaEqualsCompose(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand) {
		doc := text.New(allRules...)
		for range 12 {
			randomEdit(r, doc)
			before := doc.Delta()
			change := randomChange(r, before)
			do(doc.ApplyDelta(change))
			same(t, before.String()+" after "+change.String(), doc.Delta(), composed(before, change))
		}
		same(t, "imported", got(text.From(doc.Delta(), allRules...)).Delta(), doc.Delta())
	})
}

func TestEachUpdateOnceInAnyOrder(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 60)
		want := g.merged()

		doc, observed := text.New(), delta.Delta{}
		observe := func(change delta.Delta) { observed = got(observed.Compose(change)) }
		doc.Observe(observe)
		for _, i := range r.Perm(len(g.updates)) {
			do(doc.Apply(g.updates[i]))
			same(t, "observed", observed, doc.Delta())
			equal(t, "missing", doc.Missing(), doc.Fork().Missing())
			if r.IntN(20) == 0 {
				doc = reload(doc)
				doc.Observe(observe)
			}
		}
		same(t, "shuffled", doc.Delta(), want.Delta())
		equal(t, "version", doc.Version(), want.Version())
		equal(t, "fields", doc.Fields(), want.Fields())
		equal(t, "missing", doc.Missing(), nil)

		for _, author := range g.docs {
			do(author.Merge(doc))
			same(t, "author", author.Delta(), want.Delta())
		}
	})
}

func TestOverlappingUpdatesInAnyOrder(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 40)
		want, updates := g.merged(), slices.Clone(g.updates)
		for range 10 {
			from := got(want.ForkAt(pick(r, g.revisions).version))
			updates = append(updates, got(pick(r, g.docs).ChangesFor(from.Summary())))
		}
		doc := text.New()
		for _, i := range r.Perm(len(updates)) {
			do(doc.Apply(updates[i]))
		}
		do(doc.Refused())
		same(t, "content", doc.Delta(), want.Delta())
		equal(t, "missing", doc.Missing(), nil)
	})
}

func TestLocalEditsAreObserved(t *testing.T) {
	forSeeds(t, 100, func(t *testing.T, r *rand.Rand) {
		doc, observed := text.New(allRules...), delta.Delta{}
		doc.Observe(func(change delta.Delta) { observed = got(observed.Compose(change)) })
		for range 50 {
			randomEdit(r, doc)
			same(t, "observed", observed, doc.Delta())
		}
	})
}

func TestEveryRevisionStaysReadable(t *testing.T) {
	forSeeds(t, 150, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 60)
		doc := reload(g.merged(), allRules...)
		for range 15 {
			from, to := pick(r, g.revisions), pick(r, g.revisions)
			same(t, "DeltaAt", got(doc.DeltaAt(from.version)), from.content)
			same(t, "ForkAt", got(doc.ForkAt(from.version)).Delta(), from.content)
			same(t, "Diff", composed(from.content, got(doc.Diff(from.version, to.version))), to.content)
			equal(t, "text form", got(text.ParseVersion(from.version.String())), from.version)
		}
		old := pick(r, g.revisions)
		do(doc.Restore(old.version))
		same(t, "Restore", doc.Delta(), old.content)
		equal(t, "restored fields", doc.Fields(), got(doc.ForkAt(old.version)).Fields())
	})
}

func TestApplyDeltaAtEqualsEditingAFork(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 50)
		doc := g.merged()
		for editor := range uint64(5) {
			base := pick(r, g.revisions)
			change := randomChange(r, base.content)
			want := got(doc.ForkAt(base.version, replica(50+editor)...))
			do(want.ApplyDelta(change), want.Merge(doc))
			for range 2 { // the second is a resend
				catchUp := got(doc.ApplyDeltaAt(base.version, change, text.WithReplica(50+editor)))
				same(t, "merged", doc.Delta(), want.Delta())
				same(t, "caught up", composed(composed(base.content, change), catchUp), want.Delta())
			}
		}
	})
}

func TestAnEditorIsToldOfLineAttributesThatADocumentCannotHold(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 50)
		doc := g.merged()
		for range 5 {
			base := pick(r, g.revisions)
			change := randomChange(r, base.content)
			for i, op := range change {
				if op.Delete == 0 && r.IntN(4) == 0 {
					change[i].Attributes = op.Attributes.With(pick(r, lineKeys), delta.Int(3))
				}
			}
			catchUp := got(doc.ApplyDeltaAt(base.version, change))
			same(t, "caught up", composed(composed(base.content, change), catchUp), doc.Delta())
		}
	})
}

func TestCompactedAndWholeReplicasAgree(t *testing.T) {
	forSeeds(t, 120, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		whole := text.New()
		for range 4 {
			g.play(r, 30)
			doc := pick(r, g.docs)
			var acks []text.Version
			for _, other := range g.docs {
				do(doc.Merge(other))
				acks = append(acks, other.Version())
			}
			before, version, cut := doc.Delta(), doc.Version(), got(doc.Stable(acks...))
			atCut := got(doc.DeltaAt(cut))
			do(doc.Compact(cut))
			for _, compacted := range []*text.Doc{doc, reload(doc), doc.Fork()} {
				same(t, "compacted", compacted.Delta(), before)
				equal(t, "version", compacted.Version(), version)
				same(t, "at the cut", got(compacted.DeltaAt(cut)), atCut)
			}
		}
		g.play(r, 30)
		for _, u := range g.updates {
			do(whole.Apply(u))
		}
		for _, doc := range g.docs {
			same(t, "own view", doc.Delta(), got(whole.DeltaAt(doc.Version())))
			do(doc.Apply(got(whole.ChangesFor(doc.Summary()))))
			same(t, "merged", reload(doc).Delta(), whole.Delta())
			equal(t, "fields", doc.Fields(), whole.Fields())
		}
	})
}

func TestUndoAndRedoRetraceTheirSteps(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand) {
		doc := text.New(allRules...)
		do(doc.Insert(0, "some text\nto start with\n"))
		undo := doc.UndoStack()
		state := func() string { return doc.Delta().String() + doc.Fields().String() }
		states, at := []string{state()}, 0
		for range 60 {
			switch r.IntN(4) {
			case 0:
				if got(undo.Undo()) {
					at--
				} else {
					equal(t, "steps left", at, 0)
				}
			case 1:
				if got(undo.Redo()) {
					at++
				}
			default:
				do(undo.Group(func() error {
					for state() == states[at] {
						randomEdit(r, doc)
					}
					return nil
				}))
				states, at = append(states[:at+1], state()), at+1
			}
			equal(t, "state", state(), states[at])
		}
	})
}

// Replicas that cut their history at different versions send updates that each
// hold parents of the others. No operation is sent alone, so none can untie them.
func TestEntangledUpdatesAllApply(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 40)
		want := g.merged()
		parcels := make([][]oplog.Change, 2+r.IntN(5))
		for _, u := range g.updates {
			i := r.IntN(len(parcels))
			parcels[i] = append(parcels[i], changesIn(u)...)
		}
		doc := text.New()
		for _, parcel := range parcels {
			do(doc.Apply(forge(parcel...)))
			doc = reload(doc)
		}
		do(doc.Refused())
		same(t, "content", doc.Delta(), want.Delta())
		equal(t, "missing", doc.Missing(), nil)
	})
}

// Keys are recorded in bursts, which any other call ends. That must not show.
func TestReadingBetweenKeysChangesNothing(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r *rand.Rand) {
		limits := text.WithLimits(text.Limits{Size: pick(r, []int{0, 0, 6000})})
		quiet, watched := text.New(append(replica(1), limits)...), text.New(append(replica(1), limits)...)
		var want []rune
		for at := 0; watched.Size() < 20_000; {
			var edit func(*text.Doc) error
			next, caret := slices.Clone(want), at
			switch word := pick(r, words); {
			case r.IntN(12) == 0:
				at = r.IntN(len(want) + 1)
				continue
			case r.IntN(30) == 0:
				from, to := randomRange(r, len(want))
				key := pick(r, inlineKeys)
				edit = func(doc *text.Doc) error { return doc.Mark(from, to, key, true) }
			case r.IntN(3) == 0 && at > 0:
				edit = func(doc *text.Doc) error { return doc.Delete(at-1, 1) }
				next, caret = slices.Delete(next, at-1, at), at-1
			default:
				edit = func(doc *text.Doc) error { return doc.Insert(at, word) }
				next, caret = slices.Insert(next, at, []rune(word)...), at+utf8.RuneCountInString(word)
			}
			if err := edit(watched); err != nil {
				fails(t, err, text.ErrLimit)
				break
			}
			do(edit(quiet))
			want, at = next, caret
			equal(t, "length", quiet.Len(), len(want))
			equal(t, "text", watched.String(), string(want))
		}
		same(t, "content", quiet.Delta(), watched.Delta())
		if a, b := got(quiet.MarshalBinary()), got(watched.MarshalBinary()); !slices.Equal(a, b) {
			t.Fatalf("the files differ:\n% x\n% x", a, b)
		}
	})
}
