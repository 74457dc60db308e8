package oplog

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/marks"
)

// A Draft gathers local operations before any is recorded, so that an edit can
// still fail, or take its replica id from their hash. Its characters get the
// numbers that they will have if the log does not change before the commit.
type Draft struct {
	log      *Log
	next     fugue.Char
	entries  []Entry
	payloads []marks.Mark
	text     []byte
	size     int
}

// Reset empties the draft, and ties it to a log.
func (d *Draft) Reset(l *Log) {
	*d = Draft{log: l, next: l.next.char, entries: d.entries[:0], payloads: d.payloads[:0], size: segmentSize}
}

// IsEmpty reports whether the draft holds no operation.
func (d *Draft) IsEmpty() bool { return len(d.entries) == 0 }

// Size returns the most that committing adds to [Log.Size].
func (d *Draft) Size() int { return d.size }

func (d *Draft) add(kind Kind, target fugue.Char, n int32) {
	d.entries = append(d.entries, Entry{Target: target, Action: Action{Len: n, Kind: kind}})
	d.size += runSize + int(n)
}

func (d *Draft) addPayload(m marks.Mark) {
	d.payloads = append(d.payloads, m)
	d.size += payloadSize(m.Key, m.Value)
}

var embedKinds = [...]Kind{Insert: Embed, InsertLines: EmbedLines}

// Insert adds the text or embed of op after left, and returns its first and
// last character. The kind is Insert or InsertLines.
func (d *Draft) Insert(kind Kind, left fugue.Char, op delta.Op) (first, last fugue.Char) {
	if op.IsEmbed() {
		kind = embedKinds[kind]
		d.addPayload(marks.Mark{Key: op.Embed.Type, Value: op.Embed.Value})
	}
	text := op.Text()
	n := int32(RuneCount(text))
	if i := len(d.entries) - 1; i >= 0 && d.entries[i].Kind == kind && !op.IsEmbed() && left == d.next-1 {
		d.entries[i].Len += n
		d.size += int(n)
	} else {
		d.add(kind, left, n)
	}
	d.text, d.size = append(d.text, text...), d.size+len(text)+indexSize*int(n)
	first, d.next = d.next, d.next+fugue.Char(n)
	return first, d.next - 1
}

// Delete removes n characters of the log, numbered from first.
func (d *Draft) Delete(first fugue.Char, n int32) {
	if i := len(d.entries) - 1; i >= 0 && d.entries[i].Kind == Delete && first == d.entries[i].Target+fugue.Char(d.entries[i].Len) {
		d.entries[i].Len += n
		d.size += int(n)
		return
	}
	d.add(Delete, first, n)
}

// Mark adds a mark. The log stamps it.
func (d *Draft) Mark(m marks.Mark) {
	d.addPayload(m)
	d.add(Mark, 0, 1)
}

// Field sets a field.
func (d *Draft) Field(key string, value delta.Value) {
	d.addPayload(marks.Mark{Key: key, Value: value})
	d.add(Field, 0, 1)
}

// Join adds an operation that does nothing.
func (d *Draft) Join() { d.add(Join, 0, 1) }

// Commit adds the operations to the log, after a call to [Log.Begin].
func (d *Draft) Commit() {
	payloads := d.payloads
	for _, e := range d.entries {
		var m *marks.Mark
		if e.Kind.HasPayload() {
			m, payloads = &payloads[0], payloads[1:]
		}
		d.log.add(e.Kind, e.Target, e.Len, m)
	}
	d.log.Text.Append(string(d.text))
	d.text = nil
}

// Change returns the operations as a replica would have sent them, had it made
// them on top of the given parents.
func (d *Draft) Change(replica uint64, parents []int) Change {
	l := d.log
	made := l.tallyAt(replica, l.CountIn(l.PastOf(parents), replica))
	c := d.named(func(n int32) CharID { return CharID{replica, made.chars + n} })
	c.ID, c.Chars, c.Parents, c.Text = ID{replica, made.ops}, made.chars, l.IDs(parents), string(d.text)
	return c
}

// tallyAt returns a replica's tally after n operations, which include the forgotten ones.
func (l *Log) tallyAt(id uint64, n int) tally {
	r := l.replicas[id]
	switch {
	case r == nil:
		return tally{}
	case n == r.ops:
		return r.tally
	}
	s := &l.segments[r.segments[l.segmentOfSeq(r, n)]]
	return tally{n, s.chars + int32(l.pointAt(s.start.op+n-s.seq).char-s.start.char)}
}

// named returns the ops and payloads, with own naming the draft's nth character.
func (d *Draft) named(own func(n int32) CharID) (c Change) {
	name := func(char fugue.Char) CharID {
		if char >= d.log.next.char && char != fugue.End {
			return own(int32(char-d.log.next.char) + 1)
		}
		return d.log.CharID(char)
	}
	for _, e := range d.entries {
		c.Ops = d.log.appendNamed(c.Ops, e, name)
	}
	c.Payloads = make([]Payload, len(d.payloads))
	for i := range d.payloads {
		c.Payloads[i] = PayloadOf(&d.payloads[i], name)
	}
	return c
}

// Hash derives a replica id from the operations and their parents. Replicas
// that make the same edit to the same version get the same id.
func (d *Draft) Hash(parents []int) uint64 {
	var b []byte
	put := func(replica uint64, n int) { b = binary.AppendVarint(binary.AppendUvarint(b, replica), int64(n)) }
	putText := func(s string) { b = append(binary.AppendUvarint(b, uint64(len(s))), s...) }

	c := d.named(func(n int32) CharID { return CharID{Index: EndID.Index - n} })
	c.Ops = joinDeletes(c.Ops)
	put(uint64(len(parents)), len(c.Ops))
	for _, parent := range slices.SortedFunc(slices.Values(d.log.IDs(parents)), ID.Compare) {
		put(parent.Replica, parent.Seq)
	}
	for _, op := range c.Ops {
		put(uint64(op.Kind), int(op.Len))
		put(op.Target.Replica, int(op.Target.Index))
	}
	for _, p := range c.Payloads {
		putText(p.Key)
		putText(p.Value.String())
		for _, anchor := range [...]Anchor{p.Start, p.End} {
			side := 0
			if anchor.After {
				side = 1
			}
			put(anchor.Char.Replica, 2*int(anchor.Char.Index)+side)
		}
	}
	h := sha256.New()
	h.Write(b)
	h.Write(d.text)
	return binary.BigEndian.Uint64(h.Sum(nil))
}

// joinDeletes undoes breaks in runs of deletes that come from the order in
// which this log received the characters.
func joinDeletes(ops []Op) []Op {
	joined := ops[:0]
	for _, op := range ops {
		if i := len(joined) - 1; i >= 0 && op.Kind == Delete && joined[i].Kind == Delete && op.Target == joined[i].Target.Plus(joined[i].Len) {
			joined[i].Len += op.Len
		} else {
			joined = append(joined, op)
		}
	}
	return joined
}
