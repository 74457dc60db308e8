package text_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

func TestBadInputChangesNothing(t *testing.T) {
	unknown, long := typed(9, "elsewhere").Version(), strings.Repeat("x", 2000)
	errOf := func(_ any, err error) error { return err }
	for _, c := range []struct {
		edit    edit
		want    error
		message string
	}{
		{insert(12, "x"), text.ErrOutOfRange, "insert at 12: position out of range [0, 2]"},
		{insert(-1, "x"), text.ErrOutOfRange, "insert at -1"},
		{insert(2, "\xff"), text.ErrInvalid, "not valid UTF-8"},
		{remove(1, 2), text.ErrOutOfRange, "delete 2 at 1"},
		{remove(2, 1), text.ErrOutOfRange, "delete 1 at 2"},
		{remove(1, math.MaxInt), text.ErrOutOfRange, "at 1"},
		{remove(1, -1), text.ErrOutOfRange, "delete -1"},
		{replace(0, 1, "\xc3"), text.ErrInvalid, "replace 1 at 0"},
		{mark(2, 1, "bold", true), text.ErrOutOfRange, "[2, 1)"},
		{mark(1, math.MinInt, "bold", true), text.ErrOutOfRange, "bold"},
		{mark(0, 1, "bold", nil), text.ErrInvalid, "use Unmark"},
		{mark(0, 1, "", true), text.ErrInvalid, "key"},
		{mark(0, 1, "k", math.NaN()), text.ErrInvalid, "not JSON"},
		{mark(0, 1, "k", map[string]any{"a": []string{"\xff"}}), text.ErrInvalid, "UTF-8"},
		{mark(0, 1, "link", long), text.ErrLimit, "Limits.Value"},
		{insert(0, long), text.ErrLimit, "Limits.Size"},
		{change(`[{"retain":2},{"insert":"x"}]`), text.ErrSplitsCharacter, "surrogate"},
		{change(`[{"insert":"x"},{"delete":2}]`), text.ErrSplitsCharacter, "op 1 reaches 2"},
		{change(`[{"insert":"x"},{"retain":4}]`), text.ErrOutOfRange, "[0, 3]"},
		{change(`[{"insert":{"image":"` + long + `"}}]`), text.ErrLimit, "Limits.Value"},
		{func(d *text.Doc) error { return d.ApplyDelta(delta.Delta{{Insert: "x", Delete: 1}}) }, text.ErrInvalid, "more than one"},
		{func(*text.Doc) error { return errOf(text.From(ops(`[{"retain":1}]`))) }, text.ErrInvalid, "only inserts"},
		{mark(0, 1, "k", json.RawMessage(strings.Repeat("[", 101)+strings.Repeat("]", 101))), text.ErrInvalid, "nested deeper"},
		{func(d *text.Doc) error { return d.Restore(text.Version{}, text.WithTime(time.Unix(1.8e15, 0))) }, text.ErrInvalid, "year"},
		{func(d *text.Doc) error {
			return d.Merge(got(text.From(ops(`[{"insert":{"image":"` + long[:1100] + `"}}]`))))
		}, text.ErrLimit, "Limits.Value"},
		{func(d *text.Doc) error { return d.Merge(typed(2, long)) }, text.ErrLimit, "Limits.Size"},
		{func(d *text.Doc) error {
			return d.Apply(apply(typed(2, "a"), []edit{insert(0, long)})[0])
		}, text.ErrLimit, "Limits.Waiting"},
		{func(d *text.Doc) error { return errOf(d.ChangesSince(unknown)) }, text.ErrUnknownVersion, "replica 9"},
		{func(d *text.Doc) error { return errOf(d.ForkAt(unknown)) }, text.ErrUnknownVersion, unknown.String()},
		{func(d *text.Doc) error { return errOf(d.Diff(d.Version(), unknown)) }, text.ErrUnknownVersion, ""},
		{func(d *text.Doc) error { return errOf(d.ApplyDeltaAt(unknown, nil)) }, text.ErrUnknownVersion, ""},
		{func(d *text.Doc) error { return errOf(d.Stable(unknown)) }, text.ErrUnknownVersion, ""},
		{func(d *text.Doc) error { return d.Restore(unknown) }, text.ErrUnknownVersion, ""},
		{func(d *text.Doc) error { return d.Compact(unknown) }, text.ErrUnknownVersion, ""},
		{func(*text.Doc) error { return errOf(text.ParseVersion("")) }, text.ErrInvalid, "not a version"},
		{func(*text.Doc) error { return errOf(text.ParseVersion(unknown.String()[1:])) }, text.ErrInvalid, "not a version"},
		{func(*text.Doc) error { return errOf(text.ParsePosition("x")) }, text.ErrInvalid, "not a position"},
	} {
		doc := text.New(text.WithReplica(1), text.WithLimits(text.Limits{Size: 5000, Value: 1000, Waiting: 1000}))
		do(doc.Insert(0, "a🍎"))
		before := got(doc.MarshalBinary())
		err := c.edit(doc)
		if fails(t, err, c.want); !strings.Contains(err.Error(), c.message) {
			t.Errorf("the error %q does not say %q", err, c.message)
		}
		equal(t, "file after "+err.Error(), got(doc.MarshalBinary()), before)
	}
}

