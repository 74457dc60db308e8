package commonmark

import (
	"iter"
	"strings"
)

// A Tag is an HTML start or end tag, in the strict form that CommonMark
// accepts (section 6.6).
type Tag struct {
	Name        string // in lower case
	IsEnd       bool
	SelfClosing bool
	Size        int // in bytes

	attributes string
}

// ScanTag reads the tag at the start of s.
func ScanTag(s string) (tag Tag, ok bool) {
	rest, ok := strings.CutPrefix(s, "<")
	rest, tag.IsEnd = strings.CutPrefix(rest, "/")
	if !ok || rest == "" || !isLetter(rest[0]) {
		return Tag{}, false
	}
	n := span(rest, func(c byte) bool { return isAlphanumeric(c) || c == '-' })
	tag.Name, rest = strings.ToLower(rest[:n]), rest[n:]
	attributes := rest
	for more := !tag.IsEnd; more; {
		_, _, rest, more = cutAttribute(rest)
	}
	tag.attributes = attributes[:len(attributes)-len(rest)]
	rest = skipSpace(rest)
	if !tag.IsEnd {
		rest, tag.SelfClosing = strings.CutPrefix(rest, "/")
	}
	rest, ok = strings.CutPrefix(rest, ">")
	tag.Size = len(s) - len(rest)
	return tag, ok
}

// Attributes iterates over names, in lower case, and values, with their
// character references still undecoded.
func (t Tag) Attributes() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for s := t.attributes; s != ""; {
			name, value, rest, _ := cutAttribute(s)
			if !yield(strings.ToLower(name), value) {
				return
			}
			s = rest
		}
	}
}

// cutAttribute removes white space and an attribute from the start of s.
func cutAttribute(s string) (name, value, rest string, ok bool) {
	rest = skipSpace(s)
	if len(rest) == len(s) || rest == "" || !isLetter(rest[0]) && rest[0] != '_' && rest[0] != ':' {
		return "", "", s, false
	}
	n := span(rest, func(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '.' || c == ':' || c == '-' })
	name, rest = rest[:n], rest[n:]
	after, hasValue := strings.CutPrefix(skipSpace(rest), "=")
	if !hasValue {
		return name, "", rest, true
	}
	if after = skipSpace(after); after != "" && (after[0] == '"' || after[0] == '\'') {
		value, rest, ok = strings.Cut(after[1:], after[:1])
	} else {
		n = span(after, func(c byte) bool { return c > ' ' && strings.IndexByte("\"'=<>`", c) < 0 })
		value, rest, ok = after[:n], after[n:], n > 0
	}
	if !ok {
		return "", "", s, false
	}
	return name, value, rest, true
}

// Terminator returns the text that ends the comment, processing instruction,
// CDATA section or declaration at the start of s, or "" if none starts there.
// The terminator may begin as early as the third byte, as in <!-->.
func Terminator(s string) string {
	switch {
	case strings.HasPrefix(s, "<!--"):
		return "-->"
	case strings.HasPrefix(s, "<?"):
		return "?>"
	case strings.HasPrefix(s, "<![CDATA["):
		return "]]>"
	case len(s) > 2 && s[:2] == "<!" && isLetter(s[2]):
		return ">"
	}
	return ""
}

// span returns the length of the prefix of s whose bytes all satisfy in.
func span(s string, in func(byte) bool) int {
	for i := range len(s) {
		if !in(s[i]) {
			return i
		}
	}
	return len(s)
}

func skipSpace(s string) string { return s[span(s, isSpace):] }

func isSpace(c byte) bool        { return c == ' ' || c == '\t' || c == '\n' }
func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
