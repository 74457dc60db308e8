package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/descant-text/descant/conformance"
)

// builtinEngine is the --engine that is no command.
const builtinEngine = "descant"

type conformanceCommand struct {
	Paths    []string      `arg:"" optional:"" name:"file-or-folder" help:"Case files, or folders of them. The default is the built-in cases."`
	Engines  []string      `name:"engine" sep:"none" placeholder:"COMMAND" help:"Test the engine that this shell command starts, or this one if it is 'descant'. Repeat it for several."`
	Timeout  time.Duration `default:"30s" help:"Give up on an engine that takes longer over one answer."`
	Random   *int          `placeholder:"N" help:"Check N random histories against the reference model, and shrink the first failure to a case file."`
	Seed     uint64        `default:"1" help:"Decides the random histories and the sampled orders."`
	Failures string        `type:"existingdir" default:"." placeholder:"FOLDER" help:"Where --random writes its case file. The default is the current folder."`
	Compare  bool          `help:"Measure Descant's sequence beside six other algorithms."`
	Report   string        `placeholder:"FILE" help:"Also write the results as one HTML page."`
	JSON     bool          `help:"Print the results as JSON."`
}

func (*conformanceCommand) Help() string {
	return `Examples:

  descant conformance
  descant conformance my-cases/ --json
  descant conformance --random 200 --seed 7
  descant conformance --compare
  descant conformance --engine descant --engine "node yjs.js" --report report.html`
}

// suiteResults is what --json prints.
type suiteResults struct {
	Reports    []conformance.Report   `json:"reports,omitempty"`
	Comparison conformance.Comparison `json:"comparison,omitempty"`
}

func (c *conformanceCommand) Run(ctx context.Context, std streams) (err error) {
	var results suiteResults
	if onlyCompare := c.Compare && c.Paths == nil && c.Engines == nil && c.Random == nil && c.Report == ""; !onlyCompare {
		if results.Reports, err = c.runEngines(ctx, std); err != nil {
			return err
		}
	}
	if c.Compare {
		if results.Comparison, err = conformance.Compare(ctx); err != nil {
			return err
		}
	}
	if err := errors.Join(c.print(std, results), c.writeReport(results)); err != nil {
		return err
	}
	for _, report := range results.Reports {
		switch {
		case report.Cases.Failed > 0:
			err = errFindings
		case report.Cases.Passed == 0:
			fmt.Fprintf(std.err, "descant: %s supports none of the cases\n", report.Engine)
			err = errFindings
		}
	}
	return err
}

func (c *conformanceCommand) cases() ([]conformance.Case, error) {
	switch {
	case c.Random == nil:
		return conformance.Load(c.Paths...)
	case c.Paths != nil:
		return nil, errors.New("--random makes its own cases: give it no files")
	case *c.Random < 1:
		return nil, fmt.Errorf("--random %d: %w", *c.Random, conformance.ErrNoCases)
	}
	var cases []conformance.Case
	for i := range uint64(*c.Random) {
		// A history depends on its own seed alone, so that it can be run again by itself.
		seed := c.Seed + i
		history, err := conformance.Random(seed, 3+int(seed%12))
		if err != nil {
			return nil, err
		}
		cases = append(cases, history)
	}
	return cases, nil
}

func (c *conformanceCommand) runEngines(ctx context.Context, std streams) (reports []conformance.Report, err error) {
	cases, err := c.cases()
	if err != nil {
		return nil, err
	}
	if c.Engines == nil {
		c.Engines = []string{builtinEngine}
	}
	for _, command := range c.Engines {
		report, err := c.runEngine(ctx, std, command, cases)
		if err != nil {
			return nil, fmt.Errorf("engine %q: %w", command, err)
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func (c *conformanceCommand) runEngine(ctx context.Context, std streams, command string, cases []conformance.Case) (conformance.Report, error) {
	runner := conformance.Runner{Engine: conformance.Descant{}, Strict: true, Seed: c.Seed}
	if command == builtinEngine {
		return c.runCases(ctx, runner, cases)
	}
	cmd := exec.Command("sh", "-c", command)
	if runtime.GOOS == "windows" {
		cmd = exec.Command("cmd", "/C", command)
	}
	cmd.Stderr = std.err
	process, err := conformance.Start(ctx, cmd, c.Timeout)
	if err != nil {
		return conformance.Report{}, err
	}
	runner.Engine, runner.Strict = process, false
	report, err := c.runCases(ctx, runner, cases)
	return report, errors.Join(err, process.Close())
}

func (c *conformanceCommand) runCases(ctx context.Context, runner conformance.Runner, cases []conformance.Case) (conformance.Report, error) {
	report, err := runner.Run(ctx, cases)
	failed := slices.IndexFunc(report.Results, func(r conformance.Result) bool { return r.Status == conformance.Failed })
	if err != nil || failed < 0 || c.Random == nil {
		return report, err
	}
	small, err := runner.Shrink(ctx, cases[failed])
	if err != nil {
		return report, err
	}
	file, err := json.MarshalIndent([]conformance.Case{small}, "", "  ")
	if err != nil {
		return report, err
	}
	// The name comes from the content, so that it never replaces a different failure.
	path := filepath.Join(c.Failures, fmt.Sprintf("failure-%08x.json", crc32.ChecksumIEEE(file)))
	report.Shrunk = path
	return report, writeFile(path, append(file, '\n'))
}

func (c *conformanceCommand) print(std streams, results suiteResults) error {
	for _, report := range results.Reports {
		fmt.Fprint(std.err, report.Findings())
	}
	if c.JSON {
		return json.NewEncoder(std.out).Encode(results)
	}
	for i, report := range results.Reports {
		if err := report.WriteText(std.out); err != nil {
			return err
		}
		if i+1 < len(results.Reports) || results.Comparison != nil {
			fmt.Fprintln(std.out)
		}
	}
	if results.Comparison == nil {
		return nil
	}
	return results.Comparison.WriteText(std.out)
}

func (c *conformanceCommand) writeReport(results suiteResults) error {
	if c.Report == "" {
		return nil
	}
	var page bytes.Buffer
	if err := conformance.WriteHTML(&page, results.Reports, results.Comparison); err != nil {
		return err
	}
	return writeFile(c.Report, page.Bytes())
}
