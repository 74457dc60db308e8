package conformance_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/conformance"
)

// The wanted values are the algorithms' known properties, not copies of a run.
func TestCompareFindsWhatEachAlgorithmIsKnownFor(t *testing.T) {
	if testing.Short() {
		t.Skip("the baselines are slow")
	}
	comparison, err := conformance.Compare(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	type traits struct {
		Interleaves [3]bool // forwards, backwards, across replicas
		Nodes       [2]int  // with half and with all of 5 × 200 characters deleted
		LongIDs     bool    // they grow as text is prepended
	}
	got := map[string]traits{}
	for _, m := range comparison {
		if !m.Converges {
			t.Errorf("%s does not converge", m.Algorithm)
		}
		got[m.Algorithm] = traits{
			[3]bool{m.Interleaved.Forwards > 0, m.Interleaved.Backwards > 0, m.Interleaved.AcrossReplicas > 0},
			[2]int{m.Nodes.EveryOther, m.Nodes.All},
			m.IDBytes.Prepend > 3,
		}
	}
	dense := traits{[3]bool{true, true, true}, [2]int{500, 0}, true}
	want := map[string]traits{
		"Fractional indexing": dense,
		"Logoot":              dense,
		"LSEQ":                dense,
		"RGA":                 {[3]bool{false, true, true}, [2]int{1000, 1000}, false},
		"Block-wise RGA":      {[3]bool{false, true, true}, [2]int{1000, 5}, false},
		"YATA":                {[3]bool{false, false, true}, [2]int{1000, 1000}, false},
		"Descant":             {[3]bool{false, false, false}, [2]int{1000, 5}, false},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
