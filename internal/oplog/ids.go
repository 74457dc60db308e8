package oplog

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
)

// A span ties local characters, up to the next span, to one replica's.
type span struct {
	char    fugue.Char
	index   int32
	replica *replica
}

// ownsLastSpan reports whether the writer's next characters would go on from the
// last span. One from a snapshot never does, as its end may have been dropped.
func (l *Log) ownsLastSpan() bool {
	return l.next.char > l.base.chars && l.spans[len(l.spans)-1].replica == l.writer
}

func (l *Log) addSpan(r *replica, index int32) {
	r.spans = append(grow.Double(r.spans, 1), int32(len(l.spans)))
	l.spans = append(grow.Double(l.spans, 1), span{l.next.char, index, r})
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
	spans := l.spans
	l.recent.span = lastNear(l.recent.span, len(spans), func(i int) bool { return spans[i].char <= c })
	s := &spans[l.recent.span]
	return CharID{s.replica.id, s.index + int32(c-s.char)}, l.recent.span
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
	r := l.find(id.Replica)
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
	spans, own := l.spans, r.spans
	r.recent = lastNear(r.recent, len(own), func(i int) bool { return spans[own[i]].index <= index })
	return r.recent
}

// ID returns the name of an operation on every replica.
func (l *Log) ID(op Index) ID { return l.nameOp(l.placeOf(op)) }

func (l *Log) placeOf(op Index) place { return place{op, int32(l.segmentOf(op))} }

func (l *Log) nameOp(p place) ID {
	s := &l.segments[p.segment]
	return ID{s.replica.id, s.seq + int(p.op-s.start.op)}
}

// IDs names several operations.
func (l *Log) IDs(ops []Index) []ID {
	ids := make([]ID, len(ops))
	for i, op := range ops {
		ids[i] = l.ID(op)
	}
	return ids
}

func (l *Log) appendPlaces(buf []place, ops []Index) []place {
	for _, op := range ops {
		buf = append(buf, l.placeOf(op))
	}
	return buf
}

// appendParents appends the parents of a segment, the forgotten ones included.
func (l *Log) appendParents(ids []ID, segment int) []ID {
	for _, parent := range l.parentsOf(&l.segments[segment]) {
		ids = append(ids, l.nameOp(parent))
	}
	if straggler := segment - l.base.heads; straggler < len(l.base.forgotten) {
		ids = append(ids, l.base.forgotten[straggler]...)
	}
	return ids
}

// findOp returns the place of an operation. The error wraps [ErrUnknownVersion]
// or [ErrCompacted].
func (l *Log) findOp(id ID) (place, error) {
	r := l.find(id.Replica)
	if r == nil || id.Seq < 0 || id.Seq >= r.ops {
		return place{}, fmt.Errorf("%w: this document lacks %v", ErrUnknownVersion, id)
	}
	i := l.segmentOfSeq(r, id.Seq)
	if i < 0 {
		return place{}, fmt.Errorf("%v %w", id, ErrCompacted)
	}
	s := &l.segments[r.segments[i]]
	return place{s.start.op + Index(id.Seq-s.seq), r.segments[i]}, nil
}

// segmentOfSeq returns an index into r.segments, or -1.
func (l *Log) segmentOfSeq(r *replica, seq int) int {
	segments, own := l.segments, r.segments
	return lastNear(len(own)-1, len(own), func(i int) bool { return segments[own[i]].seq <= seq })
}

// findOps appends the places of distinct operations to an empty buffer, ascending.
func (l *Log) findOps(buf []place, ids []ID) ([]place, error) {
	for _, id := range ids {
		p, err := l.findOp(id)
		if err != nil {
			return nil, err
		}
		buf = append(buf, p)
	}
	sortPlaces(buf)
	return buf, nil
}

func sortPlaces(p []place) {
	if len(p) > 2 {
		slices.SortFunc(p, func(a, b place) int { return cmp.Compare(a.op, b.op) })
	} else if len(p) == 2 && p[0].op > p[1].op {
		p[0], p[1] = p[1], p[0]
	}
}

// appendStretches appends a replica's operations with sequence numbers in [from, to)
// to buf, leaving out those older than the cut.
func (l *Log) appendStretches(buf []Stretch, id uint64, from, to int) []Stretch {
	r := l.find(id)
	if r == nil {
		return buf
	}
	from = max(from, r.forgotten.ops)
	for _, i := range r.segments[max(l.segmentOfSeq(r, from), 0):] {
		s := &l.segments[i]
		if s.seq >= to {
			break
		}
		if first, end := max(from-s.seq, 0), min(to-s.seq, int(l.endOf(int(i)).op-s.start.op)); first < end {
			buf = append(buf, Stretch{s.start.op + Index(first), s.start.op + Index(end)})
		}
	}
	return buf
}
