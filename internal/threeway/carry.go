package threeway

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// Keys that stand for what a format may lack though it has the attribute.
const (
	layoutKey = "layout" // alignment and indents outside tables and lists
	rowIDKey  = "row-id" // the ids of table rows
)

// Carry returns body with the attributes and embeds of base put back that the
// body's format cannot express, and that its author so could not have removed.
// They go where the text that they were on has gone.
//
// Base must be valid content. Body is checked only if there is something to put back.
func Carry(base, body delta.Delta, expresses func(key string) bool) (delta.Delta, error) {
	body = spellCodeBlocks(base, body)
	c := carrier{expresses: expresses, inBody: map[string]bool{}}
	for i := range body {
		if kind := body[i].Embed.Type; kind != "" {
			c.inBody[kind] = true
		}
	}
	hidesRows := !expresses(rowIDKey) && !slices.Equal(rowLabels(base), rowLabels(body))
	if !hidesRows && !c.hidesAny(base) {
		return body, nil
	}
	if err := body.CheckContent(); err != nil {
		return nil, err
	}
	whole := newContent(base)
	c.body.content = newContent(body)
	c.setAside(whole)
	c.body.alignWith(c.base)
	if transfers := c.body.transfers(); len(transfers) > 0 {
		c.base = c.base.rearranged(transfers, func(*run) {})
		c.body.alignWith(c.base)
	}
	if hidesRows {
		c.body.matchRows(c.base, c.base.rowIDs())
	}
	c.moved = c.body.movedSentences(c.base)
	for _, r := range c.base.sites {
		c.restore(c.before[r.origin], r.at)
	}
	c.restore(c.before[len(whole.String)], len(c.base.String))
	c.writeUpTo(len(c.body.String))
	return c.out.Delta(), nil
}

// spellCodeBlocks undoes Quill's renaming of code with no language, from true to
// "plain", unless base uses that name itself.
func spellCodeBlocks(base, body delta.Delta) delta.Delta {
	const key = "code-block"
	is := func(value delta.Value) func(delta.Op) bool {
		return func(op delta.Op) bool { return op.Attributes.Get(key) == value }
	}
	isPlain := is(delta.String("plain"))
	if !slices.ContainsFunc(body, isPlain) || slices.ContainsFunc(base, isPlain) || !slices.ContainsFunc(base, is(delta.Bool(true))) {
		return body
	}
	body = slices.Clone(body)
	for i, op := range body {
		if isPlain(op) {
			body[i].Attributes = op.Attributes.With(key, delta.Bool(true))
		}
	}
	return body
}

type carrier struct {
	expresses func(key string) bool
	inBody    map[string]bool // embed types that the body evidently can hold

	base   *content        // as the body's author saw it
	before map[int][]aside // by the origin of the run that they precede
	body   side
	moved  []align.Move // the sentences not yet written that the body has elsewhere
	at     int          // how much of the body is in out
	out    delta.Builder
}

// An aside is hidden content, and the newline after it if that is hidden too.
type aside struct {
	ops     []delta.Op
	newline delta.Op
}

func (c *carrier) hidesAny(base delta.Delta) bool {
	for i := range base {
		op := &base[i]
		if op.Insert == "" && c.hidesEmbed(*op) {
			return true
		}
		for key := range op.Attributes.All() {
			if c.hides(key, op.Attributes) {
				return true
			}
		}
	}
	return false
}

func (c *carrier) hidesEmbed(op delta.Op) bool {
	return op.IsEmbed() && !c.inBody[op.Embed.Type] && !c.expresses(op.Embed.Type)
}

func (c *carrier) hidden(a delta.Attributes) delta.Attributes {
	return a.Filter(func(key string, _ delta.Value) bool { return c.hides(key, a) })
}

// hides reports whether the body's format cannot express one of some attributes.
func (c *carrier) hides(key string, among delta.Attributes) bool {
	return !c.expresses(key) || delta.IsLayout(key, among) && !c.expresses(layoutKey)
}

