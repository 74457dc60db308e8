package parse

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/descant-text/descant/delta"
)

const whiteSpace = " \t\n\r\f"

var isSpace = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, '\f': true}

// How a space was spelled matters, and the HTML parser does not say. Package
// render writes "&#32;" for one that must not collapse, and Quill writes
// "&nbsp;" for every space and the character itself for a no-break space. So
// before parsing, those references become a noncharacter and a letter.
const (
	protect       = "\uFDD0"
	protectedNBSP = protect + "n"
)

// standIns has the noncharacter itself first, so that no other is taken for it.
var standIns = []struct{ spelled, standIn, meant string }{
	{protect, protect + "p", protect},
	{"&#32;", protect + "s", " "},
	{"&#9;", protect + "t", "\t"},
	{"&#13;", protect + "r", "\r"},
	{"&#12;", protect + "f", "\f"},
	{"&nbsp;", protectedNBSP, "\u00A0"},
}

func protected(s string) string {
	for _, space := range standIns {
		s = strings.ReplaceAll(s, space.spelled, space.standIn)
	}
	return s
}

func restored(s string) string {
	if strings.Contains(s, protect) {
		for _, space := range slices.Backward(standIns) {
			s = strings.ReplaceAll(s, space.standIn, space.meant)
		}
	}
	return s
}

// writtenByQuill reports whether the text has "&nbsp;" beside words and no
// plain space, as in the output of Quill's getSemanticHTML.
func writtenByQuill(root *html.Node) bool {
	var spaced, unspaced bool
	var walk func(*html.Node)
	walk = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil && !spaced; n = n.NextSibling {
			switch {
			case n.Type == html.TextNode && !isBlankText(n):
				spaced = strings.Contains(n.Data, " ")
				unspaced = unspaced || strings.Contains(n.Data, protectedNBSP) && !isFiller(n)
			case n.DataAtom != atom.Pre && n.DataAtom != atom.Head && (n.DataAtom != atom.Span || len(n.Attr) > 0):
				walk(n) // a bare <span> is a formula, whose spaces Quill leaves alone
			}
		}
	}
	walk(root)
	return unspaced && !spaced
}

// isFiller reports whether a text node is a "&nbsp;" alone in its block.
func isFiller(n *html.Node) bool {
	alone := n.Data == protectedNBSP
	for ; alone && n != nil && !isBlock(n); n = n.Parent {
		alone = n.PrevSibling == nil && n.NextSibling == nil
	}
	return alone
}

// A lineState is the line being read. White space and breaks wait, since they
// count only if something follows.
type lineState struct {
	begun   bool
	attrs   delta.Attributes
	waiting []delta.Op
	// afterText is set where a collapsible space would show.
	afterText bool
	// divided is set when a block inside a cell has ended.
	divided bool
}

func (r *htmlReader) text(text string, s scope) {
	if r.isQuill {
		text = strings.ReplaceAll(strings.ReplaceAll(text, protectedNBSP, protect+"s"), "\t", protect+"t")
	}
	for text != "" {
		n := wordsEnd(text, s.keepSpaces)
		switch {
		case text[:n] == protectedNBSP && !r.line.begun:
			// Editors hold an empty block open with it.
			r.begin(s)
			r.line.waiting, r.line.afterText = append(r.line.waiting, delta.Op{Insert: "\u00A0", Attributes: s.marks}), true
		case n > 0:
			r.add(delta.Op{Insert: restored(text[:n])}, s)
		case text[0] == '\n' && s.keepNewlines:
			r.lineBreak(s)
		case r.line.afterText:
			r.line.waiting, r.line.afterText = append(r.line.waiting, delta.Op{Insert: " ", Attributes: s.marks}), false
		}
		text = text[max(n, 1):]
	}
}

// wordsEnd returns the length of the start of text in which nothing collapses.
func wordsEnd(text string, keepSpaces bool) int {
	if keepSpaces {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	for i := range len(text) {
		if isSpace[text[i]] && (text[i] != ' ' || i == 0 || i+1 == len(text) || isSpace[text[i+1]]) {
			return i
		}
	}
	return len(text)
}

func (r *htmlReader) begin(s scope) {
	if !r.line.begun {
		r.line.begun, r.line.attrs, r.lineText = true, s.line, r.lineText[:0]
	}
}

// add adds text or an embed to the line.
func (r *htmlReader) add(op delta.Op, s scope) {
	r.begin(s)
	if r.line.divided {
		r.dropFinalSpace()
		r.dropFinalBreak()
		r.line.waiting = append(r.line.waiting, delta.Op{Insert: " ", Attributes: flag("hard-break")})
	}
	r.release()
	op.Attributes = s.marks
	r.emit(op)
	r.line.afterText, r.line.divided = true, false
}

func (r *htmlReader) release() {
	for _, op := range r.line.waiting {
		r.emit(op)
	}
	r.line.waiting = r.line.waiting[:0]
}

func (r *htmlReader) emit(op delta.Op) {
	r.out.Add(op)
	r.lineText = append(r.lineText, op.Text()...)
}

func (r *htmlReader) lineBreak(s scope) {
	r.begin(s)
	r.dropFinalSpace()
	r.line.waiting = append(r.line.waiting, delta.Op{Insert: " ", Attributes: r.with(s.marks, "hard-break", yes)})
	r.line.afterText = false
}

func isBreak(op delta.Op) bool { return op.Attributes.Get("hard-break").IsSet() }

func (r *htmlReader) dropFinalSpace() {
	for n := len(r.line.waiting); n > 0 && !isBreak(r.line.waiting[n-1]); n-- {
		r.line.waiting = r.line.waiting[:n-1]
	}
}

// dropFinalBreak follows browsers, in which a <br> that ends a block adds no line.
func (r *htmlReader) dropFinalBreak() {
	r.line.waiting = r.line.waiting[:max(0, len(r.line.waiting)-1)]
}

// boundary notes the start or the end of a block.
func (r *htmlReader) boundary(s scope) {
	if !s.inCell {
		r.endLine()
		return
	}
	r.line.divided, r.line.afterText = r.line.begun, false
}

// finishLine writes what waits, and returns the line's attributes.
func (r *htmlReader) finishLine() (attrs delta.Attributes, begun bool) {
	r.dropFinalSpace()
	r.dropFinalBreak()
	r.release()
	attrs, begun = r.line.attrs, r.line.begun
	r.line = lineState{waiting: r.line.waiting}
	return attrs, begun
}

// endLine ends the line, if one has begun.
func (r *htmlReader) endLine() {
	if attrs, begun := r.finishLine(); begun {
		r.endBlock(attrs)
	}
}

func (r *htmlReader) endBlock(attrs delta.Attributes) {
	if attrs.Get("align") == delta.String("left") { // the default, but in a table's column
		attrs = attrs.Without("align")
	}
	r.out.EndBlock(attrs)
	r.ends++
}
