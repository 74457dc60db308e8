package text

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
)

// A unitRange is a range of UTF-16 units.
type unitRange struct{ from, to int }

// staysApart reports whether a change to the view's content stays within lines
// that no later operation has touched. Most saves do, and need no repair.
func (v *view) staysApart(content, change delta.Delta) bool {
	lines, ok := editedLines(content.Text(), change)
	if !ok {
		return false
	}
	// Runs are asked for, not differences: a mark that changed nothing visible
	// could still prevail over the save's.
	at, present := 0, 0
	for _, r := range v.changedRuns(v.later, v) {
		from := at + r.start - present
		at, present = from, r.start+v.units(r.Run)
		for piece := range v.pieces(r.Run) {
			at += v.units(piece)
		}
		i, _ := slices.BinarySearchFunc(lines, from, func(line unitRange, from int) int { return line.to - from })
		if i < len(lines) && lines[i].from <= at {
			return false
		}
	}
	return true
}

// editedLines returns the lines of text that a change edits, in order, unless
// it inserts, deletes or formats a newline.
func editedLines(text string, change delta.Delta) (lines []unitRange, ok bool) {
	var line unitRange
	at := 0
	for _, op := range change {
		from := at
		if at += op.Retain + op.Delete; op.Retain > 0 && op.Attributes.IsZero() {
			continue
		}
		for line.to <= from {
			n := strings.IndexByte(text, '\n') + 1
			if n == 0 {
				return nil, false
			}
			line, text = unitRange{line.to, line.to + delta.Units(text[:n])}, text[n:]
		}
		if at >= line.to || strings.Contains(op.Insert, "\n") {
			return nil, false
		}
		lines = append(lines, line)
	}
	return lines, true
}
