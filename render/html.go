package render

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// HTML writes content as an HTML fragment that is safe to put in a page: text
// is escaped, URLs are checked against an allow-list, and raw HTML is
// sanitised and balanced. Front matter and comments are left out.
func HTML(w io.Writer, content delta.Delta, opts ...Option) error {
	return writeHTML(w, content, opts, false)
}

// Publishing is the commonest job, and for a short article most of its cost
// would be allocation. So writers are used again, for their memory alone.
var htmlWriters = sync.Pool{New: func() any { return &htmlWriter{looks: map[delta.Attributes]*look{}} }}

func writeHTML(w io.Writer, content delta.Delta, opts []Option, isDiff bool) error {
	h := htmlWriters.Get().(*htmlWriter)
	h.w, h.isDiff = w, isDiff
	for _, opt := range opts {
		opt(&h.options)
	}
	err := h.document(h.tree.Read(content))
	h.tree.Reset()
	clear(h.looks)
	clear(h.runs[:cap(h.runs)])
	*h = htmlWriter{output: output{buf: h.buf}, tree: h.tree, looks: h.looks, runs: h.runs, nest: h.nest, raw: h.raw}
	htmlWriters.Put(h)
	return err
}

type htmlWriter struct {
	output
	options
	isDiff bool

	tree   outline.Reader
	recent [4]recentLook
	looks  map[delta.Attributes]*look
	runs   []run
	nest   nester
	raw    []rawElement // the elements that raw HTML has left open
	floor  int          // how many of those are outside the current container
	notes  footnotes
	ids    map[string]int // heading ids in use, and the last number added to each

	spaced     bool   // a space written now would be collapsed
	checkbox   string // goes at the start of the next line
	backlinks  string // go at the end of the line that is lastOfNote
	lastOfNote *outline.Line
}

func (h *htmlWriter) document(root outline.Block) error {
	if h.page {
		h.pageStart(root)
	}
	h.notes.definitions = definitions(root)
	h.container(root, false)
	h.footnoteSection(root)
	if h.page {
		h.write("</body>\n</html>\n")
	}
	return h.flush()
}

func (h *htmlWriter) pageStart(root outline.Block) {
	title := h.title
	for i := 0; title == "" && i < len(root.Lines); i++ {
		if root.Lines[i].Kind == outline.Heading {
			title = visibleText(&root.Lines[i])
		}
	}
	h.write("<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n")
	h.write("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>")
	h.buf = appendEscaped(h.buf, cmp.Or(title, "Untitled"))
	h.write("</title>\n</head>\n<body>\n")
}

// container writes the blocks in b. Raw HTML may open an element in one block
// and close it in another, but cannot reach out of b.
func (h *htmlWriter) container(b outline.Block, tight bool) {
	if b.IsBlank() {
		return
	}
	outer := h.floor
	h.floor = len(h.raw)
	left := len(b.Lines)
	for child := range b.Children() {
		left -= len(child.Lines)
		h.block(child, tight, left == 0)
		h.spill()
	}
	h.closeRaw(h.floor)
	h.floor = outer
}

func (h *htmlWriter) block(b outline.Block, tight, isLast bool) {
	first := &b.Lines[0]
	switch {
	case h.isDiff && (b.Kind == outline.HTML || b.Kind == outline.FrontMatter):
		b.Kind = outline.Code // a change must show, even in what a page would not
	case b.Kind == outline.HTML:
		h.htmlBlock(b)
		return
	case b.Kind == outline.FrontMatter || b.Kind == outline.Footnote:
		return
	}
	h.closePhrasing()
	var start, end string
	if b.Kind < outline.Quote {
		start, end = h.lineTags(first.Attributes)
	}
	if b.Kind == outline.Paragraph {
		h.paragraph(first, start, end, tight, isLast)
		return
	}
	h.write(start)
	switch b.Kind {
	case outline.Heading:
		h.heading(first)
	case outline.Rule:
		if !first.IsEmpty() {
			h.paragraph(first, "", "", false, false)
		}
		h.write("<hr")
		h.layout(first)
		h.write(">\n")
	case outline.Code:
		h.code(b)
	case outline.Table:
		h.table(b)
	case outline.List:
		h.list(b)
	case outline.Quote:
		h.write("<blockquote>\n")
		h.container(b, false)
		h.write("</blockquote>\n")
	}
	h.write(end)
}

// paragraph writes a line between the given tags. Without any it uses <p>, or
// in a tight list nothing.
func (h *htmlWriter) paragraph(l *outline.Line, start, end string, tight, isLast bool) {
	if start == "" && tight && !l.IsEmpty() && !hasLayout(l) {
		if h.inline(l, false); !isLast {
			h.write("\n")
		}
		return
	}
	if h.write(start); start == "" {
		h.write("<p")
		h.layout(l)
		h.write(">")
		end = "</p>"
	}
	if l.IsEmpty() {
		h.write("<br>") // without it a browser gives the line no height
	}
	h.inline(l, false)
	h.write(end)
	h.write("\n")
}

