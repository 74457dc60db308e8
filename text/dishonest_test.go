package text_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/text"
)

var roomy = encoding.Limits{Size: 1 << 20, Value: 1 << 10}

func forge(changes ...oplog.Change) []byte { return encoding.EncodeUpdate(changes) }

func changesIn(update []byte) []oplog.Change {
	return got(encoding.DecodeUpdate(update, roomy)).Changes
}

func id(replica uint64, seq int) oplog.ID { return oplog.ID{Replica: replica, Seq: seq} }

// typing returns a change that inserts ASCII after a character of replica 1.
func typing(first oplog.ID, after int32, s string, parents ...oplog.ID) oplog.Change {
	op := oplog.Op{Target: oplog.CharID{Replica: 1, Index: after}, Len: int32(len(s))}
	return oplog.Change{ID: first, Chars: int32(first.Seq), Parents: parents, Text: []byte(s), Ops: []oplog.Op{op}}
}

// Each update is refused whole, whether it comes on time or early.
func TestUnsoundUpdatesAreRefusedWhole(t *testing.T) {
	end := id(1, 2)
	good, dangling := typing(id(2, 0), 3, "X", end), typing(id(3, 0), 9, "Y", id(2, 0))
	overflowing, deletes := typing(id(2, 1), 1, "YZ", id(2, 0)), typing(id(2, 0), 1, "", end)
	overflowing.Chars = math.MaxInt32
	deletes.Ops[0].Kind, deletes.Ops[0].Len = oplog.Delete, 1<<24
	for name, update := range map[string][]byte{
		"a dangling origin last":       forge(good, dangling),
		"a dangling origin first":      forge(dangling, good),
		"an origin outside its past":   forge(typing(id(2, 0), 3, "X", id(1, 0))),
		"a redundant parent":           forge(typing(id(2, 0), 3, "X", id(1, 0), end)),
		"a huge run of deletes":        forge(deletes),
		"too many characters":          forge(good, overflowing),
		"a sequence number at its end": forge(typing(id(2, oplog.MaxCount), 1, "XYZ", end)),
	} {
		t.Run(name, func(t *testing.T) {
			onTime, early := typed(1, "abc"), text.New()
			fails(t, onTime.Apply(update), text.ErrDamaged)
			err := early.Apply(update)
			holder := early.Fork()
			early = reload(early)
			if do(early.Merge(onTime), onTime.Merge(holder)); err == nil {
				fails(t, early.Refused(), text.ErrDamaged)
			}
			for _, doc := range []*text.Doc{onTime, early} {
				equal(t, "text", doc.String(), "abc")
				equal(t, "missing", doc.Missing(), nil)
			}
		})
	}
}

func TestAVersionWithARedundantHeadIsTheSameVersion(t *testing.T) {
	doc := typed(1, "abc")
	base := got(text.ParseVersion("vAAAAAAAAAAEAAAAAAAAAAAEC")) // operations 0 and 2
	cut := doc.Version()
	got(doc.Submit(base, ops(`[{"insert":"abc d"}]`)))
	do(doc.Compact(cut))
	equal(t, "text", reload(doc).String(), "abc d")
}

func TestUnsoundSnapshotsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*oplog.Snapshot){
		"":                     func(*oplog.Snapshot) {},
		"a clock near its end": func(s *oplog.Snapshot) { s.Heads[0].Lamport = oplog.MaxCount },
		"too many characters":  func(s *oplog.Snapshot) { s.Replicas[0].Chars = math.MaxInt32 },
		"no heads":             func(s *oplog.Snapshot) { s.Heads = nil },
		"a character twice":    func(s *oplog.Snapshot) { s.Order = append(s.Order, s.Order...) },
	} {
		doc := typed(1, "abc")
		do(doc.Compact(doc.Version()))
		snapshot, _, err := got(encoding.OpenFile(got(doc.MarshalBinary()), roomy)).History()
		do(err)
		spoil(snapshot)
		var w encoding.FileWriter
		w.Content(doc.Delta(), []byte(doc.String()))
		w.History(snapshot, nil)
		if _, err = text.Load(w.Finish(nil)); (err == nil) != (name == "") {
			t.Errorf("%q: got error %v", name, err)
		}
	}
}

