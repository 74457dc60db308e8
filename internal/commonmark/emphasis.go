package commonmark

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"
)

// A delimiter is a run of "*", "_" or "~" that may yet open or close emphasis.
// What is left of it is the text of its token.
type delimiter struct {
	token             int
	char              byte
	size              int // of the whole run
	canOpen, canClose bool
}

// Flanks reports whether a run of char between two characters can open and
// close emphasis (section 6.2). The ends of the text count as spaces.
func Flanks(before rune, char byte, after rune) (canOpen, canClose bool) {
	spaceBefore, spaceAfter := isUnicodeSpace(before), isUnicodeSpace(after)
	punctBefore, punctAfter := util.IsPunctRune(before), util.IsPunctRune(after)
	left := !spaceAfter && (!punctAfter || spaceBefore || punctBefore)
	right := !spaceBefore && (!punctBefore || spaceAfter || punctAfter)
	if char == '_' {
		return left && (!right || punctBefore), right && (!left || punctAfter)
	}
	return left, right
}

func isUnicodeSpace(r rune) bool {
	return r == ' ' || r == '\t' || r == '\n' || r == '\f' || r == '\r' || r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r)
}

func (p *Parser) delimiterRun(at int) int {
	char := p.src[at]
	end := at + span(p.src[at:], func(c byte) bool { return c == char })
	before, after := ' ', ' '
	if at > 0 {
		before, _ = utf8.DecodeLastRuneInString(p.src[:at])
	}
	if end < len(p.src) {
		after, _ = utf8.DecodeRuneInString(p.src[end:])
	}
	canOpen, canClose := Flanks(before, char, after)
	if (canOpen || canClose) && (char != '~' || end-at <= 2 && before != '~') { // as in goldmark
		p.addText(at, end)
		p.delimiters = append(p.delimiters, delimiter{len(p.tokens) - 1, char, end - at, canOpen, canClose})
	}
	return end
}

// matchDelimiters pairs up the delimiters from bottom on, and drops them from
// the list. It follows the spec's appendix, with the openers as a stack.
func (p *Parser) matchDelimiters(bottom int) {
	// floors holds, for each class of closer, the token before which a search
	// has already failed. That is what keeps the work linear.
	var floors [3 * 3 * 2]int
	openers := p.delimiters[bottom:bottom]
	for _, d := range p.delimiters[bottom:] {
		floor := &floors[d.class()]
		for d.canClose && p.tokens[d.token].text != "" {
			i := len(openers) - 1
			for i >= 0 && openers[i].token >= *floor && !openers[i].pairsWith(d) {
				i--
			}
			if i < 0 || openers[i].token < *floor {
				*floor = d.token
				break
			}
			opener := &p.tokens[openers[i].token]
			p.emphasize(opener, &p.tokens[d.token])
			if opener.text != "" {
				i++
			}
			openers = openers[:i]
		}
		if d.canOpen && p.tokens[d.token].text != "" {
			openers = append(openers, d)
		}
	}
	p.delimiters = p.delimiters[:bottom]
}

// class is the same for two closers that pair with the same openers.
func (d delimiter) class() int {
	class := (strings.IndexByte("*_~", d.char)*3 + d.size%3) * 2
	if d.canOpen {
		class++
	}
	return class
}

func (d delimiter) pairsWith(closer delimiter) bool {
	ruleOfThree := (d.canClose || closer.canOpen) && (d.size+closer.size)%3 == 0 && closer.size%3 != 0
	return d.char == closer.char && !ruleOfThree
}

// emphasize spends the end of one run and the start of another on a mark.
func (p *Parser) emphasize(opener, closer *token) {
	size := min(2, len(opener.text), len(closer.text))
	m := italic
	switch {
	case opener.text[0] == '~':
		m = strike
	case size == 2:
		m = bold
	}
	opener.end -= size
	p.found(opener.end, closer.start, size)
	closer.start += size
	opener.text, closer.text = opener.text[size:], closer.text[size:]
	p.mark(m, opener, closer)
}
