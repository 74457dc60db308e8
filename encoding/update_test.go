package encoding

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

var testLimits = Limits{Size: 1 << 20, Value: 100}

// The bytes were worked out from docs/format.md, where they stand as its example.
func TestTheDocumentedUpdate(t *testing.T) {
	changes := []oplog.Change{{
		ID:   oplog.ID{Replica: 7},
		Ops:  []oplog.Op{{Kind: oplog.Insert, Len: 2}, {Kind: oplog.Mark, Len: 1}},
		Text: "hi",
		Payloads: []oplog.Payload{{
			Key: "bold", Value: delta.Bool(true),
			Start: oplog.Anchor{Char: oplog.CharID{Replica: 7, Index: 1}}, End: oplog.Anchor{Char: oplog.EndID},
		}},
		Parents: []oplog.ID{},
	}}
	body, err := hex.DecodeString(strings.ReplaceAll("82 00 85 4b 00 0000000000000007 00 02 42 08 05 43 00 02 06 42 6869 4a 04 626f6c64 04 74727565", " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	update, err := EncodeUpdate(changes)
	if err != nil || update[0] != 0xdc || update[1] != 1 || !slices.Equal(update[6:], body) {
		t.Fatalf("got % x, %v; want the body % x", update, err, body)
	}
	decoded, err := DecodeUpdate(update, testLimits)
	if diff := cmp.Diff(changes, decoded); err != nil || diff != "" {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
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
		update, err := EncodeUpdate([]oplog.Change{c})
		if err == nil {
			_, err = DecodeUpdate(update, testLimits)
		}
		if !errors.Is(err, oplog.ErrLimit) || len(update) > 200 {
			t.Errorf("%s: %d bytes, error %v", name, len(update), err)
		}
	}
}
