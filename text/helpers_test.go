package text_test

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/marks"
	"github.com/descant-text/descant/text"
)

// got unwraps a call that a test needs to succeed.
func got[T any](v T, err error) T {
	do(err)
	return v
}

func do(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

func ops(source string) (d delta.Delta) {
	do(json.Unmarshal([]byte(source), &d))
	return d
}

// typed returns a document into which a replica has typed some text.
func typed(replica uint64, initial string) *text.Doc {
	doc := text.New(text.WithReplica(replica))
	do(doc.Insert(0, initial))
	return doc
}

func reload(doc *text.Doc, options ...text.Option) *text.Doc {
	return got(text.Load(got(doc.MarshalBinary()), options...))
}

// update returns the update for what an edit records.
func update(doc *text.Doc, edit func() error) []byte {
	before := doc.Version()
	do(edit())
	return got(doc.ChangesSince(before))
}

func same(t testing.TB, what string, got, want delta.Delta) {
	t.Helper()
	if got.String() != want.String() {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func fails(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

// forSeeds runs a property on seeded random sources. The seed names the subtest.
func forSeeds(t *testing.T, n int, property func(*testing.T, *rand.Rand)) {
	t.Helper()
	if testing.Short() {
		n = max(n/3, 1)
	}
	for seed := range uint64(n) {
		if !t.Run("", func(t *testing.T) { property(t, rand.New(rand.NewPCG(seed, 1))) }) {
			return
		}
	}
}

// allRules registers a key for each expand rule that has no built-in one.
var allRules = []text.Option{text.WithRule("lead", marks.Before), text.WithRule("span", marks.Both)}

func replica(id uint64) []text.Option {
	return append([]text.Option{text.WithReplica(id)}, allRules...)
}

var (
	inlineKeys = []string{"bold", "link", "lead", "span", "comment:a", "comment:b"}
	lineKeys   = []string{"header", "list", "align"}
	words      = []string{"a", "b", "c", "xyz", "\n", "é", "🍎", "p\n", "\nq", "字🍎\n"}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomRange(r *rand.Rand, length int) (from, to int) {
	from = r.IntN(length + 1)
	return from, from + r.IntN(min(length-from, 6)+1)
}

// randomEdit makes one edit of any kind.
func randomEdit(r *rand.Rand, doc *text.Doc) {
	from, to := randomRange(r, doc.Len())
	switch r.IntN(14) {
	case 0, 1, 2:
		do(doc.Insert(from, pick(r, words)))
	case 3:
		for i := range 3 {
			do(doc.Insert(from+i, pick(r, words[:3])))
		}
	case 4:
		do(doc.Delete(from, to-from))
	case 5:
		for at := to - 1; at >= from; at-- {
			do(doc.Delete(at, 1))
		}
	case 6:
		do(doc.Replace(from, to-from, pick(r, words)))
	case 7, 8:
		do(doc.Mark(from, to, pick(r, inlineKeys), 1+r.IntN(2)))
	case 9:
		do(doc.Unmark(from, to, pick(r, append(lineKeys, inlineKeys...))))
	case 10:
		do(doc.Mark(from, to, pick(r, lineKeys), 1+r.IntN(2)))
	case 11:
		do(doc.InsertEmbed(from, "image", r.IntN(9)), doc.SetField(pick(r, words), pick(r, []any{nil, 1, "x"})))
	default:
		do(doc.ApplyDelta(randomChange(r, doc.Delta())))
	}
}

// randomChange returns a change that composes with content as it would in Quill.
func randomChange(r *rand.Rand, content delta.Delta) (change delta.Delta) {
	format := func(line bool, values ...delta.Value) (a delta.Attributes) {
		if r.IntN(2) == 0 {
			return a
		}
		if !line {
			return a.With(pick(r, inlineKeys), pick(r, values))
		}
		return a.With("header", delta.Value{}).With("list", delta.Value{}).With(pick(r, lineKeys), pick(r, values))
	}
	insert := func() {
		for r.IntN(5) == 0 {
			word := pick(r, []string{"a", "🍎b", "\n", "\n"})
			change = append(change, delta.Op{Insert: word, Attributes: format(word == "\n", delta.Int(1), delta.Int(2))})
		}
	}
	for _, c := range content.Text() {
		insert()
		switch units := delta.Units(string(c)); r.IntN(8) {
		case 0:
			change = append(change, delta.Op{Delete: units})
		case 1, 2:
			change = append(change, delta.Op{Retain: units, Attributes: format(c == '\n', delta.Int(1), delta.Value{})})
		default:
			change = append(change, delta.Op{Retain: units})
		}
	}
	insert()
	return change
}

// composed is Compose, less the nulls that an insert may list.
func composed(content, change delta.Delta) delta.Delta {
	var b delta.Builder
	for _, op := range got(content.Compose(change)) {
		op.Attributes = delta.Attributes{}.Apply(op.Attributes)
		b.Add(op)
	}
	return b.Delta()
}

// A group is replicas that edit at random and now and then pull from each other.
type group struct {
	docs      []*text.Doc
	updates   [][]byte // one for each edit
	revisions []revision
}

type revision struct {
	version text.Version
	content delta.Delta
}

func newGroup(r *rand.Rand) *group {
	g := new(group)
	for _, id := range r.Perm(2 + r.IntN(3)) {
		g.docs = append(g.docs, text.New(replica(uint64(id))...))
	}
	return g
}

func (g *group) play(r *rand.Rand, steps int) {
	for range steps {
		doc := pick(r, g.docs)
		if r.IntN(3) == 0 {
			do(doc.Apply(got(pick(r, g.docs).ChangesFor(doc.Summary()))))
		} else {
			g.updates = append(g.updates, update(doc, func() error { randomEdit(r, doc); return nil }))
		}
		g.revisions = append(g.revisions, revision{doc.Version(), doc.Delta()})
	}
}

// merged returns a fresh replica that got each update once, in the order made.
func (g *group) merged() *text.Doc {
	doc := text.New(replica(99)...)
	for _, u := range g.updates {
		do(doc.Apply(u))
	}
	return doc
}
