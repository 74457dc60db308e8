package outline

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/descant-text/descant/delta"
)

// EmptyParagraph stands for an empty line in HTML, as it does for editors, and
// in Markdown, which has no other way to write one.
const EmptyParagraph = "<p><br></p>"

// A Builder writes a tree of blocks as lines. Open the containers, add a
// line's text, end the line, and so on. The zero Builder is ready to use.
type Builder struct {
	delta.Builder

	path     []Container // the containers that are open
	begun    int         // how many of them already hold a line
	joins    bool        // whether path[begun] may join the list or quote before it
	previous []Container // the containers of the last line, with their markers
	last     delta.Attributes
	rows     map[uint32]int // how often each row id has been given out
}

// Open begins a container. Unless joins is set, it is kept apart from a list
// or quote that ends just before it.
func (b *Builder) Open(c Container, joins bool) {
	if b.begun == len(b.path) {
		b.joins = joins
	}
	b.path = append(b.path, c)
}

// Close ends the innermost container. An empty one gets an empty line.
func (b *Builder) Close() {
	if b.begun < len(b.path) {
		b.EndBlock(delta.Attributes{})
	}
	b.path = b.path[:len(b.path)-1]
	b.begun = len(b.path)
}

// Depth returns the number of open containers.
func (b *Builder) Depth() int { return len(b.path) }

// EndBlock ends the first or only line of a block.
func (b *Builder) EndBlock(attrs delta.Attributes) { b.end(attrs, true) }

// EndLine ends a further line of a block: of code, say, or a table.
func (b *Builder) EndLine(attrs delta.Attributes) { b.end(attrs, false) }

func (b *Builder) end(own delta.Attributes, beginsBlock bool) delta.Attributes {
	attrs := withPath(own, b.path, typeOf(own) == "")
	if beginsBlock && b.wouldJoin(own) {
		attrs = attrs.With("restart", delta.Int(b.begun+1))
	}
	b.Insert("\n", attrs)
	b.previous, b.last = append(b.previous[:0], b.path...), own
	for ; b.begun < len(b.path); b.begun++ {
		b.path[b.begun].Marker = ""
	}
	return attrs
}

// wouldJoin reports whether the block that begins on this line would be read
// as more of the one before it.
func (b *Builder) wouldJoin(own delta.Attributes) bool {
	if b.begun == len(b.path) {
		return len(b.previous) == len(b.path) && sameBlock(b.last, own)
	}
	if b.joins || b.begun >= len(b.previous) {
		return false
	}
	c, before := b.path[b.begun], b.previous[b.begun]
	return c.continues(before) || c.follows(before)
}

// RowID returns an id for a table row, from the text of its first cell, so
// that it stays the same when other rows or cells change.
func (b *Builder) RowID(firstCell string) delta.Value {
	hash := fnv.New32a()
	hash.Write([]byte(firstCell))
	sum := hash.Sum32()
	if b.rows == nil {
		b.rows = map[uint32]int{}
	}
	b.rows[sum]++
	if n := b.rows[sum]; n > 1 {
		return delta.String(fmt.Sprintf("row-%08x-%d", sum, n))
	}
	return delta.String(fmt.Sprintf("row-%08x", sum))
}

// Content returns the lines. An empty document is one empty line.
func (b *Builder) Content() delta.Delta {
	if content := b.Delta(); content != nil {
		return content
	}
	return delta.Delta{{Insert: "\n"}}
}

// Verbatim writes a block of plain lines that all have the same attributes.
func (b *Builder) Verbatim(text string, own delta.Attributes) {
	var attrs delta.Attributes
	n := 0
	for line := range strings.Lines(text) {
		b.Insert(strings.TrimSuffix(line, "\n"), delta.Attributes{})
		if n++; n <= 2 {
			attrs = b.end(own, n == 1)
		} else {
			b.Insert("\n", attrs) // only the first line can differ
		}
	}
}

// Code writes a code block. The first word of info is its language.
func (b *Builder) Code(code, info string) {
	attrs := delta.Attributes{}.With("code-block", delta.Bool(true))
	if words := strings.Fields(info); len(words) > 0 {
		attrs = attrs.With("code-block", delta.String(words[0]))
		if len(words) > 1 {
			rest := strings.TrimSpace(strings.TrimSpace(info)[len(words[0]):])
			attrs = attrs.With("code-info", delta.String(rest))
		}
	}
	if code == "" {
		b.EndBlock(attrs.With("code-empty", delta.Bool(true)))
	}
	b.Verbatim(code, attrs)
}
