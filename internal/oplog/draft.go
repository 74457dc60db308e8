package oplog

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/marks"
)

// A Draft gathers local operations before any is recorded, so that an edit can
// still fail, or take its replica id from their hash. Its characters get the
// numbers that they will have if the log does not change before the commit.
type Draft struct {
	log      *Log
	next     fugue.Char
	entries  []Entry
	payloads []marks.Mark // of the entries
	marks    []marks.Mark // which follow the entries, and so can name their characters
	text     []byte
	size     int
}

// keptDraft is the size up to which a draft keeps its buffers for the next edit.
const keptDraft = 1 << 12

// Reset empties the draft, and ties it to a log.
func (d *Draft) Reset(l *Log) {
	*d = Draft{log: l, next: l.next.char, entries: d.entries[:0], payloads: d.payloads[:0], marks: d.marks[:0], text: d.text[:0], size: segmentSize}
}

// IsEmpty reports whether the draft holds no operation.
func (d *Draft) IsEmpty() bool { return len(d.entries) == 0 && len(d.marks) == 0 }

// Len returns the number of operations.
func (d *Draft) Len() int {
	n := len(d.marks)
	for _, e := range d.entries {
		n += int(e.Len)
	}
	return n
}

// Size returns the most that committing on top of some parents adds to [Log.Size],
// but for a few bytes for each line of edits concurrent with those.
func (d *Draft) Size(parents []Index) int { return d.size + parentsSize(len(parents)) }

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
	d.text, d.size = append(grow.Double(d.text, len(text)), text...), d.size+len(text)+indexSize*int(n)
	first, d.next = d.next, d.next+fugue.Char(n)
	return first, d.next - 1
}

// Delete removes n characters of the log, numbered from first.
func (d *Draft) Delete(first fugue.Char, n int32) {
	last := first + fugue.Char(n) - 1
	if i := len(d.entries) - 1; i >= 0 && d.entries[i].Kind == Delete && first == d.entries[i].Target+fugue.Char(d.entries[i].Len) {
		d.entries[i].Len += n
		d.size += int(n) + d.log.breaksSize(first-1, last)
		return
	}
	d.add(Delete, first, n)
	d.size += d.log.breaksSize(first, last)
}

// Mark adds a mark. The log stamps it.
func (d *Draft) Mark(m marks.Mark) {
	d.marks = append(grow.Double(d.marks, 1), m)
	d.size += runSize + 1 + payloadSize(m.Key, m.Value)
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
	first, payloads := d.log.next.char, d.payloads
	for _, e := range d.entries {
		var m *marks.Mark
		if e.Kind.HasPayload() {
			m, payloads = &payloads[0], payloads[1:]
		}
		d.log.add(e.Kind, e.Target, e.Len, m)
	}
	d.log.Text.Append(d.text, int(d.next-first))
	d.log.entries, d.log.marks = grow.Double(d.log.entries, len(d.marks)), grow.Double(d.log.marks, len(d.marks))
	for i := range d.marks {
		d.log.add(Mark, 0, 1, &d.marks[i])
	}
	if d.size > keptDraft {
		*d = Draft{}
	}
}

// Change returns the operations as a replica would have sent them, had it made
// them on top of the given parents.
func (d *Draft) Change(replica uint64, parents []Index) Change {
	l := d.log
	made := l.progressAt(replica, l.CountIn(l.PastOf(parents), replica))
	name := d.namer(func(n int32) CharID { return CharID{replica, made.chars + n} })
	return Change{
		ID: ID{replica, made.ops}, Chars: made.chars, Parents: l.IDs(parents),
		Ops:  append(d.ops(name), slices.Repeat([]Op{{Len: 1, Kind: Mark}}, len(d.marks))...),
		Text: d.text, Payloads: slices.Collect(d.named(name)),
	}
}

// progressAt returns a replica's progress after n operations, which include the forgotten ones.
func (l *Log) progressAt(id uint64, n int) progress {
	r := l.replicas[id]
	switch {
	case r == nil:
		return progress{}
	case n == r.ops:
		return r.progress
	}
	s := &l.segments[r.segments[l.segmentOfSeq(r, n)]]
	return progress{n, s.chars + int32(l.pointAt(s.start.op+Index(n-s.seq)).char-s.start.char)}
}

// namer returns what names characters, with own naming the draft's nth.
func (d *Draft) namer(own func(n int32) CharID) func(fugue.Char) CharID {
	return func(c fugue.Char) CharID {
		if c >= d.log.next.char && c != fugue.End {
			return own(int32(c-d.log.next.char) + 1)
		}
		return d.log.CharID(c)
	}
}

// ops returns the entries, which leave out the marks.
func (d *Draft) ops(name func(fugue.Char) CharID) (ops []Op) {
	for _, e := range d.entries {
		if e.Kind.Inserts() {
			ops = appendOp(ops, name(e.Target), e.Action)
		} else {
			ops = d.log.appendNamed(ops, e)
		}
	}
	return ops
}

// named iterates over the payloads of the entries, and then the marks.
func (d *Draft) named(name func(fugue.Char) CharID) iter.Seq[Payload] {
	return func(yield func(Payload) bool) {
		for _, list := range [...][]marks.Mark{d.payloads, d.marks} {
			for i := range list {
				if !yield(PayloadOf(&list[i], name)) {
					return
				}
			}
		}
	}
}

// Hash derives a replica id from the operations and their parents. Replicas
// that make the same edit to the same version get the same id.
func (d *Draft) Hash(parents []Index) uint64 {
	b := make([]byte, 0, 64+32*len(d.marks))
	put := func(replica uint64, n int) { b = binary.AppendVarint(binary.AppendUvarint(b, replica), int64(n)) }
	putText := func(s string) { b = append(binary.AppendUvarint(b, uint64(len(s))), s...) }

	name := d.namer(func(n int32) CharID { return CharID{Index: EndID.Index - n} })
	ops := joinDeletes(d.ops(name))
	put(uint64(len(parents)), len(ops))
	put(0, len(d.marks))
	for _, parent := range slices.SortedFunc(slices.Values(d.log.IDs(parents)), ID.Compare) {
		put(parent.Replica, parent.Seq)
	}
	for _, op := range ops {
		put(uint64(op.Kind), int(op.Len))
		put(op.Target.Replica, int(op.Target.Index))
	}
	for p := range d.named(name) {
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
