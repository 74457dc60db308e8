package parse

import (
	"bytes"
	"regexp"

	"go.yaml.in/yaml/v3"
)

// cutFrontMatter splits off YAML between "---" lines or TOML between "+++"
// lines, fences included. It must be a mapping with at least one key, so that
// text between two rules is not taken for it.
func cutFrontMatter(src []byte) (frontMatter, body []byte) {
	first, rest, _ := bytes.Cut(src, []byte("\n"))
	fence := string(bytes.TrimRight(first, " \t"))
	if fence != "---" && fence != "+++" {
		return nil, src
	}
	size := 0
	for line := range bytes.Lines(rest) {
		if text := string(bytes.TrimRight(line, " \t\n")); text == fence || fence == "---" && text == "..." {
			if fence == "---" && isYAMLMapping(rest[:size]) || fence == "+++" && tomlMapping.Match(rest[:size]) {
				end := len(first) + 1 + size + len(line)
				return src[:end], src[end:]
			}
			break
		}
		size += len(line)
	}
	return nil, src
}

// Neither test minds a repeated key. A merge can leave one, and front matter
// that was then read as text would be published.

func isYAMLMapping(src []byte) bool {
	var document yaml.Node
	if yaml.Unmarshal(src, &document) != nil || len(document.Content) == 0 {
		return false
	}
	return document.Content[0].Kind == yaml.MappingNode && len(document.Content[0].Content) > 0
}

// tomlMapping matches comments and then a key or a table's header.
var tomlMapping = regexp.MustCompile(`^(\s*#.*\n)*\s*(\[.+\]|([\w.\t -]|"[^"\n]*"|'[^'\n]*')+=)`)
