package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
)

type hooks map[string]Hook

func (h *hooks) set(key string, hook Hook) {
	if *h == nil {
		*h = hooks{}
	}
	(*h)[key] = hook
}

func (h hooks) find(key string) Hook {
	if len(h) == 0 {
		return nil
	}
	if hook := h[key]; hook != nil {
		return hook
	}
	family, _, _ := strings.Cut(key, ":")
	return h[family]
}

// tags returns the start and end tag of a hook's element.
func (o *options) tags(e Element) (start, end string) {
	if !isName(e.Name) {
		return "", ""
	}
	b := append([]byte{'<'}, e.Name...)
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		if isName(name) {
			b = o.appendChecked(b, e.Name, strings.ToLower(name), e.Attributes[name])
		}
	}
	if elements[e.Name].traits&void != 0 {
		return string(b) + ">", ""
	}
	return string(b) + ">", "</" + e.Name + ">"
}

// lineTags returns the tags that a hook gives a line, if one does.
func (o *options) lineTags(attrs delta.Attributes) (start, end string) {
	if len(o.lines) == 0 {
		return "", ""
	}
	for key, value := range attrs.All() {
		if hook := o.lines.find(key); hook != nil && value.IsSet() {
			return o.tags(hook(key, value))
		}
	}
	return "", ""
}

func isName(s string) bool {
	return s != "" && isLetter(s[0]) && consistsOf(s, "-")
}

// consistsOf reports whether s has only ASCII letters, digits and the others.
func consistsOf(s, others string) bool {
	for i := range len(s) {
		if c := s[i]; !isLetter(c) && (c < '0' || c > '9') && strings.IndexByte(others, c) < 0 {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
