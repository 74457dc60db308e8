// Package commonmark reads the inline syntax of Markdown into marked text.
// Section numbers are those of CommonMark 0.31.2.
//
// Blocks are goldmark's job. Its inline parser is not used, for two reasons.
// It takes quadratic time on inputs such as repeats of "[a](b" or "*a_ ", where
// this one is linear. And the Markdown writer needs to know which characters of
// a draft were taken for syntax, so that it escapes those and no others.
//
// There is no tree: the text becomes a flat list of tokens, and each mark is a
// range of them.
package commonmark

import (
	"strings"

	"github.com/descant-text/descant/delta"
)

// A Parser reads the inline text of one document's blocks. The zero Parser is
// ready to use.
type Parser struct {
	// Footnotes holds the labels that the document defines.
	Footnotes map[string]bool
	// Syntax lists what the last Parse took for syntax.
	Syntax []Syntax
	// Spend, if set, is asked before a link's target is copied into an op, since
	// a long one, often used, makes far more than was read. Where it refuses, the
	// target is left out and the caller must fail.
	Spend func(bytes int) bool

	links map[string]Target

	src        string
	pending    int // where the text that is in no token yet starts
	tokens     []token
	delimiters []delimiter
	brackets   []bracket
	lastLink   int          // the token that starts the latest link
	tags       [marks][]int // the tokens of start tags that wait for an end tag
	// Once a search for a closing text has failed, it must not be repeated.
	lastTicks map[int]int // where the last run of each number of backticks is
	absent    []string    // terminators that are not in the rest of src

	sets map[markSet]delta.Attributes
}

// Syntax is a construct in the source: Size bytes at Open and, unless that is
// all of it, at Close.
type Syntax struct{ Open, Close, Size int }

type kind uint8

const (
	text kind = iota
	codeSpan
	softBreak
	hardBreak
	rawHTML
	footnoteRef
	autolink
	linkStart
	imageStart
	linkEnd // or the end of an image
)

type token struct {
	kind kind
	// Marks that end before the text, and that start after it. Several of one
	// kind may, since emphasis nests in itself.
	ends, starts [marks]int32
	start, end   int // in the source
	text         string
	target       Target
	partner      int // the token at the other end of a link or an image
}

// isSpecial holds the bytes at which syntax can begin.
var isSpecial = [256]bool{'\n': true, '\\': true, '&': true, '`': true, '*': true, '_': true, '~': true, '[': true, ']': true, '!': true, '<': true}

func (p *Parser) scan(src string) {
	p.src, p.pending, p.lastLink, p.lastTicks = src, 0, -1, nil
	p.tokens, p.brackets, p.Syntax, p.absent = p.tokens[:0], p.brackets[:0], p.Syntax[:0], p.absent[:0]
	for m := range p.tags {
		p.tags[m] = p.tags[m][:0]
	}
	for at := 0; at < len(src); {
		if isSpecial[src[at]] {
			at = p.special(at)
		} else {
			at++
		}
	}
	p.flush(len(src))
	p.matchDelimiters(0)
	p.settleFinalBreak()
}

// special reads what begins at a special byte, and returns where to go on.
func (p *Parser) special(at int) int {
	switch rest := p.src[at:]; rest[0] {
	case '\n':
		return p.lineEnding(at)
	case '\\', '&':
		return p.escape(at)
	case '`':
		return p.backticks(at)
	case '<':
		return p.angleBracket(at)
	case '[':
		return p.openBracket(at, 1)
	case ']':
		return p.closeBracket(at)
	case '!':
		if strings.HasPrefix(rest, "![") {
			return p.openBracket(at, 2)
		}
		return at + 1
	}
	return p.delimiterRun(at)
}

// add appends a token, and returns its end.
func (p *Parser) add(t token) int {
	p.flush(t.start)
	p.tokens, p.pending = append(p.tokens, t), t.end
	if t.kind != text && t.kind != linkEnd && t.kind != codeSpan {
		p.found(t.start, t.start, 1)
	}
	return t.end
}

// addText adds text as a token of its own, which may yet turn into syntax.
func (p *Parser) addText(start, end int) int {
	return p.add(token{start: start, end: end, text: p.src[start:end]})
}

func (p *Parser) flush(upTo int) {
	if p.pending < upTo {
		p.tokens = append(p.tokens, token{start: p.pending, end: upTo, text: p.src[p.pending:upTo]})
	}
}

func (p *Parser) found(opener, closer, size int) {
	p.Syntax = append(p.Syntax, Syntax{opener, closer, size})
}

func (p *Parser) lineEnding(at int) int {
	before := p.src[p.pending:at]
	t := token{kind: softBreak, start: p.pending + len(strings.TrimRight(before, " \t")), end: at + 1}
	if strings.HasSuffix(before, "  ") {
		t.kind = hardBreak
	}
	return p.add(t)
}

func (p *Parser) escape(at int) int {
	if strings.HasPrefix(p.src[at:], "\\\n") {
		return p.add(token{kind: hardBreak, start: at, end: at + 2})
	}
	decoded, size := ScanEscape(p.src[at:])
	switch {
	case size == 0:
		return at + 1
	case decoded == "\n":
		return p.add(token{kind: softBreak, start: at, end: at + size})
	}
	p.found(at, at, 1)
	return p.add(token{start: at, end: at + size, text: decoded})
}

func isBacktick(c byte) bool { return c == '`' }

// backticks reads a code span (section 6.1).
func (p *Parser) backticks(at int) int {
	size := span(p.src[at:], isBacktick)
	from := at + size
	if p.lastTicks != nil && p.lastTicks[size] < from {
		return from
	}
	for i, n := p.nextTicks(from); n > 0; i, n = p.nextTicks(i + n) {
		if n != size {
			continue
		}
		code := strings.ReplaceAll(p.src[from:i], "\n", " ")
		if code[0] == ' ' && code[len(code)-1] == ' ' && strings.Trim(code, " ") != "" {
			code = code[1 : len(code)-1]
		}
		p.found(at, i, size)
		return p.add(token{kind: codeSpan, start: at, end: i + n, text: code})
	}
	p.lastTicks = map[int]int{}
	for i, n := p.nextTicks(from); n > 0; i, n = p.nextTicks(i + n) {
		p.lastTicks[n] = i
	}
	return from
}

func (p *Parser) nextTicks(from int) (at, size int) {
	i := strings.IndexByte(p.src[from:], '`')
	if i < 0 {
		return 0, 0
	}
	return from + i, span(p.src[from+i:], isBacktick)
}
