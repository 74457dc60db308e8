package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
)

// commandCalls runs the descant command, built in dir, on the files that
// writeFiles puts there. Their times include starting the process.
func commandCalls(dir string) []call {
	program := filepath.Join(dir, "descant.exe") // a name that runs on every system
	build := sync.OnceValue(func() error {
		_, err := output(exec.Command("go", "build", "-o", program, "github.com/descant-text/descant/cmd/descant"))
		return err
	})
	command := func(name, args string, want func(*article) func([]byte) bool) call {
		return call{name: name, external: true, prepare: func(a *article) (trial, error) {
			cmd := exec.Command(program, strings.Fields(args)...)
			cmd.Dir = dir
			return giving(func() ([]byte, error) { return output(cmd) }, want(a)), errors.Join(build(), a.writeFiles(dir))
		}}
	}
	finalHTML := func(a *article) func([]byte) bool { return parsesAs(format.HTML, a.final) }
	finalFile := func(a *article) func([]byte) bool { return loadsAs(a.final) }
	mergedHTML := func(a *article) func([]byte) bool {
		_, merged := a.revised()
		return parsesAs(format.HTML, merged)
	}
	compactedFile := func(a *article) func([]byte) bool { return onceLoaded(a.isCompacted) }
	editorsDiff := func(*article) func([]byte) bool { return showsEditorsChange }
	namesEachEditor := func(*article) func([]byte) bool {
		return func(table []byte) bool { return bytes.Count(table, []byte("editor ")) == editors }
	}
	return []call{
		command("command-convert", "convert ours.md", finalHTML),
		command("command-import", "convert ours.md --to descant", finalFile),
		command("command-export", "convert ours.descant", finalHTML),
		command("command-merge", "merge --base base.md ours.md theirs.md", mergedHTML),
		command("command-merge-replicas", "merge ours.descant theirs.descant", mergedHTML),
		command("command-diff", "diff base.md ours.md", editorsDiff),
		command("command-log", "log ours.descant", namesEachEditor),
		command("command-blame", "blame ours.descant", namesEachEditor),
		command("command-compact", "compact ours.descant --output=-", compactedFile),
	}
}

// writeFiles writes the import as base, the editors' work as ours, and the
// reviser's as theirs.
func (a *article) writeFiles(dir string) error {
	theirs, err := a.revisersReplica()
	if err != nil {
		return err
	}
	write := func(name string, data []byte, dataErr error) {
		err = errors.Join(err, dataErr, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	for name, content := range map[string]delta.Delta{"base.md": a.imported, "ours.md": a.final, "theirs.md": theirs.Delta()} {
		markdown, err := rendered(format.Markdown, content)
		write(name, markdown, err)
	}
	file, saveErr := theirs.MarshalBinary()
	write("theirs.descant", file, saveErr)
	write("ours.descant", a.file, nil)
	return err
}
