package parse

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/descant-text/descant/delta"
)

var yes = delta.Bool(true)

// with sets a mark, or clears it if value is null or false. That copies the
// others, and a long link among them counts against the expansion limit.
func (r *htmlReader) with(marks delta.Attributes, key string, value delta.Value) delta.Attributes {
	for _, v := range marks.All() {
		r.spend(len(v.String()))
	}
	switch {
	case r.err != nil:
		return delta.Attributes{}
	case !value.IsSet():
		return marks.Without(key)
	}
	return marks.With(key, value)
}

// styled returns the scope inside an element.
func (r *htmlReader) styled(n *html.Node, s scope) scope {
	if key, value := markOfElement(n); key != "" {
		s.marks = r.with(s.marks, key, value)
	}
	if len(n.Attr) == 0 {
		return s
	}
	if _, ok := lookup(n, "href"); ok && n.DataAtom == atom.A {
		s.marks = r.with(s.marks, "link", delta.String(url(n, "href")))
		s.marks = r.with(s.marks, "link-title", nonEmpty(attribute(n, "title")))
	}
	for _, key := range [...]string{"font", "size"} {
		if name := classSuffix(n, "ql-"+key+"-"); name != "" {
			s.marks = r.with(s.marks, key, delta.String(name))
		}
	}
	for name, value := range declarations(n) {
		r.declare(&s, name, value, isBlock(n))
	}
	if isBlock(n) {
		s.line = withLayout(s.line, n, s.inItem)
	}
	return s
}

func nonEmpty(text string) delta.Value {
	if text == "" {
		return delta.Value{}
	}
	return delta.String(text)
}

func markOfElement(n *html.Node) (key string, value delta.Value) {
	switch n.DataAtom {
	case atom.B, atom.Strong:
		return "bold", yes
	case atom.I, atom.Em:
		return "italic", yes
	case atom.U:
		return "underline", yes
	case atom.S, atom.Strike, atom.Del:
		return "strike", yes
	case atom.Code, atom.Tt, atom.Kbd, atom.Samp:
		return "code", yes
	case atom.Sub:
		return "script", delta.String("sub")
	case atom.Sup:
		return "script", delta.String("super")
	case atom.Mark:
		if _, isComment := lookup(n, "data-comment"); !isComment {
			return "background", delta.String("yellow")
		}
	}
	return "", delta.Value{}
}

// declare applies one declaration of a style.
func (r *htmlReader) declare(s *scope, name, value string, onBlock bool) {
	set := func(key string, v delta.Value) { s.marks = r.with(s.marks, key, v) }
	// A word processor also spells out the look of a link.
	isLinkLook := r.isPasted && s.marks.Get("link").IsSet()
	switch keyword := strings.ToLower(value); {
	case keyword == "inherit":
	case name == "font-weight":
		weight, _ := strconv.Atoi(keyword)
		set("bold", delta.Bool(weight >= 600 || strings.HasPrefix(keyword, "bold")))
	case name == "font-style":
		set("italic", delta.Bool(keyword == "italic" || strings.HasPrefix(keyword, "oblique")))
	case name == "text-decoration" || name == "text-decoration-line": // "none" does not undo an outer one
		if strings.Contains(keyword, "underline") && !isLinkLook {
			set("underline", yes)
		}
		if strings.Contains(keyword, "line-through") {
			set("strike", yes)
		}
	case name == "white-space":
		s.keepSpaces = keyword == "pre" || keyword == "pre-wrap" || keyword == "break-spaces"
		s.keepNewlines = s.keepSpaces || keyword == "pre-line"
	case onBlock:
	case name == "vertical-align" && (keyword == "sub" || keyword == "super"):
		set("script", delta.String(keyword))
	case name == "color" && !isLinkLook:
		set("color", r.color(value, "#000000", "black"))
	case name == "background-color" || name == "background" && !strings.ContainsAny(value, " ("):
		set("background", r.color(value, "#ffffff", "white"))
	}
}

// color returns a colour as Quill holds it, or null if it is the default.
func (r *htmlReader) color(value string, defaults ...string) delta.Value {
	var red, green, blue uint8
	if _, err := fmt.Sscanf(strings.ReplaceAll(value, " ", ""), "rgb(%d,%d,%d)", &red, &green, &blue); err == nil {
		value = fmt.Sprintf("#%02x%02x%02x", red, green, blue)
	}
	switch keyword := strings.ToLower(value); keyword {
	case "transparent", "windowtext", "initial", "unset", "currentcolor", "none":
		return delta.Value{}
	default:
		if r.isPasted && slices.Contains(defaults, keyword) {
			return delta.Value{}
		}
	}
	return nonEmpty(value)
}

// withLayout adds a block's alignment, direction and indentation to a line.
func withLayout(line delta.Attributes, n *html.Node, inItem bool) delta.Attributes {
	align := cmp.Or(style(n, "text-align"), classSuffix(n, "ql-align-"), strings.ToLower(attribute(n, "align")))
	// On a table or its wrapper, it places the table and not the text.
	if n.DataAtom != atom.Table && slices.Contains([]string{"left", "center", "right", "justify"}, align) {
		line = line.With("align", delta.String(align))
	}
	switch cmp.Or(style(n, "direction"), classSuffix(n, "ql-direction-"), strings.ToLower(attribute(n, "dir"))) {
	case "rtl":
		line = line.With("direction", delta.String("rtl"))
	case "ltr":
		line = line.Without("direction")
	}
	if indent := quillIndent(n); indent > 0 && !inItem && n.DataAtom != atom.Li {
		line = line.With("indent", delta.Int(indent))
	}
	return line
}

func quillIndent(n *html.Node) int {
	indent, _ := strconv.Atoi(classSuffix(n, "ql-indent-"))
	return max(indent, 0)
}
