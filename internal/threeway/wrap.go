package threeway

import (
	"strings"

	"github.com/descant-text/descant/delta"
)

// The keys that turn a space into a line break within a paragraph.
const (
	softBreakKey = "soft-break" // only its source is wrapped there
	hardBreakKey = "hard-break"
)

func isBreak(a delta.Attributes) bool { return a.Get(softBreakKey).IsSet() }

// A wrap says which texts wrap at a space that both sides have.
type wrap struct {
	base  bool
	sides [2]bool
}

// wrapOneWay keeps only the current side's wrapping of a passage that both
// sides rewrapped. With the breaks of both, it would have lines of one word.
func (o *output) wrapOneWay() {
	var rewrapped [2]bool
	first := 0
	for i, p := range o.pieces {
		for by, wraps := range p.wrap.sides {
			rewrapped[by] = rewrapped[by] || wraps != p.wrap.base
		}
		if p.wrap != (wrap{true, [2]bool{true, true}}) && !strings.Contains(p.op.Insert, "\n") {
			continue
		}
		for j := first; j < i && rewrapped[Current] && rewrapped[Saved]; j++ {
			op := &o.pieces[j].op
			if o.pieces[j].wrap.sides[Current] {
				op.Attributes = op.Attributes.With(softBreakKey, delta.Bool(true))
			} else if o.pieces[j].wrap.sides[Saved] {
				op.Attributes = op.Attributes.Without(softBreakKey)
			}
		}
		first, rewrapped = i, [2]bool{}
	}
}
