// Package grow manages the memory of slices that are only ever appended to.
package grow

import "unsafe"

// Double makes room in s for n more elements. Append alone grows a long slice
// by a quarter at a time, and so copies it five times over.
func Double[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	grown := make([]T, max(2*len(s), len(s)+n+n/16, 4))
	copy(grown, s) // right after make, so that the compiler clears only the rest
	return grown[:len(s)]
}

// Finish returns text as a string without copying it, as a strings.Builder
// does. Nothing may change those bytes while the string is in use.
func Finish(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Reserve is Double in place. It leaves a slice with room untouched, which spares
// a hot path the garbage collector's write barrier.
func Reserve[T any](s *[]T, n int) {
	if len(*s)+n > cap(*s) {
		*s = Double(*s, n)
	}
}
