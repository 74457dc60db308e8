package delta

import "fmt"

// Compose returns the Delta that has the effect of d followed by change. When
// d is content and change stays within it, the result is the new content.
func (d Delta) Compose(change Delta) (Delta, error) {
	if err := change.Check(); err != nil {
		return nil, err
	}
	var out Builder
	first := reader{rest: d}
	for _, op := range change {
		if op.IsInsert() {
			out.Add(op)
			continue
		}
		for n := op.Len(); n > 0; {
			piece, units, err := first.take(n)
			if err != nil {
				return nil, err
			}
			n -= units
			switch {
			case piece.Delete > 0:
				out.Add(piece)
			case op.Delete > 0:
				out.Delete(piece.Retain) // deleting what d inserted leaves nothing
			case piece.IsInsert():
				piece.Attributes = piece.Attributes.Apply(op.Attributes)
				out.Add(piece)
			default:
				out.Retain(piece.Retain, piece.Attributes.overlay(op.Attributes))
			}
		}
	}
	out.Add(first.head)
	for _, op := range first.rest {
		out.Add(op)
	}
	return out.Delta(), nil
}

// A reader hands out a Delta in pieces, measured by the content it produces.
type reader struct {
	head   Op // what is left of the op being read
	rest   Delta
	offset int
}

// take returns the next piece, which produces at most n units. Past the end,
// a Delta retains everything.
func (r *reader) take(n int) (piece Op, units int, err error) {
	if r.head == (Op{}) {
		if len(r.rest) == 0 {
			return Op{Retain: n}, n, nil
		}
		r.head, r.rest = r.rest[0], r.rest[1:]
	}
	piece, r.head = r.head, Op{}
	switch {
	case piece.IsEmbed():
		units = 1
	case piece.Insert != "":
		var size int
		if size, units = prefix(piece.Insert, n); units > n {
			return Op{}, 0, fmt.Errorf("offset %d: %w", r.offset+n, ErrSplitsCharacter)
		}
		if size < len(piece.Insert) {
			r.head = Op{Insert: piece.Insert[size:], Attributes: piece.Attributes}
			piece.Insert = piece.Insert[:size]
		}
	case piece.Retain > n:
		r.head = Op{Retain: piece.Retain - n, Attributes: piece.Attributes}
		piece.Retain, units = n, n
	default:
		units = piece.Retain
	}
	r.offset += units
	return piece, units, nil
}

// prefix measures the shortest prefix of text that has at least n units, or
// all of text.
func prefix(text string, n int) (size, units int) {
	for ; size < len(text); size++ {
		width := int(unitsOfByte[text[size]>>4])
		if width > 0 && units >= n {
			break
		}
		units += width
	}
	return size, units
}
