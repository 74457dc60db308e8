package outline

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
)

// A Line is a line of content and its place in the tree.
type Line struct {
	delta.Line
	*Style

	path   []Container
	shared int  // how many containers it shares with the line before
	joins  bool // whether what comes next, an item or the line itself, joins that line's list or block
}

// A Style is what a line's attributes say, with unusable values left out.
type Style struct {
	Kind     Kind
	Level    int    // of a heading
	Language string // of code
	Info     string // what follows the language after a code fence
	NoCode   bool   // the line stands for a code block that has no lines
	Row      delta.Value
	IsHeader bool   // of a cell
	Align    string // left, center, right, justify or empty
	RTL      bool
	Indent   int // apart from lists

	named   []Container // the containers as the attributes name them
	restart int
}

// typeOf returns the key of a line's type, or "" for a plain paragraph.
func typeOf(attrs delta.Attributes) string {
	for key, value := range attrs.All() {
		if delta.IsLineType(key) && value.IsSet() {
			return key
		}
	}
	return ""
}

// sameBlock reports whether two neighbouring lines belong to one block.
func sameBlock(a, b delta.Attributes) bool {
	switch key := typeOf(a); key {
	case "code-block":
		return a.Get(key) == b.Get(key) && a.Get("code-info") == b.Get("code-info")
	case "table", "html-block", "front-matter":
		return typeOf(b) == key
	}
	return false
}

func styleOf(attrs delta.Attributes) *Style {
	key := typeOf(attrs)
	s := &Style{named: pathOf(attrs, key), restart: number(attrs.Get("restart"))}
	switch value := attrs.Get(key); key {
	case "header":
		if level := number(value); level > 0 {
			s.Kind, s.Level = Heading, min(level, 6)
		}
	case "code-block":
		s.Kind, s.NoCode = Code, attrs.Get("code-empty").IsSet()
		s.Language, _ = value.Text()
		s.Info, _ = attrs.Get("code-info").Text()
	case "table":
		s.Kind, s.Row, s.IsHeader = Table, value, attrs.Get("table-header").IsSet()
	case "html-block":
		s.Kind = HTML
	case "thematic-break":
		s.Kind = Rule
	case "front-matter":
		s.Kind, s.named = FrontMatter, nil
	}
	switch align, _ := attrs.Get("align").Text(); align {
	case "left", "center", "right", "justify":
		s.Align = align
	}
	direction, _ := attrs.Get("direction").Text()
	s.RTL = direction == "rtl"
	if countItems(s.named) == 0 {
		s.Indent = max(0, min(number(attrs.Get("indent")), MaxDepth))
	}
	return s
}

// Text returns the line's text, without its embeds.
func (l *Line) Text() string {
	var first string
	var joined strings.Builder
	for op := range l.Ops() {
		switch {
		case first == "":
			first = op.Insert
		case joined.Len() == 0:
			joined.WriteString(first)
			fallthrough
		default:
			joined.WriteString(op.Insert)
		}
	}
	if joined.Len() > 0 {
		return joined.String()
	}
	return first
}

// Read returns the tree of any content, as a block that holds all others.
func Read(content delta.Delta) Block { return new(Reader).Read(content) }

// A Reader reads trees into memory that it can use again.
type Reader struct {
	lines  []Line
	styles map[delta.Attributes]*Style
}

// Reset ends the life of the last tree, and lets go of its content.
func (r *Reader) Reset() {
	clear(r.lines)
	clear(r.styles)
}

var plainStyle = &Style{}

func (r *Reader) style(attrs delta.Attributes) *Style {
	if attrs.IsZero() {
		return plainStyle
	}
	style := r.styles[attrs]
	if style == nil {
		if r.styles == nil {
			r.styles = map[delta.Attributes]*Style{}
		}
		style = styleOf(attrs)
		r.styles[attrs] = style
	}
	return style
}

// Read is like the function [Read].
func (r *Reader) Read(content delta.Delta) Block {
	count := 1
	for i := range content {
		count += strings.Count(content[i].Insert, "\n")
	}
	lines := slices.Grow(r.lines[:0], count)
	var place placer
	for line := range content.Lines() {
		lines = append(lines, Line{Line: line, Style: r.style(line.Attributes)})
		place.next(&lines[len(lines)-1])
	}
	mendFrontMatter(lines)
	r.lines = lines
	return Block{Kind: Quote, Lines: lines}
}

// A placer fits each line under the containers of the one before.
type placer struct {
	last *Line
	open []Container // last.path, with the items as they were begun
	kept []bool      // which of last.named are in last.path
}

func (p *placer) next(l *Line) {
	named := 0 // how many of the named containers go on from the last line
	for p.last != nil && named < min(len(l.named), len(p.kept)) && named+1 != l.restart && l.named[named].continues(p.last.named[named]) {
		if p.kept[named] {
			l.shared++
		}
		named++
	}
	// A line may continue an item that is not there: its first line was
	// deleted, or a level was skipped. The line then moves up a level.
	p.kept = p.kept[:named]
	fresh := 0
	for _, c := range l.named[named:] {
		exists := c.Kind != Item || c.Marker != ""
		p.kept = append(p.kept, exists)
		if exists {
			fresh++
		}
	}
	l.path = l.named
	if l.shared+fresh < len(l.named) {
		l.path = make([]Container, 0, l.shared+fresh)
		for i, c := range l.named {
			if p.kept[i] {
				l.path = append(l.path, c)
			}
		}
	}
	switch {
	case p.last == nil || l.restart == named+1:
	case fresh > 0:
		l.joins = l.shared < len(p.open) && l.path[l.shared].follows(p.open[l.shared])
	case l.shared == len(p.open) && l.Kind != Paragraph:
		l.joins = l.Style == p.last.Style && l.Kind == Code || sameBlock(p.last.Attributes, l.Attributes)
	}
	p.last, p.open = l, append(p.open[:l.shared], l.path[l.shared:]...)
}

// IsFence reports whether a line of front matter is its first or its last.
func IsFence(line string) bool {
	line = strings.TrimRight(line, " \t")
	return line == "---" || line == "+++" || line == "..."
}

// mendFrontMatter counts plain lines between the fences as front matter.
// Quill makes one when Enter is pressed there, and it must not be published.
func mendFrontMatter(lines []Line) {
	if len(lines) == 0 || lines[0].Kind != FrontMatter {
		return
	}
	mended := 1
	for i := 1; i < len(lines) && len(lines[i].path) == 0; i++ {
		if lines[i].Kind != FrontMatter {
			continue
		}
		for ; mended <= i; mended++ {
			lines[mended].Style, lines[mended].joins = lines[0].Style, true
		}
		if IsFence(lines[i].Text()) {
			return
		}
	}
}