func TestRepeatedDeletesCannotOutgrowTheFileLimit(t *testing.T) {
	limits := text.WithLimits(text.Limits{Size: 1 << 20})
	doc := text.New(limits)
	var deletes []oplog.Op
	for i := range uint64(200) {
		got(doc.ApplyDeltaAt(doc.Version(), ops(`[{"insert":"a"}]`), text.WithReplica(i)))
		deletes = append(deletes, oplog.Op{Target: oplog.CharID{Replica: i, Index: 1}, Len: 1, Kind: oplog.Delete})
	}
	var err error
	for i := uint64(1000); err == nil; i++ {
		err = doc.Apply(forge(oplog.Change{ID: id(i, 0), Parents: []oplog.ID{id(199, 0)}, Ops: slices.Repeat(deletes, 20)}))
	}
	fails(t, err, text.ErrLimit)
	equal(t, "version", reload(doc, limits).Version(), doc.Version())
}

func TestANewerFormatSaysSo(t *testing.T) {
	doc, next := sample(false)
	file := got(doc.MarshalBinary())
	file[fileMagic]++
	next[updateMagic]++
	_, err := text.Load(resealed(file))
	fails(t, err, text.ErrNewerFormat)
	fails(t, doc.Apply(resealed(next)), text.ErrNewerFormat)
}

func TestContentThatDisagreesWithHistoryIsRefused(t *testing.T) {
	changes := changesIn(got(typed(1, "abc").ChangesSince(text.Version{})))
	file := func(content string) []byte {
		var w encoding.FileWriter
		w.Content(ops(content), []byte(ops(content).Text()))
		w.History(nil, changes)
		return w.Finish(nil)
	}
	equal(t, "honest", got(text.Load(file(`[{"insert":"abc"}]`))).String(), "abc")
	for _, lie := range []string{`[{"insert":"abcd"}]`, `[{"insert":"abc","attributes":{"bold":true}}]`, `[{"insert":"ab"},{"insert":{"image":"x"}}]`} {
		_, err := text.Load(file(lie))
		fails(t, err, text.ErrDamaged)
	}
}

// TestDishonestUpdatesAreTreatedAlike points the operations of a real update at
// random characters and parents. Replicas that got everything else in different
// orders must all refuse it, or all end up the same.
func TestDishonestUpdatesAreTreatedAlike(t *testing.T) {
	accepted, refused := 0, 0
	forSeeds(t, 400, func(t *testing.T, r *rand.Rand) {
		g := newGroup(r)
		g.play(r, 30)
		liar := got(g.merged().ForkAt(pick(r, g.revisions).version, text.WithReplica(uint64(5*r.IntN(2)+4))))
		honest := update(liar, func() error { randomEdit(r, liar); randomEdit(r, liar); return nil })
		changes := changesIn(honest)
		anywhere := func() oplog.CharID { return oplog.CharID{Replica: uint64(r.IntN(2)), Index: int32(r.IntN(6))} }
		for _, c := range changes {
			if i := r.IntN(len(c.Ops)); !c.Ops[i].Kind.HasPayload() {
				c.Ops[i].Target = anywhere()
			} else if len(c.Payloads) > 0 {
				c.Payloads[0].Start, c.Payloads[0].End = oplog.Anchor{Char: anywhere()}, oplog.Anchor{Char: anywhere(), After: true}
			}
		}
		updates := append(slices.Clone(g.updates), forge(changes...))
		var first *text.Doc
		for range 4 {
			doc, faulted := text.New(), false
			for _, i := range r.Perm(len(updates)) {
				if err := doc.Apply(updates[i]); i == len(updates)-1 {
					faulted = err != nil
				} else {
					do(err)
				}
			}
			if first == nil {
				first = doc
				if exercise(t, doc); faulted || doc.Refused() != nil {
					refused++
				} else {
					accepted++
				}
			}
			same(t, "content", doc.Delta(), first.Delta())
			equal(t, "version", doc.Version(), first.Version())
		}
	})
	if total := accepted + refused; accepted < total/8 || refused < total/8 {
		t.Errorf("%d lies were accepted and %d refused; the test needs plenty of both", accepted, refused)
	}
}

func TestAWaitingUpdateThatNoLongerFitsDoesNotBlockLoading(t *testing.T) {
	limits := text.WithLimits(text.Limits{Size: 20_000})
	doc := typed(1, "abc").Fork(limits)
	ready, early := typing(id(2, 0), 3, strings.Repeat("x", 2000), id(1, 2)), typing(id(3, 0), 3, "y", id(9, 0))
	do(doc.Apply(forge(ready, early)))
	_, err := text.Load(got(doc.MarshalBinary()), text.WithLimits(text.Limits{Waiting: 4000}))
	fails(t, err, text.ErrLimit)

	do(doc.Insert(0, strings.Repeat("z", 2000)))
	loaded := reload(doc, limits)
	same(t, "content", loaded.Delta(), doc.Delta())
	fails(t, loaded.Refused(), text.ErrLimit)
}
