package text

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// A painter finds the fewest marks that give characters the formatting that
// they should have. It is shown every character that will be visible, in order.
type painter struct {
	rules marks.Rules
	last  fugue.Char // the last character shown
	open  []stroke   // the marks that reach it, in key order
	into  *oplog.Draft
}

// A stroke is a mark whose end is not yet known.
type stroke struct {
	delta.Attribute
	on marks.Range
}

// paint takes the next visible characters, from first to last, and the change
// that their formatting needs.
func (p *painter) paint(first, last fugue.Char, change delta.Attributes) {
	p.open = slices.DeleteFunc(p.open, func(s stroke) bool {
		if value, ok := change.Lookup(s.Key); ok && value == s.Value && p.rules.Of(s.Key) != marks.Line {
			return false
		}
		s.on.Last, s.on.After = p.last, first
		p.into.Mark(p.rules.Mark(s.Key, s.Value, s.on))
		return true
	})
	newType := lineType(change).Key
	for key, value := range change.All() {
		if newType != "" && key != newType && delta.IsLineType(key) {
			continue // the new type replaces the old
		}
		if i, found := slices.BinarySearchFunc(p.open, key, func(s stroke, key string) int { return strings.Compare(s.Key, key) }); !found {
			p.open = slices.Insert(p.open, i, stroke{delta.Attribute{Key: key, Value: value}, marks.Range{Before: p.last, First: first}})
		}
	}
	p.last = last
}

// A restyle is a change of formatting. Only newlines take the keys of lines.
type restyle struct{ onText, onNewline delta.Attributes }

// paintLines is paint for text whose newlines need another change than the rest.
func (p *painter) paintLines(first fugue.Char, text string, change restyle) {
	for line := range strings.Lines(text) {
		words, ended := strings.CutSuffix(line, "\n")
		if n := fugue.Char(oplog.RuneCount(words)); n > 0 {
			p.paint(first, first+n-1, change.onText)
			first += n
		}
		if ended {
			p.paint(first, first, change.onNewline)
			first++
		}
	}
}

// finish takes the character after the last one shown.
func (p *painter) finish(next fugue.Char) { p.paint(next, next, delta.Attributes{}) }
