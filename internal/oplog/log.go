// Package oplog is a document's history: which operations it holds, and which
// of them had seen which.
//
// Operations cross between replicas as [Change] values, which name things by
// replica. A [Log] renames them to dense local numbers: an operation by its
// index in the log, and a character as a [fugue.Char]. Parents come before
// their children, so the log is always in a causal order.
//
// The log checks everything about a change that could make replicas disagree,
// and can roll back. Whatever it has accepted can be applied without fail.
package oplog

import (
	"iter"
	"slices"
	"sort"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/marks"
)

// The bytes that [Log.Size] charges, counting what the sequence takes too.
const (
	indexSize   = 4  // for a character, beside its text
	tipSize     = 24 // also for an op that a delete becomes
	runSize     = 80
	segmentSize = 320
)

// EditSize returns the most that one run of n operations, which inserts some
// bytes of text, can add to [Log.Size].
func EditSize(n, text int) int { return segmentSize + runSize + (1+indexSize)*n + text }

func payloadSize(key string, value delta.Value) int {
	return 2*runSize + len(key) + len(value.String())
}

// A Log holds operations in the order of their arrival.
type Log struct {
	Text Text

	next     point // of the next operation
	entries  []Entry
	segments []segment
	recent   int // the segment last looked up
	spans    []span
	embeds   []PlacedEmbed
	marks    []Write
	fields   []Write
	payload  int // the size of embeds, marks, fields and metadata

	replicas map[uint64]*replica
	writer   *replica // of the last segment
	updates  int      // how many have been made

	// heads holds the operations with no child, ascending, except for the
	// newest operation, which is always a head.
	heads   []int
	retired []int   // former heads, for Rollback
	chains  []int32 // the last segment of each chain

	base base
}

// A point is a place in the log, as the numbers of operations and of
// characters before it.
type point struct {
	op   int
	char fugue.Char
}

// An Entry is a run of operations in local numbers.
type Entry struct {
	Op     int        // the index of the first
	Char   fugue.Char // the first character that it inserts, or else the next unused one
	Target fugue.Char // as in an Op; for a mark or a field, its number
	Action
}

// An Action is what an entry does. It stands apart because the compiler keeps
// a struct in registers only if it has at most four fields.
type Action struct {
	Len  int32
	Kind Kind
	// Concurrent is set if its author had not seen everything before it in the log.
	Concurrent bool
}

// Deleted returns the lowest of the Len characters that e deletes, or else its target.
func (e Entry) Deleted() fugue.Char {
	if e.Kind == Backspace {
		return e.Target - fugue.Char(e.Len) + 1
	}
	return e.Target
}

// A Write is a mark or, with no anchors, a field.
type Write struct {
	marks.Mark
	Op int // negative if it is older than the cut
}

// A PlacedEmbed is an embed and the character that stands for it.
type PlacedEmbed struct {
	Char fugue.Char
	delta.Embed
}

// A segment is a stretch of the log by one replica, in which each operation
// but the first has its predecessor as its only parent.
type segment struct {
	start      point
	firstEntry int
	replica    *replica
	seq        int
	chars      int32 // inserted by the replica before
	lamport    int

	parents   []int
	forgotten []ID // parents lost to compaction
	past      Past // of the first operation
	chain     int32
	previous  int32 // the segment before it in its chain, or -1

	meta  *Meta // never nil
	opens bool  // it does not carry on the replica's previous change
}

type replica struct {
	id uint64
	progress
	meta     *Meta
	segments []int32
	spans    []int32 // by Index

	forgotten  digest   // covers the operations older than the cut
	milestones []uint64 // the digests at regular counts after that
	digest     digest   // the last one asked for
	update     int      // the last update that it was in
}

// A progress counts what a replica has made.
type progress struct {
	ops   int
	chars int32
}

var noMeta = new(Meta)

// New returns an empty Log.
func New() *Log {
	l := &Log{next: point{0, fugue.Start + 1}, replicas: map[uint64]*replica{}}
	l.base.chars = l.next.char
	l.Text.Reset([]byte{0})
	return l
}

// Len returns the number of operations, which is the index of the next.
func (l *Log) Len() int { return l.next.op }

// NextChar returns the number of the next character to be inserted.
func (l *Log) NextChar() fugue.Char { return l.next.char }

// Size estimates the bytes that the log takes in memory.
func (l *Log) Size() int {
	return l.next.op + indexSize*int(l.next.char) + len(l.Text.bytes) + runSize*len(l.entries) + segmentSize*len(l.segments) + l.payload
}

// Count returns the number of operations that a replica has made.
func (l *Log) Count(id uint64) int {
	if r := l.replicas[id]; r != nil {
		return r.ops
	}
	return 0
}

// Marks returns the marks in order of arrival. Callers must not change them.
func (l *Log) Marks() []Write { return l.marks }

