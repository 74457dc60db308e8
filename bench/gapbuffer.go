package main

import (
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
)

// A gapBuffer is a sequence with its spare room at the last edit. It keeps no
// history and cannot merge, so it shows the least that editing can cost.
type gapBuffer[T any] struct {
	items      []T
	start, end int // of the gap
}

func (g *gapBuffer[T]) len() int { return len(g.items) - (g.end - g.start) }

func (g *gapBuffer[T]) at(i int) *T {
	if i >= g.start {
		i += g.end - g.start
	}
	return &g.items[i]
}

// cut moves the gap to a position, and deletes the n items after it.
func (g *gapBuffer[T]) cut(at, n int) {
	width := g.end - g.start
	if at < g.start {
		copy(g.items[at+width:], g.items[at:g.start])
	} else {
		copy(g.items[g.start:], g.items[g.end:at+width])
	}
	g.start, g.end = at, at+width+n
}

// put inserts an item at the gap.
func (g *gapBuffer[T]) put(item T) {
	if g.start == g.end {
		room := make([]T, len(g.items)+1024)
		g.items = slices.Insert(g.items, g.start, room...)
		g.end += len(room)
	}
	g.items[g.start] = item
	g.start++
}

func (g *gapBuffer[T]) slice() []T { return slices.Concat(g.items[:g.start], g.items[g.end:]) }

// plainText returns the text that patches make.
func plainText(patches []corpus.Patch) string {
	var g gapBuffer[rune]
	for _, p := range patches {
		g.cut(p.At, p.Delete)
		for _, r := range p.Insert {
			g.put(r)
		}
	}
	return string(g.slice())
}

func runGapBuffer(j job) ([]result, error) {
	if !j.wants("replay") {
		return nil, nil
	}
	r := result{Row: "replay"}
	err := j.budget.repeat(func() error {
		return r.Samples.time(func() error {
			r.Content = delta.Delta{{Insert: plainText(j.patches)}}
			return nil
		})
	})
	return []result{r}, err
}
