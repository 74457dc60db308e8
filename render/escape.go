package render

import (
	"encoding/binary"
	"strings"

	"github.com/descant-text/descant/internal/weburl"
)

// references holds what to write for the bytes that HTML would not read back.
var references = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\r': "&#13;", '\f': "&#12;", 0: "\uFFFD"}

// plainPrefix returns the length of a prefix of s that can be written as it
// is: it has no byte that needs a reference, no tab and no two spaces together.
// It stops a little short of the first of those. Rendering is mostly this scan,
// so it takes the bytes a word at a time.
func plainPrefix(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	below := func(w, n uint64) uint64 { return (w - n*ones) & ^w & highs } // not zero if a byte is below n
	for i := 0; ; i += 7 {                                                 // words overlap, so that each pair of bytes is in one
		var w uint64
		switch {
		case i+8 <= len(s):
			w = binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		case len(s) >= 8:
			w = binary.LittleEndian.Uint64([]byte(s[len(s)-8:]))
		default:
			word := [8]byte([]byte("........"))
			copy(word[:], s)
			w = binary.LittleEndian.Uint64(word[:])
		}
		spaces := w ^ ' '*ones
		quoteOrAmpersand, angle := (w|4*ones)^'&'*ones, (w|2*ones)^'>'*ones
		if below(w, ' ')|below(quoteOrAmpersand, 1)|below(angle, 1)|below(spaces|spaces>>8|1<<56, 1) != 0 {
			return i
		}
		if i+8 >= len(s) {
			return len(s)
		}
	}
}

func appendEscaped(b []byte, s string) []byte {
	if s == "" {
		return b
	}
	done := 0
	for i := plainPrefix(s); i < len(s); i++ {
		if reference := references[s[i]]; reference != "" {
			b, done = append(append(b, s[done:i]...), reference...), i+1
		}
	}
	return append(b, s[done:]...)
}

func appendAttribute(b []byte, name, value string) []byte {
	b = append(append(append(b, ' '), name...), `="`...)
	return append(appendEscaped(b, value), '"')
}

// url returns the URL to write, and whether it may be written.
func (o *options) url(url string, isImage bool) (string, bool) {
	if o.rewrite != nil {
		url = o.rewrite(url)
	}
	return url, o.unsafe || weburl.IsSafe(strings.TrimSpace(url), isImage)
}

// appendURL writes the URL of a link or an image. Where that takes
// percent-encoding, it also writes the author's spelling, so that saving the
// HTML unchanged is no edit.
func appendURL(b []byte, name, url string) []byte {
	encoded := weburl.Encode(strings.TrimSpace(url))
	if b = appendAttribute(b, name, encoded); encoded != url {
		b = appendAttribute(b, "data-url", url)
	}
	return b
}

// appendChecked writes an attribute, unless it holds a URL that is not allowed.
func (o *options) appendChecked(b []byte, element, name, value string) []byte {
	switch name {
	case "href", "src", "cite", "poster", "action", "formaction", "data":
		url, ok := o.url(strings.TrimSpace(value), element == "img")
		if !ok {
			return b
		}
		value = weburl.Encode(url)
	}
	return appendAttribute(b, name, value)
}
