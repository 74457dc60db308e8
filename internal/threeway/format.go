package threeway

import (
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// take writes a span of one side, with the other side's changes of formatting.
func (m *merger) take(by Side, s span) { m.write(by, s, nowhere) }

// takeTwins writes text that both sides have.
func (m *merger) takeTwins(s [2]span) { m.write(Current, s[Current], s[Saved].From) }

// write adds a span of one side to the output. The same text is at twin in the
// other side; if that is nowhere, the base is the only link between the two.
func (m *merger) write(by Side, s span, twin int) {
	own, other := &m.sides[by], &m.sides[by.other()]
	for at := s.From; at < s.To; {
		inBase, end, edit := own.source(at)
		r := own.first(span{From: at, To: min(end, s.To)})
		n, inOther := r.size(), nowhere
		var was delta.Attributes
		if inBase != nowhere {
			old := m.base.first(span{From: inBase, To: inBase + n})
			was, n = old.op.Attributes, old.size()
		} else if n = sameKind(r.op.Text()); edit.Old.Len() > 0 && !edit.Lines && own.String[at] != '\n' {
			was = inline(m.base.attributesAt(edit.Old.From))
		}
		if twin != nowhere {
			inOther = twin + at - s.From
		} else if inBase != nowhere {
			var alike int
			inOther, alike = other.image(inBase)
			n = min(n, alike)
		}
		p := piece{from: [2]int{nowhere, nowhere}}
		var has [2]delta.Attributes
		has[by], has[by.other()] = r.op.Attributes, was
		if inOther != nowhere {
			same := other.first(span{From: inOther, To: inOther + n})
			n, has[by.other()], p.from[by.other()] = same.size(), same.op.Attributes, same.origin
		} else if inBase == nowhere && own.String[at] != '\n' {
			has[by.other()] = was.Apply(m.changeAround(edit, other))
		}
		p.op, p.from[by] = r.clip(span{From: at, To: at + n}).op, r.origin
		p.op.Attributes = m.mergeAttributes(was, has)
		m.out.pieces = append(m.out.pieces, p)
		m.reportValues(was, has)
		at += n
	}
}

// sameKind returns the length of the newlines, or of the other text, at the start.
func sameKind(text string) int {
	switch i := strings.IndexByte(text, '\n'); i {
	case -1:
		return len(text)
	case 0:
		return len(text) - len(strings.TrimLeft(text, "\n"))
	default:
		return i
	}
}

// inline returns the attributes that can spread from a character to new text:
// not those of a line, nor those that turn a space into a line break.
func inline(a delta.Attributes) delta.Attributes {
	return a.Filter(func(key string, _ delta.Value) bool {
		return !delta.IsLineKey(key) && key != "soft-break" && key != "hard-break"
	})
}

func common(a, b delta.Attributes) delta.Attributes {
	return a.Filter(func(key string, value delta.Value) bool {
		other, found := b.Lookup(key)
		return found && other == value
	})
}

// around returns the inline attributes that text typed in an edit of c takes
// from its surroundings: those of the first character it replaces, or else those
// that both its neighbours have.
func (c *content) around(e align.Edit, attributesAt func(int) delta.Attributes) delta.Attributes {
	switch at := e.Old.From; {
	case e.Old.Len() > 0 && !e.Lines:
		return inline(attributesAt(at))
	case at > 0 && e.Old.To < len(c.String):
		return inline(common(attributesAt(at-1), attributesAt(e.Old.To)))
	}
	return delta.Attributes{}
}

// changeAround returns the change of formatting that the other side made to
// the text around an edit.
func (m *merger) changeAround(e align.Edit, other *side) delta.Attributes {
	return m.base.around(e, func(inBase int) delta.Attributes {
		at, _ := other.image(inBase)
		if at == nowhere {
			return delta.Attributes{}
		}
		return m.base.attributesAt(inBase).Diff(other.attributesAt(at))
	})
}

// mergeAttributes applies both sides' changes to was. A key that both changed
// has the value of the side that is kept, or else of the later.
func (m *merger) mergeAttributes(was delta.Attributes, has [2]delta.Attributes) delta.Attributes {
	winner := Saved
	if m.keep == Current {
		winner = Current
	}
	if has[winner.other()] == was {
		return has[winner]
	}
	return applyChange(has[winner.other()], was.Diff(has[winner]))
}

// applyChange is Attributes.Apply, except that a line keeps only one type.
func applyChange(a, change delta.Attributes) delta.Attributes {
	for key, value := range change.All() {
		if delta.IsLineType(key) && value.IsSet() {
			a = a.Filter(func(key string, _ delta.Value) bool { return !delta.IsLineType(key) })
		}
	}
	return a.Apply(change)
}

// reportValues reports the last piece if the sides gave a mark on it two new
// values, such as two addresses for a link, since only one of them is kept.
func (m *merger) reportValues(was delta.Attributes, has [2]delta.Attributes) {
	if has[Current] == was || has[Saved] == was {
		return
	}
	for key, current := range has[Current].All() {
		old, saved := was.Get(key), has[Saved].Get(key)
		if saved.IsSet() && saved != current && saved != old && current != old && !delta.IsLineKey(key) {
			m.out.report(len(m.out.pieces)-1, Overlap{Key: key, Base: plain(old), Current: plain(current), Saved: plain(saved)})
		}
	}
}

func plain(v delta.Value) string {
	if text, ok := v.Text(); ok || v.IsNull() {
		return text
	}
	return v.String()
}
