package render

import (
	"regexp"
	"strings"

	"github.com/descant-text/descant/delta"
)

var plainLook = &look{}

func (h *htmlWriter) lookOf(attrs delta.Attributes) *look {
	if attrs.IsZero() {
		return plainLook
	}
	for i := range h.recent {
		if h.recent[i].attrs == attrs {
			return h.recent[i].look
		}
	}
	l := h.looks[attrs]
	if l == nil {
		l = h.newLook(attrs)
		h.looks[attrs] = l
	}
	copy(h.recent[1:], h.recent[:])
	h.recent[0] = recentLook{attrs, l}
	return l
}

// A recentLook saves hashing the few sets of attributes that most text has.
type recentLook struct {
	attrs delta.Attributes
	look  *look
}

func (h *htmlWriter) newLook(attrs delta.Attributes) *look {
	l := &look{}
	for key, value := range attrs.All() {
		if !value.IsSet() || l.note(key) {
			continue
		}
		if m := h.markOf(key, value, attrs); m.open != "" && (len(l.marks) < maxMarks || m.rank != rankOther) {
			l.marks = append(l.marks, m)
		}
	}
	if h.isDiff {
		l.isHTML = false // a change to a tag must show
	}
	return l
}

// maxMarks bounds the nesting that overlapping comments can cause.
const maxMarks = 64

// markOf returns the tags for an attribute, or none.
func (h *htmlWriter) markOf(key string, value delta.Value, attrs delta.Attributes) mark {
	if hook := h.marks.find(key); hook != nil {
		element := hook(key, value)
		m := mark{rank: rankOther}
		if m.open, m.close = h.tags(element); element.Name == "a" {
			m.rank = rankLink
		}
		return m
	}
	if m, ok := h.reviewMark(key); ok {
		return m
	}
	text, isText := value.Text()
	switch {
	case key == "link" && isText:
		title, _ := attrs.Get("link-title").Text()
		return h.link(text, title)
	case key == "color" && isColor.MatchString(text):
		return mark{rankOther, `<span style="color:` + text + `">`, "</span>"}
	case key == "background" && isColor.MatchString(text):
		return mark{rankOther, `<span style="background-color:` + text + `">`, "</span>"}
	case (key == "font" || key == "size") && text != "" && consistsOf(text, "-_."):
		return mark{rankOther, `<span class="ql-` + key + "-" + text + `">`, "</span>"}
	}
	return elementOf(key, value)
}

// isColor admits names, hex digits and the functions of numbers, and so
// nothing that could load a URL or set another property.
var isColor = regexp.MustCompile(`^(#[0-9A-Fa-f]{3,8}|[A-Za-z]+|(rgb|hsl)a?\([0-9., %/]+\))$`)

// elementOf returns the tags of a mark that HTML has an element for, or none.
func elementOf(key string, value delta.Value) mark {
	switch key {
	case "bold":
		return mark{rankBold, "<strong>", "</strong>"}
	case "italic":
		return mark{rankItalic, "<em>", "</em>"}
	case "strike":
		return mark{rankStrike, "<del>", "</del>"}
	case "underline":
		return mark{rankOther, "<u>", "</u>"}
	case "code":
		return mark{rankCode, "<code>", "</code>"}
	case "script":
		switch script, _ := value.Text(); script {
		case "sub":
			return mark{rankOther, "<sub>", "</sub>"}
		case "super":
			return mark{rankOther, "<sup>", "</sup>"}
		}
	}
	return mark{}
}

func (h *htmlWriter) link(target, title string) mark {
	url, ok := h.url(target, false)
	if !ok {
		return mark{}
	}
	var buf [256]byte
	b := appendURL(append(buf[:0], "<a"...), "href", url)
	if title != "" {
		b = appendAttribute(b, "title", title)
	}
	return mark{rankLink, string(append(b, '>')), "</a>"}
}

// reviewMark returns the tags for a comment or a change, if those are shown.
func (h *htmlWriter) reviewMark(key string) (m mark, ok bool) {
	if h.isDiff {
		if m, ok = changeMarks[key]; ok {
			return m, true
		}
	}
	if family, id, _ := strings.Cut(key, ":"); h.comments && family == "comment" {
		return mark{rankOther, "<mark" + string(appendAttribute(nil, "data-comment", id)) + ">", "</mark>"}, true
	}
	return mark{}, false
}

// HTMLHolds reports whether an attribute, or a type of embed, survives being
// written by [HTML], edited, and read by parse.HTML. The key "layout" stands
// for those that [delta.IsLayout] reports.
func HTMLHolds(key string) bool {
	switch key {
	case "color", "background", "font", "size", "width", "height", "video", "formula", "direction", "layout":
		return true
	case "soft-break", "raw-html", "front-matter", "code-info", "list-loose":
		return false
	}
	return MarkdownHolds(key)
}
