package commonmark

import (
	"slices"
	"strings"
)

// markOfTag holds the elements that, written in pairs and without attributes,
// are read as marks. They stand in where delimiters cannot.
var markOfTag = map[string]mark{
	"strong": bold, "b": bold, "em": italic, "i": italic, "del": strike, "s": strike,
	"u": underline, "code": code, "sub": subscript, "sup": superscript,
}

// angleBracket reads an autolink or raw HTML.
func (p *Parser) angleBracket(at int) int {
	rest := p.src[at:]
	n := 1 + span(rest[1:], func(c byte) bool { return c > ' ' && c != '<' && c != '>' })
	if strings.HasPrefix(rest[n:], ">") {
		if url := Autolink(rest[1:n]); url != "" {
			return p.add(token{kind: autolink, start: at, end: at + n + 1, text: rest[1:n], target: Target{URL: url}})
		}
	}
	if tag, ok := ScanTag(rest); ok {
		end := p.addHTML(at, tag.Size)
		p.interpret(tag)
		return end
	}
	if terminator := Terminator(rest); terminator != "" && !slices.Contains(p.absent, terminator) {
		if i := strings.Index(rest[2:], terminator); i >= 0 {
			return p.addHTML(at, 2+i+len(terminator))
		}
		p.absent = append(p.absent, terminator)
	}
	return at + 1
}

func (p *Parser) addHTML(at, size int) int {
	return p.add(token{kind: rawHTML, start: at, end: at + size, text: p.src[at : at+size]})
}

// interpret turns the tag in the last token into a break or a mark, if it is one.
func (p *Parser) interpret(tag Tag) {
	last := len(p.tokens) - 1
	m, isMark := markOfTag[tag.Name]
	switch waiting := p.tags[m]; {
	case tag.Name == "br" && !tag.IsEnd && tag.attributes == "":
		p.tokens[last].kind = hardBreak
	case !isMark || tag.SelfClosing:
	case !tag.IsEnd:
		p.tags[m] = append(waiting, last)
	case len(waiting) > 0:
		opener, closer := &p.tokens[waiting[len(waiting)-1]], &p.tokens[last]
		p.tags[m] = waiting[:len(waiting)-1]
		if strings.EqualFold(opener.text[1:], closer.text[2:]) {
			opener.kind, opener.text, closer.kind, closer.text = text, "", text, ""
			p.mark(m, opener, closer)
		}
	}
}

// settleFinalBreak follows browsers, in which a <br> that ends a block breaks
// nothing: it only lets a break before it show.
func (p *Parser) settleFinalBreak() {
	last := p.lastShown(len(p.tokens))
	if last < 0 || p.tokens[last].kind != hardBreak || p.tokens[last].text == "" {
		return
	}
	if before := p.lastShown(last); before >= 0 && p.tokens[before].kind == hardBreak {
		p.tokens[last].kind, p.tokens[last].text = text, ""
	} else {
		p.tokens[last].kind = rawHTML
	}
}

// lastShown returns the last token before end that is more than a mark's edge, or -1.
func (p *Parser) lastShown(end int) int {
	for i, t := range slices.Backward(p.tokens[:end]) {
		isEdge := t.kind == text && t.text == "" || t.kind == linkEnd && p.tokens[t.partner].kind == linkStart
		if !isEdge {
			return i
		}
	}
	return -1
}

// IsHTML reports whether s is nothing but tags, comments and their like.
func IsHTML(s string) bool {
	for s != "" {
		if tag, ok := ScanTag(s); ok {
			s = s[tag.Size:]
			continue
		}
		terminator := Terminator(s)
		if terminator == "" {
			return false
		}
		var ended bool
		if _, s, ended = strings.Cut(s[2:], terminator); !ended {
			return false
		}
	}
	return true
}
