package oplog

import (
	"iter"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/marks"
)

// Export returns stretches of the log as changes. Their text is the log's own,
// and holds until the log next changes.
func (l *Log) Export(stretches iter.Seq[Stretch]) *Batch {
	b := NewBatch()
	for stretch := range stretches {
		l.export(b, stretch)
	}
	return b
}

func (l *Log) export(b *Batch, stretch Stretch) *Change {
	i := l.segmentOf(stretch.From)
	s, c, first := &l.segments[i], b.Add(), int(l.segments[i].firstEntry)
	parents, ops, payloads := len(b.Parents), len(b.Ops), len(b.Payloads)
	c.ID = ID{s.replica.id, s.seq + int(stretch.From-s.start.op)}
	last := l.entryIn(i, stretch.To-1)
	if stretch.From > s.start.op {
		if b.Parents, first = append(b.Parents, ID{c.Replica, c.Seq - 1}), last; l.entries[last].Op > stretch.From {
			first = l.entryIn(i, stretch.From)
		}
	} else if b.Parents = l.appendParents(b.Parents, i); s.opens {
		c.Meta = s.meta
	}
	entries := l.entries[first : last+1]
	from, to := entries[0].charAt(stretch.From), entries[len(entries)-1].charAt(stretch.To)
	c.Chars, c.Text = s.chars+int32(from-s.start.char), l.Text.Slice(from, int32(to-from))
	l.exportOps(b, entries, stretch)
	c.Parents, c.Ops, c.Payloads = b.Parents[parents:], b.Ops[ops:], b.Payloads[payloads:]
	return c
}

// exportOps adds the parts of some entries that lie within a stretch.
func (l *Log) exportOps(b *Batch, entries []Entry, within Stretch) {
	b.Ops = grow.Double(b.Ops, len(entries))
	for ; len(entries) > 0; entries = entries[1:] {
		e := entries[0].within(within.From, within.To)
		if e.Kind.HasPayload() {
			b.Payloads = append(grow.Double(b.Payloads, 1), l.payloadOf(e))
		}
		b.Ops = l.appendNamed(b.Ops, e)
		if len(entries) > 2 {
			ops := len(b.Ops)
			b.Ops = l.appendNear(b.Ops, entries[1:len(entries)-1])
			entries = entries[len(b.Ops)-ops:]
		}
	}
}

// appendNear appends entries while they are runs within the span that was last
// looked up, and so need no search.
func (l *Log) appendNear(ops []Op, entries []Entry) []Op {
	if l.recent.span >= len(l.spans) {
		return ops
	}
	s := l.spans[l.recent.span]
	id, size := s.replica.id, uint32(l.spanEnd(l.recent.span)-s.char)
	for i := range entries {
		e := &entries[i]
		near := uint32(e.Target - s.char)
		if far := near + uint32((e.Len-1)*e.Kind.Step()); max(near, far) >= size || !e.Kind.IsRun() {
			break
		}
		ops = append(ops, Op{CharID{id, s.index + int32(near)}, e.Len, e.Kind})
	}
	return ops
}

func (l *Log) payloadOf(e Entry) Payload {
	switch e.Kind {
	case Mark:
		return PayloadOf(&l.marks[e.Target].Mark, l.CharID)
	case Field:
		return PayloadOf(&l.fields[e.Target].Mark, l.CharID)
	}
	embed := l.Embeds(e.Char, 1)[0]
	return Payload{Key: embed.Type, Value: embed.Value}
}

// Update exports ascending stretches, with a check on each replica's first change.
func (l *Log) Update(stretches []Stretch) *Batch {
	b := NewBatch()
	l.updates++
	for _, stretch := range stretches {
		c := l.export(b, stretch)
		r := l.find(c.Replica)
		if c.Seq > 0 && r.update != l.updates {
			c.Check = Checksum(l.digestOf(r, c.Seq))
			r.absorb(c)
		}
		r.update = l.updates
	}
	return b
}

// appendNamed appends an entry with its target named for every replica.
func (l *Log) appendNamed(ops []Op, e Entry) []Op {
	switch {
	case e.Kind.Inserts():
		return appendOp(ops, l.CharID(e.Target), e.Action)
	case !e.Kind.Deletes():
		return appendOp(ops, CharID{}, e.Action)
	}
	for e.Len > 0 {
		id, span := l.nameChar(e.Target)
		n := min(e.Len, l.room(span, e.Target, e.Kind.Step()))
		ops, e = appendOp(ops, id, Action{Len: n, Kind: e.Kind}), e.skip(n)
	}
	return ops
}

func appendOp(ops []Op, target CharID, a Action) []Op { return append(ops, Op{target, a.Len, a.Kind}) }

// PayloadOf returns a mark or field with its anchors named for every replica.
func PayloadOf(m *marks.Mark, name func(fugue.Char) CharID) Payload {
	return Payload{m.Key, m.Value, Anchor{name(m.Start.Char), m.Start.After}, Anchor{name(m.End.Char), m.End.After}}
}
