package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
)

type compareCommand struct {
	Rows    []string `help:"Rows to measure: ${rows}."`
	Traces  []string `help:"Traces to run, by name. The default is all in DESCANT_DATA."`
	Engines []string `help:"Engines to run: ${engines}."`
	SVG     string   `placeholder:"FILE" help:"Write a chart of the ratios."`
}

// An engine does jobs. It returns no result for a row that it cannot do.
type engine struct {
	name   string
	run    func(job) ([]result, error)
	isPeer bool
}

func (e engine) String() string { return e.name }

const descant = "descant"

var engines = []engine{
	{name: descant, run: runDescant},
	peer("diamond-types"),
	peer("loro"),
	peer("yjs"),
	peer("automerge"),
	{name: "gap-buffer", run: runGapBuffer},
}

// A job asks an engine for some rows of a script.
type job struct {
	*script
	Rows   []string
	budget budget
}

func (j job) wants(row string) bool { return slices.Contains(j.Rows, row) }

// A result is what one way of doing a row measured, and the content it came to.
type result struct {
	Row, Way string
	Samples  samples
	Content  delta.Delta
	Stopped  bool // it took too long: the samples are lower bounds, and there is no content
}

func (c *compareCommand) Run(out io.Writer, b budget) error {
	chosenRows, rowsErr := choose(rows, c.Rows)
	chosenEngines, enginesErr := choose(engines, c.Engines)
	traces, tracesErr := corpus.ReadTraces(c.Traces...)
	if err := errors.Join(rowsErr, enginesErr, tracesErr); err != nil {
		return err
	}
	table := comparison{rows: chosenRows, engines: chosenEngines, figures: map[place]figure{}}
	var failures []error
	for _, trace := range traces {
		failures = append(failures, table.measure(trace, b))
	}
	table.print(out)
	if c.SVG != "" {
		failures = append(failures, os.WriteFile(c.SVG, table.chart(), 0o644))
	}
	return errors.Join(failures...)
}

// A comparison holds each engine's best figure for each row and trace.
type comparison struct {
	rows    []row
	engines []engine
	traces  []string
	figures map[place]figure
}

type place struct{ row, trace, engine string }

type figure struct {
	value   float64
	way     string
	atLeast bool
}

// measure runs the engines in turn on each script of a trace, so that figures
// that are compared are taken close together.
func (c *comparison) measure(trace corpus.Trace, b budget) error {
	c.traces = append(c.traces, trace.Name)
	var failures []error
	for _, s := range scriptsOf(trace) {
		j := job{script: &s, budget: b}
		for _, r := range c.rows {
			if slices.Contains(r.kinds, s.Kind) {
				j.Rows = append(j.Rows, r.name)
			}
		}
		if len(j.Rows) == 0 {
			continue
		}
		for _, e := range c.engines {
			start := time.Now()
			if err := c.run(e, j); err != nil {
				failures = append(failures, fmt.Errorf("%s on %s: %w", e, s.trace, err))
			}
			fmt.Fprintf(os.Stderr, "%s, %s, %s: %.1f s\n", s.trace, s.Kind, e, time.Since(start).Seconds())
		}
	}
	return errors.Join(failures...)
}

// run keeps the figures of those results of a job that are right.
func (c *comparison) run(e engine, j job) error {
	results, err := e.run(j)
	if err != nil {
		return err
	}
	var failures []error
	for _, r := range results {
		if err := j.check(r, !e.isPeer); err != nil && !r.Stopped {
			failures = append(failures, fmt.Errorf("row %s %s: %w", r.Row, r.Way, err))
			continue
		}
		at, value := place{r.Row, j.trace, e.name}, r.Samples.median()
		if best, ok := c.figures[at]; !ok || value < best.value {
			c.figures[at] = figure{value, r.Way, r.Stopped}
		}
	}
	return errors.Join(failures...)
}
