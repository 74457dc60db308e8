package threeway

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// inline returns the attributes that can spread from a character to new text:
// not those of a line, nor those that turn a space into a line break.
func inline(a delta.Attributes) delta.Attributes {
	return a.Filter(func(key string, _ delta.Value) bool {
		return !delta.IsLineKey(key) && key != softBreakKey && key != hardBreakKey
	})
}

func common(a, b delta.Attributes) delta.Attributes {
	return a.Filter(func(key string, value delta.Value) bool {
		other, found := b.Lookup(key)
		return found && other == value
	})
}

// around returns the inline attributes that text typed in an edit of c takes
// from its surroundings: those of the first character it replaces, or else those
// that both its neighbours have.
func (c *content) around(e align.Edit, attributesAt func(int) delta.Attributes) delta.Attributes {
	switch at := e.Old.From; {
	case e.Old.Len() > 0 && !e.Lines:
		return inline(attributesAt(at))
	case at > 0 && e.Old.To < len(c.String):
		return inline(common(attributesAt(at-1), attributesAt(e.Old.To)))
	}
	return delta.Attributes{}
}

// changeTo returns the change that a side made to the formatting of a character
// of the base, if it kept the character.
func (m *merger) changeTo(inBase int, by *side) (change delta.Attributes, kept bool) {
	at, _ := by.image(inBase)
	if at == nowhere {
		return change, false
	}
	return m.base.attributesAt(inBase).Diff(by.attributesAt(at)), true
}

// formatAround returns the formatting that typed text would have had in the base
// and in the other side. It follows the other side's changes to the text around
// it, and to a mark that it extends, such as a new address for a link.
func (m *merger) formatAround(t traced, other *side) (was, has delta.Attributes) {
	typed, e := t.op.Attributes, t.edit
	changeTo := func(inBase int) delta.Attributes {
		change, _ := m.changeTo(inBase, other)
		return change
	}
	was, has = typed, typed
	for key, value := range m.base.around(e, changeTo).All() {
		// An insertion with a value of its own is no rival to its neighbours'.
		if old := t.was.Get(key); e.Old.Len() > 0 || typed.Get(key) == old {
			was, has = was.With(key, old), has.With(key, value)
		}
	}
	for _, beside := range [...]int{e.Old.From - 1, e.Old.To} {
		if e.Lines || beside < 0 || beside == len(m.base.String) {
			continue
		}
		for key, old := range inline(common(typed, m.base.attributesAt(beside))).All() {
			if value := changeTo(beside).Get(key); value.IsSet() {
				was, has = was.With(key, old), has.With(key, value)
			}
		}
	}
	var none delta.Attributes
	return none.Apply(was), none.Apply(has) // without the nulls
}

// changeToBlock returns the other side's change to the code block or list that
// a line typed with the given attributes joins. Without it the new line would
// cut the block in two. A change to one item alone is not a change to its list,
// and nor is ticking off its tasks.
func (m *merger) changeToBlock(e align.Edit, typed delta.Attributes, other *side) delta.Attributes {
	fewest := 2
	if typed.Get("code-block").IsSet() {
		fewest = 1
	} else if !typed.Get("list").IsSet() {
		return delta.Attributes{}
	}
	var changes []delta.Attributes
	visit := func(newline int) bool {
		if m.base.attributesAt(newline) != typed {
			return false
		}
		if change, kept := m.changeTo(newline, other); kept {
			changes = append(changes, change)
		}
		return true
	}
	// Two lines each way will tell. The reach keeps a huge line from being read
	// again for every new one.
	const lines, reach = 2, 4 << 10
	text := m.base.String
	for at, n, from := e.Old.From, 0, max(e.Old.From-reach, 0); n < lines; n++ {
		if at = from + strings.LastIndexByte(text[from:at], '\n'); at < from || !visit(at) {
			break
		}
	}
	for at, n, to := e.Old.To, 0, min(e.Old.To+reach, len(text)); n < lines; n++ {
		length := strings.IndexByte(text[at:to], '\n')
		if at += length + 1; length < 0 || !visit(at-1) {
			break
		}
	}
	if len(changes) < fewest || len(slices.Compact(changes)) > 1 || isTask(typed) && isTask(changes[0]) {
		return delta.Attributes{}
	}
	return changes[0]
}

func isTask(line delta.Attributes) bool {
	kind, _ := line.Get("list").Text()
	return kind == "checked" || kind == "unchecked"
}
