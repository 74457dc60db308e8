package parse

import (
	"cmp"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/descant-text/descant/delta"
)

// A grid is a table being read. Markdown and Quill have no merged cells, so
// one that spans others is followed by empty ones.
type grid struct {
	begun   bool
	covered []int // for each column, how many more rows a cell above spans
}

func (r *htmlReader) table(n *html.Node, s scope) {
	for child := range n.ChildNodes() {
		if child.DataAtom == atom.Caption {
			r.node(child, s)
		}
	}
	s.inCell, s.line = true, s.line.Without("align").Without("header")
	var g grid
	for section := range n.ChildNodes() { // the parser supplies a missing <tbody>
		for row := range section.ChildNodes() {
			if row.DataAtom == atom.Tr && r.err == nil {
				r.row(row, r.styled(row, s), &g)
			}
		}
	}
}

func (r *htmlReader) row(n *html.Node, s scope, g *grid) {
	var id delta.Value
	column := 0
	end := func(attrs delta.Attributes) {
		if id.IsNull() {
			id = r.out.RowID(string(r.lineText))
		}
		if attrs = attrs.With("table", id); g.begun {
			r.out.EndLine(attrs)
		} else {
			r.out.EndBlock(attrs)
		}
		g.begun = true
		r.ends++
		column++
	}
	for cell := range n.ChildNodes() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
			continue
		}
		if column == 0 {
			id, r.lineText = nonEmpty(attribute(cell, "data-row")), r.lineText[:0]
		}
		inner := r.styled(cell, s)
		if cell.DataAtom == atom.Th {
			inner.line = inner.line.With("table-header", yes)
		}
		for r.err == nil && column < len(g.covered) && g.covered[column] > 0 {
			g.covered[column]--
			r.spend(cellCost)
			end(inner.line)
		}
		r.children(cell, inner)
		attrs, _ := r.finishLine()
		for i := 0; i < spanOf(cell, "colspan") && r.err == nil; i++ {
			if column == len(g.covered) {
				g.covered = append(g.covered, 0)
			}
			g.covered[column] = spanOf(cell, "rowspan") - 1
			r.spend(cellCost)
			end(cmp.Or(attrs, inner.line))
		}
	}
	r.spend(len(g.covered) - column)
	for ; column < len(g.covered); column++ {
		g.covered[column]--
	}
}

// spanOf returns a cell's colspan or rowspan, within the bound that browsers
// put on the first.
func spanOf(cell *html.Node, name string) int {
	n, _ := strconv.Atoi(attribute(cell, name))
	return min(max(n, 1), 1000)
}
