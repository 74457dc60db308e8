package oplog

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"slices"
	"unicode/utf8"
)

// A digest sums a hash of each of a replica's first operations. A sum does not
// depend on how operations were batched, and moves to another count at the cost
// of the operations in between. It catches accidents, not forgeries.
type digest struct {
	ops int
	sum uint64
}

// Checksum shortens a digest for [Change.Check]. It is never 0.
func Checksum(digest uint64) uint32 { return max(uint32(digest>>32), 1) }

// mix is the finalizer of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// hashOp hashes one operation: its sequence number, kind, target and data.
func hashOp(seq int, kind Kind, target CharID, data uint64) uint64 {
	word := uint64(seq)<<36 ^ uint64(kind)<<32 ^ uint64(uint32(target.Index))
	return mix(word*0x9e3779b97f4a7c15 + target.Replica*0xc2b2ae3d27d4eb4f + data*0x165667b19e3779f9)
}

func (p *Payload) hash() uint64 {
	h := fnv.New64a()
	_, _ = io.WriteString(h, p.Key+"\x00"+p.Value.String()) // a hash never fails to write
	sum := h.Sum64()
	for _, anchor := range [...]Anchor{p.Start, p.End} {
		if anchor.After {
			sum++
		}
		sum = hashOp(0, Mark, anchor.Char, sum)
	}
	return sum
}

// digest sums the hashes of the first n operations.
func (c *Change) digest(n int) (sum uint64) {
	if !c.followsItself() {
		for _, parent := range c.Parents {
			sum += hashOp(c.Seq, Join, CharID{parent.Replica, -1}, uint64(parent.Seq))
		}
	}
	seq, last, text, payloads := c.Seq, CharID{c.Replica, c.Chars}, c.Text, c.Payloads
	for i := 0; i < len(c.Ops) && seq < c.Seq+n; i++ {
		op := &c.Ops[i]
		length := min(int(op.Len), c.Seq+n-seq)
		var data uint64
		if op.Kind.HasPayload() {
			data, payloads = payloads[0].hash(), payloads[1:]
		}
		if op.Kind.Inserts() {
			var hashes uint64
			hashes, text = hashText(seq, op, last, data, text, length)
			sum, last = sum+hashes, last.Plus(int32(length))
		} else {
			sum += hashRun(seq, op, data, length)
		}
		seq += length
	}
	return sum
}

// hashText sums the hashes of an op's first n inserts, whose author's previous
// character is last, and returns the text after them.
func hashText(seq int, op *Op, last CharID, data uint64, text []byte, n int) (sum uint64, rest []byte) {
	at := 0
	for i, left := 0, op.Target; i < n; i++ {
		r, size := utf8.DecodeRune(text[at:])
		sum += hashOp(seq+i, op.Kind, left, data+uint64(r))
		at, left = at+size, last.Plus(int32(i+1))
	}
	return sum, text[at:]
}

// hashRun is hashText for an op that inserts nothing.
func hashRun(seq int, op *Op, data uint64, n int) (sum uint64) {
	kind := op.Kind
	if kind == Backspace {
		kind = Delete
	}
	for i := range n {
		sum += hashOp(seq+i, kind, op.Target.Plus(int32(i)*op.Kind.Step()), data)
	}
	return sum
}

func (l *Log) digestBetween(r *replica, from, to int) (sum uint64) {
	b := NewBatch()
	defer b.Release()
	for _, s := range l.appendStretches(make([]Stretch, 0, 2), r.id, from, to) {
		sum += l.export(b, s).digest(int(s.To - s.From))
	}
	return sum
}

// absorb moves the replica's digest past a short change that is at hand, so that
// checking the next keystroke need not export this one again.
func (r *replica) absorb(c *Change) {
	if n := c.Len(); r.digest.ops == c.Seq && n <= 64 {
		r.digest = digest{c.Seq + n, r.digest.sum + c.digest(n)}
	}
}

// milestone is the number of operations between digests that are kept.
const milestone = 1024

// digestOf returns the digest of a replica's first n operations, which must
// include the forgotten ones.
func (l *Log) digestOf(r *replica, n int) uint64 {
	if r.digest.ops == n {
		return r.digest.sum
	}
	passed := (n - r.forgotten.ops) / milestone
	at := func(i int) digest {
		if i == 0 {
			return r.forgotten
		}
		return digest{r.forgotten.ops + i*milestone, r.milestones[i-1]}
	}
	if max(n-r.digest.ops, r.digest.ops-n) > milestone {
		for len(r.milestones) < passed {
			last := at(len(r.milestones))
			r.milestones = append(r.milestones, last.sum+l.digestBetween(r, last.ops, last.ops+milestone))
		}
		r.digest = at(passed)
	}
	switch last := r.digest; {
	case last.ops < n:
		r.digest = digest{n, last.sum + l.digestBetween(r, last.ops, n)}
	case last.ops > n:
		r.digest = digest{n, last.sum - l.digestBetween(r, n, last.ops)}
	}
	return r.digest.sum
}

// A Holding says how many operations of one replica a log holds.
type Holding struct {
	Replica uint64
	Ops     int
	Digest  uint64
}

// Holdings returns a Holding for each replica, in order of id.
func (l *Log) Holdings() []Holding {
	holdings := make([]Holding, 0, len(l.replicas))
	for _, id := range slices.Sorted(maps.Keys(l.replicas)) {
		r := l.replicas[id]
		holdings = append(holdings, Holding{id, r.ops, l.digestOf(r, r.ops)})
	}
	return holdings
}

// Beyond returns the operations, ascending, that a log with the given holdings
// lacks. The holdings are in order of id.
func (l *Log) Beyond(holdings []Holding) ([]Stretch, error) {
	return l.beyond(func(r *replica) Holding {
		i, found := slices.BinarySearchFunc(holdings, r.id, func(h Holding, id uint64) int { return cmp.Compare(h.Replica, id) })
		if !found {
			return Holding{}
		}
		return holdings[i]
	})
}

// BeyondLog returns the operations, ascending, that another log lacks.
func (l *Log) BeyondLog(other *Log) ([]Stretch, error) {
	return l.beyond(func(r *replica) Holding {
		theirs := other.replicas[r.id]
		if theirs == nil {
			return Holding{}
		}
		// Cut back to what both hold, so that the digests can be compared.
		n := max(min(theirs.ops, r.ops), theirs.forgotten.ops)
		return Holding{r.id, n, other.digestOf(theirs, n)}
	})
}

func (l *Log) beyond(holding func(*replica) Holding) ([]Stretch, error) {
	var stretches []Stretch
	for id, r := range l.replicas {
		switch theirs := holding(r); {
		case theirs.Ops < r.forgotten.ops:
			return nil, fmt.Errorf("the replica that is behind %w", ErrCompacted)
		case theirs.Ops <= r.ops && theirs.Digest != l.digestOf(r, theirs.Ops):
			return nil, reused(id)
		case theirs.Ops < r.ops:
			stretches = l.appendStretches(stretches, id, theirs.Ops, r.ops)
		}
	}
	slices.SortFunc(stretches, func(a, b Stretch) int { return cmp.Compare(a.From, b.From) })
	return stretches, nil
}
