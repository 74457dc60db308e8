package reference

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/delta"
)

// A mark gives a key a value on the characters between two anchors.
type mark struct {
	delta.Attribute
	Start, End anchor
}

// An anchor is the gap just before or just after a character. The start of the
// document is after the zero stamp, and its end before it.
type anchor struct {
	Char  stamp
	After bool
}

// A cell is a visible character and its formatting.
type cell struct {
	char
	id     stamp
	format delta.Attributes
}

func (c cell) isNewline() bool { return c.char == newline }

func (c cell) op() delta.Op {
	if c.Embed.Type != "" {
		return delta.Op{Embed: c.Embed, Attributes: c.format}
	}
	return delta.Op{Insert: string(c.Rune), Attributes: c.format}
}

// cellAt returns the zero cell, which has no formatting, past either end.
func cellAt(cells []cell, i int) cell {
	if i < 0 || i >= len(cells) {
		return cell{}
	}
	return cells[i]
}

// fold writes every mark on the characters that it covers, the latest mark last,
// and returns the visible ones.
func fold(order []*node, marks []op) []cell {
	index := indexOf(order)
	// gap returns how many characters lie to the left of an anchor.
	gap := func(a anchor) int {
		switch {
		case a.Char == stamp{} && a.After:
			return 0
		case a.Char == stamp{}:
			return len(order)
		case a.After:
			return index[a.Char] + 1
		}
		return index[a.Char]
	}
	formats := make([]delta.Attributes, len(order))
	for _, o := range slices.SortedFunc(slices.Values(marks), func(a, b op) int { return a.ID.compare(b.ID) }) {
		for i, end := gap(o.Mark.Start), gap(o.Mark.End); i < end; i++ {
			formats[i] = overwrite(formats[i], o.Mark.Attribute)
		}
	}
	var cells []cell
	for i, n := range order {
		if !n.deleted {
			cells = append(cells, cell{n.Char, n.id, formats[i]})
		}
	}
	return cells
}

// overwrite sets or clears an attribute. All line types are one value.
func overwrite(format delta.Attributes, attr delta.Attribute) delta.Attributes {
	if delta.IsLineType(attr.Key) {
		format = format.Filter(func(key string, _ delta.Value) bool { return !delta.IsLineType(key) })
	}
	if !attr.Value.IsSet() {
		return format.Without(attr.Key)
	}
	return format.With(attr.Key, attr.Value)
}

func (r *replica) rule(key string) engine.Rule {
	family, _, _ := strings.Cut(key, ":")
	for _, name := range []string{key, family} {
		if rule, ok := r.config.Rules[name]; ok {
			return rule
		}
	}
	if family == "link" || family == "code" || family == "comment" {
		return engine.None
	}
	return engine.After
}

// markCells records a mark on cells[from:to]. An edge that grows holds on to
// the visible character outside the range, any other to the one inside.
func (r *replica) markCells(cells []cell, from, to int, attr delta.Attribute) {
	rule := r.rule(attr.Key)
	switch {
	case delta.IsLineKey(attr.Key):
		rule = engine.None
	case !attr.Value.IsSet() && rule == engine.None:
		rule = engine.Both
	case !attr.Value.IsSet() && rule == engine.Both:
		rule = engine.None
	}
	m := mark{attr, anchor{Char: cells[from].id}, anchor{Char: cells[to-1].id, After: true}}
	if rule == engine.Before || rule == engine.Both {
		m.Start = anchor{Char: cellAt(cells, from-1).id, After: true}
	}
	if rule == engine.After || rule == engine.Both {
		m.End = anchor{Char: cellAt(cells, to).id}
	}
	r.do(op{Mark: &m})
}

// inherit returns the formatting of text typed between two visible characters.
func (r *replica) inherit(left, right delta.Attributes) (format delta.Attributes) {
	for key := range inline(left.Apply(right)).All() {
		value := left.Get(key)
		switch rule := r.rule(key); {
		case rule == engine.Before, rule == engine.Both && !value.IsSet():
			value = right.Get(key)
		case rule == engine.None && value != right.Get(key):
			continue
		}
		if value.IsSet() {
			format = format.With(key, value)
		}
	}
	return format
}

// inline returns a format without the attributes of lines.
func inline(format delta.Attributes) delta.Attributes {
	return format.Filter(func(key string, _ delta.Value) bool { return !delta.IsLineKey(key) })
}

// lineType returns the first line type that a format sets, if any.
func lineType(format delta.Attributes) (attr delta.Attribute, ok bool) {
	for key, value := range format.All() {
		if delta.IsLineType(key) && value.IsSet() {
			return delta.Attribute{Key: key, Value: value}, true
		}
	}
	return attr, false
}

// soleType returns format without any line type but the one that source sets.
func soleType(format, source delta.Attributes) delta.Attributes {
	kind, ok := lineType(source)
	return format.Filter(func(key string, _ delta.Value) bool { return !ok || key == kind.Key || !delta.IsLineType(key) })
}

// repaint records the fewest marks that give the visible characters the formats
// of want. The rules leave their order open, yet it decides their times; like
// the engine, this goes by where they end and then by key.
func (r *replica) repaint(want []cell) {
	cells := r.view()
	needs := make([]delta.Attributes, len(cells)+1)
	for i, c := range cells {
		needs[i] = soleType(c.format.Diff(want[i].format), want[i].format)
	}
	for end := range cells {
		for key, value := range needs[end].All() {
			joins := func(i int) bool {
				other, ok := needs[i].Lookup(key)
				return ok && other == value && !delta.IsLineKey(key)
			}
			if joins(end + 1) {
				continue
			}
			start := end
			for start > 0 && joins(start-1) {
				start--
			}
			r.markCells(cells, start, end+1, delta.Attribute{Key: key, Value: value})
		}
	}
}
