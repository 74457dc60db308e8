package encoding

import (
	"math"

	"github.com/descant-text/descant/internal/oplog"
)

// A writer is what both ends know of one replica, from the bytes so far. Ids
// are written as differences from it, which are mostly small.
type writer struct {
	id     uint64
	seq    int   // of its next operation
	chars  int32 // that it has inserted
	cursor int32 // its character that was last edited
}

// names is the table of replicas, in order of first mention.
type names struct {
	writers []writer
	numbers map[uint64]int // kept only when writing, and only for long tables
	current int            // the replica whose character was last edited
}

const shortTable = 8

// reset empties the table, and keeps its memory.
func (n *names) reset() { n.writers, n.numbers = n.writers[:0], nil }

func (n *names) number(id uint64) (int, bool) {
	for i := range min(len(n.writers), shortTable) {
		if n.writers[i].id == id {
			return i, true
		}
	}
	i, ok := n.numbers[id]
	return i, ok
}

// putReplica writes how many replicas ago one was first mentioned, or else 0
// and its id.
func (n *names) putReplica(c *column, id uint64) int {
	i, known := n.number(id)
	if known {
		c.number(len(n.writers) - i)
		return i
	}
	c.number(0)
	c.fixed64(id)
	if i = len(n.writers); i >= shortTable {
		if n.numbers == nil {
			n.numbers = map[uint64]int{}
		}
		n.numbers[id] = i
	}
	n.writers = append(n.writers, writer{id: id})
	return i
}

func (n *names) getReplica(r *reader) int {
	if ago := r.number(len(n.writers)); ago > 0 {
		return len(n.writers) - ago
	}
	r.charge(32)
	n.writers = append(n.writers, writer{id: r.fixed64()})
	return len(n.writers) - 1
}

func (n *names) cursor() oplog.CharID {
	return oplog.CharID{Replica: n.writers[n.current].id, Index: n.writers[n.current].cursor}
}

// otherReplica is set in a character's number if a replica follows.
const otherReplica = 1

// maxMove is above the number of any move from one 32-bit index to another.
const maxMove = 1 << 34

// putChar writes a character or an end of the document, and moves the cursor
// to it. The table must not be empty.
func (n *names) putChar(c splitWriter, id oplog.CharID) {
	if w := &n.writers[n.current]; id.Replica == w.id || id.Index <= 0 {
		c.number(w.move(id.Index))
	} else {
		other := new(writer)
		if i, known := n.number(id.Replica); known {
			other = &n.writers[i]
		}
		c.number(other.move(id.Index) | otherReplica)
		n.current = n.putReplica(c.tails, id.Replica)
	}
	n.writers[n.current].cursor = id.Index
}

// move returns the number that takes w's cursor to an index.
func (w *writer) move(index int32) int64 { return zigzag(int64(index)-int64(w.cursor)) << 1 }

func (n *names) getChar(r splitReader) oplog.CharID {
	word := r.number(maxMove)
	if word&otherReplica != 0 {
		n.current = n.getReplica(r.tails)
	}
	w := &n.writers[n.current]
	index := int64(w.cursor) + unzigzag(word>>1)
	if index < int64(oplog.EndID.Index) || index > math.MaxInt32 {
		r.heads.fail("a character is out of range")
	}
	if w.cursor = int32(index); index <= 0 {
		return oplog.CharID{Index: w.cursor}
	}
	return oplog.CharID{Replica: w.id, Index: w.cursor}
}

// follow takes in an op, whose target the cursor is on.
func (n *names) follow(author int, op *oplog.Op) {
	if n.current != author && op.Kind.Inserts() {
		n.current = author
	}
	cursor := &n.writers[n.current].cursor
	*cursor = n.writers[author].follow(op, *cursor)
}

// follow counts one of w's ops, and returns where w will likely edit next: after
// the last character that it inserts, or before the lowest that it deletes.
func (w *writer) follow(op *oplog.Op, target int32) int32 {
	inserts, step := -op.Kind.Chars(), op.Kind.Step()
	w.seq += int(op.Len)
	w.chars += op.Len & inserts
	return target + (w.chars-target)&inserts - step&1 + step>>1&(1-op.Len)
}

// The sides of a mark's anchors.
const (
	startsAfter = 1 << iota
	endsAfter
)

func sides(p *oplog.Payload) int {
	return bit(p.Start.After, startsAfter) | bit(p.End.After, endsAfter)
}

func (n *names) putAnchors(c splitWriter, p *oplog.Payload) {
	n.putChar(c, p.Start.Char)
	n.putChar(c, p.End.Char)
}

func (n *names) getAnchors(r splitReader, p *oplog.Payload, sides int) {
	p.Start = oplog.Anchor{Char: n.getChar(r), After: sides&startsAfter != 0}
	p.End = oplog.Anchor{Char: n.getChar(r), After: sides&endsAfter != 0}
}
