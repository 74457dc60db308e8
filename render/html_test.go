package render_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// checkHTML compares HTML without its newlines.
func checkHTML(t *testing.T, content delta.Delta, want string, opts ...render.Option) {
	t.Helper()
	got := write(t, render.HTML, content, opts...)
	if checkWellFormed(t, got); strings.ReplaceAll(got, "\n", "") != want {
		t.Errorf("%v:\n got %q\nwant %q", content, got, want)
	}
}

func TestHTMLIsMinimal(t *testing.T) {
	for markdown, want := range map[string]string{
		"":                           "",
		"**a [b** c](/d)":            `<p>**a <a href="/d">b** c</a></p>`,
		"<b>a [b</b> c](/d)":         `<p><strong>a </strong><a href="/d"><strong>b</strong> c</a></p>`,
		"**a [b](/c) *d***":          `<p><strong>a <a href="/c">b</a> <em>d</em></strong></p>`,
		"*`a` b*":                    "<p><em><code>a</code> b</em></p>",
		"---\nsecret: a\n---\nb":     "<p>b</p>",
		"[a](</b é>)":                `<p><a href="/b%20%C3%A9" data-url="/b é">a</a></p>`,
		"[a](http://[::1]/b?c=[d])":  `<p><a href="http://[::1]/b?c=%5Bd%5D" data-url="http://[::1]/b?c=[d]">a</a></p>`,
		"- [x] a\n- b\n\n3. c\n\n4.": `<ul><li><input checked="" disabled="" type="checkbox"> a</li><li>b</li></ul><ol start="3"><li><p>c</p></li><li></li></ol>`,
	} {
		checkHTML(t, read(t, parse.Markdown, markdown), want)
	}
}

func TestTextIsEscapedAtEveryOffset(t *testing.T) {
	for special, want := range map[string]string{"<": "&lt;", ">": "&gt;", "&": "&amp;", `"`: "&quot;", "\t": "&#9;", "a  b": "a &#32;b", "\x00": "\uFFFD"} {
		for before := range 24 {
			for after := range 10 {
				head, tail := strings.Repeat("x", before), strings.Repeat("y", after)
				checkHTML(t, delta.Delta{{Insert: head + special + tail}}, "<p>"+head+want+tail+"</p>")
			}
		}
	}
}

func TestFootnotes(t *testing.T) {
	const markdown = "a[^z] b[^1] c[^z]\n\n[^z]: One.\n\n    Two.\n\n[^1]:\n    - d\n"
	checkAgainst(t, markdown+"\n[^unused]: e\n", goldmarkHTML(t, markdown))
	content := read(t, parse.Markdown, markdown)
	if back := read(t, parse.HTML, write(t, render.HTML, content)); !slices.Equal(back, content) {
		t.Errorf("through HTML (-want +got):\n%s", differences(content, back))
	}
}

func TestQuillsEmbedsAndLayoutSurviveHTML(t *testing.T) {
	content := fromJSON(t, `[{"insert":{"video":"https://a.b/c"}},{"insert":{"formula":"a < b"}},{"insert":{"image":"d"},"attributes":{"width":"50%"}},
		{"insert":"\n","attributes":{"align":"right","direction":"rtl","indent":2}},{"insert":"e"},{"insert":"\n","attributes":{"align":"center","list":"bullet"}}]`)
	if back := read(t, parse.HTML, write(t, render.HTML, content)); !slices.Equal(back, content) {
		t.Errorf("(-want +got):\n%s", differences(content, back))
	}
}

