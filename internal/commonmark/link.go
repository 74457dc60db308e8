package commonmark

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/util"
)

const (
	maxLabel = 999 // set by section 6.3
	// MaxParentheses is the deepest nesting in a bare destination. The spec
	// allows a limit, and without one each "[a](b" would be read to the end.
	MaxParentheses = 32
)

// A Target is where a link leads, or what an image shows.
type Target struct{ URL, Title string }

// A bracket is a "[" or "![" that waits for its "]".
type bracket struct {
	token      int
	delimiters int  // how many were waiting when it was read
	nests      bool // it holds another bracket, so its text is no label
}

func (p *Parser) openBracket(at, size int) int {
	if label, n := ScanFootnote(p.src[at+size-1:]); p.Footnotes[label] {
		if size > 1 {
			return at + 1 // the "!" is text
		}
		return p.add(token{kind: footnoteRef, start: at, end: at + n, text: p.src[at : at+n]})
	}
	if n := len(p.brackets); n > 0 {
		p.brackets[n-1].nests = true
	}
	end := p.addText(at, at+size)
	p.brackets = append(p.brackets, bracket{token: len(p.tokens) - 1, delimiters: len(p.delimiters)})
	return end
}

func (p *Parser) closeBracket(at int) int {
	n := len(p.brackets) - 1
	if n < 0 {
		return at + 1
	}
	open := p.brackets[n]
	opener, holdsLink := p.tokens[open.token], open.token < p.lastLink
	p.brackets = p.brackets[:n]
	isImage := opener.text == "!["
	if holdsLink && !isImage {
		return at + 1
	}
	target, rest, ok := cutInlineTarget(p.src[at+1:])
	if !ok {
		text := p.src[opener.end:at]
		if open.nests {
			text = ""
		}
		if target, rest, ok = p.cutReference(text, p.src[at+1:]); !ok {
			return at + 1
		}
	}
	p.matchDelimiters(open.delimiters)
	end := p.add(token{kind: linkEnd, start: at, end: len(p.src) - len(rest), partner: open.token})
	t := &p.tokens[open.token]
	t.kind, t.target, t.partner = imageStart, target, len(p.tokens)-1
	if !isImage {
		t.kind, p.lastLink = linkStart, open.token
	}
	p.found(opener.start, at, 1)
	return end
}

// cutInlineTarget removes (destination "title") from the start of s.
func cutInlineTarget(s string) (target Target, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(s, "("); !ok {
		return Target{}, "", false
	}
	url, rest, ok := cutDestination(skipSpace(rest))
	if !ok {
		return Target{}, "", false
	}
	title, rest, _ := cutTitle(rest)
	if rest, ok = strings.CutPrefix(skipSpace(rest), ")"); !ok {
		return Target{}, "", false
	}
	return Target{Unescape(url), Unescape(title)}, rest, true
}

// cutReference resolves a full, collapsed or shortcut reference, given the
// link's text and what follows it.
func (p *Parser) cutReference(text, s string) (target Target, rest string, ok bool) {
	if len(p.links) == 0 {
		return Target{}, "", false
	}
	label, rest, ok := cutEnclosed(s, '[', ']')
	if !ok || label == "" {
		label = text
	}
	if len(label) > maxLabel {
		return Target{}, "", false
	}
	target, ok = p.links[util.ToLinkReference([]byte(label))]
	return target, rest, ok
}

// cutEnclosed removes text between two delimiters, which may occur inside it
// only behind a backslash. If there is none, rest is s.
func cutEnclosed(s string, opener, closer byte) (inside, rest string, ok bool) {
	if s == "" || s[0] != opener {
		return "", s, false
	}
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case closer:
			return s[1:i], s[i+1:], true
		case opener:
			return "", s, false
		case '\\':
			i++
		}
	}
	return "", s, false
}

