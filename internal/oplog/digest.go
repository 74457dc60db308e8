package oplog

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"slices"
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
	for _, op := range c.Ops {
		if op.Len = int32(min(int(op.Len), c.Seq+n-seq)); op.Len == 0 {
			break
		}
		var data uint64
		if op.Kind.HasPayload() {
			data, payloads = payloads[0].hash(), payloads[1:]
		}
		if op.Kind.Inserts() {
			size := RuneOffset(text, int(op.Len))
			for _, r := range text[:size] {
				sum += hashOp(seq, op.Kind, op.Target, data+uint64(r))
				seq, last = seq+1, last.Plus(1)
				op.Target = last
			}
			text = text[size:]
			continue
		}
		step := op.Kind.step()
		if op.Kind == Backspace {
			op.Kind = Delete
		}
		for range op.Len {
			sum += hashOp(seq, op.Kind, op.Target, data)
			seq, op.Target = seq+1, op.Target.Plus(step)
		}
	}
	return sum
}

func (l *Log) digestBetween(r *replica, from, to int) (sum uint64) {
	var stretches [2]Stretch
	var ops [2]Op
	for _, s := range l.appendStretches(stretches[:0], r.id, from, to) {
		c := l.change(s, ops[:0])
		c.Text = string(l.textOf(s))
		sum += c.digest(s.To - s.From)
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
