package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/descant-text/descant/internal/memory"
)

type growthCommand struct {
	Workloads []string `arg:"" optional:"" help:"Workloads to run, by name. The default is all."`
	Scale     float64  `default:"1" help:"Multiply every size by this."`
}

// maxGrowth is how many times the cost may grow when the size grows ten times.
const maxGrowth = 15

// A trial is work that has been prepared, and can be run once.
type trial struct {
	work  func() error // is timed
	check func() error // is not
}

// A cost is the median time and allocation of a trial.
type cost struct{ seconds, bytes float64 }

// cost runs fresh trials until the budget is spent, and checks each one.
func (b budget) cost(prepare func() (trial, error)) (cost, error) {
	var times, sizes samples
	round := func() error {
		t, err := prepare()
		if err != nil {
			return err
		}
		before := memory.Allocated()
		if err := times.time(t.work); err != nil {
			return err
		}
		sizes = append(sizes, float64(memory.Allocated()-before))
		return t.check()
	}
	if err := round(); err != nil {
		return cost{}, err
	}
	times, sizes = nil, nil // that was the warm-up
	if err := b.repeat(round); err != nil {
		return cost{}, err
	}
	return cost{times.median(), sizes.median()}, nil
}

func (c *growthCommand) Run(out io.Writer, b budget) error {
	chosen, err := choose(workloads, c.Workloads)
	if err != nil {
		return err
	}
	printHeader(out, "Workload", "n", "Time at n", "At 10n", "Growth", "Allocated at n", "At 10n", "Growth", "Within "+showRatio(maxGrowth))
	var failures []error
	for _, w := range chosen {
		n := max(int(float64(w.size)*c.Scale), 10)
		small, smallErr := b.cost(func() (trial, error) { return w.prepare(n) })
		large, largeErr := b.cost(func() (trial, error) { return w.prepare(10 * n) })
		if err := errors.Join(smallErr, largeErr); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", w, err))
			continue
		}
		slower, larger := large.seconds/small.seconds, large.bytes/small.bytes
		printLine(out, w.name, strconv.Itoa(n),
			showTime(small.seconds), showTime(large.seconds), showRatio(slower),
			showSize(small.bytes), showSize(large.bytes), showRatio(larger),
			showMet(max(slower, larger) <= maxGrowth))
	}
	return errors.Join(failures...)
}