func TestOddMerges(t *testing.T) {
	line := func(text, attrs string) string {
		return `{"insert":"` + text + `"},{"insert":"\n","attributes":{` + attrs + `}}`
	}
	for want, lines := range map[string][]string{
		"<p>a</p>": {`{"insert":"a"}`},
		"<table><tbody><tr><td>a</td><td>c</td></tr><tr><td>b</td><td></td></tr></tbody></table>": {
			line("a", `"table":"x"`), line("b", `"table":"y"`), line("c", `"table":"x"`),
		},
		"<ul><li>a<ul><li>b</li><li>c</li><li>d</li></ul></li></ul>": {
			line("a", `"list":"bullet"`), line("b", `"list":"bullet","indent":3`), line("c", `"list":"bullet","indent":3`), line("d", `"list":"bullet","indent":1`),
		},
		"<ul><li>a</li></ul><p>b</p>":             {line("a", `"list":"bullet","indent":2`), line("b", `"header":"big","list-start":2`)},
		"<p>a</p>" + "<h6>b</h6>":                 {line("a", `"within":"item","indent":1`), line("b", `"header":9`)},
		`<ol start="5"><li>a</li><li>b</li></ol>`: {line("a", `"list":"ordered"`), line("b", `"list":"ordered","list-start":5`)},
		"<pre><code>ab</code></pre>":              {`{"insert":"a","attributes":{"bold":true,"link":"/x"}}`, line("b", `"code-block":true`)},
		"<p>a<br>b</p><hr>":                       {`{"insert":"a b","attributes":{"hard-break":true}}`, `{"insert":"\n","attributes":{"thematic-break":true}}`},
		"<p>ab</p>":                               {`{"insert":"a","attributes":{"link":7,"color":"red;top:0","font":"\"","comment:1":"x"}},{"insert":{"image":{}}},{"insert":"b"}`},
		"<p>c</p>": {
			line("---", `"front-matter":true`), line("a: 1", ""), line("---", `"front-matter":true`), line("c", ""),
		},
	} {
		checkHTML(t, fromJSON(t, "["+strings.Join(lines, ",")+"]"), want)
	}
}

func TestUnsafeLinksKeepOnlyTheirText(t *testing.T) {
	for _, url := range []string{"jav\tascript:void(0)", " JavaScript:void(0)", "\x01javascript:x", "vbscript:x", "data:text/html,x", "data:image/png;base64,AA"} {
		byUpdate, author := text.New(), text.New()
		if err := errors.Join(author.Insert(0, "a"), author.Mark(0, 1, "link", url), byUpdate.Merge(author)); err != nil {
			t.Fatal(err)
		}
		for _, content := range []delta.Delta{
			{{Insert: "a", Attributes: delta.Attributes{}.With("link", delta.String(url))}},
			read(t, parse.HTML, `<a href="`+url+`">a</a>`),
			read(t, parse.Markdown, "[a](<"+url+">)"),
			byUpdate.Delta(),
		} {
			checkHTML(t, content, "<p>a</p>")
		}
	}
	for _, url := range []string{"#top", "/about", "mailto:a@b.c", "HTTPS://a.b", "a?b:c"} {
		checkHTML(t, read(t, parse.Markdown, "[a]("+url+")"), `<p><a href="`+url+`">a</a></p>`)
	}
	checkHTML(t, read(t, parse.Markdown, "![a](data:image/png;base64,AA)![b](data:image/svg+xml;base64,AA)"), `<p><img src="data:image/png;base64,AA" alt="a">b</p>`)
}

func TestRawHTMLIsSanitisedAndBalanced(t *testing.T) {
	for markdown, want := range map[string]string{
		"<script>\nalert(1)\n</script>\n\n<!-- a -->":       "",
		"</div>\n\na</span>":                                "<p>a</p>",
		"<div class=a onclick=b style=c>\n\n*d*":            `<div class="a"><p><em>d</em></p></div>`,
		"> <div>\n\n</div>":                                 "<blockquote><div></div></blockquote>",
		"<li>a<td>b":                                        "ab",
		"<ul><li>a<li>b</ul>":                               "<ul><li>a</li><li>b</li></ul>",
		"<p>a\n\n# b":                                       "<p>a</p><h1>b</h1>",
		"*<kbd>a*b</kbd> <span>*c</span>d*":                 "<p><em><kbd>a</kbd></em>b <span><em>c</em></span><em>d</em></p>",
		"a <div>b</div>":                                    "<p>a b</p>",
		"<div><img src=x onerror=y <b>&copy; & <x-y>z":      "<div>&lt;img src=x onerror=y <b>&copy; &amp; z</b></div>",
		`<a href="java&#115;cript&colon;x" title='"'>a</a>`: `<p><a title="&quot;">a</a></p>`,
		`<a href="?a&copy=1">b</a>`:                         `<p><a href="?a&amp;copy=1">b</a></p>`,
		"<a href=/a>b [c](/d) e</a>":                        `<p><a href="/a">b </a><a href="/d">c</a> e</p>`,
		"a|\n-|\n|<ul><li>b</ul>|":                          "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td><ul><li>b</li></ul></td></tr></tbody></table>",
	} {
		checkHTML(t, read(t, parse.Markdown, markdown), want)
	}
}

