package render

import (
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// inline writes the content of a line. Only in a cell may raw HTML open blocks.
func (h *htmlWriter) inline(l *outline.Line, isCell bool) {
	h.write(h.checkbox)
	h.checkbox, h.spaced = "", true
	runs := h.runsOf(l)
	outer := h.floor
	h.floor = len(h.raw)
	for i := range runs {
		r := &runs[i]
		if len(r.marks) > 0 || len(h.nest.open) > 0 {
			if len(h.raw) > h.floor {
				h.closeRawLink(r)
			}
			h.closeMarks(h.nest.keep(runs, i))
			for _, m := range h.nest.push(i) {
				h.write(m.open)
			}
		}
		endsLine := i+1 == len(runs) || runs[i+1].hard
		switch {
		case r.IsEmbed():
			h.embed(r.Op)
		case r.isHTML:
			h.rawHTML(r.Insert, isCell)
			h.spaced = false
		case r.hard:
			h.brokenText(r.Insert, endsLine)
		case r.isReference:
			h.references(*r, endsLine)
		case r.soft && r.Insert == " " && !h.spaced && !endsLine: // in wrapped text, every other run
			h.buf, h.spaced = append(h.buf, '\n'), true
		case r.soft:
			h.text(r.Insert, "\n", endsLine)
		default:
			h.text(r.Insert, " ", endsLine)
		}
	}
	h.closeMarks(0)
	h.closeRaw(h.floor)
	h.nest.reset()
	h.floor = outer
	if n := len(runs); n > 0 && runs[n-1].hard && h.spaced {
		h.write("<br>") // a final break shows only if another follows
	}
	if l == h.lastOfNote {
		h.write(h.backlinks)
		h.backlinks = ""
	}
}

// closeRawLink ends a raw <a> where a link begins, since links do not nest.
func (h *htmlWriter) closeRawLink(r *run) {
	if slices.ContainsFunc(r.marks, func(m mark) bool { return m.rank == rankLink }) {
		h.endTag(elements["a"])
	}
}

// closeMarks leaves depth marks open.
func (h *htmlWriter) closeMarks(depth int) {
	for len(h.nest.open) > depth {
		inside := len(h.raw)
		for inside > h.floor && h.raw[inside-1].marks >= len(h.nest.open) {
			inside--
		}
		h.closeRaw(inside)
		h.write(h.nest.pop().close)
	}
}

func (h *htmlWriter) inLink() bool {
	return slices.ContainsFunc(h.nest.open, func(e extent) bool { return e.rank == rankLink })
}

func (h *htmlWriter) runsOf(l *outline.Line) []run {
	runs, hasHTML := h.runs[:0], false
	for op := range l.Ops() {
		look := h.lookOf(op.Attributes)
		if !op.IsEmbed() || h.shows(op.Embed) {
			runs, hasHTML = append(runs, run{op, look}), hasHTML || look.isHTML
		}
	}
	if h.runs = runs; hasHTML {
		return joinHTML(runs)
	}
	return runs
}

// joinHTML puts together raw HTML that a line break or a mark has cut in the
// middle of a tag.
func joinHTML(runs []run) []run {
	joined := runs[:0]
	for i := 0; i < len(runs); i++ {
		r := runs[i]
		continues := func() bool {
			return r.isHTML && !r.IsEmbed() && i+1 < len(runs) && runs[i+1].isHTML && !runs[i+1].IsEmbed() &&
				(!strings.HasSuffix(runs[i].Insert, ">") || slices.Equal(r.marks, runs[i+1].marks))
		}
		if continues() {
			text := []byte(r.Insert)
			for ; continues(); i++ {
				next := runs[i+1].Insert
				if runs[i+1].soft && next == " " {
					next = "\n"
				}
				text = append(text, next...)
			}
			r.Insert = string(text)
		}
		joined = append(joined, r)
	}
	return joined
}

// text writes s, with space for each of its spaces. White space that a reader
// of HTML would collapse is written as a character reference.
func (h *htmlWriter) text(s, space string, endsLine bool) {
	if s == "" {
		return
	}
	endsInSpace := s[len(s)-1] == ' '
	if space == " " && (!h.spaced || s[0] != ' ') && (!endsLine || !endsInSpace) {
		plain := plainPrefix(s)
		if rest := s[plain:]; rest == "" || !hasWideSpace(rest) {
			h.buf, h.spaced = appendEscaped(append(h.buf, s[:plain]...), rest), endsInSpace
			return
		}
	}
	for s != "" {
		n := 1
		switch {
		case s[0] == '\t':
			h.write("&#9;")
		case s[0] == ' ' && (h.spaced || endsLine && len(s) == 1):
			h.write("&#32;")
		case s[0] == ' ':
			h.write(space)
		default:
			if n = strings.IndexAny(s, " \t"); n < 0 {
				n = len(s)
			}
			h.buf = appendEscaped(h.buf, s[:n])
		}
		h.spaced, s = s[0] == ' ', s[n:]
	}
}

func hasWideSpace(s string) bool { return strings.IndexByte(s, '\t') >= 0 || strings.Contains(s, "  ") }

// brokenText writes text whose spaces are hard breaks.
func (h *htmlWriter) brokenText(s string, endsLine bool) {
	for {
		before, after, found := strings.Cut(s, " ")
		if h.text(before, " ", endsLine); !found {
			return
		}
		h.write("<br>\n")
		h.spaced, s = true, after
	}
}

func (h *htmlWriter) shows(e delta.Embed) bool {
	_, isText := e.Value.Text()
	return isText && (e.Type == "image" || e.Type == "video" || e.Type == "formula") || h.embeds.find(e.Type) != nil
}

func (h *htmlWriter) embed(op delta.Op) {
	h.spaced = false
	if hook := h.embeds.find(op.Embed.Type); hook != nil {
		element := hook(op.Embed.Type, op.Embed.Value)
		start, end := h.tags(element)
		h.buf = append(appendEscaped(append(h.buf, start...), element.Text), end...)
		return
	}
	value, _ := op.Embed.Value.Text()
	switch op.Embed.Type {
	case "image":
		h.image(value, op.Attributes)
	case "formula":
		h.buf = appendAttribute(append(h.buf, `<span class="ql-formula"`...), "data-value", value)
		h.buf = append(appendEscaped(append(h.buf, '>'), value), "</span>"...)
	case "video": // a frame would let any author show any site in the page
		if url, ok := h.url(value, false); ok && !h.inLink() {
			h.buf = appendURL(append(h.buf, `<a class="ql-video"`...), "href", url)
			h.buf = append(appendEscaped(append(h.buf, '>'), url), "</a>"...)
		}
	}
}

func (h *htmlWriter) image(source string, attrs delta.Attributes) {
	alt, _ := attrs.Get("alt").Text()
	url, ok := h.url(source, true)
	if !ok {
		h.buf = appendEscaped(h.buf, alt)
		return
	}
	h.buf = appendAttribute(appendURL(append(h.buf, "<img"...), "src", url), "alt", alt)
	if title, _ := attrs.Get("image-title").Text(); title != "" {
		h.buf = appendAttribute(h.buf, "title", title)
	}
	for _, key := range [...]string{"width", "height"} {
		size, isText := attrs.Get(key).Text()
		if _, isNumber := attrs.Get(key).Int(); isNumber && !isText {
			size = attrs.Get(key).String()
		}
		if size != "" && consistsOf(size, ".%") {
			h.buf = appendAttribute(h.buf, key, size)
		}
	}
	h.write(">")
}
