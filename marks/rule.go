package marks

import (
	"strings"

	"github.com/descant-text/descant/delta"
)

// A Rule says whether a mark grows to take in text typed at its edges.
type Rule uint8

// The rules. A key that nobody registered is After, but for links, code and
// comments, which are None, and the attributes of lines.
const (
	After  Rule = iota // grows at its end, as bold does
	Before             // grows at its start
	Both               // grows at both edges
	None               // grows at neither, as a link does
	Line               // sits on the newline that ends a line, and on nothing else
)

// Rules holds the keys that a program has registered. A key such as
// "comment:7" falls under the rule of the part before its colon.
type Rules map[string]Rule

// Of returns the rule of key.
func (r Rules) Of(key string) Rule {
	family, _, _ := strings.Cut(key, ":")
	if len(r) == 0 {
		return defaultRule(family)
	}
	if rule, ok := r[key]; ok {
		return rule
	}
	if rule, ok := r[family]; ok {
		return rule
	}
	return defaultRule(family)
}

// grows reports which edges of a mark with this value take in new text. For
// an unmark None and Both swap: text typed at the edge of an unlinked stretch
// must stay out of the link beside it.
func (r Rule) grows(value delta.Value) (start, end bool) {
	switch r {
	case After:
		return false, true
	case Before:
		return true, false
	case Both:
		return value.IsSet(), value.IsSet()
	case None:
		return !value.IsSet(), !value.IsSet()
	}
	return false, false
}

// Inherit returns the formatting of text typed between two visible
// characters that have the given formatting.
func (r Rules) Inherit(left, right delta.Attributes) delta.Attributes {
	fromRight := right.Filter(func(key string, _ delta.Value) bool {
		rule := r.Of(key)
		return rule == Before || rule == Both
	})
	fromLeft := left.Filter(func(key string, value delta.Value) bool {
		rule := r.Of(key)
		return rule == After || rule == Both || rule == None && right.Get(key) == value
	})
	return fromRight.Apply(fromLeft)
}
