package oplog

import (
	"cmp"
	"container/heap"
	"errors"
	"maps"
	"slices"
)

// A Queue holds updates that arrived before their parents, and hands each back
// whole. Two updates can each hold a parent of the other, so it tracks their
// changes one by one and may hand back several together. The zero Queue is empty.
type Queue struct {
	updates map[uint64]*Waiting // by fingerprint
	byNeed  map[uint64]*waiters // by the replica that they wait for
	stalled []member            // these lack nothing, but the rest of their update does
	// reviewed is set while nothing has come that could complete a stalled update.
	reviewed bool
	spread   []Gap // see Gaps; nil until that is called, and after an update has left
	size     int
}

// Waiting is an update in a Queue.
type Waiting struct {
	Changes     []Change
	fingerprint uint64
	size        int
}

// NewWaiting copies an update for a Queue.
func NewWaiting(changes []Change) *Waiting {
	w := &Waiting{Changes: cloneChanges(changes)}
	for i := range changes {
		// The digest is cut short, since a few bytes can claim millions of deletes.
		c := &changes[i]
		w.fingerprint += hashOp(c.Seq, Join, CharID{c.Replica, int32(c.Len())}, c.digest(4096+len(c.Text)))
		w.size += c.Size()
	}
	return w
}

// A member is one change of a waiting update.
type member struct {
	*Change
	update *Waiting
	need   int // the sequence number that it waits for
}

// waiters is a heap, with the earliest need first.
type waiters []member

func (w waiters) Len() int           { return len(w) }
func (w waiters) Less(i, j int) bool { return w[i].need < w[j].need }
func (w waiters) Swap(i, j int)      { w[i], w[j] = w[j], w[i] }
func (w *waiters) Push(x any)        { *w = append(*w, x.(member)) }
func (w *waiters) Pop() any {
	last := (*w)[len(*w)-1]
	*w = (*w)[:len(*w)-1]
	return last
}

// Size estimates the bytes that the waiting updates take in memory.
func (q *Queue) Size() int { return q.size }

// Awaits reports whether a replica's next operations may let an update go on.
func (q *Queue) Awaits(replica uint64) bool { return q.byNeed[replica] != nil }

// Add makes an update wait, unless it already does. It reports false if the
// queue would then be larger than limit.
func (q *Queue) Add(w *Waiting, l *Log, limit int) bool {
	if q.updates[w.fingerprint] != nil {
		return true
	}
	if q.size+w.size > limit {
		return false
	}
	if q.updates == nil {
		q.updates, q.byNeed = map[uint64]*Waiting{}, map[uint64]*waiters{}
	}
	q.updates[w.fingerprint], q.size = w, q.size+w.size
	if q.spread != nil {
		q.spread = appendSpread(q.spread, w)
	}
	for i := range w.Changes {
		q.park(member{Change: &w.Changes[i], update: w}, l)
	}
	return true
}

func (q *Queue) remove(w *Waiting) {
	if q.updates[w.fingerprint] == w {
		delete(q.updates, w.fingerprint)
		q.size, q.spread = q.size-w.size, nil
	}
}

func (q *Queue) park(m member, l *Log) {
	q.reviewed = false
	if !q.waits(m, l.Count) {
		q.stalled = append(q.stalled, m)
	}
}

// waits files a change under what it lacks, if anything.
func (q *Queue) waits(m member, count func(uint64) int) bool {
	need, lacks := m.lacks(count)
	if lacks {
		if m.need = need.Seq; q.byNeed[need.Replica] == nil {
			q.byNeed[need.Replica] = new(waiters)
		}
		heap.Push(q.byNeed[need.Replica], m)
	}
	return lacks
}

// release moves to a list the changes that waited for a replica to reach a count.
func (q *Queue) release(list []member, replica uint64, count int) []member {
	for w := q.byNeed[replica]; w != nil && (*w)[0].need < count; w = q.byNeed[replica] {
		if list = append(list, heap.Pop(w).(member)); w.Len() == 0 {
			delete(q.byNeed, replica)
		}
	}
	return list
}

// A forecast is the counts that a log would have with some more changes.
type forecast struct {
	log    *Log
	counts map[uint64]int
}

func (f forecast) count(replica uint64) int { return max(f.counts[replica], f.log.Count(replica)) }

func (f forecast) add(c *Change) { f.counts[c.Replica] = max(f.counts[c.Replica], c.Seq+c.Len()) }

// Drain passes apply every update that can be applied, given what the log has
// gained since an earlier state. The changes of one call are whole updates, in
// causal order. If apply fails it must leave the log as it was, and name the
// change at fault, whose update is then passed to refuse and dropped.
func (q *Queue) Drain(l *Log, since Past, apply func([]Change) (fault int, err error), refuse func(*Waiting, error)) {
	for again := q.size > 0; again; {
		ready := q.whole(q.unblocked(l, since), l)
		since, again, q.reviewed = l.Now(), len(ready) > 0, true
		for len(ready) > 0 {
			var batch []member
			batch, ready = cutBatch(ready)
			changes := make([]Change, len(batch))
			for i, m := range batch {
				changes[i] = *m.Change
			}
			fault, err := apply(changes)
			if err != nil && !errors.Is(err, ErrEarly) { // it is early again if its parent was just refused
				q.remove(batch[fault].update)
				refuse(batch[fault].update, err)
			}
			for _, m := range batch {
				if err == nil {
					q.remove(m.update)
				} else if q.updates[m.update.fingerprint] == m.update {
					q.park(m, l)
				}
			}
		}
	}
}

// unblocked takes out, in causal order, the changes that could be applied one by one.
func (q *Queue) unblocked(l *Log, since Past) (order []member) {
	pending := q.stalled
	for s := range l.Outside(since) {
		replica := l.ID(s.From).Replica
		pending = q.release(pending, replica, l.Count(replica))
	}
	if q.reviewed && len(pending) == len(q.stalled) {
		return nil
	}
	q.stalled = nil
	for f := (forecast{l, map[uint64]int{}}); len(pending) > 0; {
		m := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !q.waits(m, f.count) {
			f.add(m.Change)
			order, pending = append(order, m), q.release(pending, m.Replica, f.count(m.Replica))
		}
	}
	return order
}

// whole puts back the changes of updates that are not all there, and the changes
// that depend on those.
func (q *Queue) whole(order []member, l *Log) []member {
	for n := -1; n != len(order) && len(order) > 0; {
		n = len(order)
		present, f := map[*Waiting]int{}, forecast{l, map[uint64]int{}}
		for _, m := range order {
			present[m.update]++
		}
		order = slices.DeleteFunc(order, func(m member) bool {
			if _, lacks := m.lacks(f.count); lacks || present[m.update] < len(m.update.Changes) {
				q.park(m, l)
				return true
			}
			f.add(m.Change)
			return false
		})
	}
	return order
}

// cutBatch takes off the shortest prefix that is made of whole updates.
func cutBatch(order []member) (batch, rest []member) {
	started, n := map[*Waiting]bool{}, 0
	for i := 0; i == 0 || i < n; i++ {
		if w := order[i].update; !started[w] {
			started[w], n = true, n+len(w.Changes)
		}
	}
	return order[:n], order[n:]
}

// Updates returns the waiting updates in order of their first ids.
func (q *Queue) Updates() []*Waiting {
	if q.size == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Values(q.updates), func(a, b *Waiting) int {
		return cmp.Or(a.Changes[0].Compare(b.Changes[0].ID), cmp.Compare(a.fingerprint, b.fingerprint))
	})
}
