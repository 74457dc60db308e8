package threeway

import (
	"slices"
	"strings"
	"unicode"

	"github.com/descant-text/descant/internal/align"
)

// A verdict says what a cluster comes to.
type verdict struct {
	kind verdictKind
	take [2]span // the text of each side that it concerns
}

type verdictKind uint8

const (
	takeEach  verdictKind = iota // what each side typed, if anything
	takeOnce                     // text that both typed
	takeNone                     // both deleted
	takeLines                    // lines that each side added at one place
	disputed
)

// resolve writes the result.
func (m *merger) resolve(regions []region) {
	for i, r := range regions {
		verdicts := m.judgeRegion(r)
		if !slices.ContainsFunc(verdicts, func(v verdict) bool { return v.kind == disputed }) {
			m.settle(r, verdicts)
			continue
		}
		// What both typed at either end is no part of the dispute.
		from, to := 0, len(r)
		for verdicts[from].kind == takeOnce {
			from++
		}
		for verdicts[to-1].kind == takeOnce {
			to--
		}
		next := len(m.base.String)
		if to < len(r) {
			next = r[to].base.From
		} else if i+1 < len(regions) {
			next = regions[i+1][0].base.From
		}
		m.settle(r[:from], verdicts[:from])
		p := m.widen(m.widenToCompounds(r[from:to].place(), next), next)
		m.advanceTo(p)
		m.overlap(p, m.writers(r[from:to]))
		m.settle(r[to:], verdicts[to:])
	}
	m.advanceTo(place{base: span{From: len(m.base.String)}})
}

// advanceTo writes what neither side changed between the last place and p.
func (m *merger) advanceTo(p place) {
	var unchanged [2]span
	for by, s := range m.last.sides {
		unchanged[by] = span{From: s.To, To: s.To + p.base.From - m.last.base.To}
	}
	m.takeTwins(unchanged)
	m.last = p
}

func (m *merger) settle(clusters region, verdicts []verdict) {
	for i, c := range clusters {
		m.advanceTo(c.place)
		switch v := verdicts[i]; v.kind {
		case takeEach:
			m.take(Current, v.take[Current])
			m.take(Saved, v.take[Saved])
		case takeOnce:
			m.takeTwins(v.take)
		case takeLines:
			m.addLines(c)
		default:
			m.closeGap(c)
		}
	}
}

// closeGap drops the space left over where one side deleted words with the
// space after them, and the other the next words with the space before.
func (m *merger) closeGap(c cluster) {
	for _, h := range c.hunks {
		if text := m.base.Slice(h.Old); h.Old.To == c.base.To && strings.HasPrefix(text, " ") && !strings.HasSuffix(text, " ") {
			m.out.trimSuffix(" ")
			return
		}
	}
}

func (m *merger) judgeRegion(r region) []verdict {
	verdicts := make([]verdict, 0, len(r))
	var open [2]bond
	var editsCompound [2]bool // alone, in the compound so far
	for _, c := range r {
		v := m.judge(c)
		if !c.continuesCompound {
			editsCompound = [2]bool{}
		}
		if h := c.hunks[0]; len(c.hunks) == 1 && !c.isEcho {
			inRewrite := open[h.by.other()] == tight && !align.IsBlank(m.typed(h))
			replacesDeleted := h.replaces.Len() > 0 && m.sides[h.by.other()].deletesLines(span{From: h.replaces.From, To: h.replaces.From + 1})
			if editsCompound[h.by] = true; inRewrite || replacesDeleted || editsCompound[h.by.other()] {
				v.kind = disputed
			}
		}
		for _, h := range c.hunks {
			open[h.by] = h.bond
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func (m *merger) judge(c cluster) verdict {
	switch {
	case c.isEcho, c.sides[Current].Len()+c.sides[Saved].Len() == 0:
		return verdict{kind: takeEach}
	case m.sides[Current].Key(c.sides[Current]) == m.sides[Saved].Key(c.sides[Saved]):
		return verdict{takeOnce, c.sides}
	}
	var typed [2][]hunk
	var edits [2]bool
	for _, h := range c.hunks {
		if m.respaces(h) && len(c.hunks) > 1 {
			continue // white space gives way to words
		}
		if m.deletesMoved(h) {
			return verdict{kind: disputed}
		}
		if edits[h.by] = true; h.New.Len() > 0 {
			typed[h.by] = append(typed[h.by], h)
		}
	}
	switch {
	case !edits[Current]:
		return takeOnly(Saved, c.sides[Saved])
	case !edits[Saved]:
		return takeOnly(Current, c.sides[Current])
	case len(typed[Current])+len(typed[Saved]) == 0:
		return verdict{kind: takeNone}
	case len(typed[Current]) == 1 && len(typed[Saved]) == 1:
		return m.judgeTyped(c.base, typed[Current][0], typed[Saved][0])
	}
	return verdict{kind: disputed}
}

// judgeTyped judges a stretch of the base for which each side typed one text.
func (m *merger) judgeTyped(base span, current, saved hunk) verdict {
	both := [2]span{current.New, saved.New}
	switch {
	case current.Lines && saved.Lines:
		return verdict{kind: takeLines}
	case m.sides[Current].Key(current.New) == m.sides[Saved].Key(saved.New):
		return verdict{takeOnce, both}
	case current.Old == base && m.includes(current, saved):
		return takeOnly(Current, current.New)
	case saved.Old == base && m.includes(saved, current):
		return takeOnly(Saved, saved.New)
	case base.Len() == 0 && isSentence(m.typed(current)) && isSentence(m.typed(saved)) && !m.areAlike(both):
		return verdict{takeEach, both}
	}
	return verdict{kind: disputed}
}

func isSentence(text string) bool {
	return align.EndsSentence(text) && strings.ContainsFunc(text, unicode.IsLetter)
}

func takeOnly(by Side, s span) verdict {
	v := verdict{kind: takeEach}
	v.take[by] = s
	return v
}

// includes reports whether the words that inner typed are a part of outer's.
func (m *merger) includes(outer, inner hunk) bool {
	return strings.Contains(m.wordList(outer.by, outer.New), m.wordList(inner.by, inner.New)) && !align.IsBlank(m.typed(inner))
}

// wordList returns the words of a span, with a byte around each that no text holds.
func (m *merger) wordList(by Side, s span) string {
	return "\xfe" + strings.Join(slices.DeleteFunc(m.sides[by].pieceKeys(s), align.IsBlank), "\xfe") + "\xfe"
}

// writers reports which sides have something to lose in a region: text that
// they typed, or lines that they moved and the other side deleted.
func (m *merger) writers(r region) (writers [2]bool) {
	for _, c := range r {
		for _, h := range c.hunks {
			writers[h.by] = writers[h.by] || h.New.Len() > 0 && !m.respaces(h)
			writers[h.by.other()] = writers[h.by.other()] || m.deletesMoved(h)
		}
	}
	return writers
}
