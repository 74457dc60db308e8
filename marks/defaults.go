package marks

import "github.com/descant-text/descant/delta"

// defaultRule returns the rule of a key that no program has registered.
func defaultRule(key string) Rule {
	if delta.IsLineKey(key) {
		return Line
	}
	switch key {
	case "link", "code", "comment":
		return None
	case "link-title", "soft-break", "hard-break", "raw-html", "footnote-ref", "alt", "image-title", "width", "height":
		return None // these describe particular characters, never what is typed beside them
	}
	return After
}
