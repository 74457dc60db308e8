package oplog

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/descant-text/descant/delta"
)

// The errors of a log. Package text documents them for users.
var (
	ErrDamaged        = errors.New("damaged data")
	ErrEarly          = errors.New("its parents have not arrived")
	ErrLimit          = errors.New("limit exceeded")
	ErrReplicaReused  = errors.New("replica id reused")
	ErrUnknownVersion = errors.New("unknown version")
	ErrCompacted      = errors.New("needs history that was compacted away: load a copy of the compacted document and edit that")
)

// An ID names an operation on every replica.
type ID struct {
	Replica uint64
	Seq     int // from 0
}

func (id ID) String() string { return fmt.Sprintf("operation %d of replica %d", id.Seq, id.Replica) }

// Compare orders IDs by replica and then by sequence number.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Replica, other.Replica), cmp.Compare(id.Seq, other.Seq))
}

// A CharID names a character on every replica.
type CharID struct {
	Replica uint64
	Index   int32 // 1 for the first character that the replica inserted
}

// The two ends of a document.
var (
	StartID = CharID{Index: 0}
	EndID   = CharID{Index: -1}
)

// Plus returns the character that the same replica inserted n later.
func (c CharID) Plus(n int32) CharID { return CharID{c.Replica, c.Index + n} }

// A Kind is what an operation does.
type Kind uint8

// The kinds. Their numbers are part of the file format.
const (
	Insert      Kind = iota // characters, one after another, after the target
	InsertLines             // the same, as whole lines, which win ties
	Embed                   // one embed after the target
	Delete                  // the target and the characters numbered after it
	Backspace               // the target and the characters numbered before it
	Mark
	Field
	Join // nothing, but it leaves a version with one head

	// EmbedLines is an embed within whole lines.
	EmbedLines = 8 + Embed
)

// IsEmbed reports whether operations of this kind add an embed.
func (k Kind) IsEmbed() bool { return k == Embed || k == EmbedLines }

func (k Kind) wholeLines() bool { return k == InsertLines || k == EmbedLines }

// Inserts reports whether operations of this kind add characters.
func (k Kind) Inserts() bool { return k.Chars() != 0 }

// Deletes reports whether operations of this kind remove characters.
func (k Kind) Deletes() bool { return k.Step() != 0 }

// HasPayload reports whether operations of this kind carry a key and a value.
func (k Kind) HasPayload() bool { return effects[k%16].payload }

// IsRun reports whether operations of this kind are text or deletes, which come in runs.
func (k Kind) IsRun() bool { return effects[k%16].run }

// Chars returns how many characters one operation of this kind adds.
func (k Kind) Chars() int32 { return int32(effects[k%16].chars) }

// Step returns the distance from one deleted character to the next, or 0 if
// this kind deletes none.
func (k Kind) Step() int32 { return int32(effects[k%16].step) }

// effects lets a loop over a history treat inserts and deletes alike. They
// alternate at random, so a branch between them costs more than either.
var effects = [16]struct {
	chars, step  int8
	run, payload bool
}{
	Insert: {chars: 1, run: true}, InsertLines: {chars: 1, run: true},
	Embed: {chars: 1, payload: true}, EmbedLines: {chars: 1, payload: true},
	Delete: {step: 1, run: true}, Backspace: {step: -1, run: true},
	Mark: {payload: true}, Field: {payload: true},
}

// An Op is a run of Len operations. Only text and deletes come in runs.
type Op struct {
	Target CharID
	Len    int32
	Kind   Kind
}

// An Anchor is the edge before or after a character.
type Anchor struct {
	Char  CharID
	After bool
}

// A Payload is the data of an embed, a mark or a field.
type Payload struct {
	Key        string
	Value      delta.Value
	Start, End Anchor // of a mark
}

// Meta describes a change to people. It has no bearing on content.
type Meta struct {
	Author, Message string
	Time            time.Time
}

// IsStorable reports whether a time is one that files and JSON can hold.
func IsStorable(t time.Time) bool { return t.Year() >= 0 && t.Year() <= 9999 }

// A Change is a stretch of one replica's operations in the form that replicas
// exchange. Each operation but the first has its predecessor as its only parent.
type Change struct {
	ID          // of the first operation
	Chars int32 // how many characters the replica had inserted before
	// Check is [Checksum] of the replica's earlier operations, or 0. It shows a
	// reused id even when no operation arrives twice.
	Check uint32

	Parents  []ID
	Ops      []Op
	Text     []byte    // what the Ops insert; a file stores it elsewhere
	Payloads []Payload // one for each Op that has one

	// Meta is nil if this carries on the replica's previous change.
	Meta *Meta
}

// Len returns the number of operations.
func (c *Change) Len() int {
	n := 0
	for _, op := range c.Ops {
		n += int(op.Len)
	}
	return n
}

// Inserted returns the number of characters that the change inserts.
func (c *Change) Inserted() int {
	n := 0
	for _, op := range c.Ops {
		n += int(op.Len * op.Kind.Chars())
	}
	return n
}

// Size estimates the bytes that the change takes in memory.
func (c *Change) Size() int {
	size := segmentSize + c.Len() + runSize*(len(c.Ops)+len(c.Parents)) + len(c.Text) + c.Meta.Size()
	for _, p := range c.Payloads {
		size += payloadSize(p.Key, p.Value)
	}
	return size
}

// Size returns the bytes of its text. A nil Meta has none.
func (m *Meta) Size() int {
	if m == nil {
		return 0
	}
	return len(m.Author) + len(m.Message)
}

// lacks returns an operation that c must wait for, given each replica's count.
func (c *Change) lacks(count func(replica uint64) int) (id ID, lacks bool) {
	if count(c.Replica) < c.Seq {
		return ID{c.Replica, c.Seq - 1}, true
	}
	for _, parent := range c.Parents {
		if count(parent.Replica) <= parent.Seq {
			return parent, true
		}
	}
	return ID{}, false
}

// followsItself reports whether the replica's previous operation is the only parent.
func (c *Change) followsItself() bool {
	return len(c.Parents) == 1 && c.Parents[0] == ID{c.Replica, c.Seq - 1}
}

// skip returns the change without its first n operations, for 0 < n < Len.
func (c *Change) skip(n int) Change {
	rest := Change{ID: ID{c.Replica, c.Seq + n}, Chars: c.Chars, Ops: c.Ops, Payloads: c.Payloads}
	rest.Parents = []ID{{c.Replica, rest.Seq - 1}}
	for n > 0 {
		op := rest.Ops[0]
		rest.Ops = rest.Ops[1:]
		skipped := min(op.Len, int32(n))
		n -= int(skipped)
		if op.Kind.HasPayload() {
			rest.Payloads = rest.Payloads[1:]
		}
		if op.Kind.Inserts() {
			rest.Chars += skipped
			op.Target = CharID{c.Replica, rest.Chars}
		} else {
			op.Target = op.Target.Plus(skipped * op.Kind.Step())
		}
		if op.Len -= skipped; op.Len > 0 {
			rest.Ops = append([]Op{op}, rest.Ops...)
		}
	}
	rest.Text = c.Text[RuneOffset(c.Text, int(rest.Chars-c.Chars)):]
	return rest
}
