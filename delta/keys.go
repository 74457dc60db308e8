package delta

// IsLineType reports whether key names a kind of line. A line has at most one.
func IsLineType(key string) bool {
	switch key {
	case "header", "list", "blockquote", "code-block", "table", // Quill's
		"thematic-break", "html-block", "front-matter":
		return true
	}
	return false
}

// IsLineKey reports whether key is an attribute of a line, carried by the
// newline that ends it, and not of text.
func IsLineKey(key string) bool {
	switch key {
	case "align", "direction", "indent", // Quill's
		"within", "restart", "list-start", "list-loose", "code-info", "code-empty", "table-header", "footnote-def":
		return true
	}
	return IsLineType(key)
}

// IsLayout reports whether key, on a line with the given attributes, only
// moves text about the page. Quill uses "align" and "indent" both for that and
// for structure, the alignment of a column and the depth of a list, and
// Markdown holds only the structure.
func IsLayout(key string, line Attributes) bool {
	switch key {
	case "align":
		return !line.Get("table").IsSet()
	case "indent":
		return !line.Get("list").IsSet() && !line.Get("within").IsSet()
	}
	return false
}
