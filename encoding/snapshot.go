package encoding

import (
	"math"

	"github.com/descant-text/descant/internal/oplog"
)

// encodeSnapshot returns a snapshot's records, and the lengths of its runs.
// The first characters of the runs end the records. It leaves n knowing where
// each replica carries on.
func encodeSnapshot(n *names, s *oplog.Snapshot) (records, lengths column) {
	c := &records
	c.number(len(s.Replicas))
	for _, f := range s.Replicas {
		i := n.putReplica(c, f.Replica)
		n.writers[i].seq, n.writers[i].chars = f.Ops, f.Chars
		c.number(f.Ops)
		c.number(int(f.Chars))
		c.fixed64(f.Digest)
		c.text(f.Author)
	}
	c.number(len(s.Heads))
	for _, head := range s.Heads {
		n.putReplica(c, head.Replica)
		c.number(head.Lamport)
	}
	c.number(len(s.Embeds))
	for _, e := range s.Embeds {
		n.putChar(c, e.Char)
		c.pair(e.Type, e.Value)
	}
	for _, writes := range [][]oplog.KeptWrite{s.Marks, s.Fields} {
		c.number(len(writes))
		lamport := 0
		for _, w := range writes {
			c.pair(w.Key, w.Value)
			c.number(sides(&w.Payload))
			n.putAnchors(c, &w.Payload)
			n.putReplica(c, w.Stamp.Replica)
			c.signed(w.Stamp.Lamport - lamport)
			lamport = w.Stamp.Lamport
		}
	}
	c.number(len(s.Stragglers))
	for _, straggler := range s.Stragglers {
		c.number(straggler.Lamport)
		c.number(len(straggler.Rights))
		for _, right := range straggler.Rights {
			n.putChar(c, right)
		}
	}
	lengths.number(len(s.Order))
	for _, run := range s.Order {
		lengths.number(int(run.Len-1)<<1 | bit(run.Deleted, 1))
		n.putChar(c, run.First)
		n.writers[n.current].cursor += run.Len
	}
	return records, lengths
}

// list reads a count and then that many records, each of about size bytes in memory.
func list[T any](r *reader, size int, record func() T) []T {
	var records []T
	for n := r.count(size); n > 0 && r.err == nil; n-- {
		records = append(records, record())
	}
	return records
}

func decodeSnapshot(n *names, r, lengths *reader) *oplog.Snapshot {
	s := new(oplog.Snapshot)
	replica := func() *writer {
		i := n.getReplica(r)
		return &n.writers[i]
	}
	s.Replicas = list(r, changeSize, func() oplog.Forgotten {
		w := replica()
		w.seq, w.chars = r.number(oplog.MaxCount), int32(r.number(math.MaxInt32))
		return oplog.Forgotten{Holding: oplog.Holding{Replica: w.id, Ops: w.seq, Digest: r.fixed64()}, Chars: w.chars, Author: r.text()}
	})
	if len(s.Replicas) == 0 {
		r.fail("the snapshot has no replicas")
		return nil
	}
	s.Heads = list(r, changeSize, func() oplog.Head {
		return oplog.Head{Replica: replica().id, Lamport: r.number(oplog.MaxCount)}
	})
	s.Embeds = list(r, payloadSize, func() (e oplog.KeptEmbed) {
		e.Char = n.getChar(r)
		e.Type, e.Value = r.pair()
		return e
	})
	for _, writes := range []*[]oplog.KeptWrite{&s.Marks, &s.Fields} {
		lamport := 0
		*writes = list(r, payloadSize, func() (w oplog.KeptWrite) {
			w.Key, w.Value = r.pair()
			n.getAnchors(r, &w.Payload, r.number(startsAfter|endsAfter))
			w.Stamp.Replica = replica().id
			if lamport += r.signed(); lamport < 0 || lamport > oplog.MaxCount {
				r.fail("a Lamport time is out of range")
			}
			w.Stamp.Lamport = lamport
			return w
		})
	}
	s.Stragglers = list(r, opSize, func() oplog.Straggler {
		return oplog.Straggler{Lamport: r.number(oplog.MaxCount), Rights: list(r, opSize, func() oplog.CharID { return n.getChar(r) })}
	})
	s.Order = list(lengths, opSize, func() oplog.Kept {
		word := lengths.number(min(oplog.MaxCount, 2*(math.MaxInt32-1)))
		run := oplog.Kept{Range: oplog.Range{First: n.getChar(r), Len: int32(word>>1) + 1}, Deleted: word&1 != 0}
		n.writers[n.current].cursor += run.Len
		r.charge(int(run.Len))
		return run
	})
	r.finish(r, lengths)
	return s
}