func cutDestination(s string) (url, rest string, ok bool) {
	if strings.HasPrefix(s, "<") {
		url, rest, ok = cutEnclosed(s, '<', '>')
		return url, rest, ok && !strings.Contains(url, "\n")
	}
	depth, i := 0, 0
	for ; i < len(s) && s[i] > ' ' && (s[i] != ')' || depth > 0) && depth <= MaxParentheses; i++ {
		switch {
		case s[i] == '(':
			depth++
		case s[i] == ')':
			depth--
		case s[i] == '\\' && i+1 < len(s) && util.IsPunct(s[i+1]):
			i++
		}
	}
	return s[:i], s[i:], depth == 0
}

// cutTitle removes white space and a title. If there is none, rest is s.
func cutTitle(s string) (title, rest string, ok bool) {
	if rest = skipSpace(s); len(rest) < len(s) {
		for _, pair := range [...]string{`""`, `''`, `()`} {
			if title, after, ok := cutEnclosed(rest, pair[0], pair[1]); ok {
				return title, after, true
			}
		}
	}
	return "", s, false
}

// Define records the link reference definitions at the start of a paragraph
// (section 4.7), and returns the rest of it.
func (p *Parser) Define(paragraph string) (rest string) {
	for {
		label, target, rest, ok := cutDefinition(paragraph)
		if !ok {
			return paragraph
		}
		if p.links == nil {
			p.links = map[string]Target{}
		}
		key := util.ToLinkReference([]byte(label))
		if _, defined := p.links[key]; !defined {
			p.links[key] = target
		}
		paragraph = rest
	}
}

func cutDefinition(s string) (label string, target Target, rest string, ok bool) {
	label, rest, ok = cutEnclosed(s, '[', ']')
	if !ok || len(label) > maxLabel || skipSpace(label) == "" || !strings.HasPrefix(rest, ":") {
		return "", Target{}, "", false
	}
	s = skipSpace(rest[1:])
	url, rest, ok := cutDestination(s)
	if !ok || len(rest) == len(s) {
		return "", Target{}, "", false
	}
	if title, after, ok := cutTitle(rest); ok {
		if after, ok = cutLineEnd(after); ok {
			return label, Target{Unescape(url), Unescape(title)}, after, true
		}
	}
	rest, ok = cutLineEnd(rest)
	return label, Target{URL: Unescape(url)}, rest, ok
}

func cutLineEnd(s string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(strings.TrimLeft(s, " \t"), "\n")
	return rest, ok || rest == ""
}

// ScanFootnote reads the "[^label]" at the start of s. Its size is zero if
// there is none.
func ScanFootnote(s string) (label string, size int) {
	if !strings.HasPrefix(s, "[^") {
		return "", 0
	}
	inside, _, _ := cutEnclosed(s[:min(len(s), maxLabel)], '[', ']')
	if len(inside) < 2 || skipSpace(inside[1:]) == "" || strings.ContainsAny(inside, "\r\n\x00") {
		return "", 0
	}
	return inside[1:], len(inside) + 2
}

// The two kinds of autolink (section 6.5).
var (
	absoluteURI  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]{1,31}:[^\x00-\x20<>]*$`)
	emailAddress = sync.OnceValue(func() *regexp.Regexp { // slow to compile, and seldom needed
		return regexp.MustCompile("^[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@" + domainLabel + `(\.` + domainLabel + `)*$`)
	})
)

const domainLabel = `[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`

// Autolink returns the URL that text links to when it stands in angle
// brackets, or "" if it makes no link.
func Autolink(text string) string {
	switch {
	case strings.Contains(text, ":") && absoluteURI.MatchString(text):
		return text
	case strings.Contains(text, "@") && emailAddress().MatchString(text):
		return "mailto:" + text
	}
	return ""
}

// StartsWithDefinition reports whether a paragraph starts with a link
// reference definition.
func StartsWithDefinition(paragraph string) bool {
	_, _, _, ok := cutDefinition(paragraph)
	return ok
}
