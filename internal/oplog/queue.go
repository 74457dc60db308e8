package oplog

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
)

// A Queue holds changes that arrived before their parents. The zero Queue is empty.
type Queue struct {
	byNeed  map[uint64]*waiters // by the replica that they wait for
	digests map[extent]uint64
	size    int
}

// An extent is the operations that a change covers.
type extent struct {
	ID
	n int
}

// fingerprint is a digest that costs no more than the change has bytes, however
// many deletes it claims.
func (c *Change) fingerprint() uint64 { return c.digest(4096 + len(c.Text)) }

type waiter struct {
	need   int // a sequence number
	change *Change
}

// waiters is a heap, with the earliest need first.
type waiters []waiter

func (w waiters) Len() int           { return len(w) }
func (w waiters) Less(i, j int) bool { return w[i].need < w[j].need }
func (w waiters) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }
func (w *waiters) Push(x any)        { *w = append(*w, x.(waiter)) }
func (w *waiters) Pop() any {
	last := (*w)[len(*w)-1]
	*w = (*w)[:len(*w)-1]
	return last
}

// Size estimates the bytes that the waiting changes take in memory.
func (q *Queue) Size() int { return q.size }

// Admit returns those of the early changes that are not yet waiting, and their
// size. It refuses one that can already be seen never to fit the log.
func (q *Queue) Admit(early []*Change, l *Log) (fresh []*Change, size int, err error) {
	for _, c := range early {
		if sum, waiting := q.digests[extent{c.ID, c.Len()}]; waiting {
			if sum != c.fingerprint() {
				return nil, 0, reused(c.Replica)
			}
			continue
		}
		for _, parent := range c.Parents {
			if r := l.replicas[parent.Replica]; r != nil && parent.Seq < r.ops && l.segmentOfSeq(r, parent.Seq) < 0 {
				return nil, 0, fmt.Errorf("%v %w", c.ID, ErrCompacted)
			}
		}
		fresh, size = append(fresh, c), size+c.Size()
	}
	return fresh, size, nil
}

// Add makes a change that was admitted wait, or returns false if it no longer
// lacks anything.
func (q *Queue) Add(c *Change, l *Log) bool {
	need, lacks := l.Lacks(c)
	if !lacks {
		return false
	}
	if q.byNeed == nil {
		q.byNeed, q.digests = map[uint64]*waiters{}, map[extent]uint64{}
	}
	if q.byNeed[need.Replica] == nil {
		q.byNeed[need.Replica] = new(waiters)
	}
	heap.Push(q.byNeed[need.Replica], waiter{need.Seq, c})
	q.digests[extent{c.ID, c.Len()}] = c.fingerprint()
	q.size += c.Size()
	return true
}

// Release removes and returns the changes that lack nothing now that the log
// has more operations by a replica.
func (q *Queue) Release(replica uint64, l *Log) (ready []*Change) {
	for w := q.byNeed[replica]; w != nil && (*w)[0].need < l.Count(replica); w = q.byNeed[replica] {
		c := heap.Pop(w).(waiter).change
		if w.Len() == 0 {
			delete(q.byNeed, replica)
		}
		delete(q.digests, extent{c.ID, c.Len()})
		q.size -= c.Size()
		if !q.Add(c, l) {
			ready = append(ready, c)
		}
	}
	return ready
}

// Changes returns the waiting changes in order of their ids.
func (q *Queue) Changes() []Change {
	var changes []Change
	for _, w := range q.byNeed {
		for _, waiter := range *w {
			changes = append(changes, *waiter.change)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Or(a.Compare(b.ID), cmp.Compare(a.Len(), b.Len())) })
	return changes
}

// A Gap is the operations of a replica with sequence numbers in [From, To).
type Gap struct {
	Replica  uint64
	From, To int
}

// Gaps returns what the waiting changes need that is neither in the log nor waiting.
func (q *Queue) Gaps(l *Log) []Gap {
	var gaps []Gap
	covered, needed := map[uint64]int{}, map[uint64]int{}
	reach := func(replica uint64, to int) {
		if from := max(covered[replica], l.Count(replica)); from < to {
			gaps = append(gaps, Gap{replica, from, to})
		}
	}
	for _, c := range q.Changes() {
		reach(c.Replica, c.Seq)
		covered[c.Replica] = max(covered[c.Replica], c.Seq+c.Len())
		for _, parent := range c.Parents {
			needed[parent.Replica] = max(needed[parent.Replica], parent.Seq+1)
		}
	}
	for replica, to := range needed {
		reach(replica, to)
	}
	slices.SortFunc(gaps, func(a, b Gap) int { return ID{a.Replica, a.From}.Compare(ID{b.Replica, b.From}) })
	return gaps
}
