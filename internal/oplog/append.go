package oplog

import (
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/marks"
)

// Begin makes a replica the author of the operations added next, of which
// there must be at least one. Parents are ascending, and their past must hold
// all of the replica's earlier operations. A nil meta carries on the replica's
// previous change.
func (l *Log) Begin(id uint64, parents []int, meta *Meta) {
	if meta != nil || !l.continues(id, parents) {
		l.open(id, slices.Clone(parents), l.PastOf(parents), meta)
	}
}

// continues reports whether an operation belongs in the last segment.
func (l *Log) continues(id uint64, parents []int) bool {
	return len(l.segments) > l.base.heads+l.base.stragglers &&
		l.writer.id == id && len(parents) == 1 && parents[0] == l.next.op-1
}

func (l *Log) replica(id uint64) *replica {
	r := l.replicas[id]
	if r == nil {
		r = &replica{id: id, meta: noMeta}
		l.replicas[id] = r
	}
	return r
}

func (l *Log) open(id uint64, parents []int, past Past, meta *Meta) *segment {
	r := l.replica(id)
	if meta != nil {
		r.meta = meta
		l.payload += meta.Size()
	}
	s := segment{
		start: l.next, firstEntry: len(l.entries),
		replica: r, seq: r.ops, chars: r.chars,
		parents: parents, past: past,
		meta: r.meta, opens: meta != nil,
	}
	for _, parent := range parents {
		s.lamport = max(s.lamport, l.stampOf(parent).Lamport+1)
	}
	l.payload += tipSize * len(past.tips)
	l.enchain(&s)
	l.retire(parents)
	r.segments = append(r.segments, int32(len(l.segments)))
	l.segments, l.writer = append(grow.Double(l.segments, 1), s), r
	return &l.segments[len(l.segments)-1]
}

// retire takes the parents of a new segment off the heads.
func (l *Log) retire(parents []int) {
	if l.next.op > 0 {
		l.heads = append(l.heads, l.next.op-1)
	}
	for _, parent := range slices.Backward(parents) {
		if i, found := slices.BinarySearch(l.heads, parent); found {
			l.heads, l.retired = slices.Delete(l.heads, i, i+1), append(l.retired, parent)
		}
	}
}

func (l *Log) stampOf(op int) marks.Stamp {
	s := &l.segments[l.segmentOf(op)]
	return marks.Stamp{Lamport: s.lamport + op - s.start.op, Replica: s.replica.id}
}

// last returns the last entry, if the last segment has one.
func (l *Log) last() *Entry {
	if n := len(l.entries); n > l.segments[len(l.segments)-1].firstEntry {
		return &l.entries[n-1]
	}
	return nil
}

// push starts an entry of no operations yet.
func (l *Log) push(kind Kind, target fugue.Char) *Entry {
	s := &l.segments[len(l.segments)-1]
	l.entries = append(grow.Double(l.entries, 1), Entry{l.next.op, l.next.char, target, Action{0, kind, s.past.floor.op < s.start.op}})
	return &l.entries[len(l.entries)-1]
}

func (l *Log) tick(e *Entry, n int32) {
	e.Len += n
	l.next.op += int(n)
	l.writer.ops += int(n)
}

// Insert adds n characters after left. The caller appends them to l.Text.
func (l *Log) Insert(kind Kind, left fugue.Char, n int32) {
	if e := l.last(); e == nil || e.Kind != kind || kind.IsEmbed() || left != l.next.char-1 {
		l.push(kind, left)
		l.claimChars()
	}
	l.Extend(n)
}

// Extend adds n characters to the insert that ends the log.
func (l *Log) Extend(n int32) {
	l.tick(&l.entries[len(l.entries)-1], n)
	l.next.char += fugue.Char(n)
	l.writer.chars += n
}

// Delete adds n deletes of consecutive characters, from target onwards or, for
// [Backspace], backwards.
func (l *Log) Delete(kind Kind, target fugue.Char, n int32) {
	if len(l.spans) > 1 {
		l.chargeSpans(target, n*kind.step())
	}
	e := l.last()
	if e != nil && e.Kind.Deletes() {
		// A lone delete has no direction yet, so it can join either kind.
		joined := Delete
		if target < e.Target {
			joined = Backspace
		}
		if target == e.Target+fugue.Char(e.Len*joined.step()) && (e.Len == 1 || e.Kind == joined) && (n == 1 || kind == joined) {
			e.Kind = joined
			l.tick(e, n)
			return
		}
	}
	l.tick(l.push(kind, target), n)
}

