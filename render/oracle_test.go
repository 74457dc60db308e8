package render_test

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

// A fataler is a *testing.T, a *testing.B or a *rapid.T.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

type (
	parser   func([]byte, ...parse.Option) (delta.Delta, error)
	renderer func(io.Writer, delta.Delta, ...render.Option) error
)

func read(t fataler, p parser, source string) delta.Delta {
	t.Helper()
	content, err := p([]byte(source))
	if err != nil {
		t.Fatalf("reading %q: %v", source, err)
	}
	return content
}

func write(t fataler, r renderer, content delta.Delta, opts ...render.Option) string {
	t.Helper()
	var b strings.Builder
	if err := r(&b, content, opts...); err != nil {
		t.Fatalf("writing %v: %v", content, err)
	}
	return b.String()
}

// fromJSON reads a Delta exactly as it is written, however odd.
func fromJSON(t fataler, source string) (content delta.Delta) {
	t.Helper()
	if err := content.UnmarshalJSON([]byte(source)); err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return content
}

func differences(want, got delta.Delta) string {
	ops := func(d delta.Delta) (lines []string) {
		for i := range d {
			lines = append(lines, d[i:i+1].String())
		}
		return lines
	}
	return cmp.Diff(ops(want), ops(got))
}

var reference = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

func goldmarkHTML(t testing.TB, markdown string) string {
	t.Helper()
	var b bytes.Buffer
	if err := reference.Convert([]byte(markdown), &b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// meaning reduces HTML to what a reader gets from it: its block structure, its
// text, and each character's set of marks. It shares no code with the parsers.
func meaning(t testing.TB, source string) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader("<body>" + source))
	if err != nil {
		t.Fatal(err)
	}
	var m reducer
	m.walk(root, nil, false)
	return m.out.String()
}

type reducer struct {
	out     strings.Builder
	marks   string  // of the last character written
	space   *string // the marks of a space that waits
	midLine bool
}

var (
	markElements = strings.Fields("a strong em del code u sub sup span kbd")
	synonyms     = map[string]string{"b": "strong", "i": "em", "s": "del"}
)

func (m *reducer) walk(parent *html.Node, marks []string, isPre bool) {
	for n := range parent.ChildNodes() {
		switch name := describe(n); {
		case n.Type == html.TextNode:
			m.text(n.Data, strings.Join(marks, ""), isPre)
		case n.Type == html.CommentNode:
			m.text("<!--"+n.Data+"-->", "", false)
		case n.Data == "img":
			m.text(name, strings.Join(marks, ""), true)
		case slices.Contains(markElements, n.Data) && (n.FirstChild != nil || len(n.Attr) == 0):
			m.walk(n, slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(marks), name)))), isPre)
		default:
			m.boundary(name)
			m.walk(n, marks, isPre || n.Data == "pre")
			m.boundary("</" + n.Data + ">")
		}
	}
}

func describe(n *html.Node) string {
	if n.Type != html.ElementNode {
		return ""
	}
	if name, ok := synonyms[n.Data]; ok {
		n.Data = name
	}
	var attrs []string
	for _, a := range n.Attr {
		if decoded, err := url.PathUnescape(a.Val); err == nil && (a.Key == "href" || a.Key == "src") {
			a.Val = decoded
		}
		if a.Key != "data-url" && a.Key != "data-label" {
			attrs = append(attrs, fmt.Sprintf(" %s=%q", a.Key, a.Val))
		}
	}
	slices.Sort(attrs)
	return "<" + n.Data + strings.Join(attrs, "") + ">"
}

func (m *reducer) boundary(tag string) {
	m.out.WriteString("\n" + tag)
	m.space, m.midLine, m.marks = nil, false, ""
}

func (m *reducer) text(text, marks string, isPre bool) {
	for text != "" {
		n := strings.IndexAny(text, " \t\n")
		if n < 0 || isPre {
			n = len(text)
		}
		switch {
		case n > 0:
			if m.space != nil {
				m.write(" ", *m.space)
			}
			m.write(text[:n], marks)
		case m.midLine && m.space == nil:
			m.space = &marks
		}
		text = text[max(n, 1):]
	}
}

func (m *reducer) write(text, marks string) {
	if marks != m.marks {
		m.out.WriteString("{" + marks + "}")
	}
	m.out.WriteString(text)
	m.marks, m.space, m.midLine = marks, nil, true
}
