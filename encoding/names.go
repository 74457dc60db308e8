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

// putChar writes a character or an end of the document, and moves the cursor
// to it. The table must not be empty.
func (n *names) putChar(c *column, id oplog.CharID) {
	if id.Index > 0 && id.Replica != n.writers[n.current].id {
		var name column
		n.current = n.putReplica(&name, id.Replica)
		c.number(zigzag(int(id.Index)-int(n.writers[n.current].cursor))<<1 | 1)
		*c = append(*c, name...)
	} else {
		c.number(zigzag(int(id.Index)-int(n.writers[n.current].cursor)) << 1)
	}
	n.writers[n.current].cursor = id.Index
}

func (n *names) getChar(r *reader) oplog.CharID {
	word := r.number(oplog.MaxCount)
	if word&1 != 0 {
		n.current = n.getReplica(r)
	}
	w := &n.writers[n.current]
	index := int(w.cursor) + unzigzag(word>>1)
	if index < int(oplog.EndID.Index) || index > math.MaxInt32 {
		r.fail("a character is out of range")
	}
	if w.cursor = int32(index); index <= 0 {
		return oplog.CharID{Index: w.cursor}
	}
	return oplog.CharID{Replica: w.id, Index: w.cursor}
}

// follow moves the cursor to where the author of op will likely edit next.
func (n *names) follow(author int, op oplog.Op) {
	w := &n.writers[author]
	w.seq += int(op.Len)
	switch op.Kind {
	case oplog.Insert, oplog.InsertLines, oplog.Embed, oplog.EmbedLines:
		w.chars += op.Len
		w.cursor, n.current = w.chars, author
	case oplog.Delete:
		n.writers[n.current].cursor--
	case oplog.Backspace:
		n.writers[n.current].cursor -= op.Len
	}
}

// The sides of a mark's anchors.
const (
	startsAfter = 1 << iota
	endsAfter
)

func sides(p *oplog.Payload) int {
	return bit(p.Start.After, startsAfter) | bit(p.End.After, endsAfter)
}

func (n *names) putAnchors(c *column, p *oplog.Payload) {
	n.putChar(c, p.Start.Char)
	n.putChar(c, p.End.Char)
}

func (n *names) getAnchors(r *reader, p *oplog.Payload, sides int) {
	p.Start = oplog.Anchor{Char: n.getChar(r), After: sides&startsAfter != 0}
	p.End = oplog.Anchor{Char: n.getChar(r), After: sides&endsAfter != 0}
}
