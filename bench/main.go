// Command bench measures Descant, checks every result, and prints Markdown.
//
//	go run ./bench          beside other CRDTs, on the traces in DESCANT_DATA
//	go run ./bench growth   how cost grows at ten times the size
//	go run ./bench calls    every other call, on a small and a large document
//
// The peers run under Node.js, from the folder peers. The exit status is 1 if
// any result is wrong; a missed target shows only in the table.
package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type cli struct {
	Budget     time.Duration `default:"300ms" help:"How long to repeat each measurement."`
	CPUProfile string        `placeholder:"FILE" help:"Write a CPU profile of this process."`

	Compare compareCommand `cmd:"" default:"withargs" help:"Run Descant beside its peers (the default)."`
	Growth  growthCommand  `cmd:"" help:"Run each scaling workload at one size and at ten times that."`
	Calls   callsCommand   `cmd:"" help:"Time the other calls on a 2 KB and a 1 MB document."`
}

func main() {
	var flags cli
	command := kong.Parse(&flags, kong.Name("bench"),
		kong.Description("Measure Descant.\n\nExample: go run ./bench --engines descant --rows replay,read --cpu-profile cpu.prof"),
		kong.Vars{"rows": strings.Join(names(rows), ", "), "engines": strings.Join(names(engines), ", ")},
		kong.BindTo(os.Stdout, (*io.Writer)(nil)))
	command.FatalIfErrorf(profiled(flags.CPUProfile, func() error { return command.Run(budget(flags.Budget)) }))
}

func profiled(path string, run func() error) error {
	if path == "" {
		return run()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	defer pprof.StopCPUProfile()
	return run()
}

func names[T fmt.Stringer](items []T) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.String()
	}
	return list
}

// choose returns the items with the wanted names, or all if none is wanted.
func choose[T fmt.Stringer](items []T, wanted []string) ([]T, error) {
	for _, name := range wanted {
		if !slices.Contains(names(items), name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(names(items), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		return len(wanted) > 0 && !slices.Contains(wanted, item.String())
	}), nil
}

// output runs a command, and puts what it says on standard error into any error.
func output(command *exec.Cmd) ([]byte, error) {
	var complaint strings.Builder
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", command, err, complaint.String())
	}
	return out, nil
}
