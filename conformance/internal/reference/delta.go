package reference

import (
	"errors"
	"slices"

	"github.com/descant-text/descant/delta"
)

// A hunk puts text in the place of the visible characters in [from, to).
type hunk struct {
	from, to int
	text     []cell
}

// applyDelta first settles the characters, and then paints them as the Delta says.
func (r *replica) applyDelta(cells []cell, change delta.Delta) error {
	hunks, want, err := readDelta(cells, change)
	if err != nil {
		return err
	}
	for _, h := range keepLinesWhole(cells, hunks) {
		r.place(cells, h)
		r.delete(cells[h.from:h.to])
	}
	r.repaint(want)
	return nil
}

// readDelta applies a change to a plain array, and notes where the text changes.
func readDelta(cells []cell, change delta.Delta) (hunks []hunk, result []cell, err error) {
	at := 0
	for _, o := range change {
		n, err := countUnits(cells[at:], o.Retain+o.Delete)
		if err != nil {
			return nil, nil, err
		}
		touched := cells[at : at+n]
		if o.Retain == 0 {
			touched = cellsOf(o)
			hunks = addHunk(hunks, hunk{at, at + n, touched})
		}
		for _, c := range touched {
			c.format = soleType(c.format.Apply(o.Attributes), o.Attributes)
			if c.Embed.Type != "" {
				c.format = c.format.Filter(func(key string, _ delta.Value) bool { return !delta.IsLineType(key) })
			} else if !c.isNewline() {
				c.format = inline(c.format)
			}
			result = append(result, c)
		}
		at += n
	}
	return hunks, append(result, cells[at:]...), nil
}

// countUnits returns how many characters make up a number of UTF-16 units.
func countUnits(cells []cell, units int) (n int, err error) {
	for ; units > 0; n++ {
		if n == len(cells) {
			return 0, errors.New("reaches past the end of the document")
		}
		units -= cells[n].op().Len()
	}
	if units < 0 {
		return 0, delta.ErrSplitsCharacter
	}
	return n, nil
}

// addHunk joins hunks that touch, so that inserts go before deletes.
func addHunk(hunks []hunk, h hunk) []hunk {
	switch last := len(hunks) - 1; {
	case h.from == h.to && len(h.text) == 0:
		return hunks
	case last >= 0 && hunks[last].to == h.from:
		hunks[last].to, hunks[last].text = h.to, slices.Concat(hunks[last].text, h.text)
		return hunks
	}
	return append(hunks, h)
}

// keepLinesWhole moves an insert or delete that starts with a newline, and is
// followed by one, past the newline that it now leaves in place.
func keepLinesWhole(cells []cell, hunks []hunk) (whole []hunk) {
	for _, h := range hunks {
		insertMoves := cellAt(h.text, 0).isNewline()
		deleteMoves := h.from < h.to && cells[h.from].isNewline()
		if !cellAt(cells, h.to).isNewline() || !insertMoves && !deleteMoves {
			whole = addHunk(whole, h)
			continue
		}
		stays, moves := h, hunk{from: h.to + 1, to: h.to + 1}
		if deleteMoves {
			stays.to, moves.from = h.from, h.from+1
		}
		if insertMoves {
			stays.text, moves.text = nil, slices.Concat(h.text[1:], h.text[:1])
		}
		whole = addHunk(addHunk(whole, stays), moves)
	}
	return whole
}

// place inserts the text of a hunk in the gap that keeps it with its line and word.
func (r *replica) place(cells []cell, h hunk) {
	left := cellAt(cells, h.from-1)
	startsLine := h.from == 0 || left.isNewline()
	switch {
	case startsLine && cellAt(h.text, len(h.text)-1).isNewline():
		r.insertAfter(left.id, h.text, true)
	case h.from < h.to && !slices.ContainsFunc(slices.Concat(h.text, cells[h.from:h.to]), cell.isNewline):
		r.insertAfter(cells[h.from].id, h.text, false)
	case startsLine:
		r.insertAfter(r.tree.beside(cellAt(cells, h.from).id, -1), h.text, false)
	default:
		r.insertAfter(left.id, h.text, false)
	}
}
