package threeway

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
)

// Carry returns body with the attributes and embeds of base put back that the
// body's format cannot express, and that its author so could not have removed.
// They go where the text that they were on has gone.
func Carry(base, body delta.Delta, expresses func(key string) bool) delta.Delta {
	c := carrier{expresses: expresses, hiddenOf: map[delta.Attributes]delta.Attributes{}, inBody: map[string]bool{}}
	for _, op := range body {
		if op.IsEmbed() {
			c.inBody[op.Embed.Type] = true
		}
	}
	if !slices.ContainsFunc(base, func(op delta.Op) bool { return c.hidesEmbed(op) || !c.hidden(op.Attributes).IsZero() }) {
		return body
	}
	c.setAside(newContent(base))
	c.body.content = newContent(body)
	c.body.alignWith(c.base)
	if transfers := c.body.transfers(); len(transfers) > 0 {
		c.base = c.base.rearranged(transfers, func(*run) {})
		c.body.alignWith(c.base)
	}
	for r := range c.base.within(c.base.all()) {
		c.restore(c.before[r.origin], r.at)
		delete(c.before, r.origin)
	}
	c.restore(c.before[len(base.Text())], len(c.base.String))
	c.writeUpTo(len(c.body.String))
	return c.out.Delta()
}

type carrier struct {
	expresses func(key string) bool
	hiddenOf  map[delta.Attributes]delta.Attributes
	inBody    map[string]bool // embed types that the body evidently can hold

	base   *content        // as the body's author saw it
	before map[int][]aside // by the origin of the run that they precede
	body   side
	at     int // how much of the body is in out
	out    delta.Builder
}

// An aside is hidden embeds, and the newline after them if they fill a line.
type aside struct {
	embeds  []delta.Op
	newline delta.Op
}

func (c *carrier) hidesEmbed(op delta.Op) bool {
	return op.IsEmbed() && !c.inBody[op.Embed.Type] && !c.expresses(op.Embed.Type)
}

func (c *carrier) hidden(a delta.Attributes) delta.Attributes {
	if a.IsZero() {
		return a
	}
	hidden, known := c.hiddenOf[a]
	if !known {
		hidden = a.Filter(func(key string, _ delta.Value) bool { return !c.expresses(key) })
		c.hiddenOf[a] = hidden
	}
	return hidden
}

// setAside takes the hidden embeds out of base.
func (c *carrier) setAside(base *content) {
	c.before = map[int][]aside{}
	var visible []run
	var pending []aside
	for at := 0; at < len(base.String); {
		r := base.first(span{From: at, To: len(base.String)})
		if !c.hidesEmbed(r.op) {
			if pending != nil {
				c.before[at], pending = pending, nil
			}
			visible = append(visible, r)
			at += r.size()
			continue
		}
		var a aside
		fillsLine := base.startsLine(at)
		for r := range base.within(span{From: at, To: len(base.String)}) {
			if !c.hidesEmbed(r.op) {
				break
			}
			a.embeds = append(a.embeds, r.op)
			at += r.size()
		}
		if fillsLine && strings.HasPrefix(base.String[at:], "\n") {
			a.newline = delta.Op{Insert: "\n", Attributes: base.attributesAt(at)}
			at++
		}
		pending = append(pending, a)
	}
	c.before[len(base.String)] = pending
	c.base = contentOf(visible)
}

// restore writes the asides that were at an offset of the base.
func (c *carrier) restore(asides []aside, inBase int) {
	for _, a := range asides {
		gap := c.body.gap(inBase)
		at := max(gap.To, c.at)
		if a.newline.IsInsert() {
			if at = max(gap.From, c.at); !c.body.startsLine(at) {
				at = c.body.endOfLine(at)
			}
		} else if c.body.deletesLineAt(inBase) {
			a.newline = delta.Op{Insert: "\n"}
		}
		c.writeUpTo(at)
		for _, op := range a.embeds {
			c.out.Add(op)
		}
		if a.newline.IsInsert() && at < gap.To && c.body.String[at] == '\n' {
			c.at++ // the format showed the line as an empty one
		}
		c.out.Add(a.newline)
	}
}

// writeUpTo writes the body as far as end, with the hidden attributes of the
// text that it keeps or replaces.
func (c *carrier) writeUpTo(end int) {
	for c.at < end {
		inBase, alike, edit := c.body.source(c.at)
		r := c.body.first(span{From: c.at, To: min(alike, end)})
		n := r.size()
		var was delta.Attributes
		if inBase != nowhere {
			old := c.base.first(span{From: inBase, To: inBase + n})
			was, n = old.op.Attributes, old.size()
		} else if n = sameKind(r.op.Text()); c.body.String[c.at] != '\n' {
			was = c.base.around(edit, c.base.attributesAt)
		}
		op := r.clip(span{From: c.at, To: c.at + n}).op
		if hidden := c.hidden(was); !hidden.IsZero() {
			op.Attributes = applyChange(hidden, op.Attributes)
		}
		c.out.Add(op)
		c.at += n
	}
}
