package render

import (
	"strings"

	"github.com/descant-text/descant/internal/weburl"
)

// references holds what to write for the bytes that HTML would not read back.
var references = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\r': "&#13;", '\f': "&#12;", 0: "\uFFFD"}

// needsReference is references in a form that is quicker to scan with.
var needsReference = func() (table [256]uint8) {
	for c, reference := range references {
		table[c] = uint8(len(reference))
	}
	return table
}()

func appendEscaped(b []byte, s string) []byte {
	t := &needsReference
	for i := 0; ; {
		for ; i+8 <= len(s); i += 8 {
			if w := s[i : i+8]; t[w[0]]|t[w[1]]|t[w[2]]|t[w[3]]|t[w[4]]|t[w[5]]|t[w[6]]|t[w[7]] != 0 {
				break
			}
		}
		for i < len(s) && t[s[i]] == 0 {
			i++
		}
		if i == len(s) {
			return append(b, s...)
		}
		b = append(append(b, s[:i]...), references[s[i]]...)
		s, i = s[i+1:], 0
	}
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
