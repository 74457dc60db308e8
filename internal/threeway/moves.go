package threeway

import (
	"slices"

	"github.com/descant-text/descant/delta"
)

// followMoves aligns both sides with the base, after it has repeated each
// side's moves in the base and in the other side. What was a move is then no
// edit at all, and the other side's edits have gone with their lines. Of two
// moves of one line, the later has the last word.
func (m *merger) followMoves() {
	m.sides[Current].alignWith(m.base)
	m.sides[Saved].alignWith(m.base)
	for _, by := range [...]Side{Current, Saved} {
		m.repeat(by, m.sides[by].transfers(), func(r *run) { r.movedBy[by] = true })
	}
}

// repeat makes a side's transfers in the base and in the other side. It passes
// each run that it moves in the base to note.
func (m *merger) repeat(by Side, transfers []transfer, note func(*run)) {
	mover, other := &m.sides[by], &m.sides[by.other()]
	var inBase, inOther []transfer
	for _, t := range transfers {
		if image, ok := other.transferLike(t, m.base); ok {
			inBase, inOther = append(inBase, t), append(inOther, image)
		}
	}
	if len(inBase) == 0 {
		return
	}
	m.base = m.base.rearranged(inBase, note)
	other.content = other.rearranged(inOther, func(*run) {})
	mover.alignWith(m.base)
	other.alignWith(m.base)
}

// A transfer takes whole lines to another place in the same text.
type transfer struct {
	lines span
	to    int
}

// transfers returns the side's moves as they would be made in the base.
func (s *side) transfers() []transfer {
	transfers := make([]transfer, len(s.Moves))
	for i, move := range s.Moves {
		_, _, insertion := s.source(move.New.From)
		transfers[i] = transfer{move.Old, insertion.Old.From}
	}
	return transfers
}

// transferLike returns the transfer in the side that matches one in the base.
// There is none if the side joined the lines to their neighbours. What it added
// at the edge of a section, item or block stays with that.
func (s *side) transferLike(t transfer, base *content) (transfer, bool) {
	outermost, isWhole := base.leastDepth(t.lines), !base.cutsBlock(t.lines)
	first, last, beforeTarget := base.lineFormat(t.lines.From), base.lineFormat(t.lines.To-1), base.lineFormat(t.to-1)
	added := s.gap(t.lines.From)
	lines := span{
		From: added.To,
		To: s.skipAdded(t.lines.To, func(line delta.Attributes) bool {
			return depth(line) > outermost || isWhole && inOneBlock(last, line)
		}),
	}
	for isWhole && lines.From > added.From && s.startsLine(added.From) && s.startsLine(lines.From) && s.isInBlock(lines.From) {
		lines.From = s.startOfLine(lines.From - 1)
	}
	if s.deletesLines(t.lines) || lines.To < lines.From {
		lines = span{} // whatever stands in their place stays there
	}
	to := s.skipAdded(t.to, func(line delta.Attributes) bool {
		return depth(line) > outermost || inOneBlock(beforeTarget, line) && !inOneBlock(beforeTarget, first)
	})
	if !s.startsLine(to) {
		to = s.endOfLine(to)
	}
	return transfer{lines, to}, s.startsLine(lines.From) && s.startsLine(lines.To)
}

// rearranged returns the content after transfers, which are in the order of
// their destinations. It passes each run that it moves to note.
func (c *content) rearranged(transfers []transfer, note func(*run)) *content {
	holes := make([]span, 0, len(transfers))
	for _, t := range transfers {
		if t.lines.Len() > 0 {
			holes = append(holes, t.lines)
		}
	}
	slices.SortFunc(holes, func(a, b span) int { return a.From - b.From })

	runs := make([]run, 0, len(c.ops)+3*len(transfers))
	at := 0
	copyUpTo := func(end int) {
		for ; len(holes) > 0 && holes[0].From < end; holes = holes[1:] {
			runs = slices.AppendSeq(runs, c.within(span{From: at, To: holes[0].From}))
			at = holes[0].To
		}
		runs = slices.AppendSeq(runs, c.within(span{From: at, To: end}))
		at = max(at, end)
	}
	for _, t := range transfers {
		copyUpTo(t.to)
		for r := range c.within(t.lines) {
			note(&r)
			runs = append(runs, r)
		}
	}
	copyUpTo(len(c.String))
	return contentOf(runs)
}

// deletesMoved reports whether h deletes lines that the other side moved.
func (m *merger) deletesMoved(h hunk) bool {
	for r := range m.base.within(h.Old) {
		if h.Lines && r.movedBy[h.by.other()] {
			return true
		}
	}
	return false
}
