package align

import (
	"slices"
	"strings"
)

// lines is a text, cut after each newline. A table row counts as one line, so
// that no cell matches one in another row by chance.
type lines struct {
	Text
	vocabulary *vocabulary
	keys       []string
	starts     []int          // the offset of every line, and of the end
	counts     map[string]int // how often each key occurs; filled on first use
}

func splitLines(t Text, s Span, v *vocabulary) *lines {
	n := strings.Count(t.Slice(s), "\n") + 1
	l := &lines{Text: t, vocabulary: v, keys: make([]string, 0, n), starts: make([]int, 0, n+1)}
	start, end, walls := s.From, s.From, t.walls
	for line := range strings.Lines(t.Slice(s)) {
		if end += len(line); len(walls) > 0 && walls[0] == end {
			walls = walls[1:]
			continue
		}
		l.keys, l.starts = append(l.keys, t.Key(Span{start, end})), append(l.starts, start)
		start = end
	}
	l.starts = append(l.starts, s.To)
	return l
}

func (l *lines) bytes(s Span) Span { return Span{l.starts[s.From], l.starts[s.To]} }

func (l *lines) isUnique(line int) bool {
	if l.counts == nil {
		l.counts = make(map[string]int, len(l.keys))
		for _, key := range l.keys {
			l.counts[key]++
		}
	}
	return l.counts[l.keys[line]] == 1
}

// A paragraph is a changed line, or several that the other text wraps
// differently.
type paragraph struct {
	lines Span
	words []word
	size  int // the weight of words
	block int // which stretch of changed lines it is in
	fate  fate
}

type fate uint8

const (
	unmatched fate = iota
	edited
	moved
)

type aligner struct {
	old, new           *lines
	olds, news         []paragraph
	oldWords, newWords passage // reused for every pair
	Alignment
}

// alignBlocks records the edits and moves in the stretches of changed lines.
func (a *aligner) alignBlocks(blocks []Edit) {
	if len(blocks) == 1 && blocks[0].Old.Len() <= 1 && blocks[0].New.Len() <= 1 {
		a.alignUnmatched(blocks[0]) // there is nothing to choose between
		return
	}
	for i, block := range blocks {
		olds, news := a.old.paragraphs(block.Old, i), a.new.paragraphs(block.New, i)
		if len(olds) > 0 && len(news) > 0 {
			olds, news = unwrap(olds, news), unwrap(news, olds)
		}
		a.olds, a.news = append(a.olds, olds...), append(a.news, news...)
	}
	links := similarParagraphs(a.olds, a.news, a.old.vocabulary)
	pairs := a.pairInPlace(links)
	a.findMoves(links)
	for i := range pairs {
		a.absorbNeighbours(&pairs[i])
	}
	for i, block := range blocks {
		for ; len(pairs) > 0 && a.olds[pairs[0].Old.From].block == i; pairs = pairs[1:] {
			from, to := lineSpan(a.olds, pairs[0].Old), lineSpan(a.news, pairs[0].New)
			a.alignUnmatched(Edit{Old: Span{block.Old.From, from.From}, New: Span{block.New.From, to.From}})
			a.alignPair(a.old.bytes(from), a.new.bytes(to))
			block.Old.From, block.New.From = from.To, to.To
		}
		a.alignUnmatched(block)
	}
}

func lineSpan(paragraphs []paragraph, s Span) Span {
	return Span{paragraphs[s.From].lines.From, paragraphs[s.To-1].lines.To}
}

func (l *lines) paragraphs(s Span, block int) []paragraph {
	paragraphs := make([]paragraph, 0, s.Len())
	for i := s.From; i < s.To; i++ {
		p := paragraph{lines: Span{i, i + 1}, block: block}
		p.words, p.size = l.vocabulary.read(l.Text, l.bytes(p.lines))
		paragraphs = append(paragraphs, p)
	}
	return paragraphs
}

// alignUnmatched records the edits for lines that resemble none in the other
// text. With as many on each side, each was rewritten in its place.
func (a *aligner) alignUnmatched(e Edit) {
	if e.Old.Len() != e.New.Len() || hasMoved(a.olds, e.Old) || hasMoved(a.news, e.New) {
		a.Edits = append(a.Edits, Edit{Old: a.old.bytes(e.Old), New: a.new.bytes(e.New), Lines: true})
		return
	}
	for i, j := e.Old.From, e.New.From; i < e.Old.To; i, j = i+1, j+1 {
		a.alignPair(a.old.bytes(Span{i, i + 1}), a.new.bytes(Span{j, j + 1}))
	}
}

// alignPair records the edits within two versions of a paragraph or table row.
func (a *aligner) alignPair(from, to Span) {
	if a.old.cells(from)+a.new.cells(to) == 0 {
		a.alignWords(from, to)
		return
	}
	if strings.Count(a.old.Slice(from), "\n") != strings.Count(a.new.Slice(to), "\n") {
		// A column came or went, so it is the cells that must be matched.
		oldCells, newCells := a.old.Text, a.new.Text
		oldCells.walls, newCells.walls = nil, nil
		a.Edits = append(a.Edits, alignLines(oldCells, newCells, from, to).Edits...)
		return
	}
	for from.Len() > 0 || to.Len() > 0 {
		i, j := from.From+firstLine(a.old.Slice(from)), to.From+firstLine(a.new.Slice(to))
		a.alignWords(Span{from.From, i}, Span{to.From, j})
		from.From, to.From = i, j
	}
}

func firstLine(text string) int {
	for line := range strings.Lines(text) {
		return len(line)
	}
	return 0
}

func hasMoved(paragraphs []paragraph, lines Span) bool {
	i, _ := slices.BinarySearchFunc(paragraphs, lines.From, func(p paragraph, line int) int { return p.lines.From - line })
	for ; i < len(paragraphs) && paragraphs[i].lines.From < lines.To; i++ {
		if paragraphs[i].fate == moved {
			return true
		}
	}
	return false
}
