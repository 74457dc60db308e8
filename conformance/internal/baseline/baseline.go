// Package baseline holds short implementations of the well-known sequence CRDTs,
// to measure Descant's choice of Fugue against. They edit plain text only, and
// favour clarity over speed.
package baseline

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/causal"
	"github.com/descant-text/descant/delta"
)

// Engines returns the baselines. Their replicas implement [Measured].
func Engines() []engine.Engine {
	return []engine.Engine{
		algorithm[denseOp]{"Fractional indexing", newFractional},
		algorithm[denseOp]{"Logoot", newLogoot},
		algorithm[denseOp]{"LSEQ", newLSEQ},
		algorithm[item]{"RGA", newRGA},
		algorithm[block]{"Block-wise RGA", newBlockRGA},
		algorithm[item]{"YATA", newYATA},
	}
}

// Measured is a sequence that can say what it keeps.
type Measured interface {
	// Footprint returns the number of nodes, tombstones included, and the total
	// size of the visible characters' identifiers, as by [Size].
	Footprint() (nodes, idBytes int)
}

// Size returns the bytes that an identifier's numbers take as varints.
func Size(numbers ...uint64) int {
	var b []byte
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return len(b)
}

// A sequence is one algorithm's state. Its insert and delete return the
// operation for an edit of one character, and leave it to play to make it.
type sequence[Op any] interface {
	Measured
	insert(at int, char rune) Op
	delete(at int) Op
	play(Op)
	text() []rune
}

type algorithm[Op any] struct {
	name string
	new  func(replica uint64) sequence[Op]
}

func (a algorithm[Op]) Name() string { return a.name }

func (a algorithm[Op]) Open(config engine.Config, file []byte) (engine.Replica, error) {
	s := a.new(config.ID)
	r := replica[Op]{causal.New(config.ID, s.play), s}
	return r, r.Apply(file)
}

type replica[Op any] struct {
	*causal.Log[Op]
	sequence[Op]
}

func (r replica[Op]) Edit(e engine.Edit) ([]byte, error) {
	if e.Op != engine.Insert && e.Op != engine.Delete && e.Op != engine.Replace {
		return nil, fmt.Errorf("%w: %s", errors.ErrUnsupported, e.Op)
	}
	if length := len(r.text()); e.At < 0 || e.Count < 0 || e.Count > length-e.At {
		return nil, fmt.Errorf("%s at %d: out of range [0, %d]", e.Op, e.At, length)
	}
	var ops []Op
	do := func(op Op) {
		r.play(op)
		ops = append(ops, op)
	}
	for range e.Count {
		do(r.delete(e.At))
	}
	for i, char := range []rune(e.Text) {
		do(r.insert(e.At+i, char))
	}
	return r.Record(ops)
}

func (r replica[Op]) Read() (engine.State, error) {
	return engine.State{Content: delta.Delta{{Insert: string(r.text())}}}.Shortest(), nil
}

// A stamp is a Lamport time and a replica. The zero stamp names no character.
type stamp struct{ Time, Replica uint64 }

func (s stamp) compare(other stamp) int {
	return cmp.Or(cmp.Compare(s.Time, other.Time), cmp.Compare(s.Replica, other.Replica))
}

func (s stamp) plus(n int) stamp { return stamp{s.Time + uint64(n), s.Replica} }

func (s stamp) size() int { return Size(s.Time, s.Replica) }

// A clock holds its own replica and the latest time that it has seen.
type clock stamp

func (c *clock) next() stamp { return stamp(*c).plus(1) }

func (c *clock) see(s stamp) { c.Time = max(c.Time, s.Time) }
