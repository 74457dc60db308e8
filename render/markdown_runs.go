package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// A markdownLook is a look, with the attributes that reading it back gives.
type markdownLook struct {
	look
	held  delta.Attributes // without those that look.note takes
	title string           // of its link
}

var yes = delta.Bool(true)

func (m *markdownWriter) lookOf(attrs delta.Attributes) *markdownLook {
	if l := m.looks[attrs]; l != nil {
		return l
	}
	l := &markdownLook{}
	for key, value := range attrs.All() {
		if !value.IsSet() || l.note(key) {
			continue
		}
		if element := elementOf(key, value); element.open != "" {
			if key != "script" {
				value = yes
			}
			l.marks, l.held = append(l.marks, element), l.held.With(key, value)
		} else if url, ok := value.Text(); ok && key == "link" {
			l.title, _ = attrs.Get("link-title").Text()
			url, l.title = withoutNUL(url), withoutNUL(l.title)
			l.marks = append(l.marks, mark{rankLink, "[", closeTarget(url, l.title)})
			l.held = withText(l.held.With(key, delta.String(url)), "link-title", l.title)
		}
	}
	m.looks[attrs] = l
	return l
}

// rewritten returns op with its URLs rewritten.
func (m *markdownWriter) rewritten(op delta.Op) delta.Op {
	if m.rewrite == nil {
		return op
	}
	if url, ok := op.Attributes.Get("link").Text(); ok {
		op.Attributes = op.Attributes.With("link", delta.String(m.rewrite(url)))
	}
	if url, ok := op.Embed.Value.Text(); ok {
		op.Embed.Value = delta.String(m.rewrite(url))
	}
	return op
}

func withoutNUL(s string) string { return strings.ReplaceAll(s, "\x00", "\uFFFD") }

func withText(attrs delta.Attributes, key, text string) delta.Attributes {
	if text == "" {
		return attrs
	}
	return attrs.With(key, delta.String(text))
}

// closeTarget returns what follows the text of a link or an image.
func closeTarget(url, title string) string {
	depth, isBare := 0, !strings.HasPrefix(url, "<") && (url != "" || title == "")
	for _, c := range []byte(url) {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		isBare = isBare && c > ' ' && depth >= 0 && depth <= commonmark.MaxParentheses
	}
	if isBare && depth == 0 {
		url = escapeLiteral(url, "")
	} else {
		url = "<" + escapeLiteral(url, "<>") + ">"
	}
	if title != "" {
		url += ` "` + escapeLiteral(title, `"`) + `"`
	}
	return "](" + url + ")"
}

// escapeLiteral escapes a destination, a title or an info string, in which
// only the given delimiters, backslashes and references mean anything.
func escapeLiteral(s, delimiters string) string {
	b := make([]byte, 0, 128)
	for i := range len(s) {
		_, size := commonmark.ScanEscape(s[i:])
		endsLine := s[i] == '\\' && (i+1 == len(s) || isLineEnding(s[i+1]))
		if size > 0 || endsLine || isLineEnding(s[i]) || strings.IndexByte(delimiters, s[i]) >= 0 {
			b = appendEscape(b, s[i])
		} else {
			b = append(b, s[i])
		}
	}
	return string(b)
}

func isLineEnding(c byte) bool { return c >= '\n' && c <= '\r' }

// appendEscape writes an ASCII punctuation mark or space so that it is text.
func appendEscape(b []byte, c byte) []byte {
	if c > ' ' {
		return append(b, '\\', c)
	}
	return append(strconv.AppendInt(append(b, "&#"...), int64(c), 10), ';')
}

