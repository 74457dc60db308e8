package parse

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// affordsUnclosed counts formatting elements that are left unclosed against
// the budget, before the tree is built. HTML's parsing rules copy each into
// every later block, so a few hundred can make a small page fill memory.
func affordsUnclosed(src []byte, b *budget) bool {
	type element struct {
		name atom.Atom
		tag  string // as written; empty if no end tag reaches past this element
	}
	var open []element
	for z := html.NewTokenizer(bytes.NewReader(src)); ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			return true
		}
		if kind == html.TextToken || kind == html.CommentToken {
			continue
		}
		name, _ := z.TagName()
		e := element{name: atom.Lookup(name)}
		isFormatting := slices.Contains(formattingElements, e.name)
		if isFormatting && kind != html.EndTagToken {
			e.tag = string(z.Raw())
		}
		cost := elementCost
		if isFormatting {
			cost = 1
		}
		switch {
		case !b.spend(cost * len(open)):
			return false
		case !isFormatting && !slices.Contains(scopeElements, e.name):
		case kind == html.EndTagToken:
			for i, o := range slices.Backward(open) {
				if o.name == e.name {
					open = slices.Delete(open, i, i+1)
				}
				if o.name == e.name || isFormatting && o.tag == "" {
					break
				}
			}
		case isFormatting && count(open, e) >= 3: // the rules keep three of a kind
		case isFormatting || kind == html.StartTagToken || e.name != atom.Svg && e.name != atom.Math:
			open = append(open, e)
		}
	}
}

var (
	formattingElements = []atom.Atom{
		atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U,
	}
	scopeElements = []atom.Atom{atom.Table, atom.Select, atom.Template, atom.Object, atom.Applet, atom.Marquee, atom.Svg, atom.Math}
)

func count[T comparable](list []T, value T) int {
	n := 0
	for _, v := range list {
		if v == value {
			n++
		}
	}
	return n
}
