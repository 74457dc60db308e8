package render_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

// The content is given as HTML, which shows marks more briefly than JSON does.
func TestMarkdownIsPlainAndReadsBack(t *testing.T) {
	for _, c := range []struct{ html, want string }{
		{"<b>a</b> <i>b</i> <s>c</s> <b><i>d</i></b>", "**a** *b* ~~c~~ ***d***"},
		{"<b>Note:</b>read this", "<strong>Note:</strong>read this"},
		{"请点<b>《设置》</b>按钮", "请点<strong>《设置》</strong>按钮"},
		{"请点<b>设置</b>按钮", "请点**设置**按钮"},
		{"<b>Stop&#32;<br></b>here", "<strong>Stop \\\n</strong>here"},
		{"x<b> </b>y", "x<strong> </strong>y"},
		{"<b>ab<i>cd</i></b><i>ef</i>", "__ab*cd*__*ef*"},
		{"x<b><i>(a)</i> b</b>", "x<strong>*(a)* b</strong>"},
		{"2*w*h", `2\*w*h`},
		{"2 * w, snake_case, [a], a < b & c, C# (d) 1. ~ | \\ !", "2 * w, snake_case, [a], a < b & c, C# (d) 1. ~ | \\ !"},
		{"1999. A year", `1999\. A year`},
		{"a<br>1999. b<br>1. c<br>===", "a\\\n1999. b\\\n1\\. c\\\n\\==="},
		{"&amp;copy;", `\&copy;`},
		{"{{&lt; note id_a &gt;}}", "{{< note id_a >}}"},
		{`Wow!<a href="/a b)">x</a>`, `Wow\![x](</a b)>)`},
		{`<a href="/a">b [c] <b>d</b></a> <a href="https://e.f">https://e.f</a>`, "[b [c] **d**](/a) <https://e.f>"},
		{"<code>a`b</code> <code>`</code> <code>&#32;c&#32;</code>", "``a`b`` `` ` `` `  c  `"},
		{"<h1>C #</h1>", `# C \#`},
		{"&#32;a&#32;", "&#32;a&#32;"},
		{"<p>a<p><p>b", "a\n\n<p><br></p>\n\nb"},
		{"<ol start=10><li>a<ul><li>b</ul><li>c</ol>", "10. a\n    - b\n11. c"},
		{"<ul><li>[x] a</ul><ul><li>b</ul>", "- \\[x] a\n\n+ b"},
		{"<table><tr><th>a<br>b|<code>c|</code></table>", "| a<br>b\\|`c\\|` |\n| --- |"},
		{"<pre>```\n</pre>", "````\n```\n````"},
		{"<hr><p>a: b</p><hr>", "***\n\na: b\n\n---"},
	} {
		content := read(t, parse.HTML, c.html)
		got := write(t, render.Markdown, content)
		if got != c.want+"\n" {
			t.Errorf("%s:\n got %q\nwant %q", c.html, got, c.want+"\n")
		}
		if back := read(t, parse.Markdown, got); !slices.Equal(back, content) {
			t.Errorf("%q reads back differently:\n%s", got, differences(content, back))
		}
	}
}

func TestMarkdownComesOutAsItWentIn(t *testing.T) {
	for _, source := range []string{
		"",
		"---\ntitle:   'a *b*'  \n\n# c\ntags: [d]\n---\n\n# Title\n",
		"+++\ntitle = \"a\"\n+++\n",
		"Wrapped *over\ntwo* lines[^a].\n\n[^a]: One.\n\n    Two.\n\n[^unused]:\n    - item\n",
		"> 1. a\n>\n>    ```go title=\"b\"\n>    c\n>    ```\n>\n> 2. [x] d\n",
		"<div class=\"a\">\n\n<kbd>b</kbd> <!-- c -->\n\n</div>\n",
		"| a | b |\n| :-- | --: |\n| ![c](d \"e\") |  |\n",
		"&#xFEFF;a\n",
		"Two\nlines\n===\n",
	} {
		if got := write(t, render.Markdown, read(t, parse.Markdown, source)); got != source {
			t.Errorf(" got %q\nwant %q", got, source)
		}
	}
}

func TestMarkdownOmits(t *testing.T) {
	content := fromJSON(t, `[{"insert":"a","attributes":{"bold":true,"color":"red"}},{"insert":"b","attributes":{"bold":true,"comment:1":"why?"}},
		{"insert":{"poll":7}},{"insert":"\n","attributes":{"align":"center"}},{"insert":"c\n","attributes":{"list":"bullet"}}]`)
	if got, want := render.MarkdownOmits(content), []string{"align", "color", "comment:1", "poll"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := write(t, render.Markdown, content), "**ab**\n\n- c\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarkdownRewritesURLsOnce(t *testing.T) {
	content := read(t, parse.Markdown, "[a](b) ![c](d)")
	got := write(t, render.Markdown, content, render.WithURLs(func(url string) string { return "/x/" + url }))
	if want := "[a](/x/b) ![c](/x/d)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each round of mending finds one more link here, so the writer must give up
// on escaping sparingly.
func TestMarkdownEscapesDeepNesting(t *testing.T) {
	content := delta.Delta{
		{Insert: "bold", Attributes: delta.Attributes{}.With("bold", yes)},
		{Insert: strings.Repeat("[", 100) + "a" + strings.Repeat("](b)", 100) + "\n"},
	}
	if back := read(t, parse.Markdown, write(t, render.Markdown, content)); !slices.Equal(back, content) {
		t.Errorf("got %v", back)
	}
}
