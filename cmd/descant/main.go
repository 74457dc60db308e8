// Descant merges, converts and serves rich-text documents.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// Exit statuses.
const (
	exitDone     = 0
	exitFindings = 1
	exitFailed   = 2
)

// errFindings ends a command that did its work and has reported findings,
// such as overlapping edits or failed cases.
var errFindings = errors.New("done with findings")

// streams are the standard streams, which tests replace.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

const description = `Merge concurrent edits to rich text, and render the result.

  descant merge --base base.md ours.md theirs.md
  descant convert article.md -o article.html

The exit status is 0 when done, 1 when done with findings (overlapping edits, failed cases), and 2 for bad usage or input.`

type commandLine struct {
	Merge       mergeCommand       `cmd:"" help:"Merge revisions of a document, or replicas of one."`
	Convert     convertCommand     `cmd:"" help:"Convert a document to another format."`
	Log         logCommand         `cmd:"" help:"List the changes in a document's history."`
	Diff        diffCommand        `cmd:"" help:"Show the difference between two files or two versions."`
	Blame       blameCommand       `cmd:"" help:"Show who wrote each stretch of a document."`
	Compact     compactCommand     `cmd:"" help:"Drop a document's deleted text and old history."`
	Serve       serveCommand       `cmd:"" help:"Serve documents over HTTP, with pages to edit them."`
	Conformance conformanceCommand `cmd:"" help:"Run the conformance suite on Descant or another engine."`

	Version kong.VersionFlag `help:"Print the version of this program."`
}

// version returns what the Go toolchain recorded of the module when it built the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr}))
}

func run(ctx context.Context, args []string, std streams) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	answered := false
	parser := kong.Must(new(commandLine),
		kong.Name("descant"),
		kong.Description(description),
		kong.Vars{"version": "descant " + version()},
		kong.Writers(std.out, std.err),
		kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(std),
	)
	command, err := parser.Parse(args)
	if answered {
		return exitDone
	}
	if err == nil {
		err = command.Run()
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFindings):
		return exitFindings
	}
	fmt.Fprintln(std.err, "descant:", err)
	return exitFailed
}
