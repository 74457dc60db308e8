package delta

import "github.com/descant-text/descant/internal/align"

// Diff returns the change that takes the content d to the content target.
//
// It compares lines first, and then whole words, by Unicode's word boundaries:
// 10 to 12 replaces both digits, and no emoji is cut. Text that differs only in
// formatting is retained. The change is one that a person would recognise,
// which is not always the shortest, and its cost follows the size of the
// content however unlike or repetitive that is.
func (d Delta) Diff(target Delta) (Delta, error) {
	for _, content := range [...]Delta{d, target} {
		if err := content.CheckContent(); err != nil {
			return nil, err
		}
	}
	from, to := d.alignable(), target.alignable()
	before, after := cursor{rest: d}, cursor{rest: target}
	var change Builder
	covered := 0 // bytes of from
	unitsUpTo := func(end int) int {
		text := from.String[covered:end]
		covered = end
		return Units(text)
	}
	// restyle compares the attributes of the text that is kept, up to end.
	restyle := func(end int) {
		for before.at < end {
			was, wasLeft := before.op()
			is, isLeft := after.op()
			n := min(end-before.at, wasLeft, isLeft)
			if was.Attributes != is.Attributes {
				change.Retain(unitsUpTo(before.at), Attributes{})
				change.Retain(unitsUpTo(before.at+n), was.Attributes.Diff(is.Attributes))
			}
			before.at += n
			after.at += n
		}
	}
	for _, edit := range align.Texts(from, to).Edits {
		restyle(edit.Old.From)
		change.Retain(unitsUpTo(edit.Old.From), Attributes{})
		for after.at < edit.New.To {
			change.Add(after.cut(edit.New.To))
		}
		change.Delete(unitsUpTo(edit.Old.To))
		before.at = edit.Old.To
	}
	restyle(len(from.String))
	return change.Delta(), nil
}

func (d Delta) alignable() align.Text {
	return align.NewText(d.Text(), func(yield func(align.Run) bool) {
		for i := range d {
			op := &d[i]
			object := align.Object{Kind: op.Embed.Type, Value: op.Embed.Value.json}
			if !yield(align.Run{Len: len(op.text()), Object: object, Row: op.Attributes.Get("table").json}) {
				return
			}
		}
	})
}

// A cursor moves forwards through content, by bytes of its text.
type cursor struct {
	at      int
	current *Op
	end     int   // of current
	rest    Delta // the ops after current
}

// op returns the op at the cursor, and how many of its bytes are left.
func (c *cursor) op() (op *Op, left int) {
	for c.end <= c.at {
		c.current, c.rest = &c.rest[0], c.rest[1:]
		c.end += len(c.current.text())
	}
	return c.current, c.end - c.at
}

// cut returns what is left of the op at the cursor, up to end, and moves past it.
func (c *cursor) cut(end int) Op {
	op, left := c.op()
	piece, n := *op, min(left, end-c.at)
	if !piece.IsEmbed() {
		piece.Insert = piece.Insert[len(piece.Insert)-left:][:n]
	}
	c.at += n
	return piece
}
