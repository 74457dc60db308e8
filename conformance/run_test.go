package conformance_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/conformance"
	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/delta"
)

// tampered is Descant with some methods of its replicas replaced.
type tampered func(r engine.Replica) engine.Replica

func (tampered) Name() string { return "Tampered" }

func (wrap tampered) Open(config engine.Config, file []byte) (engine.Replica, error) {
	r, err := conformance.Descant{}.Open(config, file)
	return wrap(r), err
}

// A recorder notes what it is given, and hands that to done when it is closed.
type recorder struct {
	engine.Replica
	given []string
	done  func([]string)
}

func (r *recorder) Apply(update []byte) error {
	r.given = append(r.given, string(update))
	return r.Replica.Apply(update)
}

func (r *recorder) Close() { r.done(r.given) }

func TestEveryOrderIsDeliveredExactlyOnce(t *testing.T) {
	const updates, orders = 5, 120
	var deliveries [][]string
	spy := tampered(func(r engine.Replica) engine.Replica {
		return &recorder{Replica: r, done: func(given []string) { deliveries = append(deliveries, given) }}
	})
	run(t, conformance.Runner{Engine: spy}, mustParse(t, plainCase))
	distinct := map[string]bool{}
	for _, given := range deliveries[1 : 1+orders] { // the first finds the result to compare with
		if unique := slices.Compact(slices.Sorted(slices.Values(given))); len(given) != updates || len(unique) != updates {
			t.Fatalf("a replica got %d updates, %d of them different", len(given), len(unique))
		}
		distinct[strings.Join(given, "")] = true
	}
	if len(distinct) != orders {
		t.Errorf("%d different orders, want %d", len(distinct), orders)
	}
}

type (
	repeatsRefused struct {
		engine.Replica
		seen map[string]bool
	}
	mergeIgnored struct{ engine.Replica }
	saveEmpty    struct{ engine.Replica }
	saveLacking  struct{ engine.Replica }
	editLacking  struct{ engine.Replica }
)

func (r repeatsRefused) Apply(update []byte) error {
	if r.seen[string(update)] {
		return errors.New("seen before")
	}
	r.seen[string(update)] = true
	return r.Replica.Apply(update)
}

func (mergeIgnored) Merge([]byte) error              { return nil }
func (saveEmpty) Merge([]byte) error                 { return errors.ErrUnsupported }
func (saveEmpty) Save() ([]byte, error)              { return nil, nil }
func (saveLacking) Save() ([]byte, error)            { return nil, errors.ErrUnsupported }
func (editLacking) Edit(engine.Edit) ([]byte, error) { return nil, errors.ErrUnsupported }

func TestChecksFailSeparately(t *testing.T) {
	for _, test := range []struct {
		engine tampered
		status conformance.Status
		failed []conformance.Check
	}{
		{
			func(r engine.Replica) engine.Replica { return repeatsRefused{r, map[string]bool{}} },
			conformance.Failed, []conformance.Check{conformance.Idempotence, conformance.Duplicates},
		},
		{func(r engine.Replica) engine.Replica { return mergeIgnored{r} }, conformance.Failed, []conformance.Check{conformance.Associativity}},
		{func(r engine.Replica) engine.Replica { return saveEmpty{r} }, conformance.Failed, []conformance.Check{conformance.Reload}},
		{func(r engine.Replica) engine.Replica { return saveLacking{r} }, conformance.Passed, nil},
		{func(r engine.Replica) engine.Replica { return editLacking{r} }, conformance.Unsupported, nil},
	} {
		result := run(t, conformance.Runner{Engine: test.engine}, mustParse(t, plainCase)).Results[0]
		var failed []conformance.Check
		for _, failure := range result.Failures {
			failed = append(failed, failure.Check)
		}
		if result.Status != test.status || !slices.Equal(failed, test.failed) {
			t.Errorf("%T: %s, failing %v; want %s, failing %v", test.engine(nil), result.Status, failed, test.status, test.failed)
		}
	}
}

func TestOnlyAStrictRunNeedsTheFirstResult(t *testing.T) {
	cases := mustParse(t, plainCase)
	cases[0].Expect = append([]delta.Delta{{{Insert: "hens"}}}, cases[0].Expect...)
	mustPass(t, run(t, conformance.Runner{Engine: conformance.Descant{}}, cases))

	findings := run(t, conformance.Runner{Engine: conformance.Descant{}, Strict: true}, cases).Findings()
	for _, want := range []string{"bold grows at its end", "intent, in the order [0 1 2 3 5]", `"hens"`, `"oxes"`} {
		if !strings.Contains(findings, want) {
			t.Errorf("no %s in:\n%s", want, findings)
		}
	}
}

func TestFieldsAndStepsAreChecked(t *testing.T) {
	for _, step := range []string{
		`{"replica": 1, "op": "field", "key": "title", "value": "unexpected"}`,
		`{"replica": 1, "op": "pull", "peer": 0, "shows": [{"insert": "y"}]}`,
	} {
		cases := mustParse(t, `[{"name": "n", "initial": "x", "steps": [`+step+`], "expect": [[{"insert": "x"}]]}]`)
		if run(t, conformance.Runner{Engine: conformance.Descant{}}, cases).Cases.Failed != 1 {
			t.Errorf("passed with %s", step)
		}
	}
}

func TestARunNeedsCases(t *testing.T) {
	if _, err := (conformance.Runner{Engine: conformance.Descant{}}).Run(t.Context(), nil); !errors.Is(err, conformance.ErrNoCases) {
		t.Errorf("got %v", err)
	}
}
