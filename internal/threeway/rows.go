package threeway

import (
	"slices"
	"strconv"
	"strings"

	"github.com/descant-text/descant/delta"
)

// rowKey is the attribute that makes a line a table cell. Neighbouring cells
// with one value of it are a row; the value is only a label.
const rowKey = "table"

// matchRows labels the rows of both sides as the base does. Otherwise a cell
// that one side adds would fall out of a row that the other relabelled, and two
// new rows with one label would run together.
func (m *merger) matchRows() {
	taken := m.base.rowIDs()
	m.sides[Current].matchRows(m.base, taken)
	m.sides[Saved].matchRows(m.base, taken)
}

func rowLabels(content delta.Delta) (ids []delta.Value) {
	for i := range content {
		if id := content[i].Attributes.Get(rowKey); id.IsSet() {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *content) rowIDs() map[delta.Value]bool {
	ids := map[delta.Value]bool{}
	for _, id := range rowLabels(c.ops) {
		ids[id] = true
	}
	return ids
}

// matchRows gives each row the label of the base's row that it keeps cells of.
// Any other row gets a label that is not yet taken, its own if it can.
func (s *side) matchRows(base *content, taken map[delta.Value]bool) {
	var row []int // the runs that end its cells
	var previous delta.Value
	owned := false // s.ops is a copy, which can be written to
	finishRow := func() {
		if len(row) == 0 {
			return
		}
		id := s.labelInBase(base, row)
		if !id.IsSet() || id == previous {
			id = s.ops[row[0]].Attributes.Get(rowKey)
			for label, n := plain(id), len(taken); taken[id]; n++ {
				id = delta.String(label + "-" + strconv.Itoa(n))
			}
			taken[id] = true
		}
		if id != s.ops[row[0]].Attributes.Get(rowKey) {
			if !owned {
				s.ops, owned = slices.Clone(s.ops), true
			}
			for _, i := range row {
				s.ops[i].Attributes = s.ops[i].Attributes.With(rowKey, id)
			}
		}
		row, previous = row[:0], id
	}
	var current delta.Value
	for i := range s.ops {
		if op := &s.ops[i]; strings.Contains(op.Insert, "\n") {
			if id := op.Attributes.Get(rowKey); id != current {
				finishRow()
				current = id
			}
			if current.IsSet() {
				row = append(row, i)
			} else {
				previous = delta.Value{}
			}
		}
	}
	finishRow()
}

func (s *side) labelInBase(base *content, row []int) delta.Value {
	for _, i := range slices.Backward(row) {
		newline := s.sites[i].at + strings.IndexByte(s.ops[i].Insert, '\n')
		if inBase, _, _ := s.source(newline); inBase != nowhere {
			return base.attributesAt(inBase).Get(rowKey)
		}
	}
	return delta.Value{}
}
