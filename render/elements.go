package render

import "strings"

// An element is what the sanitiser knows of one that raw HTML may use.
type element struct {
	name       string
	traits     traits
	parents    string // the elements that it must be directly inside, if it minds
	attributes string // those allowed besides the common ones
}

type traits uint8

const (
	void      traits = 1 << iota // has no content and no end tag
	isBlock                      // ends an open paragraph
	holdsFlow                    // may hold blocks
	isFrame                      // holds only its own parts, as a table does
)

const commonAttributes = "id class title lang dir"

// elements is the allow-list. It has nothing that runs code, loads a page,
// sends a form or changes how the rest of the page is parsed.
var elements = func() map[string]element {
	all := map[string]element{}
	allow := func(names string, e element) {
		for e.name = range strings.FieldsSeq(names) {
			all[e.name] = e
		}
	}
	const section = isBlock | holdsFlow
	allow("abbr b bdi bdo cite code dfn em i kbd mark s samp small span strike strong sub sup tt u var ruby", element{})
	allow("rt rp", element{parents: "ruby"})
	allow("a", element{attributes: "href name"})
	allow("q del ins", element{attributes: "cite datetime"})
	allow("time", element{attributes: "datetime"})
	allow("br wbr", element{traits: void})
	allow("img", element{traits: void, attributes: "src alt width height align loading"})
	allow("picture", element{})
	allow("audio video", element{attributes: "src poster controls loop muted width height"})
	allow("source", element{traits: void, parents: "audio video", attributes: "src type"})
	allow("p h1 h2 h3 h4 h5 h6 pre", element{traits: isBlock, attributes: "align"})
	allow("hr", element{traits: isBlock | void})
	allow("address article aside center div figure footer header nav section dl ul", element{traits: section, attributes: "align"})
	allow("blockquote", element{traits: section, attributes: "cite"})
	allow("details", element{traits: section, attributes: "open"})
	allow("summary", element{traits: section, parents: "details"})
	allow("figcaption", element{traits: section, parents: "figure"})
	allow("ol", element{traits: section, attributes: "start reversed type"})
	allow("li", element{traits: section, parents: "ul ol", attributes: "value"})
	allow("dt dd", element{traits: section, parents: "dl"})
	allow("table", element{traits: section | isFrame, attributes: "align width border"})
	allow("caption", element{traits: section, parents: "table"})
	allow("thead tbody tfoot", element{traits: section | isFrame, parents: "table"})
	allow("tr", element{traits: section | isFrame, parents: "table thead tbody tfoot", attributes: "align valign"})
	allow("td th", element{traits: section, parents: "tr", attributes: "align valign colspan rowspan scope width"})
	return all
}()

// hiddenElements hold code or styles, which must go with their tags.
const hiddenElements = "script style title template noscript iframe object xmp noembed noframes"

// hasWord reports whether a list of words, parted by spaces, holds word.
func hasWord(list, word string) bool {
	for list != "" {
		var first string
		if first, list, _ = strings.Cut(list, " "); first == word {
			return true
		}
	}
	return false
}
