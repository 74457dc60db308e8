package commonmark

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// ScanEscape reads the backslash escape or character reference at the start
// of s (sections 2.4 and 2.5). Its size is zero if there is none.
func ScanEscape(s string) (text string, size int) {
	switch {
	case len(s) < 2:
		return "", 0
	case s[0] == '\\' && util.IsPunct(s[1]):
		return s[1:2], 2
	case s[0] != '&':
		return "", 0
	}
	end := 2 + span(s[2:], isAlphanumeric)
	if !strings.HasPrefix(s[end:], ";") {
		return "", 0
	}
	if s[1] != '#' {
		if entity, ok := util.LookUpHTML5EntityByName(s[1:end]); ok {
			return string(entity.Characters), end + 1
		}
		return "", 0
	}
	digits, base, most := s[2:end], 10, 7
	if digits != "" && digits[0]|0x20 == 'x' {
		digits, base, most = digits[1:], 16, 6
	}
	code, err := strconv.ParseInt(digits, base, 32)
	if err != nil || len(digits) > most {
		return "", 0
	}
	if code == 0 {
		code = utf8.RuneError
	}
	return string(rune(code)), end + 1
}

// Unescape decodes the backslash escapes and character references in s.
func Unescape(s string) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	var b strings.Builder
	for s != "" {
		text, size := ScanEscape(s)
		if size == 0 {
			text, size = s[:1], 1
		}
		b.WriteString(text)
		s = s[size:]
	}
	return b.String()
}
