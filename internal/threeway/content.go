package threeway

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// nowhere stands for an offset that does not exist.
const nowhere = -1

// content is a Delta that can be read at any byte offset of its text.
type content struct {
	align.Text
	runs []run
}

type run struct {
	op      delta.Op
	at      int
	origin  int     // the offset before any lines were moved, or nowhere
	movedBy [2]bool // set in the base only
}

func newContent(d delta.Delta) *content {
	runs := make([]run, 0, len(d)+1)
	at := 0
	for _, op := range d {
		if op.IsInsert() {
			runs = append(runs, run{op: op, origin: at})
			at += len(op.Text())
		}
	}
	return contentOf(runs)
}

// contentOf lays runs end to end.
func contentOf(runs []run) *content {
	at := 0
	for i := range runs {
		runs[i].at = at
		at += runs[i].size()
	}
	return &content{runs: runs, Text: align.NewText(func(yield func(align.Run) bool) {
		for i := range runs {
			op := &runs[i].op
			r := align.Run{Text: op.Text(), Object: align.Object{Kind: op.Embed.Type, Value: op.Embed.Value.String()}}
			if row := op.Attributes.Get(rowKey); row.IsSet() {
				r.Row = row.String()
			}
			if !yield(r) {
				return
			}
		}
	})}
}

func (c *content) runIndex(at int) int {
	return sort.Search(len(c.runs), func(i int) bool { return c.runs[i].at > at }) - 1
}

func (c *content) attributesAt(at int) delta.Attributes { return c.runs[c.runIndex(at)].op.Attributes }

// first returns the longest run that starts a span.
func (c *content) first(s span) run { return c.runs[c.runIndex(s.From)].clip(s) }

// within iterates over the runs of a span.
func (c *content) within(s span) iter.Seq[run] {
	return func(yield func(run) bool) {
		if s.Len() <= 0 {
			return
		}
		for _, r := range c.runs[c.runIndex(s.From):] {
			if r.at >= s.To || !yield(r.clip(s)) {
				return
			}
		}
	}
}

func (r run) size() int { return len(r.op.Text()) }

// clip returns the part of r that is in a span.
func (r run) clip(s span) run {
	if r.op.IsEmbed() {
		return r
	}
	skip := max(s.From-r.at, 0)
	r.op.Insert = r.op.Insert[skip:min(s.To-r.at, len(r.op.Insert))]
	r.at += skip
	if r.origin != nowhere {
		r.origin += skip
	}
	return r
}

// pieceKeys cuts a span at its word boundaries, and returns the keys of the pieces.
func (c *content) pieceKeys(s span) (keys []string) {
	for piece := range align.Words(c.String, s) {
		keys = append(keys, c.Key(piece))
	}
	return keys
}

func (c *content) startsLine(at int) bool { return at == 0 || c.String[at-1] == '\n' }

// endOfLine returns the offset after the first newline at or after at.
func (c *content) endOfLine(at int) int {
	if i := strings.IndexByte(c.String[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(c.String)
}

// blocks cuts whole lines into the parts that mean something alone: a table
// row, a code block, or any other line.
func (c *content) blocks(lines span) []span {
	var blocks []span
	var previous delta.Attributes
	for at := lines.From; at < lines.To; {
		end := c.endOfLine(at)
		group := c.attributesAt(end - 1).Filter(func(key string, _ delta.Value) bool {
			return key == rowKey || key == "code-block"
		})
		if !group.IsZero() && group == previous {
			blocks[len(blocks)-1].To = end
		} else {
			blocks = append(blocks, span{From: at, To: end})
		}
		at, previous = end, group
	}
	return blocks
}

// A side is content, and the edits that take the base to it.
type side struct {
	*content
	align.Alignment
}

func (s *side) alignWith(base *content) { s.Alignment = align.Texts(base.Text, s.Text) }

// source returns where a character of the side is in the base, and the offset
// in the side up to which the two run alike. For a character that was typed it
// returns nowhere, and the edit.
func (s *side) source(at int) (inBase, end int, typed align.Edit) {
	i := sort.Search(len(s.Edits), func(i int) bool { return s.Edits[i].New.To > at })
	if i < len(s.Edits) && s.Edits[i].New.From <= at {
		return nowhere, s.Edits[i].New.To, s.Edits[i]
	}
	if end = len(s.String); i < len(s.Edits) {
		end = s.Edits[i].New.From
	}
	return at - s.shiftBefore(i), end, align.Edit{}
}

// image returns where a character of the base is in the side, or nowhere if it
// was deleted, and for how many bytes the same holds.
func (s *side) image(inBase int) (at, n int) {
	i := s.editAfter(inBase)
	at = inBase + s.shiftBefore(i)
	switch {
	case i == len(s.Edits):
		return at, len(s.String) - at
	case s.Edits[i].Old.From <= inBase:
		return nowhere, s.Edits[i].Old.To - inBase
	}
	return at, s.Edits[i].Old.From - inBase
}

// gap returns what the side has in a gap between characters of the base: the
// lines inserted there, or the replacement of the text around it.
func (s *side) gap(inBase int) span {
	i, _ := slices.BinarySearchFunc(s.Edits, inBase, func(e align.Edit, at int) int { return e.Old.To - at })
	for ; i < len(s.Edits) && s.Edits[i].Old.From <= inBase; i++ {
		e := s.Edits[i]
		if e.Old.From < inBase && inBase < e.Old.To || e.Old.Len() == 0 && e.Lines {
			return e.New
		}
		if e.Old.From == inBase {
			break
		}
	}
	at := inBase + s.shiftBefore(i)
	return span{From: at, To: at}
}

// shiftBefore returns how much the edits before edit i lengthen the text.
func (s *side) shiftBefore(i int) int {
	if i == 0 {
		return 0
	}
	return s.Edits[i-1].New.To - s.Edits[i-1].Old.To
}

// deletesLineAt reports whether the line that holds a character of the base is gone.
func (s *side) deletesLineAt(inBase int) bool {
	i := s.editAfter(inBase)
	return i < len(s.Edits) && s.Edits[i].Lines && s.Edits[i].Old.From <= inBase
}

// editAfter returns the index of the first edit that ends after an offset of the base.
func (s *side) editAfter(inBase int) int {
	return sort.Search(len(s.Edits), func(i int) bool { return s.Edits[i].Old.To > inBase })
}
