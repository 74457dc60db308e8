// Package outline maps between a tree of blocks and the flat lines of a Delta.
//
// Each line names the containers around it, outermost first:
//
//	> 1. one        "one"  {list: ordered, within: "quote"}
//	>    - two      "two"  {list: bullet, indent: 1, within: "quote item"}
//	>
//	>    # three    "three" {header: 1, indent: 1, within: "quote item"}
//
// A line holds no number or id that depends on where it stands, so adding one
// leaves the others as they were. Neighbours that name the same containers
// share them, which gives every sequence of lines a tree, however it was merged.
//
// Parsers write lines with a [Builder]; renderers get the tree from [Read].
package outline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/descant-text/descant/delta"
)

// A Kind is a kind of block.
type Kind uint8

// The kinds. Those from Quote on hold other blocks.
const (
	Paragraph Kind = iota
	Heading
	Code
	HTML
	Rule
	FrontMatter
	Table
	Quote
	List
	Item
	Footnote
)

// MaxDepth is the deepest that containers nest. Deeper ones are left out.
const MaxDepth = 250

// MaxStart is the highest number that can start a list in CommonMark.
const MaxStart = 999_999_999

// A Container is a Quote, an Item or a Footnote around a line.
type Container struct {
	Kind Kind
	// Marker is Quill's value of "list" on the line that begins an item, and
	// empty on the lines that continue it.
	Marker  string
	Ordered bool
	Start   int // of an ordered list
	Loose   bool
	Label   string // of a footnote
}

// IsTask reports whether c begins an item that has a checkbox.
func (c Container) IsTask() bool { return c.Marker == "checked" || c.Marker == "unchecked" }

// continues reports whether c, on the line after one in previous, is still
// that container.
func (c Container) continues(previous Container) bool {
	return c.Kind == previous.Kind && c.Marker == "" && c.Label == previous.Label
}

// follows reports whether c is the next item in the list of previous.
func (c Container) follows(previous Container) bool {
	return c.Kind == Item && previous.Kind == Item && c.Ordered == previous.Ordered
}

// statesStart reports whether the start must be written down. On a task it is
// what says that the list is ordered.
func (c Container) statesStart() bool { return c.Ordered && (c.Start != 1 || c.IsTask()) }

// word spells c for the attribute "within".
func (c Container) word() string {
	switch {
	case c.Kind == Quote:
		return "quote"
	case c.Marker == "":
		return "item"
	}
	word := c.Marker
	if c.statesStart() {
		word += ":" + strconv.Itoa(c.Start)
	}
	if c.Loose {
		word += ":loose"
	}
	return word
}

func containerOfWord(word string) (c Container, ok bool) {
	word, loose := strings.CutSuffix(word, ":loose")
	word, number, _ := strings.Cut(word, ":")
	switch word {
	case "quote":
		return Container{Kind: Quote}, true
	case "item":
		return Container{Kind: Item}, true
	case "bullet", "ordered", "checked", "unchecked":
		start, err := strconv.Atoi(number)
		return newItem(word, start, err == nil, loose), true
	}
	return Container{}, false
}

func newItem(marker string, start int, hasStart, loose bool) Container {
	c := Container{Kind: Item, Marker: marker, Start: 1, Loose: loose}
	c.Ordered = marker == "ordered" || c.IsTask() && hasStart
	if !c.Ordered && !c.IsTask() {
		c.Marker = "bullet"
	}
	if c.Ordered && hasStart && start >= 0 && start <= MaxStart {
		c.Start = start
	}
	return c
}

// withPath adds a path of containers to a line's own attributes. It uses
// Quill's attributes as far as they reach, and "within" for the rest.
func withPath(attrs delta.Attributes, path []Container, isParagraph bool) delta.Attributes {
	if len(path) > 0 && path[0].Kind == Footnote {
		attrs, path = attrs.With("footnote-def", delta.String(path[0].Label)), path[1:]
	}
	if len(path) == 0 {
		return attrs
	}
	last, isItem := path[len(path)-1], false
	switch {
	case isParagraph && last.Kind == Quote:
		attrs, path = attrs.With("blockquote", delta.Bool(true)), path[:len(path)-1]
	case isParagraph && last.Marker != "":
		attrs, path, isItem = withItem(attrs, last), path[:len(path)-1], true
	}
	if n := countItems(path); n > 0 {
		attrs = attrs.With("indent", delta.Int(n))
	}
	saysMore := func(c Container) bool { return !isItem || c.Kind != Item || c.Marker != "" }
	if !slices.ContainsFunc(path, saysMore) {
		return attrs
	}
	words := make([]string, len(path))
	for i, c := range path {
		words[i] = c.word()
	}
	return attrs.With("within", delta.String(strings.Join(words, " ")))
}

func withItem(attrs delta.Attributes, item Container) delta.Attributes {
	attrs = attrs.With("list", delta.String(item.Marker))
	if item.statesStart() {
		attrs = attrs.With("list-start", delta.Int(item.Start))
	}
	if item.Loose {
		attrs = attrs.With("list-loose", delta.Bool(true))
	}
	return attrs
}

// pathOf is the inverse of withPath, given the key of the line's type.
func pathOf(attrs delta.Attributes, lineType string) []Container {
	var path []Container
	if label, _ := attrs.Get("footnote-def").Text(); label != "" {
		path = append(path, Container{Kind: Footnote, Label: label})
	}
	within, _ := attrs.Get("within").Text()
	for word := range strings.FieldsSeq(within) {
		if c, ok := containerOfWord(word); ok && len(path) < MaxDepth {
			path = append(path, c)
		}
	}
	switch lineType {
	case "blockquote":
		path = append(path, Container{Kind: Quote})
	case "list":
		marker, _ := attrs.Get("list").Text()
		start, hasStart := attrs.Get("list-start").Int()
		path = append(indented(path, number(attrs.Get("indent"))), newItem(marker, start, hasStart, attrs.Get("list-loose").IsSet()))
	}
	return path
}

// indented gives a path the stated number of items. An editor that knows only
// Quill's attributes changes "indent" and not "within", so "indent" prevails.
func indented(path []Container, indent int) []Container {
	items := 0
	path = slices.DeleteFunc(path, func(c Container) bool {
		if c.Kind == Item {
			items++
		}
		return c.Kind == Item && items > indent
	})
	for ; items < indent && len(path) < MaxDepth; items++ {
		path = append(path, Container{Kind: Item})
	}
	return path
}

func countItems(path []Container) int {
	n := 0
	for _, c := range path {
		if c.Kind == Item {
			n++
		}
	}
	return n
}

// number reads an integer, which editors sometimes write as a string. Anything
// else is zero.
func number(v delta.Value) int {
	n, ok := v.Int()
	if text, isText := v.Text(); !ok && isText {
		n, _ = strconv.Atoi(text)
	}
	return n
}
