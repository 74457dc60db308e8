package conformance_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/conformance"
	"github.com/descant-text/descant/conformance/engine"
)

func randomCases(t *testing.T, n, updates int) []conformance.Case {
	t.Helper()
	cases := make([]conformance.Case, n)
	for i := range cases {
		var err error
		if cases[i], err = conformance.Random(uint64(i), updates); err != nil {
			t.Fatal(err)
		}
	}
	return cases
}

// mustAgree reports the first history on which the engine and the reference differ, shrunk.
func mustAgree(t *testing.T, runner conformance.Runner, cases []conformance.Case) conformance.Report {
	t.Helper()
	report := run(t, runner, cases)
	if i := slices.IndexFunc(report.Results, func(r conformance.Result) bool { return r.Status != conformance.Passed }); i >= 0 {
		small, err := runner.Shrink(t.Context(), cases[i])
		if err != nil {
			t.Fatal(err)
		}
		file, _ := json.Marshal([]conformance.Case{small})
		t.Fatalf("%+v; the first, shrunk:\n%s\n%s", report.Cases, file, run(t, runner, []conformance.Case{small}).Findings())
	}
	return report
}

func run(t *testing.T, runner conformance.Runner, cases []conformance.Case) conformance.Report {
	t.Helper()
	report, err := runner.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// effort scales a number of histories down for -short, which suits wasm and the race detector.
func effort(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

func TestDescantEqualsTheReference(t *testing.T) {
	runner := conformance.Runner{Engine: conformance.Descant{}, Orders: 4}
	mustAgree(t, runner, randomCases(t, effort(400), 10))
	mustAgree(t, runner, randomCases(t, effort(20), 60))
}

func TestSixUpdatesMergeInEveryOrder(t *testing.T) {
	logs := effort(400)
	report := mustAgree(t, conformance.Runner{Engine: conformance.Descant{}}, randomCases(t, logs, 6))
	if got, want := report.Checks[conformance.Convergence], (conformance.Count{Passed: logs * 720}); got != want {
		t.Errorf("orders: %+v, want %+v", got, want)
	}
}

func TestRandomHistoriesUseEveryKindOfStep(t *testing.T) {
	seen := map[engine.Op]bool{}
	for _, c := range randomCases(t, 40, 10) {
		for _, step := range c.Steps {
			seen[step.Op] = true
		}
	}
	want := []engine.Op{"delete", "delta", "embed", "field", "insert", "mark", "pull", "replace", "unmark"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(seen))); diff != "" {
		t.Error(diff)
	}
}

// growingLinks is Descant with a fault that takes a link and an insert to show.
type growingLinks struct{ conformance.Descant }

func (e growingLinks) Open(config engine.Config, file []byte) (engine.Replica, error) {
	rules := map[string]engine.Rule{"link": engine.After}
	maps.Copy(rules, config.Rules)
	return e.Descant.Open(engine.Config{ID: config.ID, Rules: rules}, file)
}

func TestShrinkLeavesASmallCaseFileThatStillFails(t *testing.T) {
	broken := conformance.Runner{Engine: growingLinks{}, Orders: 2}
	cases := randomCases(t, 30, 15)
	i := slices.IndexFunc(run(t, broken, cases).Results, func(r conformance.Result) bool { return r.Status == conformance.Failed })
	if i < 0 {
		t.Fatal("no history shows the fault")
	}
	small, err := broken.Shrink(t.Context(), cases[i])
	if err != nil {
		t.Fatal(err)
	}
	file, err := json.Marshal([]conformance.Case{small})
	if err != nil {
		t.Fatal(err)
	}
	reread := mustParse(t, string(file))
	if len(small.Steps) > 3 || run(t, broken, reread).Cases.Failed != 1 {
		t.Errorf("want at most 3 steps that fail, got %s", file)
	}
	mustPass(t, run(t, conformance.Runner{Engine: conformance.Descant{}}, reread))
}
