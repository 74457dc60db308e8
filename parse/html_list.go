package parse

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/descant-text/descant/internal/outline"
)

func isList(n *html.Node) bool { return n != nil && (n.DataAtom == atom.Ul || n.DataAtom == atom.Ol) }

func (r *htmlReader) list(n *html.Node, s scope) {
	list := outline.Container{Kind: outline.Item, Marker: "bullet", Start: 1, Loose: hasChild(n, isLooseItem)}
	if n.DataAtom == atom.Ol {
		list.Marker, list.Ordered = "ordered", true
		if start, err := strconv.Atoi(attribute(n, "start")); err == nil && start >= 0 && start <= outline.MaxStart {
			list.Start = start
		}
	}
	s.inItem, s.line = true, s.line.Without("indent")
	base, joins := r.out.Depth(), r.continuesList(n)
	for child := nextContent(n.FirstChild); child != nil && r.err == nil; child = nextContent(child.NextSibling) {
		switch {
		case child.DataAtom == atom.Li:
			r.openItem(base, quillIndent(child), r.itemOf(child, list), joins)
			r.children(child, r.styled(child, s))
		case r.out.Depth() == base && !isList(child):
			r.openItem(base, 0, list, joins)
			fallthrough
		default: // Google Docs puts a nested list after its item, not inside it
			r.node(child, s)
		}
		joins = true
	}
	r.closeTo(base)
}

// continuesList reports whether a list is more of one just before it. Editors
// begin a new element at each change between bullets and checkboxes, and word
// processors at each change of style.
func (r *htmlReader) continuesList(n *html.Node) bool {
	first := nextContent(n.FirstChild)
	return r.isPasted || n.PrevSibling != nil && isList(n.PrevSibling) && first != nil &&
		(attribute(first, "data-list") != "" || n.PrevSibling.LastChild != nil && attribute(n.PrevSibling.LastChild, "data-list") != "")
}

// isLooseItem reports whether an item's paragraph starts on a line of its own.
// Many editors put a <p> in every item, but only Markdown's renderers do that.
func isLooseItem(n *html.Node) bool {
	return n.FirstChild != nil && isBlankText(n.FirstChild) && hasChild(n, func(c *html.Node) bool { return c.DataAtom == atom.P })
}

// openItem begins an item some levels below the depth base.
func (r *htmlReader) openItem(base, level int, item outline.Container, joins bool) {
	r.closeTo(base + min(level, outline.MaxDepth))
	for r.out.Depth()-base < level && r.err == nil {
		r.open(outline.Container{Kind: outline.Item}, true)
	}
	r.open(item, joins)
}

func (r *htmlReader) closeTo(depth int) {
	for r.out.Depth() > depth {
		r.close()
	}
}

// itemOf returns the container for an item of a list.
func (r *htmlReader) itemOf(n *html.Node, item outline.Container) outline.Container {
	switch marker := attribute(n, "data-list"); marker { // Quill puts every kind in an <ol>
	case "bullet", "ordered", "checked", "unchecked":
		item.Marker, item.Ordered = marker, marker == "ordered"
		return item
	}
	checked := attribute(n, "data-checked") + attribute(n, "aria-checked")
	if box := leadingCheckbox(n); box != nil {
		_, on := lookup(box, "checked")
		checked = strconv.FormatBool(on)
	}
	switch {
	case checked == "true":
		item.Marker = "checked"
	case checked == "false":
		item.Marker = "unchecked"
	case isList(n.FirstChild):
		item.Marker = "" // Quill writes this for a level that was skipped
	}
	return item
}

// leadingCheckbox returns the checkbox that an item starts with, if any.
func leadingCheckbox(item *html.Node) *html.Node {
	for n := nextContent(item.FirstChild); n != nil && !isList(n); n = nextContent(n.FirstChild) {
		if n.DataAtom == atom.Input && strings.EqualFold(attribute(n, "type"), "checkbox") {
			return n
		}
	}
	return nil
}

// Word writes an item as a paragraph that states its level, and begins with
// the bullet or number as text.
var (
	wordListLevel = regexp.MustCompile(`\blevel(\d)`)
	wordNumber    = regexp.MustCompile(`^\(?(?:(\d{1,9})|[\p{L}\d.]+?)[.)]$|^\d+(\.\d+)*$`)
)

// wordLevel returns the level of Word's list item, from 1, or 0 if n is none.
func wordLevel(n *html.Node) int {
	if n == nil || n.DataAtom != atom.P || len(n.Attr) == 0 {
		return 0
	}
	if match := wordListLevel.FindStringSubmatch(style(n, "mso-list")); match != nil {
		return int(match[1][0] - '0')
	}
	return 0
}

func isWordMarker(n *html.Node) bool { return style(n, "mso-list") == "ignore" }

// wordList reads the items from n on, and returns the node after them.
func (r *htmlReader) wordList(n *html.Node, s scope) *html.Node {
	base := r.out.Depth()
	s.inItem = true
	var starts [10]int // of the list at each level
	for previous := 0; wordLevel(n) > 0 && r.err == nil; n = nextContent(n.NextSibling) {
		level := wordLevel(n)
		item := outline.Container{Kind: outline.Item, Marker: "bullet"}
		if match := wordNumber.FindStringSubmatch(wordMarker(n)); match != nil {
			if level > previous || starts[level] == 0 {
				number, _ := strconv.Atoi(match[1])
				starts[level] = max(number, 1)
			}
			item.Marker, item.Ordered, item.Start = "ordered", true, starts[level]
		}
		r.openItem(base, level-1, item, true)
		r.children(n, r.styled(n, s))
		previous = level
	}
	r.closeTo(base)
	return n
}

func wordMarker(item *html.Node) string {
	for n := range item.Descendants() {
		if isWordMarker(n) {
			return strings.TrimSpace(plainText(n))
		}
	}
	return ""
}