// setAside takes the hidden embeds out of base, and hidden front matter: unlike
// other lines, it is left out of a format that has no place for it.
func (c *carrier) setAside(base *content) {
	c.before = map[int][]aside{}
	at, pending := c.frontMatter(base)
	if c.base = base; pending == nil && !slices.ContainsFunc(base.ops, c.hidesEmbed) {
		return
	}
	visible := make([]run, 0, len(base.ops))
	var embeds []delta.Op
	for r := range base.within(span{From: at, To: len(base.String)}) {
		if c.hidesEmbed(r.op) {
			embeds = append(embeds, r.op)
			continue
		}
		if embeds != nil {
			pending, embeds = append(pending, aside{ops: embeds}), nil
		}
		if pending != nil {
			c.before[r.origin], pending = pending, nil
		}
		visible = append(visible, r)
	}
	c.before[len(base.String)] = append(pending, aside{ops: embeds})
	c.base = contentOf(visible)
}

// frontMatter returns the length and the lines of the base's front matter, if
// the body leaves it out.
func (c *carrier) frontMatter(base *content) (size int, lines []aside) {
	for size < len(base.String) {
		end := base.endOfLine(size)
		format := base.attributesAt(end - 1)
		if !c.hidden(format).Get(frontMatterKey).IsSet() || strings.HasPrefix(c.body.String, base.String[:end]) {
			break
		}
		line := aside{newline: delta.Op{Insert: "\n", Attributes: format}}
		for r := range base.within(span{From: size, To: end - 1}) {
			line.ops = append(line.ops, r.op)
		}
		lines, size = append(lines, line), end
	}
	return size, lines
}

// restore writes the asides that were at an offset of the base.
func (c *carrier) restore(asides []aside, inBase int) {
	for _, a := range asides {
		gap, next := c.body.gap(inBase), span{From: inBase, To: inBase + 1}
		at := gap.To
		switch isAlone := c.base.startsLine(inBase) && strings.HasPrefix(c.base.String[inBase:], "\n"); {
		case a.newline.IsInsert():
			at = 0
		case c.body.deletesLines(next), isAlone && c.body.writesIn(inBase):
			// Its line is gone, or only seemed free for a new paragraph.
			a.newline = delta.Op{Insert: "\n"}
			if isAlone {
				a.newline.Attributes = c.base.attributesAt(inBase)
			}
			if at = gap.From; !c.body.startsLine(at) {
				at = c.body.endOfLine(at)
			}
		}
		c.writeUpTo(at)
		for _, op := range a.ops {
			c.out.Add(op)
		}
		c.out.Add(a.newline)
	}
}

// writeUpTo writes the body as far as end, with the hidden attributes of the
// text that it keeps or replaces.
func (c *carrier) writeUpTo(end int) {
	for c.at < end {
		t := c.next(end)
		op, was := t.op, t.was
		if op.Insert == "\n" && t.edit.New.Len() == 1 && c.base.Slice(t.edit.Old) == " " {
			if space := c.base.attributesAt(t.edit.Old.From); c.hidden(space).Get(hardBreakKey).IsSet() {
				op, was = delta.Op{Insert: " "}, space // plain text shows a line break so
			}
		}
		if hidden := c.hidden(was); !hidden.IsZero() {
			// An indent that was layout must not become the depth of a new list item.
			line := applyChange(hidden, op.Attributes)
			hidden = hidden.Filter(func(key string, _ delta.Value) bool { return delta.IsLayout(key, was) == delta.IsLayout(key, line) })
			op.Attributes = applyChange(hidden, op.Attributes)
		}
		c.out.Add(op)
		c.at += t.size()
	}
}

// next traces the body's next run, following a moved sentence to where it was.
func (c *carrier) next(end int) traced {
	if len(c.moved) > 0 && c.moved[0].New.To == c.at {
		c.moved = c.moved[1:]
	}
	if len(c.moved) == 0 {
		return c.body.trace(c.base, span{From: c.at, To: end})
	}
	move := c.moved[0]
	if c.at < move.New.From {
		return c.body.trace(c.base, span{From: c.at, To: min(end, move.New.From)})
	}
	old := c.base.first(span{From: move.Old.From + c.at - move.New.From, To: move.Old.To})
	return traced{run: c.body.first(span{From: c.at, To: min(end, c.at+old.size())}), inBase: old.at, was: old.op.Attributes}
}
