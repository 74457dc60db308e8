package oplog

import (
	"cmp"
	"iter"
	"slices"

	"github.com/descant-text/descant/fugue"
)

// A Past is a set of operations that holds the ancestors of each member: a
// version, or what an author had seen.
//
// A vector clock would grow with the number of replicas, and a backend makes
// one for each save. So segments are strung into chains, each a line of
// descent whoever wrote it, and a Past is a prefix of the log plus a prefix of
// each chain that reaches beyond that. Its size is the concurrency in play.
type Past struct {
	floor point // everything before it is in the set, and the operation at it is not
	tips  []tip // by chain; all beyond the floor
}

type tip struct {
	chain int32
	end   point
}

// reach returns the point before which p holds all of a chain.
func (p Past) reach(chain int32) point {
	if i, found := slices.BinarySearchFunc(p.tips, chain, func(t tip, chain int32) int { return cmp.Compare(t.chain, chain) }); found {
		return p.tips[i].end
	}
	return p.floor
}

// Floor returns the index of the first operation that p lacks.
func (p Past) Floor() int { return p.floor.op }

// Now returns the set of all operations.
func (l *Log) Now() Past { return Past{floor: l.next} }

// PastOf returns the given operations, which are ascending, and their ancestors.
func (l *Log) PastOf(heads []int) Past {
	if l.areHeads(heads) {
		return l.Now()
	}
	return l.ancestry(heads, 1)
}

// reduce returns the operations that are no ancestor of another of them.
func (l *Log) reduce(ops []int) []int {
	if len(ops) < 2 || l.areHeads(ops) {
		return ops
	}
	ancestors := l.ancestry(ops, 0)
	return slices.DeleteFunc(slices.Clone(ops), func(op int) bool { return l.Has(ancestors, op) })
}

// ancestry returns the ancestors of some operations, and those too if self is 1.
func (l *Log) ancestry(heads []int, self int) Past {
	p := Past{floor: point{0, l.base.chars}}
	for _, head := range heads {
		s := &l.segments[l.segmentOf(head)]
		if len(heads) == 1 && s.past.floor == s.start {
			return Past{floor: l.pointAt(head + self)}
		}
		if s.past.floor.op > p.floor.op {
			p.floor = s.past.floor
		}
		p.tips = append(append(p.tips, s.past.tips...), tip{s.chain, l.pointAt(head + self)})
	}
	slices.SortFunc(p.tips, func(a, b tip) int {
		return cmp.Or(cmp.Compare(a.chain, b.chain), cmp.Compare(b.end.op, a.end.op))
	})
	p.tips = slices.CompactFunc(p.tips, func(a, b tip) bool { return a.chain == b.chain })
	for i := l.segmentOf(p.floor.op); p.floor.op < l.next.op; i++ {
		reach, end := p.reach(l.segments[i].chain), l.endOf(i)
		if reach.op < end.op {
			if reach.op > p.floor.op {
				p.floor = reach
			}
			break
		}
		p.floor = end
	}
	p.tips = slices.DeleteFunc(p.tips, func(t tip) bool { return t.end.op <= p.floor.op })
	if len(p.tips) == 0 {
		p.tips = nil
	}
	return p
}

// enchain puts a new segment at the end of a chain that it descends from, or
// else starts a chain with it.
func (l *Log) enchain(s *segment) {
	index := int32(len(l.segments))
	for _, t := range s.past.tips {
		if last := l.chains[t.chain]; l.endOf(int(last)) == t.end {
			s.chain, s.previous, l.chains[t.chain] = t.chain, last, index
			return
		}
	}
	s.chain, s.previous = int32(len(l.chains)), -1
	l.chains = append(l.chains, index)
}

// Has reports whether p holds an operation.
func (l *Log) Has(p Past, op int) bool {
	return op < p.floor.op || p.tips != nil && op < p.reach(l.segments[l.segmentOf(op)].chain).op
}

// HasChar reports whether p holds the insert of a character.
func (l *Log) HasChar(p Past, c fugue.Char) bool {
	return c < p.floor.char || p.tips != nil && c < p.reach(l.segmentOfChar(c).chain).char
}

// CountIn returns how many of a replica's operations p holds.
func (l *Log) CountIn(p Past, id uint64) int {
	r := l.replicas[id]
	if r == nil {
		return 0
	}
	last := lastWhere(len(r.segments), func(i int) bool { return l.Has(p, l.segments[r.segments[i]].start.op) })
	if last < 0 {
		return r.forgotten.ops
	}
	i := int(r.segments[last])
	return l.segments[i].seq + l.split(p, i) - l.segments[i].start.op
}

// split returns the index of the first operation of a segment that p lacks, or
// the segment's end.
func (l *Log) split(p Past, segment int) int {
	s := &l.segments[segment]
	return min(max(s.start.op, p.reach(s.chain).op), l.endOf(segment).op)
}

// A Stretch is the operations with indexes in [From, To), all in one segment.
type Stretch struct{ From, To int }

// Outside iterates over the operations that p lacks.
func (l *Log) Outside(p Past) iter.Seq[Stretch] { return l.Between(p, l.Now()) }

// Between iterates over the operations that to holds and from lacks, leaving
// out those of the cut.
func (l *Log) Between(from, to Past) iter.Seq[Stretch] {
	return func(yield func(Stretch) bool) {
		for i := max(l.segmentOf(from.floor.op), l.base.heads); i < len(l.segments); i++ {
			if s := (Stretch{l.split(from, i), l.split(to, i)}); s.From < s.To && !yield(s) {
				return
			}
		}
	}
}

// Common returns the heads of the operations that all the given sets hold.
func (l *Log) Common(pasts []Past) []int {
	var heads []int
	retired := map[int]bool{}
	for i := range l.segments {
		s, end := &l.segments[i], l.endOf(i).op
		for _, p := range pasts {
			end = min(end, l.split(p, i))
		}
		if end > s.start.op {
			heads = append(heads, end-1)
			for _, parent := range s.parents {
				retired[parent] = true
			}
		}
	}
	return slices.DeleteFunc(heads, func(op int) bool { return retired[op] })
}
