package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// A planner turns a Delta into operations on a view, without changing anything.
type planner struct {
	*view
	doc    *Doc
	length int // of the view, in units
	painter
}

// plan fills the draft with the operations that make a change to a view.
func (d *Doc) plan(v *view, change delta.Delta) error {
	p := d.newPlanner(v)
	if err := p.check(change); err != nil {
		return err
	}
	p.draft(p.keepLinesWhole(change))
	return nil
}

func (d *Doc) newPlanner(v *view) *planner {
	return &planner{view: v, doc: d, length: v.prepare(), painter: painter{rules: d.rules, into: d.newDraft()}}
}

// draft takes a sound change in its shortest form.
func (p *planner) draft(change delta.Delta) {
	pos := 0
	for rest := change; len(rest) > 0; {
		if op := rest[0]; op.Retain > 0 {
			p.retain(pos, op)
			pos, rest = pos+op.Retain, rest[1:]
			continue
		}
		var e edit
		e, rest = cutEdit(rest)
		p.edit(pos, e)
		pos += e.deleted
	}
	p.finish(p.charOrEnd(pos))
}

func (p *planner) check(change delta.Delta) error {
	if err := change.Check(); err != nil {
		return err
	}
	pos := 0
	for i, op := range change {
		if pos += op.Retain + op.Delete; pos > p.length {
			return fmt.Errorf("op %d reaches %d: %w [0, %d]", i, pos, ErrOutOfRange, p.length)
		}
		if !op.IsInsert() && pos < p.length {
			if _, inside := p.charAt(pos); inside {
				return fmt.Errorf("op %d reaches %d: %w", i, pos, ErrSplitsCharacter)
			}
		}
		err := p.doc.limits.checkValue(op.Embed.Type, op.Embed.Value.String())
		for key, value := range op.Attributes.All() {
			if err == nil {
				err = p.doc.limits.checkValue(key, value.String())
			}
		}
		if err != nil {
			return fmt.Errorf("op %d: %w", i, err)
		}
	}
	return nil
}

// An edit is the inserts and the delete at one place.
type edit struct {
	inserts delta.Delta
	deleted int
}

// cutEdit takes the first edit off a Delta in its shortest form.
func cutEdit(change delta.Delta) (e edit, rest delta.Delta) {
	n := 0
	for n < len(change) && change[n].IsInsert() {
		n++
	}
	e.inserts, rest = change[:n], change[n:]
	if len(rest) > 0 && rest[0].Delete > 0 {
		e.deleted, rest = rest[0].Delete, rest[1:]
	}
	return e, rest
}

func (p *planner) charOrEnd(pos int) fugue.Char {
	if pos == p.length {
		return fugue.End
	}
	c, _ := p.charAt(pos)
	return c
}

func (p *planner) isNewline(pos int) bool {
	return pos < p.length && p.log.Text.IsNewline(p.charOrEnd(pos))
}

func (p *planner) retain(pos int, op delta.Op) {
	if op.Attributes.IsZero() {
		p.paint(p.charOrEnd(pos), p.charOrEnd(pos+op.Retain-1), delta.Attributes{})
		return
	}
	for r := range p.between(pos, pos+op.Retain) {
		have := p.format(r)
		change := p.restyle(have, have, op.Attributes)
		if change.onText == change.onLine {
			p.paint(r.First, r.Last(), change.onText)
			continue
		}
		for part, embed := range p.log.Parts(r) {
			if embed != nil {
				p.paint(part.First, part.First, change.onEmbed())
			} else {
				p.paintText(part.First, string(p.log.Text.Slice(part.First, part.Len)), change)
			}
		}
	}
}

// restyle returns what takes characters from the format that they have to the
// one that results from applying attrs to base.
func (p *planner) restyle(have, base, attrs delta.Attributes) restyle {
	return restyle{have.Diff(base.Apply(p.doc.inline(attrs))), have.Diff(lineFormat(base, attrs))}
}

// lineFormat applies a change to the formatting of a newline. A new line type
// takes the place of the old.
func lineFormat(format, change delta.Attributes) delta.Attributes {
	format = format.Apply(change)
	if kind := lineType(change); kind.Key != "" {
		return format.Filter(func(key string, _ delta.Value) bool { return key == kind.Key || !delta.IsLineType(key) })
	}
	return format
}

func (p *planner) edit(pos int, e edit) {
	draft := p.into
	if len(e.inserts) > 0 {
		kind, left := p.placement(pos, e)
		_, have := p.formats(left)
		known := map[delta.Attributes]restyle{} // an import repeats a few formats many times
		for _, op := range e.inserts {
			change, ok := known[op.Attributes]
			if !ok {
				change = p.restyle(have, delta.Attributes{}, op.Attributes)
				known[op.Attributes] = change
			}
			var first fugue.Char
			first, left = draft.Insert(kind, left, op)
			switch {
			case change.onText == change.onLine:
				p.paint(first, left, change.onText)
			case op.IsEmbed():
				p.paint(first, left, change.onEmbed())
			default:
				p.paintText(first, op.Insert, change)
			}
		}
	}
	for r := range p.between(pos, pos+e.deleted) {
		draft.Delete(r.First, r.Len)
	}
}

// placement chooses the gap for the inserts of an edit, so that they stay with
// the right line and word whatever others do meanwhile.
func (p *planner) placement(pos int, e edit) (kind oplog.Kind, left fugue.Char) {
	left = fugue.Start
	if pos > 0 {
		left = p.charOrEnd(pos - 1)
	}
	startsLine := pos == 0 || p.log.Text.IsNewline(left)
	switch {
	case startsLine && strings.HasSuffix(e.inserts[len(e.inserts)-1].Insert, "\n"):
		return oplog.InsertLines, left
	case e.deleted > 0 && p.withinLine(pos, e):
		return oplog.Insert, p.charOrEnd(pos)
	case startsLine:
		return oplog.Insert, p.lastGap(p.charOrEnd(pos))
	}
	return oplog.Insert, left
}

// withinLine reports whether an edit neither inserts nor deletes a newline.
func (p *planner) withinLine(pos int, e edit) bool {
	for r := range p.between(pos, pos+e.deleted) {
		if slices.Contains(p.log.Text.Slice(r.First, r.Len), '\n') {
			return false
		}
	}
	return !slices.ContainsFunc(e.inserts, func(op delta.Op) bool { return strings.Contains(op.Insert, "\n") })
}
