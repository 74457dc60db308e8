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
	for s.Len() > 0 {
		p, was, has := m.trace(by, s, twin)
		p.op.Attributes = m.mergeAttributes(was, has)
		if p.op.Insert == " " && p.from[Current] != nowhere && p.from[Saved] != nowhere {
			p.wrap = wrap{isBreak(was), [2]bool{isBreak(has[Current]), isBreak(has[Saved])}}
		}
		if m.out.add(p) {
			m.reportValues(was, has)
		}
		n := len(p.op.Text())
		if s.From += n; twin != nowhere {
			twin += n
		}
	}
}

// trace returns the first piece of a span, with its formatting in the base and
// in each side. Where they lack the text, it is the formatting it would have had.
func (m *merger) trace(by Side, s span, twin int) (p piece, was delta.Attributes, has [2]delta.Attributes) {
	other := &m.sides[by.other()]
	t := m.sides[by].trace(m.base, s)
	n, was := t.size(), t.was
	if twin == nowhere && t.inBase != nowhere {
		var alike int
		twin, alike = other.image(t.inBase)
		n = min(n, alike)
	}
	p.from[by], p.from[by.other()] = t.origin, nowhere
	has[by], has[by.other()] = t.op.Attributes, was
	switch {
	case twin != nowhere:
		same := other.first(span{From: twin, To: twin + n})
		n, has[by.other()], p.from[by.other()] = same.size(), same.op.Attributes, same.origin
	case t.inBase == nowhere && strings.HasPrefix(t.op.Insert, "\n"):
		was, has[by.other()] = has[by], applyChange(has[by], m.changeToBlock(t.edit, has[by], other))
	case t.inBase == nowhere:
		was, has[by.other()] = m.formatAround(t, other)
	}
	p.op = t.clip(span{From: s.From, To: s.From + n}).op
	return p, was, has
}

// A traced run lies in one run of the base, or else in one edit.
type traced struct {
	run
	inBase int              // or nowhere
	edit   align.Edit       // that typed it
	was    delta.Attributes // of that run, or inherited from around the edit
}

// trace returns the longest traced run that starts a span. Typed newlines come
// apart from other text, and inherit nothing.
func (s *side) trace(base *content, within span) traced {
	inBase, end, edit := s.source(within.From)
	t := traced{run: s.first(span{From: within.From, To: min(end, within.To)}), inBase: inBase, edit: edit}
	var n int
	if inBase != nowhere {
		old := base.first(span{From: inBase, To: inBase + t.size()})
		t.was, n = old.op.Attributes, old.size()
	} else if n = sameKind(t.op.Text()); s.String[t.at] != '\n' {
		t.was = base.around(edit, base.attributesAt)
	}
	t.run = t.clip(span{From: t.at, To: t.at + n})
	return t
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
// values, such as two addresses for a link or one and none, since only one is kept.
func (m *merger) reportValues(was delta.Attributes, has [2]delta.Attributes) {
	if has[Current] == was || has[Saved] == was {
		return
	}
	for key := range was.Diff(has[Current]).All() {
		old, current, saved := was.Get(key), has[Current].Get(key), has[Saved].Get(key)
		if saved != current && saved != old && !delta.IsLineKey(key) {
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
