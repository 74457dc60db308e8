package text

import (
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
	spare []stroke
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
	rest, next := p.open, p.spare[:0]
	end := func(s stroke) {
		s.on.Last, s.on.After = p.last, first
		p.into.Mark(p.rules.Mark(s.Key, s.Value, s.on))
	}
	newType := lineType(change).Key
	for key, value := range change.All() {
		if newType != "" && key != newType && delta.IsLineType(key) {
			continue // the new type replaces the old
		}
		s := stroke{delta.Attribute{Key: key, Value: value}, marks.Range{Before: p.last, First: first}}
		for ; len(rest) > 0 && rest[0].Key <= key; rest = rest[1:] {
			if rest[0].Attribute == s.Attribute && p.rules.Of(key) != marks.Line {
				s = rest[0]
			} else {
				end(rest[0])
			}
		}
		next = append(next, s)
	}
	for _, s := range rest {
		end(s)
	}
	p.open, p.spare, p.last = next, p.open, last
}

// A restyle is a change of formatting. Text does not take the keys of lines.
type restyle struct{ onText, onLine delta.Attributes }

// onEmbed leaves out only the line types: Quill aligns a video by an attribute
// on the video itself.
func (r restyle) onEmbed() delta.Attributes { return r.onLine.Filter(notLineType) }

func notLineType(key string, _ delta.Value) bool { return !delta.IsLineType(key) }

// paintText is paint for characters that may need either change.
func (p *painter) paintText(first fugue.Char, text string, change restyle) {
	for text != "" {
		words, rest, ended := strings.Cut(text, "\n")
		if n := fugue.Char(oplog.RuneCount(words)); n > 0 {
			p.paint(first, first+n-1, change.onText)
			first += n
		}
		if ended {
			p.paint(first, first, change.onLine)
		}
		first, text = first+1, rest
	}
}

// finish takes the character after the last one shown.
func (p *painter) finish(next fugue.Char) { p.paint(next, next, delta.Attributes{}) }
