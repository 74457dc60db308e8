package text_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
	"github.com/descant-text/descant/internal/threeway"
	"github.com/descant-text/descant/text"
)

func TestSaveWithNoConcurrentChangeGivesItsBody(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, r *rand.Rand) {
		doc := text.New(replica(1)...)
		for range 8 {
			randomEdit(r, doc)
			body := doc.Fork(allRules...)
			for range r.IntN(6) {
				randomEdit(r, body)
			}
			saved := got(doc.Submit(doc.Version(), body.Delta()))
			same(t, "content", doc.Delta(), body.Delta())
			if saved.Base != doc.Version() || saved.Version != doc.Version() || saved.Overlaps != nil {
				t.Fatalf("got %+v at version %v", saved, doc.Version())
			}
		}
	})
}

// Whatever the edits, the repair must reach the three-way result, and leave a
// history that other replicas follow.
func TestStaleSavesReachTheThreeWayResult(t *testing.T) {
	forSeeds(t, 400, func(t *testing.T, r *rand.Rand) {
		doc, follower := text.New(replica(1)...), text.New(replica(2)...)
		versions := []text.Version{doc.Version()}
		for range 10 {
			for range r.IntN(4) {
				randomEdit(r, doc)
			}
			versions = append(versions, doc.Version())
			base := pick(r, versions)
			editor := got(doc.ForkAt(base, allRules...))
			was, current, before := editor.Delta(), doc.Delta(), doc.Version()
			for range 1 + r.IntN(4) {
				randomEdit(r, editor)
			}
			body := editor.Delta()
			saved := got(doc.Submit(base, body))
			same(t, "content at the next base", got(doc.DeltaAt(saved.Base)), body)
			if saved.Version != before && base != before {
				same(t, "content", doc.Delta(), threeway.Merge(was, current, body, threeway.Both).Content())
			}
			for _, o := range saved.Overlaps {
				if o.From < 0 || o.From > o.To || o.To > doc.Len() {
					t.Fatalf("overlap %+v in %q", o, doc.String())
				}
			}
			versions = append(versions, saved.Base)
			do(follower.Merge(doc))
			same(t, "follower", follower.Delta(), doc.Delta())
		}
	})
}

// A writer edits prose, and never types the same word twice.
type writer struct {
	*rand.Rand
	typed int
}

func (w *writer) words(n int) (words []string) {
	for range n {
		w.typed++
		words = append(words, fmt.Sprintf("w%dx", w.typed)+pick(w.Rand, []string{"", "", "", " the", ",", "."}))
	}
	return words
}

func (w *writer) edit(lines []string) []string {
	lines = slices.Clone(lines)
	for range 1 + w.IntN(3) {
		if len(lines) < 2 {
			lines = append(lines, strings.Join(w.words(8), " "))
			continue
		}
		i := w.IntN(len(lines) - 1)
		words := strings.Fields(lines[i])
		from, to := randomRange(w.Rand, len(words))
		switch w.IntN(9) {
		case 0:
			lines = slices.Insert(lines, i, strings.Join(w.words(1+w.IntN(8)), " "))
		case 1:
			lines = slices.Delete(lines, i, i+1+w.IntN(2))
		case 2:
			line := lines[i]
			lines = slices.Delete(lines, i, i+1)
			lines = slices.Insert(lines, w.IntN(len(lines)+1), line)
		case 3:
			lines = slices.Replace(lines, i, i+1, strings.Join(words[:from], " "), strings.Join(words[from:], " "))
		case 4:
			lines = slices.Replace(lines, i, i+2, lines[i]+" "+lines[i+1])
		default:
			lines[i] = strings.Join(slices.Replace(words, from, to, w.words(w.IntN(3))...), " ")
		}
	}
	return lines
}

func paragraphs(lines []string) delta.Delta {
	return delta.Delta{{Insert: strings.Join(lines, "\n") + "\n"}}
}

func wordCounts(s string) map[string]int {
	counts := map[string]int{}
	for piece := range align.Words(s, align.Span{To: len(s)}) {
		if word := s[piece.From:piece.To]; !align.IsBlank(word) {
			counts[word]++
		}
	}
	return counts
}

// checkFaithful returns the words that a merge lost of those that a side added
// to base, and the words that it has though no side does.
func checkFaithful(merged, base string, sides ...string) (lost, invented []string) {
	have, had, known := wordCounts(merged), wordCounts(base), map[string]bool{}
	for _, side := range sides {
		for word, n := range wordCounts(side) {
			if known[word] = true; have[word] < n-had[word] {
				lost = append(lost, word)
			}
		}
	}
	for word := range have {
		if !known[word] {
			invented = append(invented, word)
		}
	}
	return lost, invented
}

func TestManySavesFromOneBaseLoseAndInventNothing(t *testing.T) {
	forSeeds(t, 1000, func(t *testing.T, r *rand.Rand) {
		w := writer{Rand: r}
		var lines, bodies []string
		for range 6 {
			lines = append(lines, strings.Join(w.words(1+r.IntN(12)), " "))
		}
		doc := got(text.From(paragraphs(lines)))
		base, was := doc.Version(), doc.String()
		for range 2 + r.IntN(3) {
			body := paragraphs(w.edit(lines))
			got(doc.Submit(base, body))
			bodies = append(bodies, body.Text())
			lost, invented := checkFaithful(doc.String(), was, bodies...)
			if lost != nil || invented != nil {
				t.Fatalf("lost %q, invented %q\nbase %q\nsaves %q\ngot %q", lost, invented, was, bodies, doc.String())
			}
		}
		for word, n := range wordCounts(doc.String()) {
			if n > 1 && word[0] == 'w' && wordCounts(was)[word] == 0 {
				t.Fatalf("%s was typed once and is there %d times\nbase %q\nsaves %q\ngot %q", word, n, was, bodies, doc.String())
			}
		}
	})
}
