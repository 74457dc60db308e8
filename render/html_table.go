package render

import (
	"slices"
	"strconv"

	"github.com/descant-text/descant/internal/outline"
)

// maxPadding is the most empty cells that pad a row. Past it one cell spans
// them, or a wide row above many short ones would square the output.
const maxPadding = 32

func (h *htmlWriter) table(b outline.Block) {
	rows, width := b.Rows()
	h.write("<table>\n")
	head := 0
	for head < len(rows) && !slices.ContainsFunc(rows[head], func(cell *outline.Line) bool { return !cell.IsHeader }) {
		head++
	}
	h.section("thead", "th", rows[:head], width)
	h.section("tbody", "td", rows[head:], width)
	h.write("</table>\n")
}

func (h *htmlWriter) section(name, padding string, rows [][]*outline.Line, width int) {
	if len(rows) == 0 {
		return
	}
	h.write("<" + name + ">\n")
	for _, row := range rows {
		h.write("<tr>\n")
		for _, cell := range row {
			h.cell(cell)
		}
		if missing := width - len(row); missing > maxPadding {
			h.write("<" + padding + ` colspan="` + strconv.Itoa(missing) + `"></` + padding + ">\n")
		} else {
			for range missing {
				h.write("<" + padding + "></" + padding + ">\n")
			}
		}
		h.write("</tr>\n")
		h.spill()
	}
	h.write("</" + name + ">\n")
}

func (h *htmlWriter) cell(l *outline.Line) {
	start, end := "<td", "</td>\n"
	if l.IsHeader {
		start, end = "<th", "</th>\n"
	}
	h.write(start)
	h.layout(l)
	h.write(">")
	h.inline(l, true)
	h.write(end)
}
