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
func (l *Log) Begin(id uint64, parents []Index, meta *Meta) {
	if meta == nil && l.isOpenTo(id) && len(parents) == 1 && parents[0] == l.next.op-1 {
		return
	}
	places := l.appendPlaces(make([]place, 0, 4), parents)
	past, _ := l.ancestry(places, l.spareTips())
	l.open(l.replica(id), places, past, meta)
}

// isOpenTo reports whether the last segment is a replica's, and may go on.
func (l *Log) isOpenTo(id uint64) bool {
	return len(l.segments) > l.base.heads+len(l.base.forgotten) && l.writer.id == id
}

func (l *Log) replica(id uint64) *replica {
	r := l.find(id)
	if r == nil {
		r = &replica{id: id, meta: noMeta}
		l.replicas[id] = r
	}
	return r
}

// spareTips returns room for the past of the next segment.
func (l *Log) spareTips() []tip { return l.tips[len(l.tips):] }

func (l *Log) open(r *replica, parents []place, past Past, meta *Meta) *segment {
	if meta != nil {
		r.meta = meta
		l.payload += meta.Size()
	}
	lamport := 0
	for _, parent := range parents {
		lamport = max(lamport, l.stampOf(parent).Lamport+1)
	}
	chain, previous := l.enchain(past)
	l.retire(parents)
	l.payload += tipSize*len(past.tips) + parentsSize(len(parents))
	r.segments = append(grow.Double(r.segments, 1), int32(len(l.segments)))
	l.segments, l.writer = grow.Double(l.segments, 1)[:len(l.segments)+1], r
	s := &l.segments[len(l.segments)-1]
	s.start, s.firstEntry = l.next, int32(len(l.entries))
	s.replica, s.seq, s.chars, s.lamport = r, r.ops, r.chars, lamport
	s.parents, s.tips, s.floor = store(&l.parents, parents), store(&l.tips, past.tips), past.floor
	s.chain, s.previous = chain, previous
	s.meta, s.opens = r.meta, meta != nil
	return s
}

// store appends a few items to one of the log's lists.
func store[T any](list *[]T, items []T) extent {
	from := len(*list)
	*list = append(grow.Double(*list, len(items)), items...)
	return extent{int32(from), int32(len(*list))}
}

// retire takes the parents of a new segment off the heads.
func (l *Log) retire(parents []place) {
	if l.next.op == 0 {
		return
	}
	heads := l.heads
	heads = append(heads, l.next.op-1)
	for _, p := range slices.Backward(parents) {
		parent := p.op
		at := lastWhere(len(heads), func(i int) bool { return heads[i] <= parent })
		if at < 0 || heads[at] != parent {
			continue
		}
		if at+1 < len(heads) {
			copy(heads[at:], heads[at+1:])
		}
		if heads = heads[:len(heads)-1]; parent < l.checkpoint.next.op {
			l.checkpoint.retired = append(l.checkpoint.retired, parent)
		}
	}
	l.heads = heads
}

func (l *Log) stampOf(p place) marks.Stamp {
	s := &l.segments[p.segment]
	return marks.Stamp{Lamport: s.lamport + int(p.op-s.start.op), Replica: s.replica.id}
}

// last returns the last entry, if the last segment has one.
func (l *Log) last() *Entry {
	if n := len(l.entries); n > int(l.segments[len(l.segments)-1].firstEntry) {
		return &l.entries[n-1]
	}
	return nil
}

// push adds an entry.
func (l *Log) push(kind Kind, target fugue.Char, n int32) {
	grow.Reserve(&l.entries, 1)
	l.entries = append(l.entries, Entry{l.next.op, l.next.char, target, Action{n, kind}})
	l.tick(n, n*kind.Chars())
}

// tick counts new operations, and the characters that they insert.
func (l *Log) tick(ops, chars int32) {
	l.next.op, l.next.char = l.next.op+Index(ops), l.next.char+fugue.Char(chars)
	l.writer.ops, l.writer.chars = l.writer.ops+int(ops), l.writer.chars+chars
}

// Insert adds n characters after left. The caller appends them to l.Text.
func (l *Log) Insert(kind Kind, left fugue.Char, n int32) {
	if left == l.next.char-1 {
		if e := l.last(); e != nil && e.Kind == kind && !kind.IsEmbed() {
			e.Len += n
			l.tick(n, n)
			return
		}
	}
	if !l.ownsLastSpan() {
		l.addSpan(l.writer, l.writer.chars+1)
	}
	l.push(kind, left, n)
}

// Delete adds n deletes of consecutive characters, from target onwards or, for
// [Backspace], backwards.
func (l *Log) Delete(kind Kind, target fugue.Char, n int32) {
	last := target + fugue.Char((n-1)*kind.Step())
	// A lone delete has no direction yet, so it can join either kind.
	if n == 1 {
		kind = Delete
	}
	if e := l.last(); e != nil && max(target-e.Target, e.Target-target) == fugue.Char(e.Len) && e.Kind.Deletes() {
		joined := Delete
		if target < e.Target {
			joined = Backspace
		}
		if (e.Len == 1 || e.Kind == joined) && (n == 1 || kind == joined) {
			e.Kind, e.Len = joined, e.Len+n
			l.payload += l.breaksSize(target-fugue.Char(joined.Step()), last)
			l.tick(n, 0)
			return
		}
	}
	l.payload += l.breaksSize(target, last)
	l.push(kind, target, n)
}

// breaksSize returns what a delete from one character to another adds to the
// size by crossing spans. Files and updates hold an op for each span.
func (l *Log) breaksSize(a, b fugue.Char) int {
	if a == b || len(l.spans) == 1 {
		return 0
	}
	return runSize * l.spansApart(a, b)
}

func (l *Log) spansApart(a, b fugue.Char) int {
	_, from := l.nameChar(a)
	_, to := l.nameChar(b)
	return max(to-from, from-to)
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
		l.push(kind, 0, 1)
	}
}

func (l *Log) write(kind Kind, writes []Write, m marks.Mark) []Write {
	op := l.next.op
	m.Stamp = l.stampOf(place{op, int32(len(l.segments) - 1)})
	l.payload += payloadSize(m.Key, m.Value)
	l.push(kind, fugue.Char(len(writes)), 1)
	return append(grow.Double(writes, 1), Write{m, op})
}

// CarriesOn reports whether a replica's next operations need no metadata of
// their own to be listed under meta.
func (l *Log) CarriesOn(id uint64, meta Meta) bool {
	if r := l.replicas[id]; r != nil {
		return *r.meta == meta
	}
	return meta == Meta{}
}
