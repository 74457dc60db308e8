package delta

// IsLineType reports whether key names a kind of line. A line has at most one.
func IsLineType(key string) bool {
	switch key {
	case "header", "list", "blockquote", "code-block", "table":
		return true
	}
	return false
}

// IsLineKey reports whether key is an attribute of a line, carried by the
// newline that ends it, and not of text.
func IsLineKey(key string) bool {
	switch key {
	case "align", "direction", "indent":
		return true
	}
	return IsLineType(key)
}