// chargeSpans counts a delete as other replicas get it: one op for each span
// that it reaches, or may join up with.
func (l *Log) chargeSpans(target fugue.Char, distance int32) {
	_, from := l.nameChar(max(target-1, 1))
	_, to := l.nameChar(min(max(target+fugue.Char(distance), 1), l.next.char-1))
	l.payload += tipSize * max(to-from, from-to)
}

// add adds a run of any kind. Only kinds with a payload read m.
func (l *Log) add(kind Kind, target fugue.Char, n int32, m *marks.Mark) {
	switch kind {
	case Embed, EmbedLines:
		l.embeds = append(l.embeds, PlacedEmbed{l.next.char, delta.Embed{Type: m.Key, Value: m.Value}})
		l.payload += payloadSize(m.Key, m.Value)
		l.Insert(kind, target, n)
	case Insert, InsertLines:
		l.Insert(kind, target, n)
	case Delete, Backspace:
		l.Delete(kind, target, n)
	case Mark:
		l.marks = l.write(kind, l.marks, *m)
	case Field:
		l.fields = l.write(kind, l.fields, *m)
	case Join:
		l.tick(l.push(kind, 0), 1)
	}
}

func (l *Log) write(kind Kind, writes []Write, m marks.Mark) []Write {
	op := l.next.op
	m.Stamp = l.stampOf(op)
	l.payload += payloadSize(m.Key, m.Value)
	l.tick(l.push(kind, fugue.Char(len(writes))), 1)
	return append(grow.Double(writes, 1), Write{m, op})
}

// A Checkpoint is a state that a Log can return to.
type Checkpoint struct {
	next                                            point
	entries, segments, spans, embeds, marks, fields int
	retired, chains, payload                        int

	last     Entry
	progress progress // of the writer
}

// Checkpoint returns the current state.
func (l *Log) Checkpoint() Checkpoint {
	c := Checkpoint{
		next: l.next, entries: len(l.entries), segments: len(l.segments), spans: len(l.spans),
		embeds: len(l.embeds), marks: len(l.marks), fields: len(l.fields),
		retired: len(l.retired), chains: len(l.chains), payload: l.payload,
	}
	if c.entries > 0 {
		c.last = l.entries[c.entries-1]
	}
	if l.writer != nil {
		c.progress = l.writer.progress
	}
	return c
}

// Rollback removes everything added since c.
func (l *Log) Rollback(c Checkpoint) {
	for _, s := range l.spans[c.spans:] {
		s.replica.spans = s.replica.spans[:len(s.replica.spans)-1]
	}
	for _, s := range slices.Backward(l.segments[c.segments:]) {
		l.chains[s.chain] = s.previous
		l.unwind(s.replica, progress{s.seq, s.chars}, len(s.replica.segments)-1)
	}
	l.writer = nil
	if c.segments > 0 {
		l.writer = l.segments[c.segments-1].replica
		l.unwind(l.writer, c.progress, len(l.writer.segments))
	}
	if c.entries > 0 {
		l.entries[c.entries-1] = c.last
	}
	l.heads = slices.DeleteFunc(append(l.heads, l.retired[c.retired:]...), func(op int) bool { return op >= c.next.op-1 })
	slices.Sort(l.heads)
	l.next, l.payload = c.next, c.payload
	l.entries, l.segments, l.spans = l.entries[:c.entries], l.segments[:c.segments], l.spans[:c.spans]
	l.embeds, l.marks, l.fields = l.embeds[:c.embeds], l.marks[:c.marks], l.fields[:c.fields]
	l.retired, l.chains = l.retired[:c.retired], l.chains[:c.chains]
	l.Text.truncate(c.next.char)
}

// unwind takes a replica back to a progress and a number of segments.
func (l *Log) unwind(r *replica, to progress, segments int) {
	r.progress, r.segments, r.meta = to, r.segments[:segments], l.base.metaOf(r.id)
	if segments > 0 {
		r.meta = l.segments[r.segments[segments-1]].meta
	}
	r.milestones = r.milestones[:min(len(r.milestones), (r.ops-r.forgotten.ops)/milestone)]
	if r.digest.ops > r.ops {
		r.digest = r.forgotten
	}
	if r.ops == 0 {
		delete(l.replicas, r.id)
	}
}

// CarriesOn reports whether a replica's next operations need no metadata of
// their own to be listed under meta.
func (l *Log) CarriesOn(id uint64, meta Meta) bool {
	if r := l.replicas[id]; r != nil {
		return *r.meta == meta
	}
	return meta == Meta{}
}
