package render

import (
	"bytes"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// Markdown writes content as CommonMark with GitHub's extensions, which
// parse.Markdown reads back as the same text and marks. It uses inline HTML
// only where delimiters cannot work, and escapes only what would otherwise be
// read differently. [MarkdownOmits] lists what it leaves out.
//
// The result is source, and is not sanitised: links and raw HTML stay as the
// authors wrote them.
func Markdown(w io.Writer, content delta.Delta, opts ...Option) error {
	m := &markdownWriter{output: output{w: w}, looks: map[delta.Attributes]*markdownLook{}}
	for _, opt := range opts {
		opt(&m.options)
	}
	root := outline.Read(content)
	m.parser.Footnotes = map[string]bool{}
	for label := range definitions(root) {
		m.parser.Footnotes[label] = isLabel(label)
	}
	m.frontMatter(root)
	m.container(root, false)
	return m.flush()
}

type markdownWriter struct {
	output
	options
	looks  map[delta.Attributes]*markdownLook
	parser commonmark.Parser
	draft  draft
	// The memory of the last line, as it should read and as its draft did.
	wanted, got delta.Delta
	margins     []margin // one for each open container
	begun       int      // how many of them already have a line
	written     bool
}

// A margin is what a container puts before its first line and its others.
type margin struct{ first, rest string }

func isLabel(label string) bool {
	scanned, _ := commonmark.ScanFootnote("[^" + label + "]")
	return scanned == label
}

// line writes one line of source inside the open containers.
func (m *markdownWriter) line(text string) {
	start := len(m.buf)
	for i, margin := range m.margins {
		if i < m.begun {
			m.write(margin.rest)
		} else {
			m.write(margin.first)
		}
	}
	if rest, ok := strings.CutPrefix(text, "\uFEFF"); ok && !m.written && len(m.margins) == 0 {
		text = "&#xFEFF;" + rest // or it would be taken for a byte-order mark
	}
	if text == "" {
		m.buf = m.buf[:start+len(bytes.TrimRight(m.buf[start:], " "))]
	}
	m.write(withoutNUL(text))
	m.write("\n")
	m.begun, m.written = len(m.margins), true
	m.spill()
}

func (m *markdownWriter) lines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		m.line(line)
	}
}

// within writes the blocks of a container behind its margin.
func (m *markdownWriter) within(b outline.Block, margin margin, tight bool) {
	m.margins = append(m.margins, margin)
	if m.container(b, tight); m.begun < len(m.margins) {
		m.line("")
	}
	m.margins = m.margins[:len(m.margins)-1]
	m.begun = len(m.margins)
}

// opening returns the marker of the container that the next line begins, if
// it begins one.
func (m *markdownWriter) opening() string {
	if m.begun == len(m.margins) {
		return ""
	}
	return m.margins[len(m.margins)-1].first
}

// frontMatter writes all front matter first, wherever a merge has left it.
func (m *markdownWriter) frontMatter(root outline.Block) {
	for i := range root.Lines {
		if l := &root.Lines[i]; l.Kind == outline.FrontMatter {
			m.line(l.Text())
		}
	}
}

func (m *markdownWriter) container(b outline.Block, tight bool) {
	if b.IsBlank() {
		return
	}
	var previous outline.Block
	var marker byte // of the previous block, if that is a list
	for child := range b.Children() {
		if child.Kind == outline.FrontMatter {
			continue
		}
		if m.written && m.begun == len(m.margins) && !tight {
			m.line("")
		}
		if child.Kind == outline.List {
			marker = m.list(child, marker, tight && previous.Lines != nil && isOpenText(previous))
		} else {
			m.block(child)
			marker = 0
		}
		previous = child
	}
}

func (m *markdownWriter) block(b outline.Block) {
	switch first := &b.Lines[0]; b.Kind {
	case outline.Paragraph:
		m.paragraph(first)
	case outline.Heading:
		m.heading(first)
	case outline.Rule:
		m.rule(first)
	case outline.Code:
		m.code(b)
	case outline.HTML:
		for i := range b.Lines {
			m.line(b.Lines[i].Text())
		}
	case outline.Table:
		m.table(b)
	case outline.Quote:
		m.within(b, margin{"> ", "> "}, false)
	case outline.Footnote:
		m.footnote(b)
	}
}

func (m *markdownWriter) footnote(b outline.Block) {
	const indent = "    "
	switch label := b.Container().Label; {
	case !isLabel(label):
		m.within(b, margin{}, false)
	case b.FirstKind() == outline.Paragraph:
		m.within(b, margin{"[^" + label + "]: ", indent}, false)
	default: // readers disagree on how far a block beside the label is indented
		m.within(b, margin{"[^" + label + "]:\n" + indent, indent}, false)
	}
}

