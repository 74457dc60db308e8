package render

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// Whether "*" is emphasis depends on the whole paragraph, so the writer does
// not predict it. It drafts the plainest source, parses the draft, mends what
// was misread, and repeats. Then it takes back each mend that proves needless.

const (
	// carefulRounds mend one span of each tangle at a time. Later rounds mend
	// all, and after maxRounds everything is escaped, which keeps work linear.
	carefulRounds = 12
	maxRounds     = 24
	// Each trial of taking a mend back reads the whole line again.
	maxTrials    = 32
	maxTrialSize = 4 << 10

	inlineSyntax = "\\`*_~[]<&!"
	escapable    = inlineSyntax + "#>-+=|:.) \t"
)

// A place is where inline content stands.
type place uint8

const (
	inParagraph place = iota
	inHeading
	inCell
)

// inline returns the source for a line's content.
func (m *markdownWriter) inline(l *outline.Line, where place) string {
	want := m.heldOps(l, where)
	if len(want) == 0 {
		return ""
	}
	m.plan(want, where)
	d, round := &m.draft, 0
	for ; ; round++ {
		d.write()
		if round == maxRounds {
			d.giveUp()
			m.escapeBlockSyntax(where)
			d.write()
			break
		}
		if m.escapeBlockSyntax(where) {
			continue
		}
		if m.readsAs(want) || !d.escapeMisread(m.parser.Syntax) && !d.respell(m.parser.Syntax, round < carefulRounds) {
			break
		}
	}
	if round > 0 && round < maxRounds && len(d.source) <= maxTrialSize {
		m.simplify(want, where)
	}
	if where == inParagraph {
		return m.guard(d.source)
	}
	return d.source
}

func (m *markdownWriter) readsAs(want delta.Delta) bool {
	var got delta.Builder
	got.Reset(m.got)
	m.parser.Parse(&got, m.draft.source)
	m.got = got.Delta()
	return slices.Equal(m.got, want)
}

// escapeBlockSyntax escapes the text that would begin or end a block, and the
// white space that would be trimmed. It reports whether there was any.
func (m *markdownWriter) escapeBlockSyntax(where place) (changed bool) {
	d := &m.draft
	source := d.source
	escape := func(at int, chars string) { changed = d.escape(at, at+1, chars) || changed }
	if where == inHeading {
		escape(group(closingHashes, source), "#")
	}
	start := 0
	for line := range strings.SplitSeq(source, "\n") {
		escape(start, " \t")
		escape(start+len(line)-1, " \t")
		if where == inParagraph {
			if at := m.blockSyntax(source[start:], start == 0); at >= 0 {
				escape(start+at, escapable)
			}
		}
		start += len(line) + 1
	}
	return changed
}

// guard keeps syntax, which cannot be escaped, from beginning a block.
func (m *markdownWriter) guard(source string) string {
	var b strings.Builder
	start, copied := 0, 0
	for line := range strings.Lines(source) {
		if m.blockSyntax(source[start:], start == 0) >= 0 {
			guard := "    " // nothing so far indented interrupts a paragraph
			if start == 0 {
				guard = "<b></b>"
			}
			b.WriteString(source[copied:start] + guard)
			copied = start
		}
		start += len(line)
	}
	return b.String() + source[copied:]
}

// escapeMisread escapes text that the parser took for syntax: the opening
// end if that is text, which is enough, and otherwise the closing end.
func (d *draft) escapeMisread(found []commonmark.Syntax) (changed bool) {
	for _, s := range found {
		changed = d.escape(s.Open, s.Open+s.Size, escapable) || d.escape(s.Close, s.Close+s.Size, escapable) || changed
	}
	return changed
}

// respell mends the spans that the parser did not find. It escapes text that
// got in their way, or else tries their next spelling. If careful, it does that
// only to the last of spans that touch, since that may free the others.
func (d *draft) respell(found []commonmark.Syntax, careful bool) (changed bool) {
	closes := make(map[int]int, len(found))
	for _, s := range found {
		closes[s.Open] = s.Close
	}
	var failed []*span
	reach, tangle := -1, 0 // where the spans so far end, and where their tangle starts in failed
	for i := range d.spans {
		s := &d.spans[i]
		if s.open > reach {
			tangle = len(failed)
		}
		reach = max(reach, s.close+len(s.spelling().close))
		if at, ok := closes[s.open]; ok && at == s.close || s.spelling().open[0] == '<' {
			continue
		}
		if changed = d.clearWay(s) || changed; s.choice+1 < len(s.spellings) {
			if careful {
				failed = failed[:tangle]
			}
			failed = append(failed, s)
		}
	}
	if changed {
		return true
	}
	for _, s := range failed {
		s.choice++
	}
	return len(failed) > 0
}

// clearWay escapes the text that can keep a span from being read.
func (d *draft) clearWay(s *span) bool {
	m := s.spelling()
	if m.rank == rankLink {
		return d.escape(s.open, s.close, "[]") || d.escape(s.open, s.open+len(m.open)+1, "^")
	}
	before := d.escape(s.open-1, s.open+len(m.open)+1, m.open)
	return d.escape(s.close-1, s.close+len(m.close)+1, m.open) || before
}

// giveUp makes the choices that always work.
func (d *draft) giveUp() {
	d.escape(0, len(d.source), inlineSyntax+"^")
	for i := range d.spans {
		d.spans[i].choice = len(d.spans[i].spellings) - 1
	}
	d.write()
}

// simplify takes back the mends that later ones have made needless.
func (m *markdownWriter) simplify(want delta.Delta, where place) {
	d, trials := &m.draft, 0
	works := func() bool {
		if trials++; trials > maxTrials {
			return false
		}
		d.write()
		escaped := slices.Clone(d.escaped)
		if m.escapeBlockSyntax(where) {
			d.escaped = escaped
			return false
		}
		return m.readsAs(want)
	}
	for i := range d.spans {
		s := &d.spans[i]
		mended := s.choice
		for s.choice = 0; s.choice < mended && !works(); {
			s.choice++
		}
	}
	for changed := true; changed; { // one escape may be needed only while another stands
		changed = false
		for i := range d.escaped {
			if d.escaped[i] {
				d.escaped[i] = false
				needless := works()
				d.escaped[i], changed = !needless, changed || needless
			}
		}
	}
	d.write()
}
