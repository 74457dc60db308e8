package text_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/memory"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/text"
)

// forgeFile returns a file with some text, all visible, and any history.
func forgeFile(visible string, changes ...oplog.Change) []byte {
	var w encoding.FileWriter
	w.Content(delta.Delta{{Insert: visible}}, []byte(visible))
	w.History(nil, changes)
	return w.Finish(nil)
}

func TestAShortFileCannotClaimMuchMemory(t *testing.T) {
	// claiming returns an envelope whose first column is packed, and says that it is large.
	claiming := func(preamble string, rest ...byte) []byte {
		column := append(binary.AppendUvarint(nil, 200<<20), "not zstd"...)
		return resealed(slices.Concat([]byte(preamble), []byte{byte(2*len(column) + 1)}, column, rest, make([]byte, 4)))
	}
	file := claiming("\x89Descant\x01", 8, 0x80, 0x80, 0x80, 0x64) // all of it is visible
	untyped := forgeFile("x",
		oplog.Change{ID: oplog.ID{Replica: 1}, Ops: []oplog.Op{{Kind: oplog.Insert, Len: 50 << 20}}},
		oplog.Change{ID: oplog.ID{Replica: 2}, Ops: []oplog.Op{{Kind: oplog.Insert, Len: 1}}})
	errOf := func(_ any, err error) error { return err }
	for name, read := range map[string]func() error{
		"update":  func() error { return text.New().Apply(claiming("\xdc\x01")) },
		"content": func() error { return errOf(text.Content(file)) },
		"text":    func() error { return errOf(text.Load(file)) },
		"history": func() error { return errOf(text.Load(untyped)) },
	} {
		before := memory.Allocated()
		fails(t, read(), text.ErrDamaged)
		if took := memory.Allocated() - before; took > 1<<20 {
			t.Errorf("%s: refusing it took %d bytes", name, took)
		}
	}
}

// The race detector shows if text is still being unpacked.
func TestARefusedFileIsTheCallersAgain(t *testing.T) {
	orphan := oplog.Change{Parents: []oplog.ID{{Replica: 1}}, Ops: []oplog.Op{{Kind: oplog.Join, Len: 1}}}
	file := forgeFile(prose(rand.New(rand.NewPCG(1, 1)), 200_000), orphan)
	for range 20 {
		lent := slices.Clone(file)
		_, err := text.Load(lent)
		fails(t, err, text.ErrDamaged)
		copy(lent, make([]byte, len(lent)))
	}
}

func TestAFileThatLoadsGivesItsContentAtAnyLimit(t *testing.T) {
	doc := typed(1, prose(rand.New(rand.NewPCG(1, 1)), 30_000))
	do(doc.Mark(0, 1, "link", strings.Repeat("x", 500_000)))
	file, loads := got(doc.MarshalBinary()), 0
	for size := 490_000; size < 530_000; size += 2000 {
		limits := text.WithLimits(text.Limits{Size: size})
		if _, err := text.Load(file, limits); err == nil {
			loads++
			same(t, "content", got(text.Content(file, limits)), doc.Delta())
		} else {
			fails(t, err, text.ErrLimit)
		}
	}
	if loads == 0 {
		t.Error("no limit was high enough")
	}
}

func TestAFileCannotHideAnEditAmongItsWaitingUpdates(t *testing.T) {
	var w encoding.FileWriter
	w.Content(nil, nil)
	_, err := text.Load(w.Finish([][]oplog.Change{changesIn(got(typed(1, "hidden").ChangesSince(text.Version{})))}))
	fails(t, err, text.ErrDamaged)
}

// A replica that starts over under its old id may type what an update waits for.
func TestTypingReleasesAWaitingUpdate(t *testing.T) {
	peer := typed(1, "abc").Fork(text.WithReplica(2))
	doc := text.New(text.WithReplica(1))
	do(doc.Apply(update(peer, func() error { return peer.Insert(3, "!") })))
	do(doc.Insert(0, "a"), doc.Insert(1, "b"), doc.Insert(2, "c"))
	equal(t, "text", doc.String(), "abc!")
	equal(t, "reloaded", reload(doc).String(), "abc!")
}
