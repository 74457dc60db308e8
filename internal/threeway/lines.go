package threeway

import (
	"strings"

	"github.com/descant-text/descant/internal/align"
)

// addLines writes the lines that both sides inserted at one place. Blocks that
// both have appear once. The rest follow each other, and are an overlap only if
// they are rivals: for the same old lines or field, or for being so much alike.
func (m *merger) addLines(c cluster) {
	replaced := c.hunks[0].replaces
	replaced.To = min(replaced.To, c.hunks[1].replaces.To)
	if replaced.Len() <= 0 {
		replaced = c.base
	}
	done := [2]int{c.sides[Current].From, c.sides[Saved].From}
	takeShared := func(current, saved int) {
		m.takeTwins([2]span{{From: done[Current], To: current}, {From: done[Saved], To: saved}})
	}
	for _, own := range m.unsharedBlocks(c.sides) {
		takeShared(own[Current].From, own[Saved].From)
		if own[Current].Len() > 0 && own[Saved].Len() > 0 && (replaced.Len() > 0 || m.areAlike(own) || m.setOneField(own)) {
			m.overlap(place{replaced, own}, [2]bool{true, true})
		} else {
			first := m.firstOf(own)
			m.take(first, own[first])
			m.take(first.other(), own[first.other()])
		}
		done = [2]int{own[Current].To, own[Saved].To}
	}
	takeShared(c.sides[Current].To, c.sides[Saved].To)
}

// unsharedBlocks returns where two additions differ. If they have little in
// common, such as one heading, that is chance, and they differ throughout.
func (m *merger) unsharedBlocks(added [2]span) [][2]span {
	var keys [2][]string
	var starts [2][]int
	cut, isFrontMatter := (*content).blocks, m.areFrontMatter(added)
	if isFrontMatter {
		cut = (*content).lines // there can be only one, between one pair of fences
	}
	for by, s := range added {
		for _, block := range cut(m.sides[by].content, s) {
			keys[by], starts[by] = append(keys[by], m.sides[by].Key(block)), append(starts[by], block.From)
		}
		starts[by] = append(starts[by], s.To)
	}
	var unshared [][2]span
	shared := added[Current].Len()
	for _, e := range align.Sequences(keys[Current], keys[Saved]) {
		own := [2]span{
			{From: starts[Current][e.Old.From], To: starts[Current][e.Old.To]},
			{From: starts[Saved][e.New.From], To: starts[Saved][e.New.To]},
		}
		unshared = append(unshared, own)
		shared -= own[Current].Len()
	}
	if !isFrontMatter && 3*shared < min(added[Current].Len(), added[Saved].Len()) {
		return [][2]span{added}
	}
	return unshared
}

// areAlike reports whether two texts are drafts of one: the shorter is all in
// the longer, or they share a sentence's worth of words and little else differs.
func (m *merger) areAlike(texts [2]span) bool {
	const phraseWords, sentenceWords = 3, 10
	shorter, longer := m.sides[Current].Slice(texts[Current]), m.sides[Saved].Slice(texts[Saved])
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	words := len(strings.Fields(shorter))
	shared := words
	for _, e := range align.Texts(align.Text{String: shorter}, align.Text{String: longer}).Edits {
		shared -= len(strings.Fields(shorter[e.Old.From:e.Old.To]))
	}
	return shared == words && words >= phraseWords || shared >= sentenceWords && 3*shared >= 2*words
}

func (m *merger) areFrontMatter(lines [2]span) bool {
	return m.sides[Current].lineFormat(lines[Current].From).Get(frontMatterKey).IsSet() &&
		m.sides[Saved].lineFormat(lines[Saved].From).Get(frontMatterKey).IsSet()
}

// setOneField reports whether two additions to front matter name the same
// field, which a site generator would refuse to read twice.
func (m *merger) setOneField(added [2]span) bool {
	if !m.areFrontMatter(added) {
		return false
	}
	setBy := map[string]int{}
	for by, s := range added {
		for line := range strings.Lines(m.sides[by].Slice(s)) {
			end := strings.IndexAny(line, ":=")
			if end < 0 || strings.ContainsAny(line[:1], " \t-#") {
				continue
			}
			field := strings.TrimSpace(line[:end])
			if earlier, found := setBy[field]; found && earlier != by {
				return true
			}
			setBy[field] = by
		}
	}
	return false
}
