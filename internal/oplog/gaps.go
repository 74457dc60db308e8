package oplog

import "slices"

// A Gap is the operations of a replica with sequence numbers in [From, To).
type Gap struct {
	Replica  uint64
	From, To int
}

// Gaps returns what the waiting updates need that is neither in the log nor waiting.
//
// That is the room between the ranges over which they spread. Those are kept
// joined, so a caller that asks after each update pays for the gaps, not for the
// whole queue.
func (q *Queue) Gaps(l *Log) (gaps []Gap) {
	if q.spread == nil {
		for _, w := range q.updates {
			q.spread = appendSpread(q.spread, w)
		}
	}
	q.spread = joinRanges(q.spread)
	for i, r := range q.spread {
		from := l.Count(r.Replica)
		if i > 0 && q.spread[i-1].Replica == r.Replica {
			from = max(from, q.spread[i-1].To)
		}
		if from < r.From {
			gaps = append(gaps, Gap{r.Replica, from, r.From})
		}
	}
	return gaps
}

// appendSpread appends the range of each change of an update, and an empty one
// just after each parent.
func appendSpread(ranges []Gap, w *Waiting) []Gap {
	for i := range w.Changes {
		c := &w.Changes[i]
		ranges = append(ranges, Gap{c.Replica, c.Seq, c.Seq + c.Len()})
		for _, parent := range c.Parents {
			ranges = append(ranges, Gap{parent.Replica, parent.Seq + 1, parent.Seq + 1})
		}
	}
	return ranges
}

// joinRanges sorts ranges and joins those that touch. It keeps an empty one only
// if it is the last of its replica.
func joinRanges(ranges []Gap) []Gap {
	slices.SortFunc(ranges, func(a, b Gap) int { return ID{a.Replica, a.From}.Compare(ID{b.Replica, b.From}) })
	joined := ranges[:0]
	for _, r := range ranges {
		switch last := len(joined) - 1; {
		case last >= 0 && joined[last].Replica == r.Replica && joined[last].From == joined[last].To:
			joined[last] = r
		case last >= 0 && joined[last].Replica == r.Replica && joined[last].To >= r.From:
			joined[last].To = max(joined[last].To, r.To)
		default:
			joined = append(joined, r)
		}
	}
	return joined
}
