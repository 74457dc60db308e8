// Package conformance is a test suite for engines that merge rich text.
//
// A case is a few edits on a few replicas, and the results that their authors
// would accept. The runner plays the edits, and then gives each update exactly
// once to a new replica, in every order:
//
//	replica 1: bold ───▶ update 1 ─┐   1, 2 ─▶ new replica ─▶ as expected?
//	replica 2: insert ─▶ update 2 ─┴─▶ 2, 1 ─▶ new replica ─▶ as expected?
//
// It never ends by sending everything again, which would hide a lost operation,
// and replicas that agree on a wrong result fail. Any engine can take part:
// through package engine in Go, or through [Start] in another language.
package conformance

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/delta"
)

// A Runner runs cases on an engine.
type Runner struct {
	Engine engine.Engine
	// Strict allows only the first result that a case lists, which is Descant's.
	Strict bool
	// Orders is the most delivery orders tried for a case; past it they are
	// sampled. Zero means 720, which is every order of six updates.
	Orders int
	// Seed decides the samples.
	Seed uint64
}

// Run returns an error only if there are no cases, ctx ends or the engine's
// process stops. Whatever else goes wrong is a failure in the report.
func (r Runner) Run(ctx context.Context, cases []Case) (Report, error) {
	if len(cases) == 0 {
		return Report{}, ErrNoCases
	}
	results := make([]Result, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range cases {
		group.Go(func() (err error) {
			results[i], err = r.run(ctx, c)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Report{}, err
	}
	return newReport(r.Engine.Name(), results), nil
}

// A trial is one case being run on one engine.
type trial struct {
	*history
	Result
	orders int
	random *rand.Rand
	fatal  error
}

func (r Runner) run(ctx context.Context, c Case) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	h, err := play(r.Engine, c)
	defer h.close()
	t := &trial{
		history: h,
		Result:  Result{Case: c, Name: c.Name, Tag: c.Tag, Status: Passed, Checks: map[Check]Count{}},
		orders:  cmp.Or(r.Orders, 720),
		random:  rand.New(rand.NewPCG(r.Seed, uint64(len(c.Steps)))),
	}
	for _, m := range h.moments {
		t.Shown = append(t.Shown, m.State)
	}
	if err == nil {
		t.Got, err = h.read(nil, h.updates)
	}
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		t.Status, t.Lacks = Unsupported, err.Error()
	case err != nil:
		t.count(Authors, nil, engine.State{}, engine.State{}, err)
	default:
		t.checkAll(c.expected(t.Got, r.Strict))
	}
	return t.Result, t.fatal
}

// expected returns the allowed result that got is to be compared with.
func (c Case) expected(got engine.State, strict bool) (want engine.State) {
	if len(c.Expect) > 0 {
		want.Content = c.Expect[0]
	}
	if len(c.Fields) > 0 {
		want.Fields = c.Fields[0]
	}
	if strict {
		return want
	}
	if slices.ContainsFunc(c.Expect, func(d delta.Delta) bool { return got.Same(engine.State{Content: d, Fields: got.Fields}) }) {
		want.Content = got.Content
	}
	if slices.Contains(c.Fields, got.Fields) {
		want.Fields = got.Fields
	}
	return want
}

// count tallies one run of a check, and keeps the first failure of each check.
func (t *trial) count(check Check, order []*update, want, got engine.State, err error) {
	count := t.Checks[check]
	switch {
	case errors.Is(err, ErrEngineStopped):
		t.fatal = err
	case errors.Is(err, errors.ErrUnsupported):
		count.Unsupported++
	case err == nil && got.Same(want):
		count.Passed++
	default:
		if count.Failed++; count.Failed == 1 {
			t.Status, t.Failures = Failed, append(t.Failures, newFailure(check, order, want, got, err))
		}
	}
	t.Checks[check] = count
}
