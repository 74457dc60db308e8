package parse

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/descant-text/descant/internal/weburl"
)

func lookup(n *html.Node, name string) (value string, found bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return restored(a.Val), true
		}
	}
	return "", false
}

func attribute(n *html.Node, name string) string {
	value, _ := lookup(n, name)
	return value
}

// url returns a URL as its author spelled it, if the renderer has noted that
// and nobody has changed the URL since.
func url(n *html.Node, name string) string {
	value := strings.TrimSpace(attribute(n, name))
	if original, ok := lookup(n, "data-url"); ok && weburl.Encode(strings.TrimSpace(original)) == value {
		return original
	}
	return value
}

func hasClass(n *html.Node, name string) bool {
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		if class == name {
			return true
		}
	}
	return false
}

// classSuffix returns the rest of the first class that has the prefix.
func classSuffix(n *html.Node, prefix string) string {
	for class := range strings.FieldsSeq(attribute(n, "class")) {
		if suffix, ok := strings.CutPrefix(class, prefix); ok {
			return suffix
		}
	}
	return ""
}

// style returns the value of a property in an element's own style, in lower case.
func style(n *html.Node, property string) (value string) {
	for name, v := range declarations(n) {
		if name == property {
			value = strings.ToLower(v)
		}
	}
	return value
}

func declarations(n *html.Node) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for declaration := range strings.SplitSeq(attribute(n, "style"), ";") {
			name, value, ok := strings.Cut(declaration, ":")
			value, _, _ = strings.Cut(value, "!") // !important
			if ok && !yield(strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

func hasChild(n *html.Node, matches func(*html.Node) bool) bool {
	for child := range n.ChildNodes() {
		if matches(child) {
			return true
		}
	}
	return false
}

func isBlankText(n *html.Node) bool {
	return n.Type == html.TextNode && strings.Trim(n.Data, whiteSpace) == ""
}

// nextContent returns n or the first of its later siblings that is neither a
// comment nor white space.
func nextContent(n *html.Node) *html.Node {
	for n != nil && (n.Type == html.CommentNode || isBlankText(n)) {
		n = n.NextSibling
	}
	return n
}

// plainText returns the text inside n as <pre> shows it.
func plainText(n *html.Node) string {
	var b bytes.Buffer
	var walk func(*html.Node)
	walk = func(parent *html.Node) {
		for child := range parent.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				b.WriteString(child.Data)
			case child.DataAtom == atom.Br:
				b.WriteByte('\n')
			case !isHidden(child, scope{}):
				if walk(child); isBlock(child) && !bytes.HasSuffix(b.Bytes(), []byte("\n")) {
					b.WriteByte('\n')
				}
			}
		}
	}
	walk(n)
	return restored(b.String())
}
