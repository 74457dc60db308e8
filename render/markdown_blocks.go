package render

import (
	"regexp"
	"strings"
	"sync"

	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// This file holds what the writer must know of how blocks begin and end.

// canBeTight reports whether the blocks in a list's items stay apart with no
// blank lines between them.
func canBeTight(list outline.Block) bool {
	for item := range list.Children() {
		var previous outline.Block
		for child := range item.Children() {
			if previous.Lines != nil && runTogether(previous, child) || child.Kind == outline.Rule && !child.Lines[0].IsEmpty() {
				return false
			}
			previous = child
		}
	}
	return true
}

func runTogether(a, b outline.Block) bool {
	first, last := &b.Lines[0], &a.Lines[len(a.Lines)-1]
	switch {
	case a.Kind == outline.HTML:
		return !selfEndingHTML().MatchString(a.Lines[0].Text())
	case a.Kind == outline.Paragraph && last.IsEmpty(), a.Kind == outline.Quote && b.Kind == outline.Quote:
		return true
	case last.Kind != outline.Table && (last.Kind != outline.Paragraph || last.IsEmpty()):
		return false
	}
	switch b.Kind { // it must be able to interrupt a paragraph
	case outline.Paragraph:
		return true
	case outline.Table:
		return a.Kind != outline.Paragraph
	case outline.Heading:
		return isSetext(first)
	case outline.HTML:
		return !interruptingHTML().MatchString(first.Text())
	case outline.List:
		return isOpenText(a) && b.List().Start != 1
	}
	return false
}

// isOpenText reports whether a further line would be read as more of b.
func isOpenText(b outline.Block) bool { return b.Kind == outline.Paragraph || b.Kind == outline.Table }

// The starts of HTML blocks, by section 4.6 of CommonMark.
const (
	selfEnding = `<((pre|script|style|textarea)(\s|>|$)|!--|\?|![a-z]|!\[CDATA\[)`
	blockTag   = `</? *(address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|` +
		`fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|menuitem|meta|` +
		`nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul)(\s|/?>|$)`
)

var (
	selfEndingHTML   = lazily(`(?i)^` + selfEnding)
	interruptingHTML = lazily(`(?i)^(` + selfEnding + `|` + blockTag + `)`)

	// In these, the group is the character to escape.
	startsAnywhere = lazily("^(?:(>)|(#)#{0,5}(?:[ \t]|$)|(`)``+[^`]*$|(~)~~|" +
		`(\*)[ \t]*(?:\*[ \t]*){2,}$|(_)[ \t]*(?:_[ \t]*){2,}$|(-)[ \t]*(?:-[ \t]*){2,}$)`)
	startsFirst = lazily(`^(?:([-+*])|\d{1,9}([.)]))(?:[ \t]|$)`)
	startsLater = lazily(`^(?:([-+*])[ \t]|0*1([.)])[ \t]|(=)=*$|(-)-*$|` +
		`(\|)[ \t]*` + ruleCells + `|(:)-+:?[ \t]*(?:\|[ \t]*(?:` + ruleCells + `|$)|$)|(-)-*:?[ \t]*(?:\|[ \t]*(?:` + ruleCells + `|$)|$))`)
	checkbox      = lazily(`^(\[)[ xX]\](?:[ \t]|$)`)
	dashes        = lazily(`^(-)[- \t]*$`)
	closingHashes = lazily(`(?:^|[ \t])(#)#*$`)
)

// lazily compiles a pattern on first use, so that a program which writes no
// Markdown does not start slower for it.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// ruleCells matches the rest of the line under a table's header.
const ruleCells = `:?-+:?[ \t]*(?:\|[ \t]*:?-+:?[ \t]*)*\|?$`

// group returns where the group that took part in a match is, or -1.
func group(pattern func() *regexp.Regexp, s string) int {
	match := pattern().FindStringSubmatchIndex(s)
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i]
		}
	}
	return -1
}

// blockSyntax returns the offset of a character that makes a line of a
// paragraph begin another block, or -1. The source runs from that line to the
// paragraph's end.
func (m *markdownWriter) blockSyntax(source string, isFirst bool) int {
	line, _, _ := strings.Cut(source, "\n")
	opening := m.opening()
	if line == "" || isLetter(line[0]) || line[0] >= 0x80 || isFirst && strings.HasSuffix(opening, "] ") {
		return -1
	}
	if _, size := commonmark.ScanFootnote(line); size > 0 && strings.HasPrefix(line[size:], ":") {
		return size
	}
	if interruptingHTML().MatchString(line) {
		return 0
	}
	at := group(startsAnywhere, line)
	if !isFirst {
		return max(at, group(startsLater, line))
	}
	if tag, ok := commonmark.ScanTag(line); ok && strings.Trim(line[tag.Size:], " \t") == "" ||
		commonmark.StartsWithDefinition(source) || !m.written && line == "+++" {
		return 0
	}
	if opening != "" && opening != "> " {
		at = max(at, group(checkbox, line), group(dashes, line))
	}
	return max(at, group(startsFirst, line))
}
