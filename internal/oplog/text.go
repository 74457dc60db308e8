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

// Reset replaces the text with valid UTF-8, which it keeps.
func (t *Text) Reset(text []byte) {
	*t = Text{bytes: text}
	t.index(0, RuneCount(text))
}

// Append adds valid UTF-8 of so many characters.
func (t *Text) Append(text string, chars int) { appendText(t, text, chars) }

func appendText[T string | []byte](t *Text, text T, chars int) {
	from := len(t.bytes)
	t.bytes = append(grow.Double(t.bytes, len(text)), text...)
	t.index(from, chars)
}

// AppendASCII adds one character.
func (t *Text) AppendASCII(c byte) {
	if t.blocks != nil && t.chars%block == 0 {
		t.blocks = append(t.blocks, int32(len(t.bytes)))
	}
	t.bytes = append(grow.Double(t.bytes, 1), c)
	t.chars++
}

// index takes in the characters from an offset on.
func (t *Text) index(from, chars int) {
	total := t.chars + chars
	if t.blocks == nil && total < len(t.bytes) {
		t.blocks, t.chars, from = make([]int32, 0, total/block+1), 0, 0
	}
	if t.blocks != nil {
		for c := len(t.blocks) * block; c < total; c += block {
			from += RuneOffset(t.bytes[from:], c-t.chars)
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

// Slice returns n characters from first on. Callers must not change them.
func (t *Text) Slice(first fugue.Char, n int32) []byte {
	return t.bytes[t.offset(int(first)):t.offset(int(first)+int(n))]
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
