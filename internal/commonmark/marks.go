package commonmark

import (
	"html"
	"strings"

	"github.com/descant-text/descant/delta"
)

// A mark is an attribute that has no value to carry.
type mark uint8

const (
	bold mark = iota
	italic
	strike
	underline
	code
	subscript
	superscript
	marks // the number of those that span tokens

	soft = iota - 1
	hard
	raw
	footnote
)

var attributeOfMark = [...]delta.Attribute{
	bold:        {Key: "bold", Value: delta.Bool(true)},
	italic:      {Key: "italic", Value: delta.Bool(true)},
	strike:      {Key: "strike", Value: delta.Bool(true)},
	underline:   {Key: "underline", Value: delta.Bool(true)},
	code:        {Key: "code", Value: delta.Bool(true)},
	subscript:   {Key: "script", Value: delta.String("sub")},
	superscript: {Key: "script", Value: delta.String("super")},
	soft:        {Key: "soft-break", Value: delta.Bool(true)},
	hard:        {Key: "hard-break", Value: delta.Bool(true)},
	raw:         {Key: "raw-html", Value: delta.Bool(true)},
	footnote:    {Key: "footnote-ref", Value: delta.Bool(true)},
}

// A markSet has one bit for each mark.
type markSet uint32

func (p *Parser) mark(m mark, opener, closer *token) {
	opener.starts[m]++
	closer.ends[m]++
}

// Parse adds the content of src to out. Its lines must have no leading white
// space, and its end no trailing white space.
func (p *Parser) Parse(out *delta.Builder, src string) {
	p.scan(src)
	w := writer{Parser: p, out: out}
	for i := 0; i < len(p.tokens); i++ {
		t := &p.tokens[i]
		w.count(&t.ends, -1)
		switch t.kind {
		case linkStart:
			w.startLink(t.target, t.partner == i+1)
		case linkEnd:
			w.link = delta.Attributes{}
		case imageStart:
			w.image(t.target, p.tokens[i+1:t.partner])
			i = t.partner
		default:
			w.write(t)
		}
		w.count(&t.starts, +1)
	}
}

// A writer turns tokens into ops.
type writer struct {
	*Parser
	out      *delta.Builder
	depth    [marks]int32
	open     markSet
	link     delta.Attributes
	linkSize int
}

func (w *writer) count(changes *[marks]int32, sign int32) {
	if *changes == [marks]int32{} {
		return
	}
	w.open = 0
	for m, n := range changes {
		if w.depth[m] += sign * n; w.depth[m] > 0 {
			w.open |= 1 << m
		}
	}
}

// attributes returns the open marks and link, with more marks besides.
func (w *writer) attributes(more markSet) delta.Attributes {
	attrs := w.attributesOf(w.open | more)
	if w.link.IsZero() || !w.spend(w.linkSize) {
		return attrs
	}
	return attrs.Apply(w.link)
}

func (p *Parser) attributesOf(set markSet) delta.Attributes {
	if set == 0 {
		return delta.Attributes{}
	}
	attrs, known := p.sets[set]
	if !known {
		for m, attr := range attributeOfMark {
			if set&(1<<m) != 0 {
				attrs = attrs.With(attr.Key, attr.Value)
			}
		}
		if p.sets == nil {
			p.sets = map[markSet]delta.Attributes{}
		}
		p.sets[set] = attrs
	}
	return attrs
}

func (w *writer) spend(n int) bool { return w.Spend == nil || w.Spend(n) }

func (w *writer) write(t *token) {
	switch t.kind {
	case codeSpan:
		w.out.Insert(t.text, w.attributes(1<<code))
	case softBreak:
		if w.open&(1<<code) != 0 { // as in a code span
			w.out.Insert(" ", w.attributes(0))
		} else {
			w.out.Insert(" ", w.attributes(1<<soft))
		}
	case hardBreak:
		w.out.Insert(" ", w.attributes(1<<hard))
	case footnoteRef:
		w.out.Insert(t.text, w.attributes(1<<footnote))
	case autolink:
		w.out.Insert(t.text, w.attributes(0).With("link", delta.String(t.target.URL)))
	case rawHTML:
		w.html(t.text)
	default:
		w.out.Insert(t.text, w.attributes(0))
	}
}

func (w *writer) html(source string) {
	for {
		line, rest, more := strings.Cut(source, "\n")
		w.out.Insert(line, w.attributes(1<<raw))
		if !more {
			return
		}
		w.out.Insert(" ", w.attributes(1<<raw|1<<soft))
		source = rest
	}
}

func (w *writer) startLink(target Target, isEmpty bool) {
	switch w.linkSize = len(target.URL) + len(target.Title); {
	case !w.spend(w.linkSize):
	case isEmpty: // with no text to carry the mark, only HTML can keep the link
		tag := `<a href="` + html.EscapeString(target.URL)
		if target.Title != "" {
			tag += `" title="` + html.EscapeString(target.Title)
		}
		w.html(tag + `"></a>`)
	default:
		w.link = withText(delta.Attributes{}.With("link", delta.String(target.URL)), "link-title", target.Title)
	}
}

func (w *writer) image(target Target, description []token) {
	var alt strings.Builder
	for i := range description {
		t := &description[i]
		w.count(&t.ends, -1) // a pair of tags may reach out of the description
		w.count(&t.starts, +1)
		switch t.kind {
		case softBreak, hardBreak:
			alt.WriteByte('\n')
		case linkStart, imageStart:
		default:
			alt.WriteString(t.text)
		}
	}
	if w.spend(len(target.URL) + len(target.Title)) {
		attrs := withText(withText(w.attributes(0), "alt", alt.String()), "image-title", target.Title)
		w.out.Add(delta.Op{Embed: delta.Embed{Type: "image", Value: delta.String(target.URL)}, Attributes: attrs})
	}
}

func withText(attrs delta.Attributes, key, text string) delta.Attributes {
	if text == "" {
		return attrs
	}
	return attrs.With(key, delta.String(text))
}
