package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/descant-text/descant/text"
)

type mergeCommand struct {
	Files    []string `arg:"" name:"file" help:"With --base, revisions of it, the earliest first. Otherwise, .descant files. One may be -, for standard input."`
	Base     string   `placeholder:"FILE" help:"The document from which each revision was edited."`
	Overlaps string   `placeholder:"KEEP" enum:"both,ours,theirs,refuse" default:"both" help:"Where revisions overlap, keep both (the default), ours (the earlier) or theirs (the later), or refuse and write nothing."`
	inputFlags
	outputFlags
}

var overlapPolicies = map[string]text.OverlapPolicy{
	"both": text.KeepBoth, "ours": text.KeepCurrent, "theirs": text.KeepSaved,
	"refuse": text.KeepBoth, // so that the overlaps of every revision are listed
}

func (*mergeCommand) Help() string {
	return `Revisions merge word by word, formatting included. Where two changed the same
words, the overlap is listed on standard error and the exit status is 1.

Examples:

  descant merge --base base.md ours.md theirs.md
  descant merge --base base.md ours.md theirs.html -o merged.md
  descant merge --base base.md ours.md theirs.md --overlaps refuse
  descant merge laptop.descant server.descant -o merged.descant`
}

func (c *mergeCommand) Run(std streams) error {
	if _, err := c.format(); err != nil {
		return err
	}
	if len(c.Files) < 2 {
		return errors.New("merge needs at least two files besides the base")
	}
	paths := c.Files
	if c.Base != "" {
		paths = append([]string{c.Base}, paths...)
	}
	inputs := make([]input, len(paths))
	for i, path := range paths {
		if path == "-" && slices.Contains(paths[:i], "-") {
			return errors.New("only one file can be standard input")
		}
		var err error
		if inputs[i], err = c.read(std, path); err != nil {
			return err
		}
		if c.Base == "" && inputs[i].format != stored {
			return fmt.Errorf("%s has no history to merge by: name the file that it was edited from with --base", inputs[i].name)
		}
	}
	if c.Base == "" {
		return c.mergeReplicas(std, inputs[0], inputs[1:])
	}
	return c.mergeRevisions(std, inputs[0], inputs[1:])
}

// readAhead returns a function that reads each of the inputs in turn. It keeps
// one ahead of its caller, on another core.
func readAhead[T any](inputs []input, read func(input) (T, error)) (next func() (T, error)) {
	var result T
	var err error
	var reading sync.WaitGroup
	start := func() {
		if len(inputs) > 0 {
			reading.Go(func() { result, err = read(inputs[0]) })
		}
	}
	start()
	return func() (T, error) {
		reading.Wait()
		ready, readyErr := result, err
		inputs = inputs[1:]
		start()
		return ready, readyErr
	}
}

func (c *mergeCommand) mergeReplicas(std streams, first input, replicas []input) error {
	nextReplica := readAhead(replicas, input.document)
	doc, err := first.document()
	if err != nil {
		return err
	}
	for _, in := range replicas {
		replica, err := nextReplica()
		if err != nil {
			return err
		}
		if err := doc.Merge(replica); err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
	}
	if err := c.write(std, doc); err != nil || len(doc.Missing()) == 0 {
		return err
	}
	fmt.Fprintln(std.err, "descant: some edits do not show yet, because they follow others that none of these files has")
	return errFindings
}

// A finding is an overlap, with a place that later revisions do not disturb.
type finding struct {
	text.Overlap
	file  string
	place text.Position
}

func (c *mergeCommand) mergeRevisions(std streams, original input, revisions []input) error {
	nextContent := readAhead(revisions, input.content)
	doc, err := original.document()
	if err != nil {
		return err
	}
	base := doc.Version()
	var findings []finding
	for _, in := range revisions {
		content, err := nextContent()
		if err != nil {
			return err
		}
		options := []text.Option{text.WithOverlaps(overlapPolicies[c.Overlaps])}
		if in.format != stored {
			options = append(options, text.WithExpressible(in.format.Expresses))
		}
		saved, err := doc.Submit(base, content, options...)
		if err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		for _, overlap := range saved.Overlaps {
			place, err := doc.PositionBefore(overlap.From)
			if err != nil {
				return err
			}
			findings = append(findings, finding{overlap, in.name, place})
		}
	}
	if c.Overlaps != "refuse" || len(findings) == 0 {
		if err := c.write(std, doc); err != nil {
			return err
		}
	}
	return listOverlaps(std.err, doc, findings)
}

// listOverlaps returns errFindings if there are any.
func listOverlaps(w io.Writer, doc *text.Doc, findings []finding) error {
	if len(findings) == 0 {
		return nil
	}
	paragraphs := strings.Split(doc.String(), "\n")
	ends := make([]int, len(paragraphs))
	end := -1
	for i, paragraph := range paragraphs {
		end += 1 + utf8.RuneCountInString(paragraph)
		ends[i] = end
	}
	for _, f := range findings {
		at, _, err := doc.Resolve(f.place)
		if err != nil {
			return err
		}
		i, _ := slices.BinarySearch(ends, at)
		what := "overlap"
		if f.Key != "" {
			what = fmt.Sprintf("two values for %q", f.Key)
		}
		fmt.Fprintf(w, "%s: %s in paragraph %d, which starts %.40q\n", f.file, what, i+1, paragraphs[i])
		fmt.Fprintf(w, "  base:   %q\n  ours:   %q\n  theirs: %q\n", f.Base, f.Current, f.Saved)
	}
	return errFindings
}