func hasLayout(l *outline.Line) bool { return l.Align != "" || l.RTL || l.Indent > 0 }

// layout writes the attributes that place a line on the page.
func (h *htmlWriter) layout(l *outline.Line) {
	if l.Indent > 0 {
		h.buf = appendAttribute(h.buf, "class", "ql-indent-"+strconv.Itoa(l.Indent))
	}
	if l.RTL {
		h.write(` dir="rtl"`)
	}
	if l.Align != "" {
		h.write(` style="text-align:`)
		h.write(l.Align)
		h.write(`"`)
	}
	h.lineChange(l)
}

func (h *htmlWriter) heading(l *outline.Line) {
	level := byte('0' + l.Level)
	h.buf = append(h.buf, '<', 'h', level)
	if h.headingIDs {
		h.buf = appendAttribute(h.buf, "id", h.headingID(visibleText(l)))
	}
	h.layout(l)
	h.write(">")
	h.inline(l, false)
	h.buf = append(h.buf, '<', '/', 'h', level, '>', '\n')
}

func (h *htmlWriter) headingID(text string) string {
	slug := cmp.Or(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return '-'
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) || r == '-' || r == '_':
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(text)), "section")
	if h.ids == nil {
		h.ids = map[string]int{}
	}
	for id := slug; ; id = slug + "-" + strconv.Itoa(h.ids[slug]) {
		if _, taken := h.ids[id]; !taken {
			h.ids[id] = 0
			return id
		}
		h.ids[slug]++
	}
}

// visibleText returns a line's text without its raw HTML.
func visibleText(l *outline.Line) string {
	var b strings.Builder
	for op := range l.Ops() {
		if !op.Attributes.Get("raw-html").IsSet() {
			b.WriteString(op.Insert)
		}
	}
	return b.String()
}

func (h *htmlWriter) code(b outline.Block) {
	first := &b.Lines[0]
	h.write("<pre><code")
	if language := codeLanguage(first); language != "" {
		h.write(` class="language-`)
		h.buf = append(appendEscaped(h.buf, language), '"')
	}
	h.write(">")
	for i := range codeLines(b) {
		for op := range b.Lines[i].Ops() {
			h.codeText(op)
		}
		h.write("\n")
		h.spill()
	}
	h.write("</code></pre>\n")
}

// codeText writes text without its marks, other than a change or a comment.
func (h *htmlWriter) codeText(op delta.Op) {
	end := ""
	if (h.isDiff || h.comments) && op.Insert != "" {
		for key := range op.Attributes.All() {
			if m, ok := h.reviewMark(key); ok {
				h.write(m.open)
				end = m.close + end
			}
		}
	}
	h.buf = append(appendEscaped(h.buf, op.Insert), end...)
}

// codeLanguage returns the language of a line of code, as one word.
func codeLanguage(l *outline.Line) string {
	if strings.ContainsFunc(l.Language, unicode.IsSpace) {
		return strings.Join(strings.Fields(l.Language), "-")
	}
	return l.Language
}

// codeLines returns the lines of a code block, which may have none.
func codeLines(b outline.Block) []outline.Line {
	if len(b.Lines) == 1 && b.Lines[0].NoCode && b.Lines[0].IsEmpty() {
		return nil
	}
	return b.Lines
}

func (h *htmlWriter) list(b outline.Block) {
	list, end := b.List(), "</ol>\n"
	switch {
	case !list.Ordered:
		h.write("<ul>\n")
		end = "</ul>\n"
	case list.Start != 1:
		h.write(`<ol start="` + strconv.Itoa(list.Start) + "\">\n")
	default:
		h.write("<ol>\n")
	}
	for item := range b.Children() {
		first := &item.Lines[0]
		h.write("<li")
		h.lineChange(first)
		h.write(">")
		isText := item.FirstKind() == outline.Paragraph
		if !item.IsBlank() && (list.Loose || !isText) {
			h.write("\n")
		}
		if h.checkbox = checkboxes[item.Container().Marker]; !isText || first.IsEmpty() {
			h.write(h.checkbox)
			h.checkbox = ""
		}
		h.container(item, !list.Loose)
		h.write("</li>\n")
	}
	h.write(end)
}

var checkboxes = map[string]string{
	"checked":   `<input checked="" disabled="" type="checkbox"> `,
	"unchecked": `<input disabled="" type="checkbox"> `,
}
