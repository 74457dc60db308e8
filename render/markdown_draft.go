package render

import (
	"slices"
	"sort"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/commonmark"
)

// A draft is one way to write a line's inline content. It is a list of pieces
// and two sets of choices: which bytes of text are escaped, and how each span
// is spelled.
type draft struct {
	runs   []run
	nest   nester
	pieces []piece
	spans  []span

	text    []byte // of all the text pieces
	escaped []bool // for each byte of text

	source  string
	buf     []byte    // in which source is written
	origins []stretch // the text that stands unescaped in source, in order
}

// A stretch is some bytes of text that were copied to the source as they are.
type stretch struct{ inSource, inText, size int }

type piece struct {
	kind     pieceKind
	syntax   string
	from, to int // in text
	span     int
}

type pieceKind uint8

const (
	textPiece pieceKind = iota
	syntaxPiece
	openPiece
	closePiece
)

// A span is a mark around some pieces, or an image around its description.
type span struct {
	spellings   []mark // plainest first; the last always works
	choice      int
	open, close int // where its two ends are in source
}

func (s *span) spelling() mark { return s.spellings[s.choice] }

var spellings = map[rank][]mark{
	rankBold:   {{rankBold, "**", "**"}, {rankBold, "__", "__"}, elementOf("bold", yes)},
	rankItalic: {{rankItalic, "*", "*"}, {rankItalic, "_", "_"}, elementOf("italic", yes)},
	rankStrike: {{rankStrike, "~~", "~~"}, elementOf("strike", yes)},
}

// plan lays out the pieces for ops that Markdown can hold.
func (m *markdownWriter) plan(ops delta.Delta, where place) {
	d := &m.draft
	d.runs, d.pieces, d.spans, d.text = d.runs[:0], d.pieces[:0], d.spans[:0], d.text[:0]
	atoms := make([]string, len(ops))
	for i := range ops {
		var l *look
		l, atoms[i] = m.atom(ops, i)
		d.runs = append(d.runs, run{ops[i], l})
	}
	var open []int
	closeTo := func(depth int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			d.nest.pop()
			d.pieces = append(d.pieces, piece{kind: closePiece, span: open[len(open)-1]})
		}
	}
	for i, r := range d.runs {
		closeTo(d.nest.keep(d.runs, i))
		for _, e := range d.nest.push(i) {
			open = append(open, d.openSpan(e.mark))
		}
		if atoms[i] != "" {
			d.addAtom(atoms[i])
		} else {
			d.addRun(r, where == inParagraph, i+1 == len(ops))
		}
	}
	closeTo(0)
	d.nest.reset()
	d.escaped = append(d.escaped[:0], make([]bool, len(d.text))...)
}

// atom returns the look of an op. If the op is a code span or an autolink, it
// also returns that syntax, and the look lacks the mark that it stands for.
func (m *markdownWriter) atom(ops delta.Delta, i int) (*look, string) {
	op := ops[i]
	l := m.lookOf(op.Attributes)
	if op.IsEmbed() || l.soft || l.hard || l.isHTML || l.isReference {
		return &l.look, ""
	}
	if op.Attributes.Get("code").IsSet() {
		if strings.Contains(op.Insert, "\r") {
			return &l.look, ""
		}
		return &m.lookOf(op.Attributes.Without("code")).look, codeSpan(op.Insert)
	}
	link := op.Attributes.Get("link")
	shared := func(j int) bool { return j >= 0 && j < len(ops) && ops[j].Attributes.Get("link") == link }
	if url, _ := link.Text(); url != "" && l.title == "" && !shared(i-1) && !shared(i+1) && commonmark.Autolink(op.Insert) == url {
		return &m.lookOf(op.Attributes.Without("link")).look, "<" + op.Insert + ">"
	}
	return &l.look, ""
}

// codeSpan puts code between the fewest backticks that it does not hold.
func codeSpan(code string) string {
	var held []int
	for ticks := range strings.FieldsFuncSeq(code, func(r rune) bool { return r != '`' }) {
		if !slices.Contains(held, len(ticks)) {
			held = append(held, len(ticks))
		}
	}
	size := 1
	for slices.Contains(held, size) {
		size++
	}
	first, last := code[0], code[len(code)-1]
	if first == '`' || last == '`' || first == ' ' && last == ' ' && strings.Trim(code, " ") != "" {
		code = " " + code + " "
	}
	fence := strings.Repeat("`", size)
	return fence + code + fence
}

