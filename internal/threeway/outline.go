package threeway

import (
	"math"
	"slices"
	"strconv"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

const frontMatterKey = "front-matter"

// blockKeys are the types of the lines that make one block with their like.
var blockKeys = [...]string{"list", "blockquote", "code-block", rowKey, "html-block", frontMatterKey}

// inOneBlock reports whether two lines, as neighbours, would be of one block.
func inOneBlock(a, b delta.Attributes) bool {
	return slices.ContainsFunc(blockKeys[:], func(key string) bool { return a.Get(key).IsSet() && b.Get(key).IsSet() })
}

// isInBlock reports whether the start of a line is between two lines of one block.
func (c *content) isInBlock(at int) bool { return inOneBlock(c.lineFormat(at-1), c.lineFormat(at)) }

// cutsBlock reports whether some lines hold only a part of a block.
func (c *content) cutsBlock(lines span) bool { return c.isInBlock(lines.From) || c.isInBlock(lines.To) }

// lineFormat returns the attributes of the line that holds a character, if one does.
func (c *content) lineFormat(at int) delta.Attributes {
	if at < 0 || at >= len(c.String) {
		return delta.Attributes{}
	}
	return c.attributesAt(c.endOfLine(at) - 1)
}

// depth places a line in the outline: headings by level, then text by indent.
func depth(line delta.Attributes) int {
	const belowHeadings = 7
	indent, _ := strconv.Atoi(line.Get("indent").String())
	if level, err := strconv.Atoi(line.Get("header").String()); err == nil && indent == 0 {
		return level
	}
	return belowHeadings + indent
}

// leastDepth returns the depth of the outermost of some lines.
func (c *content) leastDepth(lines span) int {
	least := math.MaxInt
	for _, line := range c.lines(lines) {
		least = min(least, depth(c.attributesAt(line.To-1)))
	}
	return least
}

// firstOf chooses which of two additions of lines at one place goes first: the
// one that keeps lists, tables and code in one piece, or else the one that the
// other's heading or item would capture, or else the earlier.
func (m *merger) firstOf(added [2]span) Side {
	if added[Current].Len() == 0 || added[Saved].Len() == 0 {
		return Current
	}
	var captures [2]bool
	var joins [2]int
	for _, by := range [...]Side{Current, Saved} {
		first, second := &m.sides[by], &m.sides[by.other()]
		a, b := added[by], added[by.other()]
		captures[by] = first.leastDepth(a) < depth(second.lineFormat(b.From))
		for _, seam := range [...][2]delta.Attributes{
			{first.lineFormat(a.From - 1), first.lineFormat(a.From)},
			{second.lineFormat(b.To - 1), second.lineFormat(b.To)},
		} {
			if inOneBlock(seam[0], seam[1]) {
				joins[by]++
			}
		}
	}
	if joins[Saved] > joins[Current] || joins[Saved] == joins[Current] && captures[Current] && !captures[Saved] {
		return Saved
	}
	return Current
}

// skipAdded returns where a gap between lines of the base is in the side, past
// the first of the lines inserted there that belong with the text before it.
func (s *side) skipAdded(inBase int, belongs func(line delta.Attributes) bool) int {
	added := s.gap(inBase)
	at := added.From
	for at < added.To && s.startsLine(at) && s.endOfLine(at) <= added.To && belongs(s.lineFormat(at)) {
		at = s.endOfLine(at)
	}
	return at
}

// parts cuts whole lines as blocks does, except that a table which is all
// there is one part: without its head, a row means little.
func (c *content) parts(lines span) []span {
	var parts []span
	for blocks := c.blocks(lines); len(blocks) > 0; {
		n := 1
		for n < len(blocks) && c.lineFormat(blocks[n].From).Get(rowKey).IsSet() && c.isInBlock(blocks[n].From) {
			n++
		}
		if table := (span{From: blocks[0].From, To: blocks[n-1].To}); c.cutsBlock(table) {
			parts = append(parts, blocks[:n]...)
		} else {
			parts = append(parts, table)
		}
		blocks = blocks[n:]
	}
	return parts
}

// extendsDeleted reports whether lines that a side inserts are the new last or
// first lines of a table or code block which the other side deletes.
func (m *merger) extendsDeleted(e align.Edit, by Side) (atEnd, atStart bool) {
	own, other, at := &m.sides[by], &m.sides[by.other()], e.Old.From
	extends := func(inBase, seam int) bool {
		line := m.base.lineFormat(inBase)
		if !line.Get(rowKey).IsSet() && !line.Get("code-block").IsSet() || !own.isInBlock(seam) || m.base.isInBlock(at) {
			return false
		}
		return other.deletesLines(span{From: inBase, To: inBase + 1}) && !m.base.cutsBlock(other.Edits[other.editAfter(inBase)].Old)
	}
	return extends(at-1, e.New.From), extends(at, e.New.To)
}
