package main

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
)

// formatCalls parses and renders each format that holds formatting.
func formatCalls() []call {
	var calls []call
	for _, f := range []format.Format{format.Markdown, format.HTML, format.Delta} {
		calls = append(calls,
			call{name: "parse-" + string(f), prepare: func(a *article) (trial, error) {
				src, err := rendered(f, a.final)
				return giving(func() (delta.Delta, error) { return f.Parse(src) }, equals(a.final)), err
			}},
			call{name: "render-" + string(f), prepare: func(a *article) (trial, error) {
				return giving(func() ([]byte, error) { return rendered(f, a.final) }, parsesAs(f, a.final)), nil
			}})
	}
	return calls
}

func rendered(f format.Format, content delta.Delta) ([]byte, error) {
	var out bytes.Buffer
	err := f.Render(&out, content)
	return out.Bytes(), err
}

func parsesAs(f format.Format, want delta.Delta) func([]byte) bool {
	return func(src []byte) bool {
		got, err := f.Parse(src)
		return err == nil && slices.Equal(got, want)
	}
}

// showsEditorsChange reports whether a rendered diff has each editor's word as inserted.
func showsEditorsChange(page []byte) bool {
	inserted := bytes.Join(regexp.MustCompile("<ins>[^<]*").FindAll(page, -1), nil)
	return bytes.Count(inserted, []byte(editorsWord)) == editors
}
