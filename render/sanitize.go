package render

import (
	"html"
	"slices"
	"strings"

	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// Raw HTML is never copied. Each tag that is well formed and on the allow-list
// is written afresh, and everything else is escaped or dropped, so it does not
// matter whether a browser would have read the source the same way.
//
// This is not bluemonday because the tags must also be balanced, together with
// the elements that the renderer writes between them.

// maxRawDepth bounds the elements that raw HTML can leave open.
const maxRawDepth = 64

// A rawElement is one that raw HTML has opened.
type rawElement struct {
	name   string
	traits traits
	marks  int // how many marks were open around it
}

func (h *htmlWriter) htmlBlock(b outline.Block) {
	source := b.Lines[0].Text()
	if len(b.Lines) > 1 {
		var joined strings.Builder
		for i := range b.Lines {
			joined.WriteString(b.Lines[i].Text())
			joined.WriteByte('\n')
		}
		source = strings.TrimSuffix(joined.String(), "\n")
	}
	before := len(h.buf)
	if h.rawHTML(source, true); len(h.buf) > before {
		h.write("\n")
	}
}

func (h *htmlWriter) rawHTML(source string, allowBlocks bool) {
	if h.unsafe {
		h.write(source)
		return
	}
	for source != "" {
		n := strings.IndexAny(source, "<&")
		if n < 0 {
			n = len(source)
		}
		h.buf = appendEscaped(h.buf, source[:n])
		if source = source[n:]; source != "" {
			source = h.markup(source, allowBlocks)
		}
	}
}

// markup writes what begins with "<" or "&", and returns the rest of source.
func (h *htmlWriter) markup(source string, allowBlocks bool) (rest string) {
	if _, size := commonmark.ScanEscape(source); size > 0 {
		h.write(source[:size])
		return source[size:]
	}
	if terminator := commonmark.Terminator(source); terminator != "" {
		_, rest, _ = strings.Cut(source[2:], terminator)
		return rest
	}
	tag, ok := commonmark.ScanTag(source)
	e, allowed := elements[tag.Name]
	switch {
	case !ok:
		h.write(references[source[0]])
		return source[1:]
	case !allowed && !tag.IsEnd && hasWord(hiddenElements, tag.Name):
		return skipElement(source[tag.Size:], tag.Name)
	case !allowed || e.traits&isBlock != 0 && !allowBlocks:
	case tag.IsEnd:
		h.endTag(e)
	case h.makeRoom(e):
		h.startTag(e, tag)
	}
	return source[tag.Size:]
}

// skipElement returns source from the end tag of the named element on.
func skipElement(source, name string) string {
	for {
		i := strings.Index(source, "</")
		if i < 0 {
			return ""
		}
		if rest := source[i+2:]; strings.EqualFold(rest[:min(len(name), len(rest))], name) {
			return source[i:]
		}
		source = source[i+2:]
	}
}

// makeRoom closes the elements that a browser would close at the start of e,
// and reports whether e may start here. A stray <li> or <td> may not, since it
// would close an element of the page around the content.
func (h *htmlWriter) makeRoom(e element) bool {
	switch {
	case e.parents != "":
		parent := h.findRaw(e.parents)
		if parent < 0 {
			return false
		}
		h.closeWithMarks(parent + 1)
	case e.name == "a":
		if h.inLink() || slices.ContainsFunc(h.raw, func(open rawElement) bool { return open.name == "a" }) {
			return false
		}
	case e.traits&isBlock != 0:
		h.closeMarks(0)
		h.closePhrasing()
	}
	return len(h.raw) < maxRawDepth
}

// findRaw returns the innermost open element with one of the names, or -1.
func (h *htmlWriter) findRaw(names string) int {
	for i := len(h.raw) - 1; i >= h.floor; i-- {
		if hasWord(names, h.raw[i].name) {
			return i
		}
	}
	return -1
}

func (h *htmlWriter) startTag(e element, tag commonmark.Tag) {
	h.write("<")
	h.write(e.name)
	written := make([]string, 0, 16)
	for name, value := range tag.Attributes() {
		if (hasWord(commonAttributes, name) || hasWord(e.attributes, name)) && !slices.Contains(written, name) {
			if strings.Contains(value, ";") { // otherwise "&copy=1" in a URL is no reference
				value = html.UnescapeString(value)
			}
			h.buf, written = h.appendChecked(h.buf, e.name, name, value), append(written, name)
		}
	}
	h.write(">")
	if e.traits&void == 0 {
		h.raw = append(h.raw, rawElement{e.name, e.traits, len(h.nest.open)})
	}
	if tag.SelfClosing {
		h.endTag(e)
	}
}

func (h *htmlWriter) endTag(e element) {
	if i := h.findRaw(e.name); i >= 0 {
		h.closeWithMarks(i + 1)
		h.closeRaw(i)
	}
}

// closeWithMarks closes everything inside the first depth raw elements.
func (h *htmlWriter) closeWithMarks(depth int) {
	h.closeMarks(h.raw[depth-1].marks)
	h.closeRaw(depth)
}

// closeRaw leaves depth raw elements open.
func (h *htmlWriter) closeRaw(depth int) {
	for ; len(h.raw) > depth; h.raw = h.raw[:len(h.raw)-1] {
		h.write("</")
		h.write(h.raw[len(h.raw)-1].name)
		h.write(">")
	}
}

// closePhrasing closes the raw elements that a block cannot be directly inside.
func (h *htmlWriter) closePhrasing() {
	depth := len(h.raw)
	for depth > h.floor && h.raw[depth-1].traits&(holdsFlow|isFrame) != holdsFlow {
		depth--
	}
	h.closeRaw(depth)
}
