package oplog

import (
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/marks"
)

// Changes returns stretches of the log without their text, as a file holds them.
func (l *Log) Changes(stretches []Stretch) []Change {
	entries := 0
	for _, s := range stretches {
		entries += l.entryOf(s.To-1) - l.entryOf(s.From) + 1
	}
	changes, ops := make([]Change, len(stretches)), make([]Op, 0, entries)
	for i, s := range stretches {
		changes[i] = l.change(s, ops)
		ops = changes[i].Ops[len(changes[i].Ops):]
	}
	return changes
}

// WithText is like Changes, but includes the text.
func (l *Log) WithText(stretches []Stretch) []Change {
	changes := l.Changes(stretches)
	for i, s := range stretches {
		changes[i].Text = string(l.textOf(s))
	}
	return changes
}

// Update is like WithText, but adds a check to each replica's first change.
// The stretches must be ascending.
func (l *Log) Update(stretches []Stretch) []Change {
	changes := l.WithText(stretches)
	l.updates++
	for i := range changes {
		c := &changes[i]
		r := l.replicas[c.Replica]
		if c.Seq > 0 && r.update != l.updates {
			c.Check = Checksum(l.digestOf(r, c.Seq))
			r.absorb(c)
		}
		r.update = l.updates
	}
	return changes
}

func (l *Log) textOf(s Stretch) []byte {
	first := l.pointAt(s.From).char
	return l.Text.Slice(first, int32(l.pointAt(s.To).char-first))
}

// change exports a stretch, appending its ops to an empty buffer.
func (l *Log) change(stretch Stretch, ops []Op) Change {
	s := &l.segments[l.segmentOf(stretch.From)]
	c := Change{
		ID:    ID{s.replica.id, s.seq + stretch.From - s.start.op},
		Chars: s.chars + int32(l.pointAt(stretch.From).char-s.start.char),
		Ops:   ops,
	}
	if stretch.From > s.start.op {
		c.Parents = []ID{{c.Replica, c.Seq - 1}}
	} else if c.Parents = l.parentsOf(s); s.opens {
		c.Meta = s.meta
	}
	for e := range l.Entries(stretch.From, stretch.To) {
		switch e.Kind {
		case Embed, EmbedLines:
			embed := l.Embeds(e.Char, 1)[0]
			c.Payloads = append(c.Payloads, Payload{Key: embed.Type, Value: embed.Value})
		case Mark:
			c.Payloads = append(c.Payloads, PayloadOf(&l.marks[e.Target].Mark, l.CharID))
		case Field:
			c.Payloads = append(c.Payloads, PayloadOf(&l.fields[e.Target].Mark, l.CharID))
		}
		c.Ops = l.appendNamed(c.Ops, e, l.CharID)
	}
	return c
}

// appendNamed appends an entry with its target named for every replica.
func (l *Log) appendNamed(ops []Op, e Entry, name func(fugue.Char) CharID) []Op {
	switch {
	case e.Kind.Inserts():
		return append(ops, Op{name(e.Target), e.Len, e.Kind})
	case !e.Kind.Deletes():
		return append(ops, Op{Len: 1, Kind: e.Kind})
	}
	for e.Len > 0 {
		id, span := l.nameChar(e.Target)
		n := min(e.Len, l.room(span, e.Target, e.Kind.step()))
		ops, e = append(ops, Op{id, n, e.Kind}), e.skip(n)
	}
	return ops
}

// PayloadOf returns a mark or field with its anchors named for every replica.
func PayloadOf(m *marks.Mark, name func(fugue.Char) CharID) Payload {
	return Payload{m.Key, m.Value, Anchor{name(m.Start.Char), m.Start.After}, Anchor{name(m.End.Char), m.End.After}}
}
