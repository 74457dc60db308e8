package text_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/text"
)

func TestEarlyUpdatesWaitThroughASaveAndLoad(t *testing.T) {
	updates := apply(text.New(text.WithReplica(1)), []edit{insert(0, "cat"), insert(3, "s"), remove(0, 1)})
	b := text.New()
	do(b.Apply(updates[2]))
	equal(t, "missing", b.Missing(), []text.Gap{{Replica: 1, From: 0, To: 4}})
	do(b.Apply(updates[1]), b.Apply(updates[1]))
	for _, b := range []*text.Doc{reload(b), b.Fork()} {
		equal(t, "text", b.String(), "")
		equal(t, "missing", b.Missing(), []text.Gap{{Replica: 1, From: 0, To: 3}})
		do(b.Apply(updates[0]))
		equal(t, "text", b.String(), "ats")
		equal(t, "missing", b.Missing(), nil)
	}
}

func TestMissingFollowsEachUpdate(t *testing.T) {
	author, doc := text.New(text.WithReplica(1)), text.New()
	var keys [][]byte
	for at := range 8 {
		keys = append(keys, update(author, func() error { return author.Insert(at, "x") }))
	}
	gap := func(from, to int) text.Gap { return text.Gap{Replica: 1, From: from, To: to} }
	for _, step := range []struct {
		key  int
		want []text.Gap
	}{
		{6, []text.Gap{gap(0, 6)}},
		{2, []text.Gap{gap(0, 2), gap(3, 6)}},
		{7, []text.Gap{gap(0, 2), gap(3, 6)}},
		{4, []text.Gap{gap(0, 2), gap(3, 4), gap(5, 6)}},
		{0, []text.Gap{gap(1, 2), gap(3, 4), gap(5, 6)}},
		{5, []text.Gap{gap(1, 2), gap(3, 4)}},
		{1, []text.Gap{gap(3, 4)}},
		{3, nil},
	} {
		do(doc.Apply(keys[step.key]))
		equal(t, "missing", doc.Missing(), step.want)
	}
	equal(t, "text", doc.String(), "xxxxxxxx")
}

func TestUpdatesThatNeedEachOtherBothApply(t *testing.T) {
	a, b := typed(1, "a"), typed(2, "b")
	onlyA, onlyB := a.Version(), b.Version()
	do(a.Merge(b), b.Merge(a), a.Insert(2, "1"), b.Insert(0, "2"))
	doc := text.New()
	do(doc.Apply(got(a.ChangesSince(onlyA))))
	equal(t, "half of an update", doc.String(), "")
	dropped := doc.Fork()
	dropped.DropWaiting()
	equal(t, "missing", dropped.Missing(), nil)
	do(doc.Apply(got(b.ChangesSince(onlyB))))
	equal(t, "text", doc.String(), "2ab1")
}

func TestDivergedReplicasSendOnlyWhatIsMissing(t *testing.T) {
	var noise strings.Builder
	for r := rand.New(rand.NewPCG(1, 1)); noise.Len() < 5000; {
		noise.WriteByte(byte('a' + r.IntN(26)))
	}
	a := typed(1, noise.String())
	b := a.Fork(text.WithReplica(2))
	do(a.Insert(0, "<"), b.Insert(5000, ">"))
	var sent text.Summary
	do(json.Unmarshal(got(json.Marshal(a.Summary())), &sent))
	toA, toB := got(b.ChangesFor(sent)), got(a.ChangesFor(b.Summary()))
	do(a.Apply(toA), b.Apply(toB))
	equal(t, "a", a.String(), "<"+noise.String()+">")
	equal(t, "b", b.String(), a.String())
	if len(toA) > 60 || len(toB) > 60 {
		t.Errorf("the updates take %d and %d bytes", len(toA), len(toB))
	}
	fails(t, sent.UnmarshalBinary([]byte("short")), text.ErrDamaged)
}