// heldOps returns a line as Markdown can hold it, which is also what reading
// the output must give: without other attributes and embeds, and with breaks,
// raw HTML and references only on text that can be those.
func (m *markdownWriter) heldOps(l *outline.Line, where place) delta.Delta {
	runs := m.draft.runs[:0]
	for op := range l.Ops() {
		if _, isText := op.Embed.Value.Text(); !op.IsEmbed() || op.Embed.Type == "image" && isText {
			op = m.rewritten(op)
			op.Insert = withoutNUL(op.Insert)
			runs = append(runs, run{op, &m.lookOf(op.Attributes).look})
		}
	}
	runs = joinHTML(runs)
	var out delta.Builder
	out.Reset(m.wanted)
	for _, r := range runs {
		held := m.lookOf(r.Attributes).held
		switch {
		case r.IsEmbed():
			out.Add(heldImage(r.Op, held))
		case r.isHTML && commonmark.IsHTML(r.Insert) && !strings.Contains(r.Insert, "\r"):
			separator := held.With("raw-html", yes)
			if where == inParagraph {
				separator = separator.With("soft-break", yes)
			}
			insertSplit(&out, r.Insert, "\n", held.With("raw-html", yes), separator)
		case r.hard:
			insertSplit(&out, strings.ReplaceAll(r.Insert, "\n", " "), " ", held, held.With("hard-break", yes))
		case r.isReference:
			m.insertReferences(&out, strings.ReplaceAll(r.Insert, "\n", " "), held)
		case r.soft && where == inParagraph && !held.Get("code").IsSet():
			insertSplit(&out, strings.ReplaceAll(r.Insert, "\n", " "), " ", held, held.With("soft-break", yes))
		default:
			out.Insert(strings.ReplaceAll(r.Insert, "\n", " "), held)
		}
	}
	m.wanted = out.Delta()
	return m.wanted
}

// insertSplit inserts text, with a space that has other attributes in place
// of each separator.
func insertSplit(out *delta.Builder, text, separator string, attrs, ofSpace delta.Attributes) {
	for {
		before, after, found := strings.Cut(text, separator)
		if out.Insert(before, attrs); !found {
			return
		}
		out.Insert(" ", ofSpace)
		text = after
	}
}

func (m *markdownWriter) insertReferences(out *delta.Builder, text string, held delta.Attributes) {
	for text != "" {
		before, label, after := cutReference(text, func(label string) bool { return m.parser.Footnotes[label] })
		out.Insert(before, held)
		if label != "" {
			out.Insert("[^"+label+"]", held.With("footnote-ref", yes))
		}
		text = after
	}
}

func heldImage(op delta.Op, held delta.Attributes) delta.Op {
	url, _ := op.Embed.Value.Text()
	title, _ := op.Attributes.Get("image-title").Text()
	alt, _ := op.Attributes.Get("alt").Text()
	return delta.Op{
		Embed:      delta.Embed{Type: "image", Value: delta.String(withoutNUL(url))},
		Attributes: withText(withText(held, "alt", withoutNUL(alt)), "image-title", withoutNUL(title)),
	}
}

// MarkdownHolds reports whether Markdown has a way to write an attribute, or a
// type of embed. It holds "align" and "indent" only where they are more than
// layout; see [delta.IsLayout].
func MarkdownHolds(key string) bool {
	switch key {
	case "bold", "italic", "underline", "strike", "code", "script", "link", "link-title",
		"soft-break", "hard-break", "raw-html", "footnote-ref", "image", "alt", "image-title":
		return true
	}
	return delta.IsLineKey(key) && key != "direction"
}

// MarkdownOmits lists, in order, the attributes and the types of embed in
// content that [Markdown] leaves out, such as comments and colours.
func MarkdownOmits(content delta.Delta) []string {
	omitted := map[string]bool{}
	for _, l := range outline.Read(content).Lines {
		isVerbatim := l.Kind == outline.Code || l.Kind == outline.HTML || l.Kind == outline.FrontMatter
		for op := range l.Ops() {
			if op.IsEmbed() && (op.Embed.Type != "image" || isVerbatim) {
				omitted[op.Embed.Type] = true
			}
			for key, value := range op.Attributes.All() {
				if value.IsSet() && (isVerbatim || !MarkdownHolds(key)) {
					omitted[key] = true
				}
			}
		}
		for key, value := range l.Attributes.All() {
			if value.IsSet() && (!MarkdownHolds(key) || delta.IsLayout(key, l.Attributes)) {
				omitted[key] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(omitted))
}
