package main

import (
	"cmp"
	"fmt"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/descant-text/descant/text"
)

// A storedFile is the argument of a command that needs a document's history.
type storedFile struct {
	File    string `arg:"" help:"A file in Descant's own format, or - for standard input."`
	MaxSize int    `placeholder:"BYTES" default:"67108864" help:"Refuse larger input (default ${default})."`
}

func (f storedFile) load(std streams) (*text.Doc, error) {
	in, err := inputFlags{From: string(stored), MaxSize: f.MaxSize}.read(std, f.File)
	if err != nil {
		return nil, err
	}
	return in.document()
}

// newTable returns a writer that lines up tab-separated cells on standard output.
func newTable(std streams) *tabwriter.Writer { return tabwriter.NewWriter(std.out, 0, 0, 2, ' ', 0) }

// cell makes a user's text safe for one cell on a terminal.
func cell(s string) string {
	quoted := strconv.QuoteToGraphic(s)
	return cmp.Or(quoted[1:len(quoted)-1], "-")
}

func describe(c text.Change) string {
	when := "-"
	if !c.Time.IsZero() {
		when = c.Time.Format(time.RFC3339)
	}
	return fmt.Sprintf("%v\t%s\t%s", c.Version, when, cell(c.Author))
}

type logCommand struct{ storedFile }

func (*logCommand) Help() string {
	return `Prints the version, time, author and message of each change, oldest first.

Example:

  descant log article.descant`
}

func (c *logCommand) Run(std streams) error {
	doc, err := c.load(std)
	if err != nil {
		return err
	}
	table := newTable(std)
	for _, change := range doc.History() {
		fmt.Fprintf(table, "%s\t%s\n", describe(change), cell(change.Message))
	}
	return table.Flush()
}

type blameCommand struct{ storedFile }

func (*blameCommand) Help() string {
	return `Prints each stretch of text with the version, time and author of the change that wrote it.

Example:

  descant blame article.descant`
}

func (c *blameCommand) Run(std streams) error {
	doc, err := c.load(std)
	if err != nil {
		return err
	}
	table, chars := newTable(std), []rune(doc.String())
	for _, span := range doc.Blame() {
		fmt.Fprintf(table, "%s\t%s\n", describe(span.Change), strconv.QuoteToGraphic(string(chars[span.From:span.To])))
	}
	return table.Flush()
}

type compactCommand struct {
	storedFile
	At     *text.Version `placeholder:"VERSION" help:"Drop only the history up to this version. The default is all of it."`
	Output string        `short:"o" placeholder:"FILE" help:"Write to this file, and leave the input as it is."`
}

func (*compactCommand) Help() string {
	return `Erases deleted text and old revisions for good. Edits made to other copies still merge if they started from the cut or later.

Examples:

  descant compact article.descant
  descant compact article.descant --at=VERSION -o small.descant`
}

func (c *compactCommand) Run(std streams) error {
	doc, err := c.load(std)
	if err != nil {
		return err
	}
	if err := doc.Compact(*cmp.Or(c.At, new(doc.Version()))); err != nil {
		return err
	}
	return outputFlags{To: string(stored), Output: cmp.Or(c.Output, c.File)}.write(std, doc)
}
