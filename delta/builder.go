package delta

import "github.com/descant-text/descant/internal/grow"

// A Builder assembles a Delta in its shortest form: no empty ops, like
// neighbours joined, and inserts ahead of deletes at one place. The zero
// Builder is ready to use.
type Builder struct {
	ops     Delta
	joined  []byte // the text of the last op, once a second insert has joined it
	deleted int    // a delete held back, since inserts go ahead of it
}

// Reset empties the Builder, and has it build in the memory of room for as long
// as that lasts. Room is overwritten.
func (b *Builder) Reset(room Delta) { *b = Builder{ops: room[:0], joined: b.joined[:0]} }

// Insert adds text.
func (b *Builder) Insert(text string, attrs Attributes) {
	if text == "" {
		return
	}
	if n := len(b.ops); n > 0 && b.ops[n-1].Insert != "" && b.ops[n-1].Attributes == attrs {
		if len(b.joined) == 0 {
			b.joined = append(b.joined, b.ops[n-1].Insert...)
		}
		b.joined = append(b.joined, text...)
		return
	}
	b.push(Op{Insert: text, Attributes: attrs})
}

// Retain keeps n units, and applies attrs to them.
func (b *Builder) Retain(n int, attrs Attributes) {
	if n == 0 {
		return
	}
	b.flushDelete()
	if last := len(b.ops) - 1; last >= 0 && b.ops[last].Retain > 0 && b.ops[last].Attributes == attrs {
		b.ops[last].Retain += n
		return
	}
	b.push(Op{Retain: n, Attributes: attrs})
}

// Delete removes n units.
func (b *Builder) Delete(n int) { b.deleted += n }

// Add adds an op of any kind.
func (b *Builder) Add(op Op) {
	switch {
	case op.IsEmbed():
		b.push(op)
	case op.Insert != "":
		b.Insert(op.Insert, op.Attributes)
	case op.Delete > 0:
		b.Delete(op.Delete)
	default:
		b.Retain(op.Retain, op.Attributes)
	}
}

// Delta returns what was added, less a final retain that changes nothing, and
// empties the Builder.
func (b *Builder) Delta() Delta {
	b.flushDelete()
	b.flushText()
	ops := b.ops
	b.ops = nil
	if last := len(ops) - 1; last >= 0 && ops[last].Retain > 0 && ops[last].Attributes.IsZero() {
		ops = ops[:last]
	}
	if len(ops) == 0 {
		return nil
	}
	return ops
}

func (b *Builder) push(op Op) {
	b.flushText()
	b.ops = append(grow.Double(b.ops, 1), op)
}

func (b *Builder) flushText() {
	if len(b.joined) > 0 {
		b.ops[len(b.ops)-1].Insert = string(b.joined)
		b.joined = b.joined[:0]
	}
}

func (b *Builder) flushDelete() {
	if b.deleted > 0 {
		b.push(Op{Delete: b.deleted})
		b.deleted = 0
	}
}
