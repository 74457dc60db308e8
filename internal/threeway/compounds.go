package threeway

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A compound is text that reads as one word, though Unicode finds boundaries in
// it: 9:30, -10, 2024-01-31, well-known, <=, an address. Edits to two parts of
// one are rivals, since together they make a value that nobody typed.

// unspacedScripts put no space between words, so a run of them is no compound.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func endsCompound(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || strings.ContainsRune("\"'`()[]{}", r)
	}
	return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number, unicode.Sm, unicode.Sc) || unicode.In(r, unspacedScripts...)
}

// leadingCompound returns the length of the compound that starts text, without
// the punctuation after it.
func leadingCompound(text string) int {
	if end := strings.IndexFunc(text, endsCompound); end >= 0 {
		text = text[:end]
	}
	return len(strings.TrimRight(text, ".,:;!?"))
}

// trailingCompound returns the length of the compound that ends text.
func trailingCompound(text string) int {
	return len(text) - len(strings.TrimRightFunc(text, func(r rune) bool { return !endsCompound(r) }))
}

// reaches reports whether any version of a place has a compound at the edge
// that measure looks at.
func (m *merger) reaches(p place, measure func(string) int) bool {
	return measure(m.base.Slice(p.base)) > 0 ||
		measure(m.sides[Current].Slice(p.sides[Current])) > 0 || measure(m.sides[Saved].Slice(p.sides[Saved])) > 0
}

// shareCompound reports whether a cluster and the next edit one compound.
// Ideographs that touch count as one, for want of a dictionary.
func (m *merger) shareCompound(a, b cluster) bool {
	if a.hunks[0].Lines || b.hunks[0].Lines || a.isEcho || b.isEcho {
		return false
	}
	between := m.base.String[a.base.To:b.base.From]
	last, _ := utf8.DecodeLastRuneInString(m.base.Slice(a.base))
	first, _ := utf8.DecodeRuneInString(m.base.Slice(b.base))
	if between == "" && unicode.Is(unicode.Ideographic, last) && unicode.Is(unicode.Ideographic, first) {
		return true
	}
	return !strings.ContainsFunc(between, endsCompound) && m.reaches(a.place, trailingCompound) && m.reaches(b.place, leadingCompound)
}

// widenToCompounds extends a place in dispute over the compounds that it cuts,
// so that each version is whole: $12 $20. The next edit is at limit.
func (m *merger) widenToCompounds(p place, limit int) place {
	wider := p.base
	if m.reaches(p, leadingCompound) {
		wider.From -= trailingCompound(m.base.String[m.last.base.To:wider.From])
	}
	if m.reaches(p, trailingCompound) {
		wider.To += leadingCompound(m.base.String[wider.To:limit])
	}
	return p.extendedTo(wider)
}
