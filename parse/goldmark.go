package parse

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParser is goldmark without its inline parsers, which package commonmark
// replaces, and with a bound on each step that could outgrow the input.
var blockParser = parser.NewParser(
	parser.WithBlockParsers(boundedBlockParsers()...),
	parser.WithParagraphTransformers(
		util.Prioritized(definitions{}, 100),
		util.Prioritized(boundedTables{extension.NewTableParagraphTransformer()}, 200),
	),
)

// readerKey finds the markdownReader in goldmark's context.
var readerKey = parser.NewContextKey()

func readerOf(pc parser.Context) *markdownReader { return pc.Get(readerKey).(*markdownReader) }

func boundedBlockParsers() []util.PrioritizedValue {
	parsers := append(parser.DefaultBlockParsers(), util.Prioritized(footnotes{extension.NewFootnoteBlockParser()}, 999))
	for i, p := range parsers {
		block := p.Value.(parser.BlockParser)
		if block == parser.NewListParser() || block == parser.NewListItemParser() {
			block = mendedLists{block}
		}
		parsers[i].Value = boundedNesting{block}
	}
	return parsers
}

// boundedNesting opens no more blocks once containers are nested too deep.
type boundedNesting struct{ parser.BlockParser }

func (b boundedNesting) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	r := readerOf(pc)
	if parent.Kind() == ast.KindDocument {
		r.takeBlocks(parent, parent.LastChild()) // the last may still be open
	}
	if !r.tooDeep && len(pc.OpenedBlocks()) > r.limits.Nesting {
		depth := 0
		for n := parent; n.Parent() != nil; n = n.Parent() {
			if n.Kind() != ast.KindList {
				depth++
			}
		}
		r.tooDeep = depth > r.limits.Nesting
	}
	if r.tooDeep {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

// takeBlocks moves the blocks before end out of goldmark's document. It
// would otherwise make a node for each of their lines, in search of inlines.
func (r *markdownReader) takeBlocks(document, end ast.Node) {
	for document.FirstChild() != end {
		r.root.AppendChild(r.root, document.FirstChild())
	}
}

// Continue counts blank lines against the expansion limit. Each visits all the
// open lists, yet unlike other lines pays for none with its indentation.
func (b boundedNesting) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if line, _ := reader.PeekLine(); len(pc.OpenedBlocks()) > 4 && util.IsBlank(line) && !readerOf(pc).budget.spend(blankCost) {
		return parser.Close
	}
	return b.BlockParser.Continue(node, reader, pc)
}

// mendedLists corrects two places where goldmark departs from CommonMark and
// changes content. After an empty item and a blank line it ends the lists
// around that item too, and inside an item it empties a line of code that is
// all white space.
type mendedLists struct{ parser.BlockParser }

func (m mendedLists) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	item, isItem := node.(*ast.ListItem)
	if !isItem {
		item = node.LastChild().(*ast.ListItem)
	}
	line, _ := reader.PeekLine()
	pos, padding := util.IndentPosition(line, reader.LineOffset(), item.Offset)
	if pos < 0 || !item.HasChildren() {
		return m.BlockParser.Continue(node, reader, pc)
	}
	if isItem {
		reader.AdvanceAndSetPadding(pos, padding)
	}
	return parser.Continue | parser.HasChildren
}

// footnotes leaves each definition where it stands, and notes its label.
type footnotes struct{ parser.BlockParser }

func (footnotes) Close(node ast.Node, _ text.Reader, pc parser.Context) {
	inline := &readerOf(pc).inline
	if inline.Footnotes == nil {
		inline.Footnotes = map[string]bool{}
	}
	inline.Footnotes[string(node.(*gfm.Footnote).Ref)] = true
}

// definitions takes link reference definitions off the start of a paragraph.
type definitions struct{}

func (definitions) Transform(node *ast.Paragraph, _ text.Reader, pc parser.Context) {
	r, lines := readerOf(pc), node.Lines()
	if lines.Len() == 0 || !strings.HasPrefix(strings.TrimLeft(r.slice(lines.At(0)), " \t"), "[") {
		return
	}
	source := r.inlineText(node)
	rest := r.inline.Define(source)
	if len(rest) == len(source) {
		return
	}
	// A node stays behind, since blank lines around it make a list loose.
	marker := ast.NewLinkReferenceDefinition(nil, nil, nil)
	marker.SetBlankPreviousLines(node.HasBlankPreviousLines())
	node.SetBlankPreviousLines(false)
	node.Parent().InsertBefore(node.Parent(), node, marker)
	if rest == "" {
		node.Parent().RemoveChild(node.Parent(), node)
		return
	}
	lines.SetSliced(lines.Len()-1-strings.Count(rest, "\n"), lines.Len())
}

// boundedTables counts the cells that short rows would be padded with against
// the expansion limit, before goldmark makes them.
type boundedTables struct{ parser.ParagraphTransformer }

func (b boundedTables) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	r, width := readerOf(pc), 0
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		line := r.slice(segment)
		bars := strings.Count(line, "|")
		if width == 0 && bars > 0 && strings.Trim(line, "|:- \t\n") == "" {
			width = bars
		}
		if !r.budget.spend(cellCost * max(0, width-bars)) {
			return
		}
	}
	b.ParagraphTransformer.Transform(node, reader, pc)
}
