package render

import (
	"strconv"
	"strings"

	"github.com/descant-text/descant/internal/commonmark"
	"github.com/descant-text/descant/internal/outline"
)

// footnotes numbers the footnotes in the order of their first references.
type footnotes struct {
	definitions map[string]*footnote
	referred    []*footnote
}

type footnote struct {
	label      string
	blocks     []outline.Block // more than one if the label is defined twice
	number     int
	references int
}

func definitions(root outline.Block) map[string]*footnote {
	var notes map[string]*footnote
	for b := range root.Footnotes() {
		if notes == nil {
			notes = map[string]*footnote{}
		}
		label := b.Container().Label
		if notes[label] == nil {
			notes[label] = &footnote{label: label}
		}
		notes[label].blocks = append(notes[label].blocks, b)
	}
	return notes
}

// referenceID is the id of the nth reference to a footnote, counting from 0.
func (f *footnote) referenceID(n int) string {
	if n == 0 {
		return "fnref:" + strconv.Itoa(f.number)
	}
	return "fnref" + strconv.Itoa(n) + ":" + strconv.Itoa(f.number)
}

// cutReference splits text around its first "[^label]" for which isDefined
// holds. If there is none, before is all of text.
func cutReference(text string, isDefined func(label string) bool) (before, label, after string) {
	for at := 0; ; at++ {
		i := strings.Index(text[at:], "[^")
		if i < 0 {
			return text, "", ""
		}
		at += i
		if label, size := commonmark.ScanFootnote(text[at:]); size > 0 && isDefined(label) {
			return text[:at], label, text[at+size:]
		}
	}
}

// references writes text in which footnotes are referred to.
func (h *htmlWriter) references(r run, endsLine bool) {
	for text := r.Insert; text != ""; {
		before, label, after := cutReference(text, func(label string) bool { return h.notes.definitions[label] != nil })
		h.text(before, " ", endsLine && label == "")
		if label != "" {
			h.reference(h.notes.definitions[label])
		}
		text = after
	}
}

func (h *htmlWriter) reference(note *footnote) {
	h.notes.number(note)
	number := strconv.Itoa(note.number)
	h.write(`<sup id="` + note.referenceID(note.references) + `">`)
	note.references++
	if h.inLink() {
		h.write(number + "</sup>")
	} else {
		h.write(`<a href="#fn:` + number + `" class="footnote-ref" role="doc-noteref">` + number + "</a></sup>")
	}
	h.spaced = false
}

func (f *footnotes) number(note *footnote) {
	if note.number == 0 {
		f.referred = append(f.referred, note)
		note.number = len(f.referred)
	}
}

// footnoteSection lists the footnotes that were referred to.
func (h *htmlWriter) footnoteSection(root outline.Block) {
	if h.isDiff { // a change must show, even in one that was not
		for b := range root.Footnotes() {
			h.notes.number(h.notes.definitions[b.Container().Label])
		}
	}
	if len(h.notes.referred) == 0 {
		return
	}
	h.write("<div class=\"footnotes\" role=\"doc-endnotes\">\n<hr>\n<ol>\n")
	for i := 0; i < len(h.notes.referred); i++ { // a footnote may refer to further ones
		h.footnote(h.notes.referred[i])
	}
	h.write("</ol>\n</div>\n")
}

func (h *htmlWriter) footnote(note *footnote) {
	number := strconv.Itoa(note.number)
	h.write(`<li id="fn:` + number + `"`)
	if note.label != number {
		h.buf = appendAttribute(h.buf, "data-label", note.label)
	}
	h.write(">\n")
	var links strings.Builder
	for n := range note.references {
		links.WriteString(`&#160;<a href="#` + note.referenceID(n) + `" class="footnote-backref" role="doc-backlink">&#x21a9;&#xfe0e;</a>`)
	}
	h.backlinks = links.String()
	for child := range note.blocks[len(note.blocks)-1].Children() {
		if h.lastOfNote = nil; child.Kind == outline.Paragraph {
			h.lastOfNote = &child.Lines[0]
		}
	}
	for _, b := range note.blocks {
		h.container(b, false)
	}
	h.write(h.backlinks) // unless a final paragraph took them
	h.write("</li>\n")
}
