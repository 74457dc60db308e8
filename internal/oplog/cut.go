package oplog

import (
	"maps"
	"slices"
)

// Forget starts a snapshot of the cut with the given heads: what must remain of
// its replicas. It sorts the other operations of p into stragglers and the rest.
func (l *Log) Forget(heads []Index, p Past) (s *Snapshot, stragglers, rest []Stretch) {
	s, cut := new(Snapshot), l.PastOf(heads)
	for _, id := range slices.Sorted(maps.Keys(l.replicas)) {
		r, n := l.replicas[id], l.CountIn(cut, id)
		if n == 0 {
			continue
		}
		meta := l.base.metaOf(id)
		if i := l.segmentOfSeq(r, n-1); i >= 0 {
			meta = l.segments[r.segments[i]].meta
		}
		s.Replicas = append(s.Replicas, Forgotten{Holding{id, n, l.digestOf(r, n)}, l.progressAt(id, n).chars, meta.Author})
	}
	for _, head := range heads {
		stamp := l.stampOf(l.placeOf(head))
		s.Heads = append(s.Heads, Head{stamp.Replica, stamp.Lamport})
	}
	for stretch := range l.Between(cut, p) {
		if seen := l.Before(stretch.From); slices.ContainsFunc(heads, func(head Index) bool { return !l.Has(seen, head) }) {
			stragglers = append(stragglers, stretch)
			s.Stragglers = append(s.Stragglers, Straggler{Lamport: l.stampOf(l.placeOf(stretch.From)).Lamport})
		} else {
			rest = append(rest, stretch)
		}
	}
	return s, stragglers, rest
}

// Before returns what the author of an operation had seen.
func (l *Log) Before(op Index) Past {
	if s := &l.segments[l.segmentOf(op)]; s.start.op == op {
		return l.seenBy(s)
	}
	return l.PastOf([]Index{op - 1})
}
