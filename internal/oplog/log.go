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
	indexSize   = 4 // for a character, beside its text
	tipSize     = 24
	parentSize  = 32
	runSize     = 80
	segmentSize = 320 // with up to two parents
)

// EditSize returns the most that one run of n operations, which inserts some
// bytes of text, can add to [Log.Size].
func EditSize(n, text int) int { return segmentSize + runSize + (1+indexSize)*n + text }

// parentsSize returns what the parents of a segment add to its size. A thousand
// replicas that each merge the others have a million between them.
func parentsSize(n int) int { return parentSize * max(n-2, 0) }

func payloadSize(key string, value delta.Value) int {
	return 2*runSize + len(key) + len(value.String())
}

// A Log holds operations in the order of their arrival.
type Log struct {
	Text Text

	next     point    // of the next operation
	writer   *replica // of the last segment
	entries  []Entry
	segments []segment
	parents  []place // of the segments, in turn
	tips     []tip   // of the pasts of the segments, in turn
	spans    []span
	embeds   []PlacedEmbed
	marks    []Write
	fields   []Write
	payload  int // the part of Size that does not follow from the lengths above

	replicas map[uint64]*replica
	updates  int // how many have been made

	// heads holds the operations with no child, ascending, except for the
	// newest operation, which is always a head.
	heads  []Index
	chains []chain

	// Questions come in clusters, so each search starts from its last answer.
	recent struct {
		segment, author, span int
		replica               *replica
		ascent                ascent
	}

	checkpoint checkpoint
	base       base
}

// An Index names an operation by its place in one Log.
type Index int32

// A point is a place in the log, as the numbers of operations and of
// characters before it.
type point struct {
	op   Index
	char fugue.Char
}

// A place is the index of an operation, and of its segment. Places are looked
// up once and passed on, since that is a search.
type place struct {
	op      Index
	segment int32
}

// An Entry is a run of operations in local numbers.
type Entry struct {
	Op     Index      // the index of the first
	Char   fugue.Char // the first character that it inserts, or else the next unused one
	Target fugue.Char // as in an Op; for a mark or a field, its number
	Action
}

// An Action is what an entry does. It stands apart because the compiler keeps
// a struct in registers only if it has at most four fields.
type Action struct {
	Len  int32
	Kind Kind
}

// Deleted returns the lowest of the Len characters that e deletes.
func (e Entry) Deleted() fugue.Char {
	return e.Target + fugue.Char(min(0, (e.Len-1)*e.Kind.Step()))
}

// A Write is a mark or, with no anchors, a field.
type Write struct {
	marks.Mark
	Op Index // negative if it is older than the cut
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
	replica    *replica
	seq        int
	lamport    int
	chars      int32 // inserted by the replica before
	firstEntry int32

	// Of the first operation: its parents, and the floor and tips of its past.
	parents, tips extent
	floor         point

	chain    int32
	previous int32 // the segment before it in its chain, or -1

	meta  *Meta // never nil
	opens bool  // it does not carry on the replica's previous change
}

// An extent is a part of one of the log's lists.
type extent struct{ from, to int32 }

func (l *Log) parentsOf(s *segment) []place { return l.parents[s.parents.from:s.parents.to] }

// seenBy returns what the author of a segment had seen before it.
func (l *Log) seenBy(s *segment) Past { return Past{s.floor, l.tips[s.tips.from:s.tips.to]} }

type replica struct {
	id uint64
	progress
	meta     *Meta
	segments []int32
	spans    []int32 // by Index
	recent   int     // the one of spans that was last looked up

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
	l.Text.reset([]byte{0}, 1)
	return l
}

// Len returns the number of operations, which is the index of the next.
func (l *Log) Len() Index { return l.next.op }

// NextChar returns the number of the next character to be inserted.
func (l *Log) NextChar() fugue.Char { return l.next.char }

// Size estimates the bytes that the log takes in memory.
func (l *Log) Size() int {
	return int(l.next.op) + indexSize*int(l.next.char) + len(l.Text.bytes) + runSize*len(l.entries) + segmentSize*len(l.segments) + l.payload
}

// Count returns the number of operations that a replica has made.
func (l *Log) Count(id uint64) int {
	if r := l.find(id); r != nil {
		return r.ops
	}
	return 0
}

// find returns a replica, or nil if the log holds nothing of it.
func (l *Log) find(id uint64) *replica {
	if l.writer != nil && l.writer.id == id {
		return l.writer
	}
	if r := l.recent.replica; r == nil || r.id != id {
		l.recent.replica = l.replicas[id]
	}
	return l.recent.replica
}

// Marks returns the marks in order of arrival. Callers must not change them.
func (l *Log) Marks() []Write { return l.marks }

// Fields returns the writes to fields in order of arrival.
func (l *Log) Fields() []Write { return l.fields }

// Embeds returns the embeds among n characters numbered from first.
func (l *Log) Embeds(first fugue.Char, n int32) []PlacedEmbed {
	return l.embeds[l.embedFrom(first):l.embedFrom(first+fugue.Char(n))]
}

// HasEmbeds reports whether any character is an embed.
func (l *Log) HasEmbeds() bool { return len(l.embeds) > 0 }

