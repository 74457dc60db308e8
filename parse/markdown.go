package parse

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// Markdown reads CommonMark, with GitHub's tables, strikethrough, task lists
// and footnotes, and with YAML or TOML front matter.
func Markdown(src []byte, opts ...Option) (delta.Delta, error) {
	limits := limitsOf(opts)
	src, err := decode(src, limits)
	if err != nil {
		return nil, err
	}
	if !bytes.HasSuffix(src, []byte("\n")) {
		src = append(src, '\n')
	}
	frontMatter, body := cutFrontMatter(src)
	r := &markdownReader{limits: limits, budget: limits.budget(src), src: string(body), root: ast.NewDocument()}
	r.inline.Spend = r.budget.spend
	r.out.Reset(roomFor(3*bytes.Count(src, []byte("\n")), src))
	r.out.Verbatim(string(frontMatter), flag("front-matter"))

	context := parser.NewContext()
	context.Set(readerKey, r)
	r.takeBlocks(blockParser.Parse(text.NewReader(body), parser.WithContext(context)), nil)
	if r.tooDeep {
		return nil, limits.nestingError()
	}
	for block := r.root.FirstChild(); block != nil; block = block.NextSibling() {
		r.block(block)
		r.footnotes()
	}
	if r.budget < 0 {
		return nil, limits.expansionError()
	}
	return r.out.Content(), nil
}

// A markdownReader turns goldmark's tree of blocks into lines.
type markdownReader struct {
	limits  Limits
	budget  budget
	src     string
	root    ast.Node
	inline  commonmark.Parser
	out     outline.Builder
	notes   []*gfm.Footnote // met, but not yet written
	tooDeep bool
}

func flag(key string) delta.Attributes { return delta.Attributes{}.With(key, delta.Bool(true)) }

func (r *markdownReader) children(parent ast.Node) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		r.block(n)
	}
}

func (r *markdownReader) block(node ast.Node) {
	switch n := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		r.line(r.inlineText(n), delta.Attributes{})
	case *ast.Heading:
		r.line(r.inlineText(n), delta.Attributes{}.With("header", delta.Int(n.Level)))
	case *ast.ThematicBreak:
		r.out.EndBlock(flag("thematic-break"))
	case *ast.CodeBlock:
		r.code(n, "")
	case *ast.FencedCodeBlock:
		info := ""
		if n.Info != nil {
			info = commonmark.Unescape(r.slice(n.Info.Segment))
		}
		r.code(n, info)
	case *ast.HTMLBlock:
		r.htmlBlock(n)
	case *ast.Blockquote:
		r.out.Open(outline.Container{Kind: outline.Quote}, false)
		r.children(n)
		r.out.Close()
	case *ast.List:
		r.list(n)
	case *gfm.Table:
		r.table(n)
	case *gfm.Footnote:
		r.notes = append(r.notes, n)
	}
}

// footnotes writes the definitions met so far. One that was inside another
// container comes after it, since a footnote belongs to the whole document.
func (r *markdownReader) footnotes() {
	for len(r.notes) > 0 {
		note := r.notes[0]
		r.notes = r.notes[1:]
		r.out.Open(outline.Container{Kind: outline.Footnote, Label: string(note.Ref)}, false)
		r.children(note)
		r.out.Close()
	}
}

func (r *markdownReader) line(source string, attrs delta.Attributes) {
	r.inline.Parse(&r.out.Builder, source)
	r.out.EndBlock(attrs)
}

func (r *markdownReader) slice(s text.Segment) string { return r.src[s.Start:s.Stop] }

// inlineText joins a block's lines, without their indentation.
func (r *markdownReader) inlineText(n ast.Node) string {
	lines := n.Lines().Sliced(0, n.Lines().Len())
	if len(lines) == 0 {
		return ""
	}
	whole := r.src[lines[0].Start:lines[len(lines)-1].Stop]
	if r.areFlush(lines) {
		return strings.Trim(whole, " \t\n")
	}
	var b strings.Builder
	b.Grow(len(whole))
	for _, line := range lines {
		b.WriteString(strings.TrimLeft(r.slice(line), " \t"))
	}
	return strings.TrimRight(b.String(), " \t\n")
}

// areFlush reports whether there is no margin or indentation between lines.
func (r *markdownReader) areFlush(lines []text.Segment) bool {
	for i, line := range lines[1:] {
		if c := r.src[line.Start]; line.Start != lines[i].Stop || c == ' ' || c == '\t' {
			return false
		}
	}
	return true
}

// rawText joins a block's lines as they are.
func (r *markdownReader) rawText(lines []text.Segment) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(strings.Repeat(" ", line.Padding))
		b.WriteString(r.slice(line))
	}
	return b.String()
}

func (r *markdownReader) code(n ast.Node, info string) {
	r.out.Code(r.rawText(n.Lines().Sliced(0, n.Lines().Len())), info)
}

func (r *markdownReader) htmlBlock(n *ast.HTMLBlock) {
	source := r.rawText(n.Lines().Sliced(0, n.Lines().Len()))
	if n.HasClosure() {
		source += r.rawText([]text.Segment{n.ClosureLine})
	}
	if source = strings.Trim(source, " \t\n"); source == outline.EmptyParagraph {
		r.out.EndBlock(delta.Attributes{})
		return
	}
	r.out.Verbatim(source, flag("html-block"))
}

func (r *markdownReader) list(list *ast.List) {
	for n := list.FirstChild(); n != nil; n = n.NextSibling() {
		item := outline.Container{Kind: outline.Item, Marker: "bullet", Ordered: list.IsOrdered(), Start: list.Start, Loose: !list.IsTight}
		if item.Ordered {
			item.Marker = "ordered"
		}
		if task := r.cutCheckbox(n.FirstChild()); task != "" {
			item.Marker = task
		}
		r.out.Open(item, n != list.FirstChild())
		r.children(n)
		r.out.Close()
	}
}

// cutCheckbox removes the "[ ]" or "[x]" from the start of an item's first
// block, and returns the marker that it stands for.
func (r *markdownReader) cutCheckbox(first ast.Node) (marker string) {
	if first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindTextBlock {
		return ""
	}
	line := first.Lines().At(0)
	switch source := r.slice(line); strings.TrimRight(source[:min(4, len(source))], " \t\n") {
	case "[ ]":
		marker = "unchecked"
	case "[x]", "[X]":
		marker = "checked"
	default:
		return ""
	}
	first.Lines().Set(0, line.WithStart(line.Start+len("[ ]")))
	return marker
}

func (r *markdownReader) table(table *gfm.Table) {
	end := r.out.EndBlock
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var attrs delta.Attributes
		if row.Kind() == gfm.KindTableHeader {
			attrs = flag("table-header")
		}
		cell := row.FirstChild()
		for column, align := range table.Alignments {
			source := strings.ReplaceAll(r.inlineText(cell), `\|`, "|")
			if column == 0 {
				attrs = attrs.With("table", r.firstCell(source))
			} else {
				r.inline.Parse(&r.out.Builder, source)
			}
			if align == gfm.AlignNone {
				end(attrs)
			} else {
				end(attrs.With("align", delta.String(align.String())))
			}
			end, cell = r.out.EndLine, cell.NextSibling()
		}
	}
}

// firstCell reads the first cell of a row, and returns the row's id.
func (r *markdownReader) firstCell(source string) delta.Value {
	var b delta.Builder
	r.inline.Parse(&b, source)
	content := b.Delta()
	for _, op := range content {
		r.out.Add(op)
	}
	return r.out.RowID(content.Text())
}
