package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

type callsCommand struct {
	Calls []string `arg:"" optional:"" help:"Calls to time, by name. The default is all."`
}

// A call is something that users do with a document.
type call struct {
	name     string
	prepare  func(a *article) (trial, error)
	external bool // it runs in another process, whose allocations are not seen
}

func (c call) String() string { return c.name }

func (c *callsCommand) Run(out io.Writer, b budget) (err error) {
	dir, err := os.MkdirTemp("", "descant-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, closeServer, err := newBackend(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeServer()) }()
	chosen, err := choose(slices.Concat(formatCalls(), libraryCalls, commandCalls(dir), server.calls()), c.Calls)
	small, smallErr := newArticle(2_000)
	large, largeErr := newArticle(1_000_000)
	if err := errors.Join(err, smallErr, largeErr); err != nil {
		return err
	}
	printHeader(out, "Call", "2 KB", "Allocated", "1 MB", "Allocated")
	var failures []error
	for _, call := range chosen {
		cells := []string{call.name}
		for _, a := range []*article{small, large} {
			spent, err := b.cost(func() (trial, error) { return call.prepare(a) })
			switch {
			case err != nil:
				failures = append(failures, fmt.Errorf("%s: %w", call, err))
				cells = append(cells, "failed", "")
			case call.external:
				cells = append(cells, showTime(spent.seconds), "")
			default:
				cells = append(cells, showTime(spent.seconds), showSize(spent.bytes))
			}
		}
		printLine(out, cells...)
	}
	return errors.Join(failures...)
}

// giving returns a trial of work whose answer must be right.
func giving[T any](work func() (T, error), right func(T) bool) trial {
	var answer T
	return trial{
		work: func() (err error) {
			answer, err = work()
			return err
		},
		check: func() error { return expect(right(answer), "the answer") },
	}
}
