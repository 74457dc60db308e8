package parse

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// HTML reads a fragment or a whole page, as editors and word processors write
// them. White space collapses as it does in a browser. The text in an unknown
// element is kept; scripts, styles and the page's head are not.
func HTML(src []byte, opts ...Option) (delta.Delta, error) {
	limits := limitsOf(opts)
	if err := limits.checkSize(src); err != nil {
		return nil, err
	}
	src, err := decode(fromDeclaredCharset(src), limits)
	if err != nil {
		return nil, err
	}
	budget := limits.budget(src)
	if !affordsUnclosed(src, &budget) {
		return nil, limits.expansionError()
	}
	source := protected(string(src))
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil { // reading from memory, it fails only on depth
		return nil, fmt.Errorf("%w: elements are past the nesting limit: %w", ErrLimit, err)
	}
	r := &htmlReader{limits: limits, budget: budget, labels: footnoteLabels(root), isQuill: writtenByQuill(root)}
	r.isPasted = strings.Contains(source, "docs-internal-guid") || strings.Contains(source, "mso-")
	r.out.Reset(roomFor(bytes.Count(src, []byte("<")), src))
	r.children(root, scope{})
	r.endLine()
	if r.err != nil {
		return nil, r.err
	}
	return r.out.Content(), nil
}

var declaredCharset = regexp.MustCompile(`(?i)<meta[^>]*charset\s*=\s*["']?([\w-]+)`)

// fromDeclaredCharset converts a page in a legacy encoding, as Word saves one.
func fromDeclaredCharset(src []byte) []byte {
	if utf8.Valid(src) {
		return src
	}
	if match := declaredCharset.FindSubmatch(src); match != nil {
		if encoding, name := charset.Lookup(string(match[1])); encoding != nil && !strings.HasPrefix(name, "utf-") {
			if text, err := encoding.NewDecoder().Bytes(src); err == nil && !bytes.ContainsRune(text, utf8.RuneError) {
				return text
			}
		}
	}
	return src
}

// An htmlReader turns a tree of elements into lines.
type htmlReader struct {
	limits   Limits
	budget   budget
	labels   map[string]string // of footnotes, by number
	isQuill  bool
	isPasted bool // from a word processor, which spells out default styles

	out      outline.Builder
	line     lineState
	lineText []byte // of the line begun last
	ends     int    // how many lines have ended
	err      error
}

// A scope is what an element's content inherits.
type scope struct {
	marks, line              delta.Attributes
	keepSpaces, keepNewlines bool
	inItem, inCell           bool
}

func (r *htmlReader) spend(n int) {
	if !r.budget.spend(n) && r.err == nil {
		r.err = r.limits.expansionError()
	}
}

func (r *htmlReader) open(c outline.Container, joins bool) {
	r.endLine()
	r.out.Open(c, joins)
	if r.out.Depth() > r.limits.Nesting && r.err == nil {
		r.err = r.limits.nestingError()
	}
}

func (r *htmlReader) close() {
	r.endLine()
	r.out.Close()
	r.ends++
}

func (r *htmlReader) children(parent *html.Node, s scope) {
	for n := parent.FirstChild; n != nil && r.err == nil; {
		if !s.inCell && wordLevel(n) > 0 {
			n = r.wordList(n, s)
			continue
		}
		r.node(n, s)
		n = n.NextSibling
	}
}

func (r *htmlReader) node(n *html.Node, s scope) {
	switch {
	case n.Type == html.TextNode:
		r.text(n.Data, s)
	case n.Type != html.ElementNode || isHidden(n, s):
	case isBlock(n):
		s = r.styled(n, s)
		r.boundary(s)
		r.block(n, s)
		r.boundary(s)
	default:
		r.inline(n, r.styled(n, s))
	}
}

func (r *htmlReader) block(n *html.Node, s scope) {
	if s.inCell { // a cell is one line, whatever it holds
		s.keepNewlines = s.keepNewlines || n.DataAtom == atom.Pre
		r.children(n, s)
		return
	}
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		s.line = s.line.With("header", delta.Int(int(n.Data[1]-'0')))
		r.paragraph(n, s)
	case atom.P:
		r.paragraph(n, s)
	case atom.Hr:
		r.endBlock(flag("thematic-break"))
	case atom.Pre:
		r.code(n, plainText(n))
	case atom.Blockquote:
		// Quill writes each line of a quote as an element with only text in it.
		isLine := n.FirstChild == nil || nextContent(n.FirstChild) != nil && !hasChild(n, isBlock)
		r.open(outline.Container{Kind: outline.Quote}, isLine)
		r.children(n, s)
		r.close()
	case atom.Ul, atom.Ol, atom.Menu:
		r.list(n, s)
	case atom.Table:
		r.table(n, s)
	default:
		switch {
		case hasClass(n, "ql-code-block-container"):
			r.quillCode(n)
		case attribute(n, "role") == "doc-endnotes" && len(r.labels) > 0:
			r.footnotes(n, s)
		default:
			r.children(n, s)
		}
	}
}

