package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

type diffCommand struct {
	File  string   `arg:"" help:"The older file, or a Descant file with its history."`
	Other []string `arg:"" optional:"" name:"file-or-versions" help:"The newer file; or a version to compare from, and one to compare to."`
	inputFlags
	To     string `enum:"html,delta" default:"html" help:"Write html, with <ins> and <del>, or a delta."`
	Output string `short:"o" placeholder:"FILE" help:"Write to this file, whole or not at all."`
}

func (*diffCommand) Help() string {
	return `Examples:

  descant diff old.md new.md
  descant diff article.descant                  # the last change
  descant diff article.descant VERSION          # from that version to now
  descant diff article.descant VERSION VERSION --to delta`
}

func (c *diffCommand) Run(std streams) error {
	old, change, err := c.compare(std)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if c.To == "delta" {
		fmt.Fprintln(&out, change)
	} else if err := render.Diff(&out, old, change); err != nil {
		return err
	}
	return outputFlags{Output: c.Output}.writeBytes(std, out.Bytes())
}

func (c *diffCommand) compare(std streams) (old, change delta.Delta, err error) {
	in, err := c.read(std, c.File)
	if err != nil {
		return nil, nil, err
	}
	if len(c.Other) == 1 {
		if f, _ := formatOf("", c.Other[0]); f != "" || in.format != stored {
			return c.compareFiles(std, in)
		}
	}
	if in.format != stored || len(c.Other) > 2 {
		return nil, nil, errors.New("give two files, or a Descant file and at most two versions")
	}
	doc, err := in.document()
	if err != nil {
		return nil, nil, err
	}
	versions := [2]text.Version{doc.Version(), doc.Version()}
	if history := doc.History(); len(c.Other) == 0 && len(history) > 0 {
		last := history[len(history)-1]
		versions = [2]text.Version{last.Parents, last.Version}
	}
	for i, name := range c.Other {
		if versions[i], err = text.ParseVersion(name); err != nil {
			return nil, nil, err
		}
	}
	if old, err = doc.DeltaAt(versions[0]); err != nil {
		return nil, nil, err
	}
	change, err = doc.Diff(versions[0], versions[1])
	return old, change, err
}

func (c *diffCommand) compareFiles(std streams, first input) (old, change delta.Delta, err error) {
	second, err := c.read(std, c.Other[0])
	if err != nil {
		return nil, nil, err
	}
	old, oldErr := first.content()
	target, targetErr := second.content()
	if err := errors.Join(oldErr, targetErr); err != nil {
		return nil, nil, err
	}
	change, err = old.Diff(target)
	return old, change, err
}
