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
	before, after := cutter{rest: d}, cutter{rest: target}
	var change Builder
	at := 0
	retainUpTo := func(end int) {
		for at < end {
			n := min(end-at, before.pending(), after.pending())
			was, is := before.cut(n), after.cut(n)
			change.Retain(was.Len(), was.Attributes.Diff(is.Attributes))
			at += n
		}
	}
	for _, edit := range align.Texts(from, to).Edits {
		retainUpTo(edit.Old.From)
		for n := edit.New.Len(); n > 0; {
			op := after.cut(min(n, after.pending()))
			change.Add(op)
			n -= len(op.Text())
		}
		for at < edit.Old.To {
			op := before.cut(min(edit.Old.To-at, before.pending()))
			change.Delete(op.Len())
			at += len(op.Text())
		}
	}
	retainUpTo(len(from.String))
	return change.Delta(), nil
}

func (d Delta) alignable() align.Text {
	return align.NewText(d.Text(), func(yield func(align.Run) bool) {
		for _, op := range d {
			object := align.Object{Kind: op.Embed.Type, Value: op.Embed.Value.json}
			if !yield(align.Run{Len: len(op.Text()), Object: object, Row: op.Attributes.Get("table").json}) {
				return
			}
		}
	})
}

// A cutter hands out content in pieces, measured in bytes of its text.
type cutter struct {
	head Op // what is left of the op being read
	rest Delta
}

// pending returns the size of the longest piece that cut can return next.
func (c *cutter) pending() int {
	for !c.head.IsInsert() {
		c.head, c.rest = c.rest[0], c.rest[1:]
	}
	return len(c.head.Text())
}

func (c *cutter) cut(n int) Op {
	piece := c.head
	if piece.IsEmbed() {
		c.head = Op{}
	} else {
		piece.Insert, c.head.Insert = piece.Insert[:n], piece.Insert[n:]
	}
	return piece
}
