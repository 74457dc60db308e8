package reference_test

import (
	"slices"
	"testing"

	"github.com/descant-text/descant/conformance"
	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/reference"
	"github.com/descant-text/descant/delta"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var builtin = must(conformance.Load())

func caseNamed(t *testing.T, name string) conformance.Case {
	t.Helper()
	i := slices.IndexFunc(builtin, func(c conformance.Case) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("no case is named %q", name)
	}
	return builtin[i]
}

// Each broken engine passes a case that does not meet its fault, so that its
// failure is due to the fault alone.
func TestSuiteCatchesBrokenEngines(t *testing.T) {
	for name, test := range map[string]struct {
		engine reference.Broken
		caught string
		by     conformance.Check
	}{
		"integer indexes":      {reference.IntegerIndexes, "inserts at different places", conformance.Intent},
		"early delete dropped": {reference.EarlyDeleteDropped, "a delete may arrive before its insert", conformance.Convergence},
		"random sibling order": {reference.RandomSiblingOrder, "three words typed forwards", conformance.Authors},
		"breadth-first read":   {reference.BreadthFirstRead, "two words in an empty document", conformance.Intent},
		"no replica tie-break": {reference.NoReplicaTieBreak, "two words in an empty document", conformance.Commutativity},
		"marks as offsets":     {reference.MarksAsOffsets, "text added ahead of a concurrent mark", conformance.Intent},
		"marks by arrival":     {reference.MarksByArrival, "two colours on one word", conformance.Convergence},
		"links that grow":      {reference.LinksThatGrow, "concurrent typing at the end of a link", conformance.Intent},
	} {
		t.Run(name, func(t *testing.T) {
			cases := []conformance.Case{caseNamed(t, test.caught), caseNamed(t, "bold against overlapping italic")}
			report := must(conformance.Runner{Engine: test.engine}.Run(t.Context(), cases))
			if caught := report.Results[0]; caught.Status != conformance.Failed || caught.Checks[test.by].Failed == 0 {
				t.Errorf("the %s check missed it: %+v", test.by, caught.Checks)
			}
			if report.Results[1].Status != conformance.Passed {
				t.Errorf("it is broken in some other way too:\n%s", report.Findings())
			}
		})
	}
}

// The usual harness delivers in some order, sends everything again for good
// measure, and checks that the replicas agree.
func TestAHarnessThatResendsMissesFaults(t *testing.T) {
	for name, test := range map[string]struct {
		engine reference.Broken
		caught string
	}{
		"integer indexes":      {reference.IntegerIndexes, "inserts at different places"},
		"early delete dropped": {reference.EarlyDeleteDropped, "a delete may arrive before its insert"},
	} {
		t.Run(name, func(t *testing.T) {
			c := caseNamed(t, test.caught)
			updates := updatesOf(test.engine, c)
			backwards := slices.Clone(updates)
			slices.Reverse(backwards)
			a := contentAfter(test.engine, slices.Concat(updates, updates))
			b := contentAfter(test.engine, slices.Concat(backwards, updates))
			if !slices.Equal(a, b) {
				t.Errorf("the resending harness noticed: %s and %s", a, b)
			}
			if must(conformance.Runner{Engine: test.engine}.Run(t.Context(), []conformance.Case{c})).Cases.Failed != 1 {
				t.Error("the suite missed it too")
			}
		})
	}
}

// updatesOf plays a case that has no pulls.
func updatesOf(e engine.Engine, c conformance.Case) [][]byte {
	initial := must(must(e.Open(engine.Config{}, nil)).Edit(engine.Edit{Op: engine.Insert, Text: c.Initial}))
	updates, replicas := [][]byte{initial}, map[uint64]engine.Replica{}
	for _, step := range c.Steps {
		if replicas[step.Replica] == nil {
			replicas[step.Replica] = must(e.Open(engine.Config{ID: step.Replica}, initial))
		}
		updates = append(updates, must(replicas[step.Replica].Edit(step.Edit)))
	}
	return updates
}

func contentAfter(e engine.Engine, updates [][]byte) delta.Delta {
	r := must(e.Open(engine.Config{ID: 99}, nil))
	for _, update := range updates {
		must(0, r.Apply(update))
	}
	return must(r.Read()).Content
}
