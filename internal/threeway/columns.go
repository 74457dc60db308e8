package threeway

import (
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// followColumns gives the rows that each side added the columns that the other
// side left their table with, so that every cell stays under its heading.
func (m *merger) followColumns() {
	for _, by := range [...]Side{Current, Saved} {
		m.repeat(by, m.disputedCells(by), func(*run) {})
	}
	fitted := [2]*content{m.fitRows(Current), m.fitRows(Saved)}
	for by, c := range fitted {
		if c != nil {
			m.sides[by].content = c
			m.sides[by].alignWith(m.base)
		}
	}
}

// disputedCells returns transfers to the ends of their rows for the cells that a
// side deleted and the other typed in. Kept in place, they would push the cells
// after them under the wrong headings.
func (m *merger) disputedCells(by Side) (transfers []transfer) {
	other := &m.sides[by.other()]
	for _, e := range m.sides[by].Edits {
		if !e.Lines || e.New.Len() > 0 || !m.base.isInRow(e.Old.To) {
			continue
		}
		cells := span{From: other.gap(e.Old.From).To, To: other.gap(e.Old.To).From}
		if cells.Len() > 0 && other.Key(cells) != m.base.Key(e.Old) {
			row := m.base.rowAt(e.Old.To)
			transfers = append(transfers, transfer{span{From: max(e.Old.From, row[0].From), To: e.Old.To}, row[len(row)-1].To})
		}
	}
	return transfers
}

// fitRows returns a side with its new rows fitted, or nil if they fit already.
func (m *merger) fitRows(by Side) *content {
	own := &m.sides[by]
	var runs []run
	at := 0
	for _, e := range own.Edits {
		if !e.Lines || e.New.Len() == 0 || own.isInRow(e.New.From) || own.isInRow(e.New.To) {
			continue
		}
		columns, width := m.columnsBeside(e, &m.sides[by.other()])
		ownColumns, _ := m.columnsBeside(e, own)
		if len(columns) == width || len(ownColumns) != width {
			continue
		}
		for _, block := range own.blocks(e.New) {
			if cells := own.rowAt(block.From); len(cells) == width {
				runs = slices.AppendSeq(runs, own.within(span{From: at, To: block.From}))
				runs, at = own.appendFitted(runs, cells, columns), block.To
			}
		}
	}
	if runs == nil {
		return nil
	}
	return contentOf(slices.AppendSeq(runs, own.within(span{From: at, To: len(own.String)})))
}

// columnsBeside looks at the base's row next to an edit. It returns the number
// of its cells, and which of them each cell of the side's version is, or nowhere.
func (m *merger) columnsBeside(e align.Edit, s *side) (columns []int, width int) {
	cells := m.base.rowAt(e.Old.From - 1)
	if cells == nil {
		cells = m.base.rowAt(e.Old.To)
	}
	var kept []span
	for i, cell := range cells {
		newline, _ := s.image(cell.To - 1)
		if newline == nowhere {
			continue
		}
		if kept == nil {
			kept = s.rowAt(newline)
			columns = slices.Repeat([]int{nowhere}, len(kept))
		}
		if j, found := slices.BinarySearchFunc(kept, newline+1, func(c span, end int) int { return c.To - end }); found {
			columns[j] = i
		}
	}
	if columns == nil {
		return nil, 0
	}
	return columns, len(cells)
}

// appendFitted adds a row with its cells in the given columns. Text in a column
// that is gone is not lost, but goes last.
func (c *content) appendFitted(runs []run, cells []span, columns []int) []run {
	empty := run{op: delta.Op{Insert: "\n", Attributes: c.attributesAt(cells[0].To - 1).Without("align")}, site: site{origin: nowhere}}
	for _, i := range columns {
		if i == nowhere {
			runs = append(runs, empty)
			continue
		}
		runs, cells[i] = slices.AppendSeq(runs, c.within(cells[i])), span{}
	}
	for _, cell := range cells {
		if cell.Len() > len("\n") {
			runs = slices.AppendSeq(runs, c.within(cell))
		}
	}
	return runs
}

// rowAt returns the cells of the table row that holds a character, if one does.
func (c *content) rowAt(at int) (cells []span) {
	if at < 0 || at >= len(c.String) || !c.attributesAt(c.endOfLine(at)-1).Get(rowKey).IsSet() {
		return nil
	}
	start := c.startOfLine(at)
	for c.isInRow(start) {
		start = c.startOfLine(start - 1)
	}
	for ; cells == nil || c.isInRow(start); start = c.endOfLine(start) {
		cells = append(cells, span{From: start, To: c.endOfLine(start)})
	}
	return cells
}

// isInRow reports whether the start of a line is between two cells of one row.
func (c *content) isInRow(at int) bool {
	if at == 0 || at == len(c.String) {
		return false
	}
	id := c.attributesAt(at - 1).Get(rowKey)
	return id.IsSet() && id == c.attributesAt(c.endOfLine(at)-1).Get(rowKey)
}
