package threeway

import (
	"fmt"
	"iter"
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
	ops    delta.Delta // may be the caller's, and so is never written to
	sites  []site      // one for each op
	cursor int         // the op last read, since reading mostly goes on from there
}

// A site says where an op is.
type site struct {
	at      int
	origin  int     // the offset before any lines were moved, or nowhere
	movedBy [2]bool // set in the base only
}

type run struct {
	op delta.Op
	site
}

func newContent(ops delta.Delta) *content {
	c := &content{ops: ops, sites: make([]site, len(ops))}
	c.Text = align.NewText(ops.Text(), func(yield func(align.Run) bool) {
		at := 0
		for i := range ops {
			op := &ops[i]
			r := align.Run{Len: len(op.Text()), Object: align.Object{Kind: op.Embed.Type, Value: op.Embed.Value.String()}}
			if row := op.Attributes.Get(rowKey); row.IsSet() {
				r.Row = row.String()
			}
			c.sites[i] = site{at: at, origin: at}
			if at += r.Len; !yield(r) {
				return
			}
		}
	})
	return c
}

// contentOf lays runs end to end. They keep their origins.
func contentOf(runs []run) *content {
	ops := make(delta.Delta, len(runs))
	for i, r := range runs {
		ops[i] = r.op
	}
	c := newContent(ops)
	for i, r := range runs {
		c.sites[i].origin, c.sites[i].movedBy = r.origin, r.movedBy
	}
	return c
}

func (c *content) runIndex(at int) int {
	startsLater := func(i int) bool { return i == len(c.sites) || c.sites[i].at > at }
	if !startsLater(c.cursor) && startsLater(c.cursor+1) {
		return c.cursor
	}
	if c.cursor++; startsLater(c.cursor) || !startsLater(c.cursor+1) {
		c.cursor = sort.Search(len(c.sites), startsLater) - 1
	}
	return c.cursor
}

func (c *content) run(i int) run { return run{c.ops[i], c.sites[i]} }

func (c *content) attributesAt(at int) delta.Attributes { return c.ops[c.runIndex(at)].Attributes }

// first returns the longest run that starts a span.
func (c *content) first(s span) run { return c.run(c.runIndex(s.From)).clip(s) }

// within iterates over the runs of a span.
func (c *content) within(s span) iter.Seq[run] {
	return func(yield func(run) bool) {
		if s.Len() <= 0 {
			return
		}
		for i := c.runIndex(s.From); i < len(c.ops) && c.sites[i].at < s.To; i++ {
			if !yield(c.run(i).clip(s)) {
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

// quote returns the text of a span for a person to read, with embeds as JSON.
func (c *content) quote(s span) string {
	var text strings.Builder
	for r := range c.within(s) {
		if text.WriteString(r.op.Insert); r.op.IsEmbed() {
			fmt.Fprintf(&text, "{%v:%v}", delta.String(r.op.Embed.Type), r.op.Embed.Value)
		}
	}
	return text.String()
}

// pieceKeys cuts a span at its word boundaries, and returns the keys of the pieces.
func (c *content) pieceKeys(s span) (keys []string) {
	for piece := range align.Words(c.String, s) {
		keys = append(keys, c.Key(piece))
	}
	return keys
}

func (c *content) startsLine(at int) bool { return at == 0 || c.String[at-1] == '\n' }

func (c *content) startOfLine(at int) int { return strings.LastIndexByte(c.String[:at], '\n') + 1 }

// endOfLine returns the offset after the first newline at or after at.
func (c *content) endOfLine(at int) int {
	if i := strings.IndexByte(c.String[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(c.String)
}

// lines cuts whole lines apart.
func (c *content) lines(s span) (lines []span) {
	for at := s.From; at < s.To; at = lines[len(lines)-1].To {
		lines = append(lines, span{From: at, To: c.endOfLine(at)})
	}
	return lines
}

// blocks cuts whole lines into the parts that mean something alone: a table
// row, a block of code or HTML, front matter, or any other line.
func (c *content) blocks(lines span) []span {
	var blocks []span
	var previous delta.Attributes
	for _, line := range c.lines(lines) {
		group := c.attributesAt(line.To - 1).Filter(func(key string, _ delta.Value) bool {
			return key == rowKey || key == "code-block" || key == "html-block" || key == frontMatterKey
		})
		if !group.IsZero() && group == previous {
			blocks[len(blocks)-1].To = line.To
		} else {
			blocks = append(blocks, line)
		}
		previous = group
	}
	return blocks
}