// Fields returns the writes to fields in order of arrival.
func (l *Log) Fields() []Write { return l.fields }

// Embeds returns the embeds among n characters numbered from first.
func (l *Log) Embeds(first fugue.Char, n int32) []PlacedEmbed {
	return l.embeds[l.embedFrom(first):l.embedFrom(first+fugue.Char(n))]
}

// Part returns how many of n characters from first on make one op of a Delta:
// an embed, or the text up to the next.
func (l *Log) Part(first fugue.Char, n int32) (int32, *delta.Embed) {
	if l.embeds == nil {
		return n, nil
	}
	return l.partAmongEmbeds(first, n)
}

func (l *Log) partAmongEmbeds(first fugue.Char, n int32) (int32, *delta.Embed) {
	switch i := l.embedFrom(first); {
	case i == len(l.embeds):
		return n, nil
	case l.embeds[i].Char == first:
		return 1, &l.embeds[i].Embed
	default:
		return min(n, int32(l.embeds[i].Char-first)), nil
	}
}

func (l *Log) embedFrom(c fugue.Char) int {
	return sort.Search(len(l.embeds), func(i int) bool { return l.embeds[i].Char >= c })
}

// Entries iterates over the operations with indexes in [from, to).
func (l *Log) Entries(from, to int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if from = max(from, l.base.heads); from >= to {
			return
		}
		for _, e := range l.entries[l.entryOf(from):] {
			if e.Op < from {
				e = e.skip(int32(from - e.Op))
			}
			e.Len = int32(min(int(e.Len), to-e.Op))
			if e.Len <= 0 || !yield(e) {
				return
			}
		}
	}
}

func (e Entry) skip(n int32) Entry {
	e.Op, e.Len = e.Op+int(n), e.Len-n
	if e.Kind.Inserts() {
		e.Char += fugue.Char(n)
		e.Target = e.Char - 1
	} else {
		e.Target += fugue.Char(n * e.Kind.step())
	}
	return e
}

// lastWhere returns the last of n indexes for which a condition holds that
// holds for a prefix of them. Most questions are about the last two.
func lastWhere(n int, holds func(int) bool) int {
	low, high := 0, n // it holds below low, and not from high on
	for low < high {
		mid := (low + high) / 2
		if high >= n-1 {
			mid = high - 1
		}
		if holds(mid) {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low - 1
}

func (l *Log) entryOf(op int) int {
	segment, end := l.segmentOf(op), len(l.entries)
	if segment+1 < len(l.segments) {
		end = l.segments[segment+1].firstEntry
	}
	first := l.segments[segment].firstEntry
	return first + lastWhere(end-first, func(i int) bool { return l.entries[first+i].Op <= op })
}

// segmentOf looks first near its last answer, as parents lie near their children.
func (l *Log) segmentOf(op int) int {
	const near = 4
	low, high := max(l.recent-near, 0), min(l.recent+near, len(l.segments))
	if low >= high || op < l.segments[low].start.op || high < len(l.segments) && op >= l.segments[high].start.op {
		low, high = 0, len(l.segments)
	}
	l.recent = low + lastWhere(high-low, func(i int) bool { return l.segments[low+i].start.op <= op })
	return l.recent
}

func (l *Log) segmentOfChar(c fugue.Char) *segment { return &l.segments[l.segmentIndexOfChar(c)] }

func (l *Log) segmentIndexOfChar(c fugue.Char) int {
	return lastWhere(len(l.segments), func(i int) bool { return l.segments[i].start.char <= c })
}

func (l *Log) endOf(segment int) point {
	if segment+1 < len(l.segments) {
		return l.segments[segment+1].start
	}
	return l.next
}

// pointAt returns the point just before an operation.
func (l *Log) pointAt(op int) point {
	switch {
	case op == l.next.op:
		return l.next
	case op < l.base.heads:
		return point{op, l.base.chars}
	}
	e := l.entries[l.entryOf(op)]
	return point{op, e.skip(int32(op - e.Op)).Char}
}

// Heads returns the operations that have no child, ascending.
func (l *Log) Heads() []int {
	if l.next.op == 0 {
		return nil
	}
	return append(slices.Clip(l.heads), l.next.op-1)
}

// AppendHeads appends the ids of the heads.
func (l *Log) AppendHeads(ids []ID) []ID {
	for _, head := range l.heads {
		ids = append(ids, l.ID(head))
	}
	if l.next.op > 0 {
		ids = append(ids, l.ID(l.next.op-1))
	}
	return ids
}

func (l *Log) areHeads(ops []int) bool {
	n := len(l.heads)
	if l.next.op == 0 || len(ops) != n+1 {
		return l.next.op == 0
	}
	return ops[n] == l.next.op-1 && slices.Equal(ops[:n], l.heads)
}

// SameRun reports whether two operations are in one entry.
func (l *Log) SameRun(a, b int) bool { return l.entryOf(a) == l.entryOf(b) }
