package render_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

// tightened returns content with no list loose.
func tightened(content delta.Delta) delta.Delta {
	var b delta.Builder
	for _, op := range content {
		op.Attributes = op.Attributes.Without("list-loose")
		if within, ok := op.Attributes.Get("within").Text(); ok {
			op.Attributes = op.Attributes.With("within", delta.String(strings.ReplaceAll(within, ":loose", "")))
		}
		b.Add(op)
	}
	return b.Delta()
}

// A list is made loose where its blocks need blank lines between them, so
// these properties compare everything but that.

func TestDocumentsSurviveMarkdown(t *testing.T) {
	forSeeds(t, 1000, func(t *testing.T, g *generator) {
		want := g.document()
		source := write(t, render.Markdown, want)
		got := read(t, parse.Markdown, source)
		if !slices.Equal(tightened(got), want) {
			t.Errorf("through %q (-want +got):\n%s", source, differences(want, tightened(got)))
		}
		if again := write(t, render.Markdown, got); again != source {
			t.Errorf("export is no fixed point:\n%q\n%q", source, again)
		}
	})
}

func TestDocumentsSurviveHTML(t *testing.T) {
	forSeeds(t, 1000, func(t *testing.T, g *generator) {
		g.forHTML = true
		want := g.document()
		source := write(t, render.HTML, want)
		checkWellFormed(t, source)
		if got := read(t, parse.HTML, source); !slices.Equal(tightened(got), want) {
			t.Errorf("through %q (-want +got):\n%s", source, differences(want, tightened(got)))
		}
	})
}

// goldmarkMisreads matches where goldmark departs from CommonMark: an empty item
// before a blank line, an indented line of white space, an escaped reference in
// a destination, a tag in an image's description, a carriage return, and
// brackets that it takes for a checkbox.
var goldmarkMisreads = regexp.MustCompile(`(?m)[-+.)]\n[ >]*$|^[ >]* [ \t]+$|\(\\&|!\[.*<|&#13;|(?:[-+.)#] |^ +)\[[ x]\]\S|# \[[ x]\]`)

var emptyItem = regexp.MustCompile(`[-+.)] <p><br></p>`)