func TestAReusedReplicaIDIsRefused(t *testing.T) {
	base := typed(1, "x")
	a, b := base.Fork(text.WithReplica(7)), base.Fork(text.WithReplica(7))
	fromA := apply(a, []edit{insert(1, "1")})
	fromB := apply(b, []edit{insert(1, "2"), insert(2, "3")})
	_, summaryErr := b.ChangesFor(a.Summary())
	for _, err := range []error{a.Merge(b), b.Merge(a), a.Apply(fromB[0]), a.Apply(fromB[1]), summaryErr} {
		fails(t, err, text.ErrReplicaReused)
	}
	do(a.Apply(fromA[0]))
	equal(t, "text", a.String(), "x1")

	do(base.Apply(fromB[1]), base.Apply(fromA[0]))
	equal(t, "text", base.String(), "x1")
	fails(t, base.Refused(), text.ErrReplicaReused)
}

func TestARefusedUpdateLeavesNoTrace(t *testing.T) {
	forSeeds(t, 100, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 40)
		doc, sender := g.docs[0], g.merged()
		twin := sender.Fork(text.WithReplica(70))
		do(twin.Insert(0, "twin"), doc.Merge(typed(70, "first")))
		before := got(doc.MarshalBinary())
		// The fault is in the last change, so all the others are rolled back.
		fails(t, doc.Apply(got(twin.ChangesSince(text.Version{}))), text.ErrReplicaReused)
		equal(t, "file", got(doc.MarshalBinary()), before)
		want := got(text.Load(before))
		do(doc.Merge(sender), want.Merge(sender))
		same(t, "content", doc.Delta(), want.Delta())
		equal(t, "version", doc.Version(), want.Version())
	})
}

func TestAVersionStaysShortAfterManyReplicas(t *testing.T) {
	doc := text.New()
	for i := range 10_000 {
		got(doc.ApplyDeltaAt(doc.Version(), ops(`[{"insert":"x"}]`), text.WithReplica(uint64(i)<<40)))
	}
	if v := doc.Version().String(); len(v) > 16 {
		t.Errorf("the version is %q", v)
	}
	equal(t, "length", reload(doc).Len(), 10_000)
}

// sample returns a document with every kind of operation, compacted with a
// straggler or not, and an update that it lacks.
func sample(compact bool) (doc *text.Doc, next []byte) {
	doc = text.New(text.WithReplica(1), text.WithAuthor("writer"))
	do(doc.Insert(0, "héllo wide 🍎 world\n"), doc.Mark(0, 5, "link", "u"), doc.Delete(6, 5), doc.InsertEmbed(2, "image", "a.png"))
	other := doc.Fork(text.WithReplica(2))
	do(doc.SetField("title", "T"), doc.Mark(0, 0, "header", 1), other.Insert(7, "big"), other.Delete(0, 1))
	cut := doc.Version()
	do(doc.Merge(other), other.Merge(doc))
	if compact {
		do(doc.Compact(cut))
	}
	updates := apply(other, []edit{change(`[{"retain":1},{"insert":"new","attributes":{"bold":true}},{"delete":2}]`), insert(0, "a"), insert(0, "b")})
	do(doc.Apply(updates[2]))
	return doc, updates[0]
}

// corruptions returns every truncation and every single-bit flip of data.
func corruptions(data []byte) (all [][]byte) {
	for i := range data {
		all = append(all, data[:i])
		for bit := range 8 {
			flipped := slices.Clone(data)
			flipped[i] ^= 1 << bit
			all = append(all, flipped)
		}
	}
	return append(all, append(slices.Clone(data), 0))
}

func TestEveryCorruptionIsAnError(t *testing.T) {
	for _, compact := range []bool{false, true} {
		doc, next := sample(compact)
		file := got(doc.MarshalBinary())
		for _, damaged := range corruptions(file) {
			_, err := text.Load(damaged)
			fails(t, err, text.ErrDamaged)
			_, err = text.Content(damaged)
			fails(t, err, text.ErrDamaged)
		}
		for _, damaged := range append(corruptions(next), file) {
			fails(t, doc.Apply(damaged), text.ErrDamaged)
		}
		equal(t, "file", got(doc.MarshalBinary()), file)
	}
}
