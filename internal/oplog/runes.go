package oplog

import (
	"math/bits"
	"unicode/utf8"
)

const highBits = 0x8080808080808080

// word returns the first eight bytes of t, with one load.
func word[T string | []byte](t T) uint64 {
	_ = t[7]
	return uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
		uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
}

// continuations returns how many of eight bytes of valid UTF-8 do not start a code point.
func continuations(word uint64) int { return bits.OnesCount64(word & ^(word << 1) & highBits) }

// asciiPrefix returns the number of ASCII bytes that text starts with.
func asciiPrefix[T string | []byte](text T) int {
	rest := text
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

func isContinuation(b byte) bool { return b&0xc0 == 0x80 }

// RuneCount is utf8.RuneCount for valid UTF-8, eight bytes at a time.
func RuneCount[T string | []byte](text T) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		n -= continuations(word(text))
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
		n -= 8 - continuations(word(text[offset:]))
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

// A Cutter takes characters off the front of valid UTF-8. It looks at a stretch
// of ASCII just once, however many cuts fall within it.
type Cutter[T string | []byte] struct {
	text  T
	at    int
	ascii int  // the bytes from at up to here are ASCII
	short bool // a cut has gone past the end
}

// NewCutter returns a Cutter at the start of text.
func NewCutter[T string | []byte](text T) Cutter[T] { return Cutter[T]{text: text} }

// Cut returns the next n characters, or as many as there are.
func (c *Cutter[T]) Cut(n int) T {
	from := c.at
	if c.at += n; c.at > c.ascii {
		c.measure(from)
	}
	return c.text[from:c.at]
}

// measure corrects the end of a cut that may hold more than ASCII.
func (c *Cutter[T]) measure(from int) {
	rest, n := c.text[from:], c.at-from
	if c.ascii = from + asciiPrefix(rest); c.at > c.ascii {
		c.at = from + RuneOffset(rest, n)
		c.ascii, c.short = c.at, c.short || c.at == len(c.text) && RuneCount(rest) < n
	}
}

// Done reports whether the cuts have added up to exactly the text.
func (c *Cutter[T]) Done() bool { return c.at == len(c.text) && !c.short }