// paragraph reads an element that is a line even when empty, which is how
// editors write a blank line.
func (r *htmlReader) paragraph(n *html.Node, s scope) {
	before := r.ends
	r.children(n, s)
	if r.endLine(); r.ends == before {
		r.endBlock(s.line)
	}
}

func (r *htmlReader) code(n *html.Node, code string) {
	language := ""
	for _, e := range [...]*html.Node{n, nextContent(n.FirstChild)} {
		if e != nil && language == "" {
			language = cmp.Or(attribute(e, "data-language"), classSuffix(e, "language-"))
		}
		if e != nil && e.DataAtom == atom.Code && classSuffix(e, "language-") != "" {
			language = classSuffix(e, "language-") // CKEditor's data-language is a display name
		}
	}
	r.out.Code(code, language)
	r.ends++
}

// quillCode reads a code block as Quill's editor holds it, a <div> a line.
func (r *htmlReader) quillCode(n *html.Node) {
	var code strings.Builder
	first := n
	for line := range n.ChildNodes() {
		if hasClass(line, "ql-code-block") {
			if code.Len() == 0 {
				first = line
			}
			code.WriteString(strings.TrimSuffix(plainText(line), "\n") + "\n")
		}
	}
	r.code(first, code.String())
}

func (r *htmlReader) inline(n *html.Node, s scope) {
	switch label := r.labels[referenceNumber(n)]; {
	case n.DataAtom == atom.Br:
		r.lineBreak(s)
	case n.DataAtom == atom.Img:
		r.image(n, s)
	case label != "":
		s.marks = s.marks.Without("script").With("footnote-ref", yes)
		r.add(delta.Op{Insert: "[^" + label + "]"}, s)
	case hasClass(n, "ql-formula"):
		r.embed("formula", attribute(n, "data-value"), s)
	case n.DataAtom == atom.A && hasClass(n, "ql-video"):
		s.marks = s.marks.Without("link")
		r.embed("video", url(n, "href"), s)
	case n.DataAtom == atom.Iframe || n.Data == "oembed" || n.DataAtom == atom.Video && attribute(n, "src") != "":
		r.embed("video", cmp.Or(attribute(n, "src"), attribute(n, "url")), s)
	default:
		r.children(n, s)
	}
}

func (r *htmlReader) embed(kind, value string, s scope) {
	if value != "" {
		r.add(delta.Op{Embed: delta.Embed{Type: kind, Value: delta.String(value)}}, s)
	}
}

func (r *htmlReader) image(n *html.Node, s scope) {
	for key, name := range map[string]string{"alt": "alt", "image-title": "title", "width": "width", "height": "height"} {
		if value := attribute(n, name); value != "" {
			s.marks = s.marks.With(key, delta.String(value))
		}
	}
	if _, ok := lookup(n, "src"); ok {
		r.add(delta.Op{Embed: delta.Embed{Type: "image", Value: delta.String(url(n, "src"))}}, s)
	} else {
		r.text(attribute(n, "alt"), scope{marks: s.marks.Without("alt"), line: s.line})
	}
}

var blockElements = []atom.Atom{
	atom.P, atom.Div, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Ul, atom.Ol, atom.Menu, atom.Li,
	atom.Blockquote, atom.Pre, atom.Hr, atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th, atom.Dl, atom.Dt, atom.Dd,
	atom.Figure, atom.Figcaption, atom.Address, atom.Article, atom.Aside, atom.Section, atom.Header, atom.Footer,
	atom.Main, atom.Nav, atom.Hgroup, atom.Details, atom.Summary, atom.Dialog, atom.Center, atom.Form, atom.Fieldset,
	atom.Legend, atom.Option, atom.Body,
}

func isBlock(n *html.Node) bool { return slices.Contains(blockElements, n.DataAtom) }

// isHidden reports whether an element is no part of the text: code, or an
// editor's own furniture.
func isHidden(n *html.Node, s scope) bool {
	switch n.DataAtom {
	case atom.Head, atom.Title, atom.Script, atom.Style, atom.Template, atom.Noembed, atom.Noframes:
		return true
	}
	return len(n.Attr) > 0 && (style(n, "display") == "none" || s.inItem && isWordMarker(n) ||
		hasClass(n, "ql-ui") || hasClass(n, "Apple-interchange-newline") || attribute(n, "aria-roledescription") == "checkbox")
}
