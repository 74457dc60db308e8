package conformance_test

import (
	"slices"
	"testing"

	"github.com/descant-text/descant/conformance"
	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/reference"
)

func builtinCases(t *testing.T) []conformance.Case {
	t.Helper()
	cases, err := conformance.Load()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func mustPass(t *testing.T, report conformance.Report) {
	t.Helper()
	if report.Cases.Passed != len(report.Results) {
		t.Errorf("%+v\n%s", report.Cases, report.Findings())
	}
}

func TestBuiltinCasesPass(t *testing.T) {
	for _, e := range []engine.Engine{conformance.Descant{}, reference.Engine{}} {
		t.Run(e.Name(), func(t *testing.T) {
			mustPass(t, run(t, conformance.Runner{Engine: e, Strict: true}, builtinCases(t)))
		})
	}
}

func TestBuiltinCasesExplainThemselves(t *testing.T) {
	cases, names := builtinCases(t), map[string]bool{}
	if len(cases) < 120 {
		t.Errorf("there are %d cases, want at least 120", len(cases))
	}
	for _, c := range cases {
		if c.Intent == "" || c.Tag == "" || names[c.Name] {
			t.Errorf("%q needs an intent, a tag and a name of its own", c.Name)
		}
		names[c.Name] = true
	}
}

// An engine may break ties the other way, so a case must allow what Descant
// gives when the replicas trade ids.
func TestBuiltinCasesHoldForAnyReplicaIDs(t *testing.T) {
	cases := builtinCases(t)
	for _, ids := range [][]uint64{{0, 1, 3, 2, 4, 5}, {0, 2, 1, 3, 5, 4}, {0, 2, 3, 1, 4, 5}, {0, 4, 1, 2, 3, 5}, {0, 5, 4, 3, 2, 1}} {
		renamed := slices.Clone(cases)
		for i := range renamed {
			steps := slices.Clone(renamed[i].Steps)
			for j, step := range steps {
				steps[j].Replica, steps[j].Peer = ids[step.Replica], ids[step.Peer]
			}
			renamed[i].Steps = steps
		}
		mustPass(t, run(t, conformance.Runner{Engine: conformance.Descant{}, Orders: 2}, renamed))
	}
}
