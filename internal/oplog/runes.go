package oplog

import "math/bits"

// continuations returns how many of the first eight bytes of valid UTF-8 do
// not start a code point.
func continuations[T string | []byte](t T) int {
	_ = t[7]
	word := uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
		uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
	return bits.OnesCount64(word & ^(word << 1) & 0x8080808080808080)
}

func isContinuation(b byte) bool { return b&0xc0 == 0x80 }

// RuneCount is utf8.RuneCount for valid UTF-8, eight bytes at a time.
func RuneCount[T string | []byte](text T) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		n -= continuations(text)
	}
	for i := range len(text) {
		if isContinuation(text[i]) {
			n--
		}
	}
	return n
}

// RuneOffset returns the offset of the nth code point of valid UTF-8, or its
// length if it has no more than n.
func RuneOffset[T string | []byte](text T, n int) int {
	offset := 0
	for ; n >= 8 && offset+8 <= len(text); offset += 8 {
		n -= 8 - continuations(text[offset:])
	}
	for ; offset < len(text); offset++ {
		if !isContinuation(text[offset]) {
			if n == 0 {
				break
			}
			n--
		}
	}
	return offset
}
