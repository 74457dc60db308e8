// Package threeway merges two revisions of rich text that have a common base.
// It is a function of the three contents, and knows nothing of CRDTs.
//
//	       ┌─ current ─┐
//	base ──┤           ├── result, overlaps
//	       └─ saved ───┘
//
// A merge goes in steps:
//
//  1. Lines that one side moved are moved in the base and the other side too,
//     so that the three texts are in one order (moves.go). Tables get the same
//     care (rows.go, columns.go), and so do sections and lists (outline.go).
//  2. Each side's edits are gathered into clusters that touch the same text,
//     and those into regions that read as one phrase (hunks.go, regions.go,
//     compounds.go).
//  3. A region in which the sides agree takes the edits of both (resolve.go).
//     Any other keeps each side's version in one piece (overlap.go).
//  4. Formatting is merged for each character taken, key by key (format.go,
//     inherit.go, wrap.go).
//  5. Words that the merge ran together are set apart (output.go).
//
// The result remembers which characters of each side it is made of, so that a
// CRDT can reach it while keeping their identity (repair.go).
package threeway

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// A Side is one of the two revisions, or both.
type Side uint8

// The sides. Where both are kept, Current comes first.
const (
	Current Side = iota
	Saved
	Both
)

func (s Side) other() Side { return 1 - s }

// An Overlap is a place that the two sides changed in different ways.
type Overlap struct {
	From, To             int    // in code points of the result
	Base, Current, Saved string // the three texts, or the three values of Key
	Key                  string // the attribute in dispute, if it is not the text
}

// A Result is merged content.
type Result struct {
	Overlaps []Overlap // in order

	pieces []piece   // the content, cut wherever its source changes
	texts  [2]string // of the sides, as they were given
}

// Content returns the merged content.
func (r *Result) Content() delta.Delta {
	var content delta.Builder
	for i := range r.pieces {
		content.Add(r.pieces[i].op)
	}
	return content.Delta()
}

type span = align.Span

// Merge combines the changes that current and saved make to base, all three
// valid content. Where they overlap it keeps the version of the given side.
func Merge(base, current, saved delta.Delta, keep Side) *Result {
	m := merger{base: newContent(base), keep: keep}
	m.sides[Current].content, m.sides[Saved].content = newContent(current), newContent(saved)
	m.out.texts = [2]string{m.sides[Current].String, m.sides[Saved].String}
	endsInNewline := m.endLines()
	m.followMoves()
	m.matchRows()
	m.followColumns()
	m.out.pieces = make([]piece, 0, max(len(current), len(saved))*9/8)
	m.resolve(m.regions())
	return m.out.finish(endsInNewline)
}

type merger struct {
	base  *content
	sides [2]side
	keep  Side
	last  place // the last that was written
	out   output
}

// endLines gives each text a final newline, so that its last line is like any
// other, and reports whether the result should have one.
func (m *merger) endLines() bool {
	var had [3]bool
	for i, c := range [...]*content{m.sides[Current].content, m.sides[Saved].content, m.base} {
		if had[i] = strings.HasSuffix(c.String, "\n"); !had[i] && c.String != "" {
			c.ops = append(slices.Clip(c.ops), delta.Op{Insert: "\n"})
			c.sites = append(c.sites, site{at: len(c.String), origin: nowhere})
			c.String += "\n"
		}
	}
	if inBase := had[2]; had[Saved] == inBase {
		return had[Current]
	}
	return had[Saved]
}
