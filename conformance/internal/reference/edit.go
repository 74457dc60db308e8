package reference

import (
	"errors"
	"fmt"
	"slices"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/delta"
)

// Edit refuses a bad edit with an error that begins with the member at fault.
func (r *replica) Edit(e engine.Edit) ([]byte, error) {
	cells := r.view()
	if err := check(e, len(cells)); err != nil {
		return nil, err
	}
	r.draft = nil
	switch e.Op {
	case engine.Insert, engine.Delete, engine.Replace:
		r.splice(cells, e.At, e.Count, cellsOf(delta.Op{Insert: e.Text}))
	case engine.Embed:
		r.splice(cells, e.At, 0, cellsOf(delta.Op{Embed: delta.Embed{Type: e.Key, Value: e.Value}}))
	case engine.Mark, engine.Unmark:
		if attr := (delta.Attribute{Key: e.Key, Value: e.Value}); delta.IsLineKey(e.Key) {
			r.markLines(cells, e.From, e.To, attr)
		} else if e.From < e.To {
			r.markCells(cells, e.From, e.To, attr)
		}
	case engine.Field:
		r.do(op{Field: &delta.Attribute{Key: e.Key, Value: e.Value}})
	case engine.Delta:
		if err := r.applyDelta(cells, e.Change); err != nil {
			return nil, fmt.Errorf(`"change": %w`, err)
		}
	}
	return r.Record(r.draft)
}

func check(e engine.Edit, length int) error {
	within := func(member string, n, low, high int) error {
		if n < low || n > high {
			return fmt.Errorf("%q: %d is out of range [%d, %d]", member, n, low, high)
		}
		return nil
	}
	for _, err := range []error{
		within("at", e.At, 0, length), within("count", e.Count, 0, length-e.At),
		within("from", e.From, 0, length), within("to", e.To, e.From, length),
	} {
		if err != nil {
			return err
		}
	}
	switch {
	case e.Key == "" && slices.Contains([]engine.Op{engine.Mark, engine.Unmark, engine.Embed, engine.Field}, e.Op):
		return errors.New(`"key": is empty`)
	case e.Op == engine.Mark && e.Value.IsNull():
		return errors.New(`"value": is null; use "unmark"`)
	}
	return nil
}

// cellsOf returns the characters that an op inserts, with no formatting.
func cellsOf(o delta.Op) (cells []cell) {
	for _, c := range o.Text() {
		cells = append(cells, cell{char: char{c, o.Embed}})
	}
	return cells
}

// splice types text in the place of cells[at:at+n]. A replacement goes after
// the first character that it replaces, and looks like that one.
func (r *replica) splice(cells []cell, at, n int, text []cell) {
	left := cellAt(cells, at-1)
	format := r.inherit(left.format, cellAt(cells, at).format)
	if n > 0 {
		left, format = cells[at], inline(cells[at].format)
	}
	for i := range text {
		text[i].format = format
	}
	r.insertAfter(left.id, text, false)
	r.delete(cells[at : at+n])
	r.repaint(slices.Concat(cells[:at], text, cells[at+n:]))
}

// insertAfter puts text directly after a character, ahead of any tombstones.
func (r *replica) insertAfter(left stamp, text []cell, wholeLines bool) {
	right := r.tree.beside(left, +1)
	for _, c := range text {
		left = r.do(op{Insert: &insert{c.char, left, right, wholeLines}})
	}
}

func (r *replica) delete(cells []cell) {
	for _, c := range cells {
		r.do(op{Delete: &c.id})
	}
}

// markLines marks the newline of each line that [from, to) touches. A last line
// with no newline gets one, to carry the attribute. The rules leave the order
// open; like the engine, this records the insert ahead of all the marks.
func (r *replica) markLines(cells []cell, from, to int, attr delta.Attribute) {
	end := cell{char: newline, format: delta.NewAttributes(attr)}
	last := cellAt(cells, len(cells)-1)
	unended := attr.Value.IsSet() && !last.isNewline() && !slices.ContainsFunc(cells[max(from, to-1):], cell.isNewline)
	if unended {
		r.insertAfter(last.id, []cell{end}, false)
	}
	for i := from; i < len(cells); i++ {
		if !cells[i].isNewline() {
			continue
		}
		write := attr
		// Clearing a type that the line does not have leaves it the one that it has.
		if kind, ok := lineType(cells[i].format); ok && kind.Key != attr.Key && delta.IsLineType(attr.Key) && !attr.Value.IsSet() {
			write = kind
		}
		if r.markCells(cells, i, i+1, write); i+1 >= to {
			break
		}
	}
	if unended {
		r.repaint(append(r.view()[:len(cells)], end))
	}
}
