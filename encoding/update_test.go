package encoding

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

var testLimits = Limits{Size: 1 << 20, Value: 100}

// The bytes were worked out from docs/format.md, where they stand as its examples.
func TestTheDocumentedUpdates(t *testing.T) {
	typed := oplog.Change{ID: oplog.ID{Replica: 7}, Ops: []oplog.Op{{Kind: oplog.Insert, Len: 2}}, Text: []byte("hi")}
	bold := typed
	bold.Ops = []oplog.Op{typed.Ops[0], {Kind: oplog.Mark, Len: 1}}
	bold.Payloads = []oplog.Payload{{
		Key: "bold", Value: delta.Bool(true),
		Start: oplog.Anchor{Char: oplog.CharID{Replica: 7, Index: 1}}, End: oplog.Anchor{Char: oplog.EndID},
	}}
	for spelling, change := range map[string]oplog.Change{
		"dc 01 04 6869 16 00 0000000000000007 00 02 04 08 05 06 00 02 06 00 00 14 04 626f6c64 04 74727565": bold,
		"dd 01 00 0000000000000007 00 01 08 00 6869":                                                       typed,
	} {
		want, err := hex.DecodeString(strings.ReplaceAll(spelling, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		want = binary.BigEndian.AppendUint32(want, crc32.Checksum(want, crc32.MakeTable(crc32.Castagnoli)))
		if got := EncodeUpdate([]oplog.Change{change}); !slices.Equal(got, want) {
			t.Fatalf("got % x, want % x", got, want)
		}
		decodesTo(t, want, []oplog.Change{change})
	}
}

func decodesTo(t *testing.T, update []byte, want []oplog.Change) {
	t.Helper()
	got, err := DecodeUpdate(update, Limits{Size: 1 << 30, Value: 100})
	if err != nil {
		t.Fatal(err)
	}
	defer got.Release()
	if diff := cmp.Diff(want, got.Changes, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// The tight loops and the general ones hand over to each other at any op, and
// a number's tail may take any size.
func TestOpsOfEverySizeComeBack(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		anySize := func(bits int) int32 { return 1 + r.Int32N(1<<r.IntN(bits)) }
		c := oplog.Change{ID: oplog.ID{Replica: 1, Seq: int(anySize(30))}, Chars: anySize(30)}
		for range anySize(9) {
			op := oplog.Op{Target: oplog.CharID{Replica: uint64(1 + r.IntN(20)/19), Index: anySize(31)}, Len: anySize(21), Kind: oplog.Delete}
			switch r.IntN(8) {
			case 0, 1, 2:
				op.Kind, op.Len = oplog.Insert, anySize(12)
				c.Text = append(c.Text, strings.Repeat([]string{"a", "é"}[r.IntN(2)], int(op.Len))...)
			case 3, 4:
				op.Kind = oplog.Backspace
			case 5:
				op = oplog.Op{Kind: oplog.Join, Len: 1}
			}
			c.Ops = append(c.Ops, op)
		}
		decodesTo(t, EncodeUpdate([]oplog.Change{c}), []oplog.Change{c})
	}
}

func TestAFewBytesCannotClaimMuchMemory(t *testing.T) {
	for name, c := range map[string]oplog.Change{
		"a run of deletes": {Ops: []oplog.Op{{Kind: oplog.Delete, Len: 1 << 30}}},
		"many operations":  {Ops: slices.Repeat([]oplog.Op{{Kind: oplog.Join, Len: 1}}, 100_000)},
		"a long value": {
			Ops:      []oplog.Op{{Kind: oplog.Field, Len: 1}},
			Payloads: []oplog.Payload{{Key: "k", Value: delta.String(strings.Repeat("x", 100))}},
		},
	} {
		update := EncodeUpdate([]oplog.Change{c})
		if _, err := DecodeUpdate(update, testLimits); !errors.Is(err, oplog.ErrLimit) || len(update) > 200 {
			t.Errorf("%s: %d bytes, error %v", name, len(update), err)
		}
	}
}