// Our parser agreeing with our writer would mean little if both were wrong.
func TestGoldmarkReadsExportsAlike(t *testing.T) {
	forSeeds(t, 1000, func(t *testing.T, g *generator) {
		source := write(t, render.Markdown, g.document())
		// An empty item that interrupts a paragraph is spelled as an empty paragraph.
		if goldmarkMisreads.MatchString(source) || emptyItem.MatchString(source) {
			return
		}
		want := meaning(t, write(t, render.HTML, read(t, parse.Markdown, source), render.WithUnsafe()))
		if got := meaning(t, goldmarkHTML(t, source)); got != want {
			t.Errorf("%q (-descant +goldmark):\n%s", source, cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")))
		}
	})
}

func TestAnyContentRenders(t *testing.T) {
	forSeeds(t, 1000, func(t *testing.T, g *generator) {
		content, words := g.wreck()
		page := write(t, render.HTML, content, render.WithComments(), render.WithHeadingIDs())
		checkWellFormed(t, page)
		markdown := write(t, render.Markdown, content)
		back := read(t, parse.Markdown, markdown).Text()
		for _, word := range words {
			if !strings.Contains(page, word) || !strings.Contains(back, word) {
				t.Errorf("%s is lost from %v\nHTML %q\nMarkdown %q", word, content, page, markdown)
			}
		}
	})
}

var markdownPieces = append(strings.Fields(`<div> </div> <span> </span> <p> </p> <li> <ul> </ul> <table> <tr> <td> </td> </table> <br> <em> </em> <pre> </pre>
	<script> </script> <h1> <h2> <details> <summary> <a> </a> <dl> <dd> <svg> <textarea> [a](b) ![a](b) [^n]: [a] <http://a> ~~~ |-|-| |a|b|`),
	append(fragments, "\n", "\n", "\n", "\n\n", "\n\n", "- ", "1. ", "> ", "    ", "# ", `<a href="javascript:x">`, `<img src=x onerror=y>`, "<span\nid=a>")...)

func TestMarkdownSoup(t *testing.T) {
	forSeeds(t, 2000, func(t *testing.T, g *generator) { checkMarkdown(t, g.soup(markdownPieces, 16)) })
}

func FuzzMarkdown(f *testing.F) {
	f.Add("---\na: 1\n---\n# T\n\n> 1. *a* **b** [c](d \"e\")[^n]\n\n|a|b|\n|-|:-:|\n|`c`|<b>d</b>|\n\n[^n]: <div>\n\n```go\nx\n```\n")
	f.Fuzz(checkMarkdown)
}

// checkMarkdown requires that any source gives valid content, that this
// renders safely, and that its export keeps the text and is a fixed point.
func checkMarkdown(t *testing.T, source string) {
	content, ok := readAny(t, parse.Markdown, source)
	if !ok {
		return
	}
	exported := write(t, render.Markdown, content)
	back := read(t, parse.Markdown, exported)
	if again := write(t, render.Markdown, back); again != exported || back.Text() != content.Text() {
		t.Errorf("%q is exported as\n%q and then as\n%q", source, exported, again)
	}
}

var htmlPieces = strings.Split(`a|b c| |&nbsp;|&#32;|*|<p>|</p>|<div>|</div>|<br>|<hr>|<h2>|<b>|</b>|<code>|<a href=u>|</a>|<img src=i>|<pre>|</pre>|`+
	`<ul>|<ol start=0>|</ul>|<li>|</li>|<li class=ql-indent-2>|<input type=checkbox>|<blockquote>|</blockquote>|<table>|</table>|<tr>|<td>|<th rowspan=2>|`+
	`<td colspan=2>|<caption>|<p style="mso-list:l0 level2">|<p style="white-space:pre">|<p class=ql-indent-1 align=center>|`+"\n", "|")

func TestHTMLSoup(t *testing.T) {
	forSeeds(t, 2000, func(t *testing.T, g *generator) {
		source := g.soup(htmlPieces, 14)
		content, _ := readAny(t, parse.HTML, source)
		page, markdown := write(t, render.HTML, content), write(t, render.Markdown, content)
		// Ragged tables gain empty cells.
		lines := func(d delta.Delta) []string {
			return strings.FieldsFunc(d.Text(), func(r rune) bool { return r == '\n' })
		}
		if want := lines(content); !slices.Equal(lines(read(t, parse.HTML, page)), want) || !slices.Equal(lines(read(t, parse.Markdown, markdown)), want) {
			t.Errorf("%q gives %v, whose text does not survive %q or %q", source, content, page, markdown)
		}
	})
}

func FuzzHTML(f *testing.F) {
	f.Add(`<h1 dir=rtl>a</h1><ol start=3><li class=ql-indent-2><p>b<br></p><ul><li><input type=checkbox>c</ul></ol><pre>x</pre>`)
	f.Add(`<table><tr><td rowspan=2 colspan=2><p style="mso-list:l0 level2">a&nbsp;<tr><th><a href=b><img src=c></table><blockquote>d`)
	f.Fuzz(func(t *testing.T, source string) { readAny(t, parse.HTML, source) })
}

func FuzzDelta(f *testing.F) {
	f.Add(`{"ops":[{"insert":"<a>","attributes":{"raw-html":true,"link":"x"}},{"insert":{"image":"y"}},{"insert":"\n","attributes":{"list":"bullet","indent":2,"within":"quote"}}]}`)
	f.Add(`[{"insert":"[^a]","attributes":{"footnote-ref":true}},{"insert":"\nb\n","attributes":{"footnote-def":"a","table":1}},{"insert":"<li>\n","attributes":{"html-block":true}}]`)
	f.Fuzz(func(t *testing.T, source string) { readAny(t, parse.Delta, source) })
}

// readAny requires that source is refused with a known error, or gives valid
// content that every renderer can write.
func readAny(t *testing.T, p parser, source string) (content delta.Delta, ok bool) {
	content, err := p([]byte(source))
	if errors.Is(err, delta.ErrInvalid) || errors.Is(err, parse.ErrLimit) {
		return nil, false
	}
	if err := errors.Join(err, content.CheckContent()); err != nil || !strings.HasSuffix(content.Text(), "\n") {
		t.Fatalf("%q gives %v, %v", source, content, err)
	}
	checkWellFormed(t, write(t, render.HTML, content))
	write(t, render.Markdown, content)
	write(t, render.Text, content)
	if t.Failed() {
		t.Fatalf("from %q", source)
	}
	return content, true
}

// checkWellFormed requires that HTML is balanced, has nothing that runs, and
// leaves a page around it as it was.
func checkWellFormed(t *testing.T, fragment string) {
	t.Helper()
	var open []string
	for z := html.NewTokenizer(strings.NewReader(fragment)); z.Next() != html.ErrorToken; {
		switch token := z.Token(); {
		case token.Type == html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				t.Errorf("</%s> closes %v in %q", token.Data, open, fragment)
				return
			}
			open = open[:len(open)-1]
		case token.Type == html.TextToken:
		case token.Type != html.StartTagToken || isActive(token):
			t.Errorf("%v in %q", token, fragment)
		case !slices.Contains([]string{"br", "hr", "img", "input", "wbr", "source"}, token.Data):
			open = append(open, token.Data)
		}
	}
	if len(open) > 0 {
		t.Errorf("%v stay open in %q", open, fragment)
	}
	const host = `<table><tr><td><ul><li><div id="host">`
	page, err := html.Parse(strings.NewReader(host + fragment + `<hr id="end"></div></li></ul></td></tr></table>`))
	if err != nil {
		return // nested deeper than the HTML parser goes
	}
	for n := range page.Descendants() {
		if n.Data == "hr" && slices.Contains(n.Attr, html.Attribute{Key: "id", Val: "end"}) && !slices.Contains(n.Parent.Attr, html.Attribute{Key: "id", Val: "host"}) {
			t.Errorf("%q reaches out of its element", fragment)
		}
	}
}

func isActive(tag html.Token) bool {
	for _, a := range tag.Attr {
		value := strings.ToLower(strings.Join(strings.Fields(a.Val), ""))
		if strings.HasPrefix(a.Key, "on") || (a.Key == "href" || a.Key == "src") && strings.HasPrefix(value, "javascript:") ||
			a.Key == "style" && (strings.Contains(value, ";") || strings.Contains(value, "url(")) {
			return true
		}
	}
	return slices.Contains(strings.Fields("script style iframe object embed form svg math textarea base link meta"), tag.Data)
}

func TestEveryEscapeIsNeeded(t *testing.T) {
	forSeeds(t, 1000, func(t *testing.T, g *generator) {
		content := delta.Delta{{Insert: "a" + strings.ReplaceAll(g.words(8), `\`, "") + "z\n"}}
		source := write(t, render.Markdown, content)
		for i := range len(source) {
			if source[i] == '\\' && slices.Equal(read(t, parse.Markdown, source[:i]+source[i+1:]), content) {
				t.Errorf("the backslash at %d in %q is not needed", i, source)
			}
		}
	})
}
