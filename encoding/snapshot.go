package encoding

import (
	"cmp"
	"math"
	"slices"

	"github.com/descant-text/descant/internal/oplog"
)

// encodeSnapshot returns all of a snapshot but its order. It leaves n knowing
// where each replica carries on.
func encodeSnapshot(n *names, s *oplog.Snapshot) (records column) {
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
		n.putChar(c.whole(), e.Char)
		c.pair(e.Type, e.Value)
	}
	for _, writes := range [][]oplog.KeptWrite{s.Marks, s.Fields} {
		c.number(len(writes))
		lamport := 0
		for _, w := range writes {
			c.pair(w.Key, w.Value)
			c.number(sides(&w.Payload))
			n.putAnchors(c.whole(), &w.Payload)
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
			n.putChar(c.whole(), right)
		}
	}
	return records
}

// The flags of a run in an order. Above them stands its length.
const (
	runDeleted = 1 << iota
	runJumps   // it does not start where the previous one ended
	runFlags   = iota
)

// encodeOrder writes runs by id, each with its place in the document. Most
// follow the one before by id and lie near it, which takes a fifth less room
// than naming them in document order. The ids that jump go after the records.
func encodeOrder(n *names, order []oplog.Kept, records *column) (lengths, places column) {
	byID := make([]int, len(order))
	for i := range byID {
		byID[i] = i
	}
	slices.SortFunc(byID, func(i, j int) int {
		a, b := order[i].First, order[j].First
		return cmp.Or(cmp.Compare(a.Replica, b.Replica), cmp.Compare(a.Index, b.Index))
	})
	lengths.number(len(order))
	previous := -1
	for _, place := range byID {
		run := order[place]
		jumped := run.First != n.cursor()
		if jumped {
			n.putChar(records.whole(), run.First)
		}
		lengths.number(int(run.Len-1)<<runFlags | bit(run.Deleted, runDeleted) | bit(jumped, runJumps))
		places.signed(place - previous - 1)
		n.writers[n.current].cursor += run.Len
		previous = place
	}
	return lengths, places
}

func decodeOrder(n *names, records, lengths, places *reader) []oplog.Kept {
	count := lengths.count(opSize)
	order, place := make([]oplog.Kept, min(count, lengths.left())), -1
	for i := 0; i < count && records.err == nil; i++ {
		word := lengths.number(math.MaxInt32)
		run := oplog.Kept{Range: oplog.Range{First: n.cursor(), Len: int32(word>>runFlags) + 1}, Deleted: word&runDeleted != 0}
		if word&runJumps != 0 {
			run.First = n.getChar(records.whole())
		}
		if place += places.signed() + 1; place < 0 || place >= len(order) || order[place].Len != 0 {
			places.fail("a run has no place of its own")
			break
		}
		order[place] = run
		n.writers[n.current].cursor += run.Len
		lengths.charge(int(run.Len))
	}
	return order
}

// list reads a count and then that many records, each of about size bytes in memory.
func list[T any](r *reader, size int, record func() T) []T {
	var records []T
	for n := r.count(size); n > 0 && r.err == nil; n-- {
		records = append(records, record())
	}
	return records
}

func decodeSnapshot(n *names, r, lengths, places *reader) *oplog.Snapshot {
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
		e.Char = n.getChar(r.whole())
		e.Type, e.Value = r.pair()
		return e
	})
	for _, writes := range []*[]oplog.KeptWrite{&s.Marks, &s.Fields} {
		lamport := 0
		*writes = list(r, payloadSize, func() (w oplog.KeptWrite) {
			w.Key, w.Value = r.pair()
			n.getAnchors(r.whole(), &w.Payload, r.number(startsAfter|endsAfter))
			w.Stamp.Replica = replica().id
			if lamport += r.signed(); lamport < 0 || lamport > oplog.MaxCount {
				r.fail("a Lamport time is out of range")
			}
			w.Stamp.Lamport = lamport
			return w
		})
	}
	s.Stragglers = list(r, opSize, func() oplog.Straggler {
		return oplog.Straggler{Lamport: r.number(oplog.MaxCount), Rights: list(r, opSize, func() oplog.CharID { return n.getChar(r.whole()) })}
	})
	s.Order = decodeOrder(n, r, lengths, places)
	r.finish(r, lengths, places)
	return s
}
