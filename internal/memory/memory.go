// Package memory measures the heap, for tests and benchmarks.
package memory

import "runtime"

// Allocated returns the bytes that the process has allocated so far.
func Allocated() int64 { return int64(stats().TotalAlloc) }

// Live returns the bytes of reachable objects.
func Live() int {
	runtime.GC()
	runtime.GC() // a sync.Pool lets go only in the second collection
	return int(stats().HeapAlloc)
}

func stats() (s runtime.MemStats) {
	runtime.ReadMemStats(&s)
	return s
}