// Parts iterates over the parts of a run that each make one op of a Delta: an
// embed, or the text up to the next.
func (l *Log) Parts(r fugue.Run) iter.Seq2[fugue.Run, *delta.Embed] {
	return func(yield func(fugue.Run, *delta.Embed) bool) {
		for rest, embeds := r, l.embeds[l.embedFrom(r.First):]; rest.Len > 0; {
			var embed *delta.Embed
			part := rest
			switch {
			case len(embeds) == 0:
			case embeds[0].Char == rest.First:
				part.Len, embed, embeds = 1, &embeds[0].Embed, embeds[1:]
			default:
				part.Len = min(rest.Len, int32(embeds[0].Char-rest.First))
			}
			if !yield(part, embed) {
				return
			}
			rest.First, rest.Len = rest.First+fugue.Char(part.Len), rest.Len-part.Len
		}
	}
}

func (l *Log) embedFrom(c fugue.Char) int {
	return sort.Search(len(l.embeds), func(i int) bool { return l.embeds[i].Char >= c })
}

// Entries iterates over the operations with indexes in [from, to).
func (l *Log) Entries(from, to Index) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		if from = max(from, Index(l.base.heads)); from >= to {
			return
		}
		for _, e := range l.entries[l.entryOf(from):] {
			if e.Op >= to || !yield(e.within(from, to)) {
				return
			}
		}
	}
}

// within returns the operations of e with indexes in [from, to).
func (e Entry) within(from, to Index) Entry {
	if e.Op < from {
		e = e.skip(int32(from - e.Op))
	}
	e.Len = int32(min(Index(e.Len), to-e.Op))
	return e
}

func (e Entry) skip(n int32) Entry {
	e.Op, e.Len = e.Op+Index(n), e.Len-n
	if e.Kind.Inserts() {
		e.Char += fugue.Char(n)
		e.Target = e.Char - 1
	} else {
		e.Target += fugue.Char(n * e.Kind.Step())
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

// lastNear is lastWhere for an answer that is likely to be near a guess.
func lastNear(guess, n int, holds func(int) bool) int {
	low, high := 0, n
	for stride := 1; low < high; stride *= 2 {
		if guess < low || guess >= high || stride > 16 {
			guess = (low + high) >> 1
		}
		if holds(guess) {
			low = guess + 1
			guess += stride
		} else {
			high = guess
			guess -= stride
		}
	}
	return low - 1
}

// entryIn returns the entry of an operation in a segment.
func (l *Log) entryIn(segment int, op Index) int {
	first, entries := int(l.segments[segment].firstEntry), l.entriesOf(segment)
	return first + lastWhere(len(entries), func(i int) bool { return entries[i].Op <= op })
}

func (l *Log) entryOf(op Index) int { return l.entryIn(l.segmentOf(op), op) }

func (l *Log) entriesOf(segment int) []Entry {
	entries := l.entries
	if segment+1 < len(l.segments) {
		entries = entries[:l.segments[segment+1].firstEntry]
	}
	return entries[l.segments[segment].firstEntry:]
}

func (l *Log) segmentOf(op Index) int {
	segments := l.segments
	l.recent.segment = lastNear(l.recent.segment, len(segments), func(i int) bool { return segments[i].start.op <= op })
	return l.recent.segment
}

// segmentOfChar returns the segment that inserted c, given a guess.
func (l *Log) segmentOfChar(c fugue.Char, guess int) int {
	segments := l.segments
	return lastNear(guess, len(segments), func(i int) bool { return segments[i].start.char <= c })
}

func (l *Log) endOf(segment int) point {
	if segment+1 < len(l.segments) {
		return l.segments[segment+1].start
	}
	return l.next
}

// pointAt returns the point just before an operation.
func (l *Log) pointAt(op Index) point {
	if op == l.next.op {
		return l.next
	}
	return l.pointIn(l.segmentOf(op), op)
}

// pointIn is pointAt for a point within a segment, or at its end.
func (l *Log) pointIn(segment int, op Index) point {
	if start := l.segments[segment].start; op == start.op {
		return start
	}
	if end := l.endOf(segment); op == end.op {
		return end
	}
	return point{op, l.entries[l.entryIn(segment, op)].charAt(op)}
}

// charAt returns the next unused character before one of e's operations, or after the last.
func (e *Entry) charAt(op Index) fugue.Char {
	return e.Char + fugue.Char(int32(op-e.Op)*e.Kind.Chars())
}

// Heads returns the operations that have no child, ascending.
func (l *Log) Heads() []Index {
	if l.next.op == 0 {
		return nil
	}
	return append(append(make([]Index, 0, 4), l.heads...), l.next.op-1)
}

// AppendHeads appends the ids of the heads.
func (l *Log) AppendHeads(ids []ID) []ID {
	if l.next.op == 0 {
		return ids
	}
	for _, head := range l.heads {
		ids = append(ids, l.ID(head))
	}
	return append(ids, ID{l.writer.id, l.writer.ops - 1})
}

func (l *Log) areHeads(ops []place) bool {
	n := len(l.heads)
	if len(ops) != n+1 || ops[n].op != l.next.op-1 {
		return l.next.op == 0
	}
	return slices.EqualFunc(ops[:n], l.heads, func(p place, head Index) bool { return p.op == head })
}

// SameRun reports whether two operations are in one entry.
func (l *Log) SameRun(a, b Index) bool { return l.entryOf(a) == l.entryOf(b) }