func TestOptions(t *testing.T) {
	checkHTML(t, read(t, parse.Markdown, "# Été, *1*\n# A\n# A\n# A-1\n# ?"),
		`<h1 id="été-1">Été, <em>1</em></h1><h1 id="a">A</h1><h1 id="a-1">A</h1><h1 id="a-1-1">A-1</h1><h1 id="section">?</h1>`, render.WithHeadingIDs())

	rewrite := render.WithURLs(strings.NewReplacer("/old", "/new", "/bad", "javascript:").Replace)
	checkHTML(t, read(t, parse.Markdown, "[a](/old)[b](/bad)<img src=/old>"), `<p><a href="/new">a</a>b<img src="/new"></p>`, rewrite)

	commented := fromJSON(t, `[{"insert":"a","attributes":{"comment:\"1":"private"}}]`)
	checkHTML(t, commented, "<p>a</p>")
	checkHTML(t, commented, `<p><mark data-comment="&quot;1">a</mark></p>`, render.WithComments())

	page := write(t, render.HTML, read(t, parse.Markdown, "a\n\n# b <i>&lt;c</i>"), render.WithPage(""))
	if !strings.HasPrefix(page, "<!DOCTYPE html>") || !strings.Contains(page, "<title>b &lt;c</title>") || !strings.HasSuffix(page, "</html>\n") {
		t.Errorf("page: %s", page)
	}
}

func TestHooksCannotBeUsedToBreakOut(t *testing.T) {
	element := func(name, attribute string) render.Hook {
		return func(_ string, value delta.Value) render.Element {
			text, _ := value.Text()
			return render.Element{Name: name, Attributes: map[string]string{attribute: text}, Text: text}
		}
	}
	content := fromJSON(t, `[{"insert":"a","attributes":{"mention:1":"javascript:x"}},{"insert":{"poll":"\"><"}},{"insert":"\n","attributes":{"callout":"tip"}}]`)
	checkHTML(t, content, `<aside class="tip"><a>a</a><span title="&quot;&gt;&lt;">&quot;&gt;&lt;</span></aside>`,
		render.WithMark("mention", element("a", "href")), render.WithEmbed("poll", element("span", "title")), render.WithLine("callout", element("aside", "class")))
}

func TestDiff(t *testing.T) {
	for _, c := range []struct{ old, change, want string }{
		{"a 🍎 c", `[{"retain":2},{"insert":"<b>"},{"delete":2}]`, "<p>a <del>🍎</del><ins>&lt;b&gt;</ins> c</p>"},
		{"~~a~~ b", `[{"retain":2},{"retain":1,"attributes":{"bold":true}}]`, `<p><s>a</s> <mark class="reformatted"><strong>b</strong></mark></p>`},
		{"a b", `[{"retain":1},{"retain":1,"attributes":{"soft-break":true}}]`, "<p>a b</p>"},
		{"# a\nb", `[{"delete":2},{"retain":1},{"retain":1,"attributes":{"header":2}}]`, `<h1 data-change="deleted"><del>a</del></h1><h2 data-change="reformatted">b</h2>`},
		{"- a", `[{"retain":2},{"insert":"b"},{"insert":"\n","attributes":{"list":"bullet"}}]`, `<ul><li>a</li><li data-change="inserted"><ins>b</ins></li></ul>`},
		{"<!-- a -->", `[{"retain":5},{"delete":1}]`, "<pre><code>&lt;!-- <del>a</del> --&gt;</code></pre>"},
		{"a\n\n[^n]: b", `[{"retain":2},{"delete":1}]`, `<p>a</p><div class="footnotes" role="doc-endnotes"><hr><ol><li id="fn:1" data-label="n"><p><del>b</del></p></li></ol></div>`},
	} {
		diff := func(w io.Writer, old delta.Delta, _ ...render.Option) error {
			return render.Diff(w, old, fromJSON(t, c.change))
		}
		if got := strings.ReplaceAll(write(t, diff, read(t, parse.Markdown, c.old)), "\n", ""); got != c.want {
			t.Errorf("%q with %s:\n got %s\nwant %s", c.old, c.change, got, c.want)
		}
	}
	for retain, want := range map[int]error{1: delta.ErrSplitsCharacter, 4: delta.ErrInvalid} {
		if err := render.Diff(io.Discard, delta.Delta{{Insert: "🍎\n"}}, delta.Delta{{Retain: retain}}); !errors.Is(err, want) {
			t.Errorf("retain %d: got %v, want %v", retain, err, want)
		}
	}
}

func TestWriterErrorIsReturned(t *testing.T) {
	closed, w := io.Pipe()
	closed.Close()
	for _, r := range []renderer{render.HTML, render.Markdown, render.Text} {
		if err := r(w, delta.Delta{{Insert: strings.Repeat("a\n", 50_000)}}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}
