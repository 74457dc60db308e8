package threeway

import (
	"slices"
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
		m.out.pieces = append(m.out.pieces, p)
		m.reportValues(was, has)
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
	case t.inBase == nowhere:
		was = has[by]
		if t.op.Insert != "" && t.op.Insert[0] == '\n' {
			has[by.other()] = applyChange(was, m.changeToBlock(t.edit, was, other))
		} else {
			has[by.other()] = was.Apply(m.changeAround(t.edit, was, other))
		}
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

// inline returns the attributes that can spread from a character to new text:
// not those of a line, nor those that turn a space into a line break.
func inline(a delta.Attributes) delta.Attributes {
	return a.Filter(func(key string, _ delta.Value) bool {
		return !delta.IsLineKey(key) && key != softBreakKey && key != hardBreakKey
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

// changeTo returns the change that a side made to the formatting of a character
// of the base, if it kept the character.
func (m *merger) changeTo(inBase int, by *side) (change delta.Attributes, kept bool) {
	at, _ := by.image(inBase)
	if at == nowhere {
		return change, false
	}
	return m.base.attributesAt(inBase).Diff(by.attributesAt(at)), true
}

// changeAround returns the other side's changes of formatting that reach text
// typed with the given attributes: those to the text around it, and those to a
// mark that it extends, such as a new address for a link.
func (m *merger) changeAround(e align.Edit, typed delta.Attributes, other *side) delta.Attributes {
	was := m.base.around(e, m.base.attributesAt)
	change := m.base.around(e, func(inBase int) delta.Attributes {
		change, _ := m.changeTo(inBase, other)
		return change
	}).Filter(func(key string, _ delta.Value) bool { return typed.Get(key) == was.Get(key) })
	for _, beside := range [...]int{e.Old.From - 1, e.Old.To} {
		if e.Lines || beside < 0 || beside == len(m.base.String) {
			continue
		}
		changed, _ := m.changeTo(beside, other)
		for key := range inline(common(typed, m.base.attributesAt(beside))).All() {
			if value := changed.Get(key); value.IsSet() {
				change = change.With(key, value)
			}
		}
	}
	return change
}

// changeToBlock returns the other side's change to the code block or list that
// a line typed with the given attributes joins. Without it the new line would
// cut the block in two. A change to one item alone is not a change to its list.
func (m *merger) changeToBlock(e align.Edit, typed delta.Attributes, other *side) delta.Attributes {
	fewest := 2
	if typed.Get("code-block").IsSet() {
		fewest = 1
	} else if !typed.Get("list").IsSet() {
		return delta.Attributes{}
	}
	var changes []delta.Attributes
	visit := func(newline int) bool {
		if m.base.attributesAt(newline) != typed {
			return false
		}
		if change, kept := m.changeTo(newline, other); kept {
			changes = append(changes, change)
		}
		return true
	}
	for at, n := e.Old.From, 0; n < 2; n++ {
		if at = strings.LastIndexByte(m.base.String[:at], '\n'); at < 0 || !visit(at) {
			break
		}
	}
	for at, n := e.Old.To, 0; n < 2 && at < len(m.base.String); n++ {
		if at = m.base.endOfLine(at); !visit(at - 1) {
			break
		}
	}
	if len(changes) < fewest || len(slices.Compact(changes)) > 1 {
		return delta.Attributes{}
	}
	return changes[0]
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
