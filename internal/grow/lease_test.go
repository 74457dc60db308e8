package grow

import "testing"

func TestALeaseEndsOnlyAfterManySmallJobsInARow(t *testing.T) {
	const large = 1 << 20
	var l Lease
	for i := range 3 * leaseJobs {
		used := 1
		if i%(leaseJobs/2) == 0 {
			used = large
		}
		if !l.Renew(used, large) {
			t.Fatalf("job %d dropped lists that large jobs still use", i)
		}
	}
	kept := true
	for range leaseJobs {
		kept = l.Renew(1, large)
	}
	if kept {
		t.Error("small jobs keep large lists")
	}
}
