package grow

// A Lease says how long to keep pooled lists. A sync.Pool drops only what lies
// idle, so a stream of small jobs would keep the memory of one large job for ever.
type Lease struct{ wasted int }

const (
	smallLists = 1 << 12 // items; so few are always kept
	leaseJobs  = 1 << 16 // more than the keys relayed between two saves
)

// Renew takes how many items a job used, and reports whether lists of such a
// capacity should go back to their pool: not after many far smaller jobs in a row.
func (l *Lease) Renew(used, capacity int) bool {
	if capacity <= smallLists || used >= capacity/8 {
		l.wasted = 0
		return true
	}
	l.wasted++
	return l.wasted < leaseJobs
}
