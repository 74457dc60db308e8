// Package format names the formats that content is read from and written in,
// for the command and the HTTP handler.
package format

import (
	"io"
	"mime"
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

// A Format is a way to write content down. Its value is its name.
type Format string

// The formats.
const (
	HTML     Format = "html"
	Markdown Format = "markdown"
	Delta    Format = "delta"
	Text     Format = "text"
)

type traits struct {
	extensions []string
	mediaTypes []string // the first is the one to send
	parse      func([]byte, ...parse.Option) (delta.Delta, error)
	render     func(io.Writer, delta.Delta, ...render.Option) error
	expresses  func(key string) bool
}

var formats = map[Format]traits{
	HTML: {
		[]string{".html", ".htm", ".xhtml"}, []string{"text/html", "application/xhtml+xml"},
		parse.HTML, render.HTML, render.HTMLHolds,
	},
	Markdown: {
		[]string{".md", ".markdown", ".mdown", ".mkd"}, []string{"text/markdown", "text/x-markdown"},
		parse.Markdown, render.Markdown, render.MarkdownHolds,
	},
	Delta: {
		[]string{".json", ".delta"}, []string{"application/json"},
		parse.Delta, writeJSON, func(string) bool { return true },
	},
	Text: {
		[]string{".txt", ".text"}, []string{"text/plain"},
		parse.Text, render.Text, func(string) bool { return false },
	},
}

// ByName finds a format by its name.
func ByName(name string) (Format, bool) {
	_, ok := formats[Format(name)]
	return Format(name), ok
}

// ByExtension finds a format by a file's extension, such as ".md".
func ByExtension(extension string) (Format, bool) {
	return find(func(t traits) bool { return slices.Contains(t.extensions, strings.ToLower(extension)) })
}

// ByMediaType finds a format by a media type, which may have parameters.
func ByMediaType(header string) (Format, bool) {
	mediaType, _, _ := mime.ParseMediaType(header) // a malformed one matches nothing
	return find(func(t traits) bool { return slices.Contains(t.mediaTypes, mediaType) })
}

func find(matches func(traits) bool) (Format, bool) {
	for f, t := range formats {
		if matches(t) {
			return f, true
		}
	}
	return "", false
}

// MediaType returns the value for a Content-Type header.
func (f Format) MediaType() string {
	if f == Delta {
		return formats[f].mediaTypes[0]
	}
	return formats[f].mediaTypes[0] + "; charset=utf-8"
}

// Parse reads content.
func (f Format) Parse(src []byte, opts ...parse.Option) (delta.Delta, error) {
	return formats[f].parse(src, opts...)
}

// Render writes content.
func (f Format) Render(w io.Writer, content delta.Delta, opts ...render.Option) error {
	return formats[f].render(w, content, opts...)
}

// Expresses reports whether the format can hold an attribute or a type of
// embed. A body that lacks one which it cannot hold has not removed it.
func (f Format) Expresses(key string) bool { return formats[f].expresses(key) }

func writeJSON(w io.Writer, content delta.Delta, _ ...render.Option) error {
	data, err := content.MarshalJSON()
	if err == nil {
		_, err = w.Write(append(data, '\n'))
	}
	return err
}
