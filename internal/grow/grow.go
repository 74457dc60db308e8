// Package grow grows slices that are only ever appended to.
package grow

// Double makes room in s for n more elements. Append alone grows a long slice
// by a quarter at a time, and so copies it five times over.
func Double[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(2*len(s), len(s)+n+n/16, 4)), s...)
}
