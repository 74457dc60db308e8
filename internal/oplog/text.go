package oplog

import (
	"iter"
	"unicode/utf8"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
)

const block = 64

// Text holds the characters of a log as UTF-8, in the order of their numbers.
// A byte that is never read stands for [fugue.Start].
type Text struct {
	bytes []byte
	chars int
	// blocks holds the offset of every 64th character, once some character
	// takes more than a byte.
	blocks []int32
}

// reset replaces the text with valid UTF-8 of so many characters, which it keeps.
func (t *Text) reset(text []byte, chars int) {
	*t = Text{bytes: text}
	t.index(0, chars)
}

// Append adds valid UTF-8 of so many characters.
func (t *Text) Append(text []byte, chars int) {
	from := len(t.bytes)
	grow.Reserve(&t.bytes, len(text))
	if t.bytes = t.bytes[:from+len(text)]; len(text) > 0 && &text[0] != &t.bytes[from] {
		copy(t.bytes[from:], text)
	}
	if t.blocks == nil && chars == len(text) || t.chars+chars <= len(t.blocks)*block {
		t.chars += chars
	} else {
		t.index(from, chars)
	}
}

// Room returns an empty buffer with a capacity in a range, for text that is to
// be appended next. Append then has nothing to copy.
func (t *Text) Room(least, most int) []byte {
	grow.Reserve(&t.bytes, least)
	return t.bytes[len(t.bytes):len(t.bytes):min(cap(t.bytes), len(t.bytes)+most)]
}

// index takes in the characters from an offset on.
func (t *Text) index(from, chars int) {
	total := t.chars + chars
	if t.blocks == nil && total < len(t.bytes) {
		t.blocks, t.chars, from = make([]int32, 0, total/block+1), 0, 0
	}
	if t.blocks != nil {
		rest := NewCutter(t.bytes[from:])
		for c := len(t.blocks) * block; c < total; c += block {
			from += len(rest.Cut(c - t.chars))
			t.blocks, t.chars = append(t.blocks, int32(from)), c
		}
	}
	t.chars = total
}

func (t *Text) offset(c int) int {
	switch {
	case t.blocks == nil:
		return c
	case c == t.chars:
		return len(t.bytes)
	}
	i := c / block
	start := int(t.blocks[i])
	if i+1 < len(t.blocks) && int(t.blocks[i+1]) == start+block {
		return start + c%block
	}
	return start + RuneOffset(t.bytes[start:], c%block)
}

// offsets is offset for two characters. Mostly only ASCII lies near them.
func (t *Text) offsets(first, end int) (from, to int) {
	if i, j := uint(first)/block, uint(end)/block+1; j < uint(len(t.blocks)) && uint(t.blocks[j]-t.blocks[i]) == (j-i)*block {
		extra := int(t.blocks[i]) - int(i)*block
		return first + extra, end + extra
	}
	return t.offset(first), t.offset(end)
}

// Slice returns n characters from first on. Callers must not change them.
func (t *Text) Slice(first fugue.Char, n int32) []byte {
	from, to := int(first), int(first)+int(n)
	if t.blocks != nil {
		from, to = t.offsets(from, to)
	}
	return t.bytes[from:to]
}

// IsNewline reports whether c is a newline.
func (t *Text) IsNewline(c fugue.Char) bool { return t.bytes[t.offset(int(c))] == '\n' }

// Wide iterates over the characters from c on that take two UTF-16 units.
func (t *Text) Wide(from fugue.Char) iter.Seq[fugue.Char] {
	return func(yield func(fugue.Char) bool) {
		for c := int(from); c < t.chars && t.blocks != nil; {
			end := min(c-c%block+block, t.chars)
			text := t.bytes[t.offset(c):t.offset(end)]
			for ; len(text) > end-c; c++ { // the rest is ASCII otherwise
				_, size := utf8.DecodeRune(text)
				if text = text[size:]; size == 4 && !yield(fugue.Char(c)) {
					return
				}
			}
			c = end
		}
	}
}

func (t *Text) truncate(end fugue.Char) {
	if int(end) >= t.chars {
		return
	}
	t.bytes, t.chars = t.bytes[:t.offset(int(end))], int(end)
	if t.blocks != nil {
		t.blocks = t.blocks[:(t.chars+block-1)/block]
	}
}
