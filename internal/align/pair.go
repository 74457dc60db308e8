package align

import "slices"

// unwrap joins lines where the other text has the same words around the break
// between them, but no break there.
func unwrap(own, other []paragraph) []paragraph {
	if len(own) < 2 {
		return own
	}
	breaks := make([]seam, len(own))
	unbroken := map[seam]bool{}
	for i := 1; i < len(own); i++ {
		breaks[i] = seamAt(own, i, 0)
		unbroken[breaks[i]] = false
	}
	for i, p := range other {
		for at := 1; at < len(p.words); at++ {
			s := seamAt(other, i, at)
			if _, wanted := unbroken[s]; wanted {
				unbroken[s] = true
			}
		}
	}
	joined := append(make([]paragraph, 0, len(own)), own[0])
	for i := 1; i < len(own); i++ {
		if !unbroken[breaks[i]] {
			joined = append(joined, own[i])
			continue
		}
		last := &joined[len(joined)-1]
		last.lines.To = own[i].lines.To
		last.words = append(last.words, own[i].words...)
		last.size += own[i].size
	}
	return joined
}

// A seam is the two words before some place and the two after it.
type seam [4]word

// seamAt returns the seam before a word of paragraph i. It reads on into the
// neighbouring paragraphs, and has -1 where they run out.
func seamAt(paragraphs []paragraph, i, at int) seam {
	words := paragraphs[i].words
	if at >= 2 && at+2 <= len(words) {
		return seam(words[at-2:])
	}
	s := seam{-1, -1, -1, -1}
	for k := range s {
		switch n := at + k - 2; {
		case 0 <= n && n < len(words):
			s[k] = words[n]
		case n < 0 && i > 0 && -n <= len(paragraphs[i-1].words):
			s[k] = paragraphs[i-1].words[len(paragraphs[i-1].words)+n]
		case n >= len(words) && i+1 < len(paragraphs) && n-len(words) < len(paragraphs[i+1].words):
			s[k] = paragraphs[i+1].words[n-len(words)]
		}
	}
	return s
}

// pairInPlace chooses the paragraphs that were edited where they stand, and
// returns them as spans of paragraphs.
func (a *aligner) pairInPlace(links []Link) []Edit {
	var inPlace []Link
	for _, link := range links {
		if a.olds[link.Old].block == a.news[link.New].block {
			inPlace = append(inPlace, link)
		}
	}
	// A faint likeness must not claim a paragraph that has a twin elsewhere.
	bestOld, bestNew := make([]int, len(a.olds)), make([]int, len(a.news))
	for _, link := range links {
		if a.isMove(link) {
			bestOld[link.Old], bestNew[link.New] = max(bestOld[link.Old], link.Weight), max(bestNew[link.New], link.Weight)
		}
	}
	inPlace = slices.DeleteFunc(inPlace, func(link Link) bool {
		return link.Weight < max(bestOld[link.Old], bestNew[link.New])-likeness/5 ||
			link.Weight < likeness && max(bestOld[link.Old], bestNew[link.New]) == likeness
	})
	var pairs []Edit
	for _, link := range Chain(inPlace) {
		a.olds[link.Old].fate, a.news[link.New].fate = edited, edited
		pairs = append(pairs, Edit{Old: Span{link.Old, link.Old + 1}, New: Span{link.New, link.New + 1}})
	}
	return pairs
}

// isMove reports whether two paragraphs are alike enough to be one, wherever
// they stand. A line that recurs, such as a closing brace, proves nothing.
func (a *aligner) isMove(link Link) bool {
	from, to := &a.olds[link.Old], &a.news[link.New]
	return (link.Weight == likeness || link.Weight >= likeness*2/3 && len(from.words) >= phraseWords) &&
		a.old.isUnique(from.lines.From) && a.new.isUnique(to.lines.From)
}

// findMoves pairs the paragraphs that are left, the most alike first.
func (a *aligner) findMoves(links []Link) {
	slices.SortStableFunc(links, func(x, y Link) int { return y.Weight - x.Weight })
	source := make([]int, len(a.news))
	move := func(i, j int) {
		a.olds[i].fate, a.news[j].fate, source[j] = moved, moved, i
	}
	for _, link := range links {
		if a.olds[link.Old].fate == unmatched && a.news[link.New].fate == unmatched && a.isMove(link) {
			move(link.Old, link.New)
		}
	}
	// Equal lines beside a moved one went with it, though they may recur.
	extend := func(j, step int) {
		i := source[j]
		if a.news[j].fate == moved && isFree(a.olds, i, step) && isFree(a.news, j, step) &&
			slices.Equal(a.olds[i+step].words, a.news[j+step].words) {
			move(i+step, j+step)
		}
	}
	for j := range a.news {
		extend(j, +1)
	}
	for j := range slices.Backward(a.news) {
		extend(j, -1)
	}
	for j, p := range a.news {
		if p.fate != moved {
			continue
		}
		m := Move{a.old.bytes(a.olds[source[j]].lines), a.new.bytes(p.lines)}
		if n := len(a.Moves) - 1; n >= 0 && a.Moves[n].Old.To == m.Old.From && a.Moves[n].New.To == m.New.From {
			a.Moves[n].Old.To, a.Moves[n].New.To = m.Old.To, m.New.To
		} else {
			a.Moves = append(a.Moves, m)
		}
	}
}

// isFree reports whether paragraph i has an unmatched neighbour at i+step.
func isFree(paragraphs []paragraph, i, step int) bool {
	next := i + step
	return next >= 0 && next < len(paragraphs) &&
		paragraphs[next].block == paragraphs[i].block && paragraphs[next].fate == unmatched
}

// absorbNeighbours widens a pair over the other parts of a paragraph that was
// split or joined: neighbours made of words that the pair leaves unexplained.
func (a *aligner) absorbNeighbours(pair *Edit) {
	absorb := func(own []paragraph, s *Span, other []paragraph) {
		if !isFree(own, s.From, -1) && !isFree(own, s.To-1, +1) {
			return
		}
		spare := a.old.vocabulary.newBag(other...)
		spare.take(own[s.From])
		for isFree(own, s.To-1, +1) && spare.explains(own[s.To]) {
			own[s.To].fate = edited
			s.To++
		}
		for isFree(own, s.From, -1) && spare.explains(own[s.From-1]) {
			s.From--
			own[s.From].fate = edited
		}
	}
	absorb(a.news, &pair.New, a.olds[pair.Old.From:pair.Old.To])
	absorb(a.olds, &pair.Old, a.news[pair.New.From:pair.New.To])
}
