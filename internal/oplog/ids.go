package oplog

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/descant-text/descant/fugue"
)

// A span ties local characters, up to the next span, to one replica's.
type span struct {
	char    fugue.Char
	index   int32
	replica *replica
}

// claimChars gives the characters inserted next to the writer.
func (l *Log) claimChars() {
	index := l.writer.chars + 1
	if n := len(l.spans); n > 0 {
		if s := l.spans[n-1]; s.replica == l.writer && s.index+int32(l.next.char-s.char) == index {
			return
		}
	}
	l.writer.spans = append(l.writer.spans, int32(len(l.spans)))
	l.spans = append(l.spans, span{l.next.char, index, l.writer})
}

func (l *Log) spanEnd(i int) fugue.Char {
	if i+1 < len(l.spans) {
		return l.spans[i+1].char
	}
	return l.next.char
}

// room returns how many characters of a span lie from c on, in a direction.
func (l *Log) room(span int, c fugue.Char, step int32) int32 {
	if step < 0 {
		return int32(c-l.spans[span].char) + 1
	}
	return int32(l.spanEnd(span) - c)
}

// CharID returns the name of a character on every replica.
func (l *Log) CharID(c fugue.Char) CharID {
	switch c {
	case fugue.Start:
		return StartID
	case fugue.End:
		return EndID
	}
	id, _ := l.nameChar(c)
	return id
}

func (l *Log) nameChar(c fugue.Char) (id CharID, span int) {
	span = lastWhere(len(l.spans), func(i int) bool { return l.spans[i].char <= c })
	s := &l.spans[span]
	return CharID{s.replica.id, s.index + int32(c-s.char)}, span
}

// Char returns the local number of a character or of an end of the document.
// The error is [ErrCompacted] if it was dropped, and otherwise [ErrUnknownVersion].
func (l *Log) Char(id CharID) (fugue.Char, error) {
	switch id {
	case StartID:
		return fugue.Start, nil
	case EndID:
		return fugue.End, nil
	}
	c, _, err := l.findChar(id)
	return c, err
}

func (l *Log) findChar(id CharID) (c fugue.Char, span int, err error) {
	r := l.writer
	if r == nil || r.id != id.Replica {
		r = l.replicas[id.Replica]
	}
	if r == nil || id.Index < 1 || id.Index > r.chars {
		return 0, 0, ErrUnknownVersion
	}
	if i := l.spanOf(r, id.Index); i >= 0 {
		span = int(r.spans[i])
		s := &l.spans[span]
		if offset := fugue.Char(id.Index - s.index); offset < l.spanEnd(span)-s.char {
			return s.char + offset, span, nil
		}
	}
	return 0, 0, ErrCompacted
}

// A Range is Len characters that one replica inserted in turn.
type Range struct {
	First CharID
	Len   int32
}

// Ranges names n characters numbered from first.
func (l *Log) Ranges(first fugue.Char, n int32) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for n > 0 {
			id, span := l.nameChar(first)
			r := Range{id, min(n, l.room(span, first, 1))}
			if !yield(r) {
				return
			}
			first, n = first+fugue.Char(r.Len), n-r.Len
		}
	}
}

// Chars undoes Ranges. It leaves out the characters that the log lacks.
func (l *Log) Chars(r Range) iter.Seq2[fugue.Char, int32] {
	return func(yield func(fugue.Char, int32) bool) {
		for r.Len > 0 {
			c, span, err := l.findChar(r.First)
			if err != nil {
				n := min(r.Len, l.distanceToKept(r.First))
				r = Range{r.First.Plus(n), r.Len - n}
				continue
			}
			n := min(r.Len, l.room(span, c, 1))
			if !yield(c, n) {
				return
			}
			r = Range{r.First.Plus(n), r.Len - n}
		}
	}
}

// distanceToKept returns how far it is from a character that the log lacks to
// the replica's next that it has.
func (l *Log) distanceToKept(id CharID) int32 {
	if r := l.replicas[id.Replica]; r != nil && id.Index > 0 {
		if i := l.spanOf(r, id.Index) + 1; i < len(r.spans) {
			return l.spans[r.spans[i]].index - id.Index
		}
	}
	return math.MaxInt32
}

// spanOf returns the last of r.spans that starts no later than an index, or -1.
func (l *Log) spanOf(r *replica, index int32) int {
	return lastWhere(len(r.spans), func(i int) bool { return l.spans[r.spans[i]].index <= index })
}

// ID returns the name of an operation on every replica.
func (l *Log) ID(op int) ID {
	s := &l.segments[l.segmentOf(op)]
	return ID{s.replica.id, s.seq + op - s.start.op}
}

// IDs names several operations.
func (l *Log) IDs(ops []int) []ID {
	ids := make([]ID, len(ops))
	for i, op := range ops {
		ids[i] = l.ID(op)
	}
	return ids
}

func (l *Log) parentsOf(s *segment) []ID { return append(l.IDs(s.parents), s.forgotten...) }

// Op returns the index of an operation. The error wraps [ErrUnknownVersion] or
// [ErrCompacted].
func (l *Log) Op(id ID) (int, error) {
	r := l.replicas[id.Replica]
	if r == nil || id.Seq < 0 || id.Seq >= r.ops {
		return 0, fmt.Errorf("%w: this document lacks %v", ErrUnknownVersion, id)
	}
	i := l.segmentOfSeq(r, id.Seq)
	if i < 0 {
		return 0, fmt.Errorf("%v %w", id, ErrCompacted)
	}
	s := &l.segments[r.segments[i]]
	return s.start.op + id.Seq - s.seq, nil
}

// segmentOfSeq returns an index into r.segments, or -1.
func (l *Log) segmentOfSeq(r *replica, seq int) int {
	return lastWhere(len(r.segments), func(i int) bool { return l.segments[r.segments[i]].seq <= seq })
}

// Ops appends the indexes of operations to buf, ascending and each once.
func (l *Log) Ops(buf []int, ids []ID) ([]int, error) {
	for _, id := range ids {
		op, err := l.Op(id)
		if err != nil {
			return nil, err
		}
		buf = append(buf, op)
	}
	slices.Sort(buf)
	return slices.Compact(buf), nil
}

// appendStretches appends a replica's operations with sequence numbers in [from, to)
// to buf, leaving out those older than the cut.
func (l *Log) appendStretches(buf []Stretch, id uint64, from, to int) []Stretch {
	r := l.replicas[id]
	if r == nil {
		return buf
	}
	from = max(from, r.forgotten.ops)
	for _, i := range r.segments[max(l.segmentOfSeq(r, from), 0):] {
		s := &l.segments[i]
		if s.seq >= to {
			break
		}
		start := s.start.op - s.seq // where the replica's operation 0 would be
		if part := (Stretch{max(start+from, s.start.op), min(start+to, l.endOf(int(i)).op)}); part.From < part.To {
			buf = append(buf, part)
		}
	}
	return buf
}
