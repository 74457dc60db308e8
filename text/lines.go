package text

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
)

// keepLinesWhole returns a change with the same result, in its shortest form,
// that inserts and deletes whole lines where it can. Editors describe a new
// paragraph as "\nnew" before the old newline, which would carry that newline,
// and whatever others type before it, into the new paragraph.
func (p *planner) keepLinesWhole(change delta.Delta) delta.Delta {
	if p.length == 0 && !slices.ContainsFunc(change, func(op delta.Op) bool { return !op.IsInsert() }) {
		return change // an import, which has no lines to keep whole and may be large
	}
	var b delta.Builder
	for _, op := range change {
		b.Add(op)
	}
	rest := b.Delta()
	for pos := 0; len(rest) > 0; {
		if op := rest[0]; op.Retain > 0 {
			b.Add(op)
			pos, rest = pos+op.Retain, rest[1:]
			continue
		}
		var e edit
		e, rest = cutEdit(rest)
		insertsBreak := len(e.inserts) > 0 && strings.HasPrefix(e.inserts[0].Insert, "\n")
		deletesBreak := e.deleted > 0 && p.isNewline(pos)
		if end := pos + e.deleted; !insertsBreak && !deletesBreak || !p.isNewline(end) {
			addEdit(&b, e)
			pos = end
			continue
		}
		// The newline that follows is moved over, with any change made to it.
		var attrs delta.Attributes
		if len(rest) > 0 {
			if attrs, rest[0].Retain = rest[0].Attributes, rest[0].Retain-1; rest[0].Retain == 0 {
				rest = rest[1:]
			}
		}
		p.shiftEdit(&b, pos, e, lineFormat(p.formatAt(pos+e.deleted), attrs))
		pos += e.deleted + 1
	}
	return b.Delta()
}

// shiftEdit adds an edit and the newline after it, which is to end up with the
// format last, moving whatever starts with a newline one position later.
func (p *planner) shiftEdit(b *delta.Builder, pos int, e edit, last delta.Attributes) {
	if len(e.inserts) == 0 || !strings.HasPrefix(e.inserts[0].Insert, "\n") {
		addEdit(b, edit{inserts: e.inserts})
		b.Retain(1, p.formatAt(pos).Diff(last))
		b.Delete(e.deleted)
		return
	}
	if !p.isNewline(pos) {
		b.Delete(e.deleted)
		pos, e.deleted = pos+e.deleted, 0
	}
	first := e.inserts[0]
	b.Retain(1, p.formatAt(pos).Diff(lineFormat(delta.Attributes{}, first.Attributes)))
	b.Insert(first.Insert[1:], first.Attributes)
	addEdit(b, edit{e.inserts[1:], e.deleted})
	b.Insert("\n", last)
}

func addEdit(b *delta.Builder, e edit) {
	for _, op := range e.inserts {
		b.Add(op)
	}
	b.Delete(e.deleted)
}

func (p *planner) formatAt(pos int) delta.Attributes {
	r, _ := p.locate(pos)
	return p.format(r)
}
