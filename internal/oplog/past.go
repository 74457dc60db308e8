package oplog

import (
	"cmp"
	"iter"
	"slices"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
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

// A chain is a line of descent through segments.
type chain struct {
	last  int32 // its last segment
	reach point // zero, except while ancestry works out a Past
}

// reach returns the point before which p holds all of a chain.
func (p Past) reach(chain int32) point {
	if i := lastWhere(len(p.tips), func(i int) bool { return p.tips[i].chain <= chain }); i >= 0 && p.tips[i].chain == chain {
		return p.tips[i].end
	}
	return p.floor
}

// Floor returns the index of the first operation that p lacks.
func (p Past) Floor() Index { return p.floor.op }

// Now returns the set of all operations.
func (l *Log) Now() Past { return Past{floor: l.next} }

// PastOf returns the given operations, which are ascending, and their ancestors.
func (l *Log) PastOf(heads []Index) Past {
	p, _ := l.ancestry(l.appendPlaces(make([]place, 0, 4), heads), nil)
	return p
}

// ancestry is PastOf with the tips in an empty buffer. It also returns those of
// the operations that another of them descends from, in descending order.
func (l *Log) ancestry(heads []place, tips []tip) (p Past, redundant []place) {
	if l.areHeads(heads) {
		return l.Now(), nil
	}
	floor := point{0, l.base.chars}
	include := func(t tip) {
		reach := &l.chains[t.chain].reach
		if reach.op == 0 {
			tips = append(tips, t)
		}
		if t.end.op > reach.op {
			*reach = t.end
		}
	}
	for _, head := range slices.Backward(heads) {
		s := &l.segments[head.segment]
		if head.op < max(floor.op, l.chains[s.chain].reach.op) {
			redundant = append(redundant, head)
			continue
		}
		end := l.pointIn(int(head.segment), head.op+1)
		if len(heads) == 1 && s.floor == s.start {
			return Past{floor: end}, nil
		}
		if s.floor.op > floor.op {
			floor = s.floor
		}
		for _, t := range l.seenBy(s).tips {
			include(t)
		}
		include(tip{s.chain, end})
	}
	return l.gather(l.raise(floor, tips), tips), redundant
}

// An ascent records that some tips hold all the operations between two floors.
type ascent struct {
	from, to point
	tips     []tip
}

// raise moves a floor up to the first operation that its chain does not reach,
// given a tip of each chain that has a reach.
//
// While branches stay unmerged, each version starts from the floor at which they
// forked. So it remembers the last long way up, and goes on from there if it can.
func (l *Log) raise(from point, tips []tip) point {
	const long = 16 // segments
	last, floor := &l.recent.ascent, from
	isLacking := func(t tip) bool { return l.chains[t.chain].reach.op < min(t.end.op, last.to.op) }
	if last.from.op <= from.op && from.op < last.to.op && !slices.ContainsFunc(last.tips, isLacking) {
		floor = last.to
	}
	first := l.segmentOf(floor.op)
	i := first
	for ; floor.op < l.next.op; i++ {
		reach, end := l.chains[l.segments[i].chain].reach, l.endOf(i)
		if reach.op < end.op {
			if reach.op > floor.op {
				floor = reach
			}
			break
		}
		floor = end
	}
	if i-first > long {
		last.from, last.to, last.tips = from, floor, last.tips[:0]
		for _, t := range tips {
			last.tips = append(last.tips, tip{t.chain, l.chains[t.chain].reach})
		}
	}
	return floor
}

// gather makes a Past of the reach of some chains, and clears that.
func (l *Log) gather(floor point, tips []tip) Past {
	beyond := tips[:0]
	for _, t := range tips {
		reach := &l.chains[t.chain].reach
		if reach.op > floor.op {
			beyond = append(beyond, tip{t.chain, *reach})
		}
		*reach = point{}
	}
	if len(beyond) > 1 {
		slices.SortFunc(beyond, func(a, b tip) int { return cmp.Compare(a.chain, b.chain) })
	}
	return Past{floor, beyond}
}

// enchain puts the next segment at the end of a chain that it descends from, or
// else starts a chain with it.
func (l *Log) enchain(past Past) (number, previous int32) {
	index := int32(len(l.segments))
	for _, t := range past.tips {
		if c := &l.chains[t.chain]; l.endOf(int(c.last)) == t.end {
			previous, c.last = c.last, index
			return t.chain, previous
		}
	}
	l.chains = append(grow.Double(l.chains, 1), chain{last: index})
	return int32(len(l.chains) - 1), -1
}

// Has reports whether p holds an operation.
func (l *Log) Has(p Past, op Index) bool {
	return op < p.floor.op || len(p.tips) > 0 && op < p.reach(l.segments[l.segmentOf(op)].chain).op
}

// HasChar reports whether p holds the insert of a character.
func (l *Log) HasChar(p Past, c fugue.Char) bool {
	if c < p.floor.char || len(p.tips) == 0 {
		return c < p.floor.char
	}
	l.recent.segment = l.segmentOfChar(c, l.recent.segment)
	return c < p.reach(l.segments[l.recent.segment].chain).char
}

// CountIn returns how many of a replica's operations p holds.
func (l *Log) CountIn(p Past, id uint64) int {
	r := l.find(id)
	if r == nil {
		return 0
	}
	last := lastWhere(len(r.segments), func(i int) bool { return l.Has(p, l.segments[r.segments[i]].start.op) })
	if last < 0 {
		return r.forgotten.ops
	}
	i := int(r.segments[last])
	return l.segments[i].seq + int(l.split(p, i)-l.segments[i].start.op)
}

// holdsAll reports whether p holds every operation of a replica, which may be nil.
func (l *Log) holdsAll(p Past, r *replica) bool {
	if r == nil || len(r.segments) == 0 {
		return true
	}
	last := int(r.segments[len(r.segments)-1])
	return p.reach(l.segments[last].chain).op >= l.endOf(last).op
}

// split returns the index of the first operation of a segment that p lacks, or
// the segment's end.
func (l *Log) split(p Past, segment int) Index {
	s, reach := &l.segments[segment], p.floor
	if len(p.tips) > 0 {
		reach = p.reach(s.chain)
	}
	return min(max(s.start.op, reach.op), l.endOf(segment).op)
}

// A Stretch is the operations with indexes in [From, To), all in one segment.
type Stretch struct{ From, To Index }

// Outside iterates over the operations that p lacks, leaving out those of the cut.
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
func (l *Log) Common(pasts []Past) []Index {
	var heads []Index
	retired := map[Index]bool{}
	for i := range l.segments {
		s, end := &l.segments[i], l.endOf(i).op
		for _, p := range pasts {
			end = min(end, l.split(p, i))
		}
		if end > s.start.op {
			heads = append(heads, end-1)
			for _, parent := range l.parentsOf(s) {
				retired[parent.op] = true
			}
		}
	}
	return slices.DeleteFunc(heads, func(op Index) bool { return retired[op] })
}