func TestADocumentAtItsLimitStillLoads(t *testing.T) {
	limits := text.WithLimits(text.Limits{Size: 20_000})
	for _, grow := range []edit{
		insert(0, "x"),
		func(d *text.Doc) error { return d.Insert(d.Len(), "x") },
		func(d *text.Doc) error { return d.Mark(d.Size()%7, 8, "comment:"+d.Version().String(), true) },
		func(d *text.Doc) error { return d.SetField("k", d.Size()) },
	} {
		doc := text.New(limits)
		err := doc.Insert(0, "some words")
		for err == nil {
			err = grow(doc)
		}
		fails(t, err, text.ErrLimit)
		same(t, "reloaded", reload(doc, limits).Delta(), doc.Delta())
	}
}

func TestABombIsRefusedBeforeItIsUnpacked(t *testing.T) {
	big := typed(1, strings.Repeat("a", 1<<20))
	limits := text.WithLimits(text.Limits{Size: 1 << 16})
	file := got(big.MarshalBinary())
	_, err := text.Load(file, limits)
	fails(t, err, text.ErrLimit)
	_, err = text.Content(file, limits)
	fails(t, err, text.ErrLimit)
	fails(t, text.New(limits).Apply(got(big.ChangesSince(text.Version{}))), text.ErrLimit)
}

func TestFormattingTooHeavyToReadIsRefused(t *testing.T) {
	// Each colour makes one more stretch that spells out the link.
	paint := func(doc *text.Doc) (err error) {
		err = doc.Mark(0, 300, "link", strings.Repeat("x", 10_000))
		for i := 0; i < 300 && err == nil; i++ {
			err = doc.Mark(i, i+1, "color", i)
		}
		return err
	}
	limits := text.WithLimits(text.Limits{Size: 1 << 20})
	doc := typed(1, strings.Repeat("a", 300)).Fork(limits)
	heavy := doc.Fork(text.WithLimits(text.Limits{}))
	parent := apply(heavy, []edit{insert(300, "!")})[0]
	late := update(heavy, func() error { return paint(heavy) })

	fails(t, doc.Merge(heavy), text.ErrLimit)
	do(doc.Apply(late), doc.Apply(parent))
	fails(t, doc.Refused(), text.ErrLimit)
	same(t, "content", doc.Delta(), delta.Delta{{Insert: heavy.String()}})
	fails(t, paint(doc), text.ErrLimit)
	same(t, "reloaded", reload(doc, limits).Delta(), doc.Delta())
}

func TestObserversCanStopButNotEdit(t *testing.T) {
	doc := typed(1, "a")
	var stop func()
	doc.Observe(func(delta.Delta) {
		stop()
		for _, err := range []error{doc.Insert(0, "x"), doc.Merge(typed(2, "y")), doc.Compact(doc.Version())} {
			fails(t, err, text.ErrInvalid)
		}
	})
	stop = doc.Observe(func(delta.Delta) { t.Error("a stopped observer was called") })
	do(doc.Insert(1, "b"))
	equal(t, "text", doc.String(), "ab")
}

func TestAnObserverCanBeginAChangeAndStop(t *testing.T) {
	doc := typed(1, "a")
	var stop func()
	stop = doc.Observe(func(delta.Delta) {
		doc.Begin(text.WithMessage("next"))
		stop()
	})
	do(doc.Insert(1, "b"), doc.Insert(2, "c"))
	history := doc.History()
	equal(t, "message", history[len(history)-1].Message, "next")
}
