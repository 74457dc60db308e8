// Package weburl checks and spells URLs for use in HTML.
package weburl

import (
	"regexp"
	"strings"
)

// IsSafe reports whether url is relative or has a scheme on the allow-list.
// An image may also be a bitmap in a data URL, which is how editors paste one.
func IsSafe(url string, isImage bool) bool {
	end := strings.IndexAny(url, ":/?#")
	if end < 0 || url[end] != ':' {
		return true
	}
	// Anything odd before the colon fails to match, so it does not matter
	// which white space and control characters a browser would skip.
	switch strings.ToLower(url[:end]) {
	case "https", "http", "mailto", "tel", "sms", "ftp":
		return true
	case "data":
		return isImage && bitmap.MatchString(url[end:])
	}
	return false
}

var bitmap = regexp.MustCompile(`^:image/(png|jpeg|gif|webp|avif);base64,`)

// Encode percent-encodes the bytes that may not stand in a URL. It leaves a
// "%" as it is.
func Encode(url string) string {
	const hex = "0123456789ABCDEF"
	var b []byte
	done := 0
	for i := range len(url) {
		if c := url[i]; mustEncode(c) && !isHostBracket(url, i) {
			b = append(append(b, url[done:i]...), '%', hex[c>>4], hex[c&15])
			done = i + 1
		}
	}
	if b == nil {
		return url
	}
	return string(append(b, url[done:]...))
}

func mustEncode(c byte) bool {
	switch c {
	case '"', '<', '>', '\\', '^', '`', '{', '|', '}', '[', ']':
		return true
	}
	return c <= ' ' || c >= 0x7f
}

// isHostBracket reports whether url[i] is a bracket around an IPv6 address.
func isHostBracket(url string, i int) bool {
	const longest = len("https://[0000:0000:0000:0000:0000:0000:255.255.255.255]")
	if url[i] != '[' && url[i] != ']' || i > longest {
		return false
	}
	_, host, found := strings.Cut(url[:i+1], "//[")
	return found && !strings.ContainsAny(host, "/?#")
}
