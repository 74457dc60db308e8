package threeway

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/internal/align"
)

// overlap writes and reports a place in dispute. writers are the sides that
// have something to lose there.
func (m *merger) overlap(p place, writers [2]bool) {
	before, texts, after := m.narrow(p.sides)
	m.takeTwins(before)
	first := len(m.out.pieces)
	switch {
	case m.keep != Both:
		m.take(m.keep, texts[m.keep])
	case writers[Current] && writers[Saved]:
		m.take(Current, texts[Current])
		second := len(m.out.pieces)
		m.take(Saved, texts[Saved])
		m.out.setApart(first, second)
	case writers[Current]:
		m.take(Current, texts[Current])
	default:
		m.take(Saved, texts[Saved])
	}
	m.out.report(first, Overlap{
		Base:    m.base.quote(p.base),
		Current: m.sides[Current].quote(texts[Current]),
		Saved:   m.sides[Saved].quote(texts[Saved]),
	})
	m.takeTwins(after)
}

// narrow splits off the ends of two versions of a line that are one text but for
// a word or two, as when a form is corrected and sent again.
func (m *merger) narrow(texts [2]span) (before, differing, after [2]span) {
	const fewestPieces, mostDiffering = 16, 5 // words and spaces
	var pieces [2][]span
	for by, s := range texts {
		if pieces[by] = slices.Collect(align.Words(m.sides[by].String, s)); len(pieces[by]) < fewestPieces {
			return before, texts, after
		}
	}
	equal := func(i, j int) bool {
		return m.sides[Current].Key(pieces[Current][i]) == m.sides[Saved].Key(pieces[Saved][j])
	}
	n, k := len(pieces[Current]), len(pieces[Saved])
	head, tail := 0, 0
	for head < min(n, k) && equal(head, head) {
		head++
	}
	for head+tail < min(n, k) && equal(n-1-tail, k-1-tail) {
		tail++
	}
	if rest := min(n, k) - head - tail; rest > 0 && max(n, k)-head-tail > mostDiffering {
		return before, texts, after
	}
	for by, s := range texts {
		from, to := s.From, s.To
		if head > 0 {
			from = pieces[by][head-1].To
		}
		if tail > 0 {
			to = pieces[by][len(pieces[by])-tail].From
		}
		before[by], differing[by], after[by] = span{From: s.From, To: from}, span{From: from, To: to}, span{From: to, To: s.To}
	}
	return before, differing, after
}

// widen extends a place where both sides wrote at length to whole sentences, if
// that adds little, so that each version can be read alone. Versions of a whole
// line then stand as two lines. The next edit is at limit.
func (m *merger) widen(p place, limit int) place {
	const fewestSpaces = 3
	for by, s := range p.sides {
		if text := m.sides[by].Slice(s); strings.Count(text, " ") < fewestSpaces || strings.HasSuffix(text, "\n") {
			return p
		}
	}
	reach, text := p.base.Len()/2, m.base.String
	from, to := p.base.From, p.base.To
	for !m.base.startsLine(from) && !m.base.endsSentence(from-1) {
		if from--; from < max(m.last.base.To, p.base.From-reach) {
			return p
		}
	}
	for to < len(text) && text[to] != '\n' && !m.base.endsSentence(to) {
		if to++; to > min(limit, p.base.To+reach) {
			return p
		}
	}
	if to < limit && m.base.startsLine(from) && text[to] == '\n' && !m.base.attributesAt(to).Get(rowKey).IsSet() {
		to++
	}
	return p.extendedTo(span{From: from, To: to})
}

// endsSentence reports whether the space after a sentence is at an offset.
func (c *content) endsSentence(at int) bool {
	const enough = 16 // for a full stop and what closes after it
	return c.String[at] == ' ' && align.EndsSentence(c.String[max(at-enough, 0):at])
}
