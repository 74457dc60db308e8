package align

import (
	"cmp"
	"slices"
)

const (
	// likeness is the weight of a link between paragraphs with the same words.
	likeness = 1000
	// phraseWords is the fewest words that are unlikely to recur by chance.
	phraseWords = 4
	// rareParagraphs is the most paragraphs that a word may be in and still
	// hint at which of them is meant.
	rareParagraphs = 8
	// candidates is how many old paragraphs each new one is compared with.
	candidates = 3
	// maxWeight keeps one long word, such as an address, from outweighing the rest.
	maxWeight = 10
)

// A word is a number for a piece of text that is not blank.
type word int32

// A vocabulary numbers the words in the changed lines of both texts.
type vocabulary struct {
	ids     map[string]word
	weights []int // long words say more than short ones and punctuation
	bag     bag
}

func (v *vocabulary) read(t Text, s Span) (words []word, size int) {
	words = make([]word, 0, s.Len()/5+1)
	for piece := range Words(t.String, s) {
		if IsBlank(t.Slice(piece)) {
			continue
		}
		key := t.Key(piece)
		id, known := v.ids[key]
		if !known {
			id = word(len(v.weights))
			v.ids[key] = id
			v.weights = append(v.weights, min(len(key), maxWeight))
		}
		words = append(words, id)
		size += v.weights[id]
	}
	return words, size
}

// A bag holds words without their order.
type bag struct {
	weights []int
	counts  []int32
	source  []paragraph
	taken   []word
}

// newBag returns a bag of the words in paragraphs. A vocabulary has only one,
// so this ends the use of the last.
func (v *vocabulary) newBag(paragraphs ...paragraph) *bag {
	b := &v.bag
	if b.counts == nil {
		b.weights, b.counts = v.weights, make([]int32, len(v.weights))
	}
	for _, p := range b.source {
		for _, w := range p.words {
			b.counts[w] = 0
		}
	}
	b.source = paragraphs
	for _, p := range paragraphs {
		for _, w := range p.words {
			b.counts[w]++
		}
	}
	return b
}

// take removes the words of p that are in the bag, and returns their weight.
func (b *bag) take(p paragraph) (weight int) {
	b.taken = b.taken[:0]
	for _, w := range p.words {
		if b.counts[w] > 0 {
			b.counts[w]--
			b.taken = append(b.taken, w)
			weight += b.weights[w]
		}
	}
	return weight
}

// putBack undoes the last take.
func (b *bag) putBack() {
	for _, w := range b.taken {
		b.counts[w]++
	}
}

// explains takes the words of p if the bag holds most of them.
func (b *bag) explains(p paragraph) bool {
	if 3*b.take(p) > 2*p.size {
		return true
	}
	b.putBack()
	return false
}

// similarParagraphs links paragraphs that share much of their words. The
// weight of a link is that share, out of likeness.
func similarParagraphs(olds, news []paragraph, v *vocabulary) []Link {
	links := likelyPairs(olds, news, v.weights)
	// Fill the bag once for each paragraph, with the longer of a pair, so that
	// a huge line is not read again for each of many short ones.
	longer := func(l Link) (index int, long, short []paragraph) {
		from, to := olds[l.Old:l.Old+1], news[l.New:l.New+1]
		if from[0].size >= to[0].size {
			return l.Old, from, to
		}
		return len(olds) + l.New, to, from
	}
	slices.SortStableFunc(links, func(x, y Link) int {
		i, _, _ := longer(x)
		j, _, _ := longer(y)
		return i - j
	})
	var words *bag
	filled := -1
	for i, link := range links {
		index, long, short := longer(link)
		if index != filled {
			words, filled = v.newBag(long...), index
		}
		common := words.take(short[0])
		words.putBack()
		links[i].Weight = 2 * likeness * common / (long[0].size + short[0].size)
		isPart := len(short[0].words) >= phraseWords && 10*common >= 9*short[0].size
		if isPart {
			links[i].Weight = max(links[i].Weight, 1)
		} else if links[i].Weight < likeness*2/5 {
			links[i].Weight = 0
		}
	}
	return slices.DeleteFunc(links, func(l Link) bool { return l.Weight == 0 })
}

// likelyPairs links each new paragraph to the few old ones with which it
// shares the most rare words.
func likelyPairs(olds, news []paragraph, weights []int) []Link {
	type holders struct {
		count      int32
		lastReader int32 // the last new paragraph with this word, counted from 1
		paragraphs [rareParagraphs]int32
	}
	index := make([]holders, len(weights))
	for i, p := range olds {
		for _, w := range p.words {
			h := &index[w]
			if h.count > rareParagraphs || h.count > 0 && h.paragraphs[h.count-1] == int32(i) {
				continue
			}
			if h.count < rareParagraphs {
				h.paragraphs[h.count] = int32(i)
			}
			h.count++
		}
	}
	var links []Link
	var voted []int
	votes := make([]int, len(olds))
	for j, p := range news {
		for _, w := range p.words {
			h := &index[w]
			if h.count > rareParagraphs || h.lastReader == int32(j+1) {
				continue
			}
			h.lastReader = int32(j + 1)
			for _, i := range h.paragraphs[:h.count] {
				if votes[i] == 0 {
					voted = append(voted, int(i))
				}
				votes[i] += weights[w] * rareParagraphs / int(h.count)
			}
		}
		for n := 0; n < candidates && len(voted) > 0; n++ {
			best := slices.MaxFunc(voted, func(x, y int) int {
				return cmp.Or(votes[x]-votes[y], distance(olds[y], p)-distance(olds[x], p))
			})
			if votes[best] > 0 {
				links = append(links, Link{Old: best, New: j})
			}
			votes[best] = 0
		}
		for _, i := range voted {
			votes[i] = 0
		}
		voted = voted[:0]
	}
	return links
}

// distance returns roughly how many lines lie between two paragraphs.
func distance(p, q paragraph) int { return max(p.lines.From-q.lines.From, q.lines.From-p.lines.From) }