func (m *markdownWriter) paragraph(l *outline.Line) {
	source := m.inline(l, inParagraph)
	if source == "" {
		source = outline.EmptyParagraph
	}
	m.lines(source)
}

func (m *markdownWriter) heading(l *outline.Line) {
	if isSetext(l) {
		if source := m.inline(l, inParagraph); strings.Contains(source, "\n") {
			m.lines(source)
			m.line([...]string{1: "===", 2: "---"}[l.Level])
			return
		}
	}
	m.line(strings.TrimSuffix(strings.Repeat("#", l.Level)+" "+m.inline(l, inHeading), " "))
}

// isSetext reports whether a heading is wrapped, which only the underlined
// form can show.
func isSetext(l *outline.Line) bool {
	for op := range l.Ops() {
		if l.Level <= 2 && op.Attributes.Get("soft-break").IsSet() {
			return true
		}
	}
	return false
}

func (m *markdownWriter) rule(l *outline.Line) {
	if !l.IsEmpty() {
		m.paragraph(l)
		m.line("")
	}
	// Dashes could begin front matter, underline a heading or join a bullet.
	if m.written && len(m.margins) == 0 {
		m.line("---")
	} else {
		m.line("***")
	}
}

func (m *markdownWriter) code(b outline.Block) {
	info := codeLanguage(&b.Lines[0])
	if more := strings.TrimSpace(b.Lines[0].Info); info != "" && more != "" {
		info += " " + more
	}
	char, size := "`", 3
	if strings.Contains(info, "`") {
		char, info = "~", " "+info
	}
	var lines []string
	for i := range codeLines(b) {
		// Markdown has no way to keep a carriage return in code.
		for line := range strings.SplitSeq(strings.TrimSuffix(b.Lines[i].Text(), "\r"), "\r") {
			text := strings.TrimLeft(line, " \t")
			lines, size = append(lines, line), max(size, len(text)-len(strings.TrimLeft(text, char))+1)
		}
	}
	fence := strings.Repeat(char, size)
	m.line(fence + escapeLiteral(info, ""))
	for _, line := range lines {
		m.line(line)
	}
	m.line(fence)
}

var alignmentRules = map[string]string{"": "---", "justify": "---", "left": ":--", "center": ":-:", "right": "--:"}

func (m *markdownWriter) table(b outline.Block) {
	rows, width := b.Rows()
	aligns := make([]string, width)
	for _, row := range slices.Backward(rows) {
		for i, cell := range row {
			if cell.Align != "" {
				aligns[i] = cell.Align
			}
		}
	}
	for n, row := range rows {
		var source strings.Builder
		for _, cell := range row {
			source.WriteString("| " + strings.ReplaceAll(m.inline(cell, inCell), "|", `\|`) + " ")
		}
		// A reader pads short rows itself, but takes the width from the first.
		if missing := width - len(row); n == 0 || missing <= maxPadding {
			source.WriteString(strings.Repeat("|  ", missing))
		}
		if m.line(source.String() + "|"); n == 0 {
			for i, align := range aligns {
				aligns[i] = alignmentRules[align]
			}
			m.line("| " + strings.Join(aligns, " | ") + " |")
		}
	}
}

// list writes a list, and returns the punctuation of its markers. That must
// not be avoid, which a list just before has used: the two would become one.
func (m *markdownWriter) list(b outline.Block, avoid byte, afterText bool) (punctuation byte) {
	list := b.List()
	choices := "-+"
	if list.Ordered {
		choices = ".)"
	} else if m.opening() == "- " && b.Lines[0].IsEmpty() {
		avoid = '-' // three dashes alone on a line are a rule
	}
	if punctuation = choices[0]; punctuation == avoid {
		punctuation = choices[1]
	}
	tight, n := !list.Loose && canBeTight(b), 0
	for item := range b.Children() {
		if n > 0 && !tight {
			m.line("")
		}
		marker := string(punctuation) + " "
		if list.Ordered {
			marker = strconv.Itoa(min(list.Start+n, outline.MaxStart)) + marker
		}
		margin := margin{marker, strings.Repeat(" ", len(marker))}
		switch c := item.Container(); {
		case c.IsTask() && item.FirstKind() == outline.Paragraph && (item.IsBlank() || !item.Lines[0].IsEmpty()):
			margin.first += map[string]string{"checked": "[x] ", "unchecked": "[ ] "}[c.Marker]
		case n == 0 && afterText && item.IsBlank():
			margin.first += outline.EmptyParagraph // a bare marker cannot interrupt a paragraph
		}
		m.within(item, margin, tight)
		n++
	}
	return punctuation
}
