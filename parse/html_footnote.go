package parse

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/descant-text/descant/internal/outline"
)

// Footnotes are read back from the form that package render writes.

// footnoteLabels returns the label for each footnote's number. It also takes
// the links that lead back to the references out of the tree.
func footnoteLabels(root *html.Node) map[string]string {
	labels := map[string]string{}
	var backlinks []*html.Node
	for n := range root.Descendants() {
		if number := footnoteNumber(n); number != "" {
			labels[number] = cmp.Or(attribute(n, "data-label"), number)
		} else if n.DataAtom == atom.A && attribute(n, "role") == "doc-backlink" {
			backlinks = append(backlinks, n)
		}
	}
	for _, n := range backlinks {
		if space := n.PrevSibling; space != nil && space.Type == html.TextNode {
			space.Data = strings.TrimSuffix(strings.TrimSuffix(space.Data, "\u00A0"), protectedNBSP)
		}
		n.Parent.RemoveChild(n)
	}
	return labels
}

// footnoteNumber returns the number of the footnote that n defines, or "".
func footnoteNumber(n *html.Node) string {
	if n.DataAtom != atom.Li || n.Parent.Parent == nil || attribute(n.Parent.Parent, "role") != "doc-endnotes" {
		return ""
	}
	_, number, _ := strings.Cut(attribute(n, "id"), "fn:")
	return number
}

// referenceNumber returns the number of the footnote that n refers to, or "".
func referenceNumber(n *html.Node) string {
	if id := attribute(n, "id"); n.DataAtom == atom.Sup && strings.HasPrefix(id, "fnref") {
		_, number, _ := strings.Cut(id, ":")
		return number
	}
	return ""
}

func (r *htmlReader) footnotes(section *html.Node, s scope) {
	for part := range section.ChildNodes() {
		if !isList(part) || r.out.Depth() > 0 {
			if part.DataAtom != atom.Hr {
				r.node(part, s)
			}
			continue
		}
		for n := range part.ChildNodes() {
			label := r.labels[footnoteNumber(n)]
			if label == "" {
				r.node(n, s)
				continue
			}
			r.open(outline.Container{Kind: outline.Footnote, Label: label}, false)
			r.children(n, s)
			r.close()
		}
	}
}