func (d *draft) openSpan(m mark) int {
	choices := spellings[m.rank]
	if choices == nil {
		choices = []mark{m}
	}
	d.spans = append(d.spans, span{spellings: choices})
	d.pieces = append(d.pieces, piece{kind: openPiece, span: len(d.spans) - 1})
	return len(d.spans) - 1
}

func (d *draft) addText(text string) {
	d.pieces = append(d.pieces, piece{from: len(d.text), to: len(d.text) + len(text)})
	d.text = append(d.text, text...)
}

func (d *draft) addSyntax(syntax string) {
	d.pieces = append(d.pieces, piece{kind: syntaxPiece, syntax: syntax})
}

// addAtom adds a code span or an autolink.
func (d *draft) addAtom(syntax string) {
	size := len(syntax) - len(strings.TrimLeft(syntax, "`"))
	if size == 0 {
		d.addSyntax(syntax)
		return
	}
	id := d.openSpan(mark{rankCode, syntax[:size], syntax[:size]})
	d.addSyntax(syntax[size : len(syntax)-size])
	d.pieces = append(d.pieces, piece{kind: closePiece, span: id})
}

func (d *draft) addRun(r run, canWrap, isLast bool) {
	switch {
	case r.IsEmbed():
		url, _ := r.Embed.Value.Text()
		title, _ := r.Attributes.Get("image-title").Text()
		alt, _ := r.Attributes.Get("alt").Text()
		id := d.openSpan(mark{rankLink, "![", closeTarget(url, title)})
		d.addText(alt)
		d.pieces = append(d.pieces, piece{kind: closePiece, span: id})
	case r.soft:
		for range len(r.Insert) {
			if d.endsLine() || isLast { // a newline would end the paragraph, or be trimmed
				d.addSyntax("&#10;")
			} else {
				d.addSyntax("\n")
			}
		}
	case r.isHTML || r.isReference:
		d.addSyntax(r.Insert)
	case r.hard:
		// goldmark misreads a backslash that breaks a line after an escaped one.
		lineBreak := "\\\n"
		if !canWrap || isLast || len(d.text) > 0 && d.text[len(d.text)-1] == '\\' {
			lineBreak = "<br>"
		}
		d.addSyntax(strings.Repeat(lineBreak, len(r.Insert)))
	default:
		d.addText(r.Insert)
	}
}

// endsLine reports whether the next piece would start a line.
func (d *draft) endsLine() bool {
	return len(d.pieces) == 0 || strings.HasSuffix(d.pieces[len(d.pieces)-1].syntax, "\n")
}

// write spells out the draft in source.
func (d *draft) write() {
	d.buf, d.origins = d.buf[:0], d.origins[:0]
	for _, p := range d.pieces {
		switch p.kind {
		case syntaxPiece:
			d.buf = append(d.buf, p.syntax...)
		case openPiece:
			d.spans[p.span].open = len(d.buf)
			d.buf = append(d.buf, d.spans[p.span].spelling().open...)
		case closePiece:
			d.spans[p.span].close = len(d.buf)
			d.buf = append(d.buf, d.spans[p.span].spelling().close...)
		case textPiece:
			d.writeText(p.from, p.to)
		}
	}
	if d.runs[len(d.runs)-1].hard {
		d.buf = append(d.buf, "<br>"...) // a final break shows only if another follows
	}
	d.source = string(d.buf)
}

func (d *draft) writeText(from, to int) {
	for from < to {
		text, escaped := d.text[from:to], d.escaped[from:to]
		n := 0
		for n < len(text) && !escaped[n] && !isLineEnding(text[n]) {
			n++
		}
		if n == 0 {
			d.buf, n = appendEscape(d.buf, text[0]), 1
		} else {
			d.origins = append(d.origins, stretch{len(d.buf), from, n})
			d.buf = append(d.buf, text[:n]...)
		}
		from += n
	}
}

// escape escapes the text in source[from:to] that is one of chars, and reports
// whether there was any.
func (d *draft) escape(from, to int, chars string) (changed bool) {
	first := sort.Search(len(d.origins), func(i int) bool { return d.origins[i].inSource+d.origins[i].size > from })
	for _, s := range d.origins[first:] {
		if s.inSource >= to {
			break
		}
		for at := max(from, s.inSource); at < min(to, s.inSource+s.size); at++ {
			if strings.IndexByte(chars, d.source[at]) >= 0 {
				d.escaped[s.inText+at-s.inSource], changed = true, true
			}
		}
	}
	return changed
}
