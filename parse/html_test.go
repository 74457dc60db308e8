package parse_test

import (
	"testing"

	"github.com/descant-text/descant/parse"
)

func TestHTMLWhiteSpace(t *testing.T) {
	checkRows(t, parse.HTML, []row{
		{"empty", " \n", "¶"},
		{"collapses", "<p>\n  a \t\n b <b> c </b> d\n</p>\n<p>e</p>", "a b ⟨c  bold⟩d¶e¶"},
		{"breaks", "<p>a <br> b<br></p><p>c<br><br></p>", "a⟨  hard-break⟩b¶c⟨  hard-break⟩¶"},
		{"blank lines", "<p>a b</p><p><br></p><p></p><p>&nbsp;</p><div></div><p>c</p>", "a b¶¶¶¶c¶"},
		{"no-break space", "<p>It is 10&nbsp;km</p>", "It is 10\u00a0km¶"},
		{"kept", `<p style="white-space: pre-wrap"> a  b` + "\nc</p>", " a  b⟨  hard-break⟩c¶"},
		{"pre", "<pre>\n a <b>b</b><br>\tc\n</pre>", " a b⟨¶ code-block⟩\tc⟨¶ code-block⟩"},
		{"text beside blocks", "a<div>b</div>c", "a¶b¶c¶"},
		{"unknown tags", "<x-card>a <font>b</font></x-card>", "a b¶"},
		{"whole page", "<!DOCTYPE html><title>t</title><style>p{}</style><h1>a</h1><script>b</script><!-- c -->", "a⟨¶ header=1⟩"},
		{"declared charset", "<meta http-equiv=Content-Type content=\"text/html; charset=windows-1252\"><p>caf\xe9 \x80", "café €¶"},
	})
}

func TestHTMLFromEditors(t *testing.T) {
	checkRows(t, parse.HTML, []row{
		{
			"Quill, semantic", `<p class="ql-align-center">&nbsp;a&nbsp;&nbsp;b` + "\u00a0" + `<span style="color: rgb(230, 0, 0);">c</span></p><blockquote>d</blockquote><blockquote>e</blockquote>`,
			" a  b\u00a0⟨c color=#e60000⟩⟨¶ align=center⟩d⟨¶ blockquote⟩e⟨¶ blockquote⟩",
		},
		{
			"Quill, semantic lists", `<ul><li>a&nbsp;b<ol><li><ol><li>c</li></ol></li></ol></li></ul><ul><li data-list="checked">d</li></ul>`,
			"a b⟨¶ list=bullet⟩c⟨¶ indent=2 list=ordered⟩d⟨¶ list=checked⟩",
		},
		{
			"Quill, editor", `<ol><li data-list="bullet"><span class="ql-ui"></span>a</li><li data-list="ordered" class="ql-indent-1">b</li></ol>` +
				`<div class="ql-code-block-container"><div class="ql-code-block" data-language="go">c</div><div class="ql-code-block"><br></div></div>`,
			"a⟨¶ list=bullet⟩b⟨¶ indent=1 list=ordered⟩c⟨¶¶ code-block=go⟩",
		},
		{
			"Tiptap", `<ul data-type="taskList"><li data-checked="true"><label><input type="checkbox" checked><span></span></label><div><p>a</p></div></li></ul>` +
				`<ol start="4"><li><p style="text-align: left">b</p><ul><li><p><mark>c</mark></p></li></ul></li></ol>`,
			"a⟨¶ list=checked⟩b⟨¶ list=ordered list-start=4⟩⟨c background=yellow⟩⟨¶ indent=1 list=bullet⟩",
		},
		{
			"CKEditor", `<figure class="image"><img src="a.png" width="9"><figcaption>b</figcaption></figure><pre data-language="C++"><code class="language-cpp">c</code></pre>` +
				`<ul class="todo-list"><li><label><input type="checkbox" disabled><span>d</span></label></li></ul><figure class="media"><oembed url="/e"></oembed></figure>`,
			"⟨image:a.png width=9⟩¶b¶c⟨¶ code-block=cpp⟩d⟨¶ list=unchecked⟩⟨video:/e⟩¶",
		},
		{
			"Google Docs", `<b style="font-weight:normal"><p><span style="font-weight:400">Bring </span><span style="font-weight:700">boots</span></p></b>`,
			"Bring ⟨boots bold⟩¶",
		},
		{
			"Google Docs, defaults", `<b style="font-weight:normal;" id="docs-internal-guid-1"><ul><li dir="ltr" style="white-space:pre"><p><a href="/a" style="text-decoration:none">` +
				`<span style="color:#1155cc;text-decoration:underline">a</span></a></p></li><ul><li><p><span style="color:#000000;background-color:transparent;font-style:italic;` +
				`vertical-align:baseline">b</span></p></li></ul></ul></b><br class="Apple-interchange-newline">`,
			"⟨a link=/a⟩⟨¶ list=bullet⟩⟨b italic⟩⟨¶ indent=1 list=bullet⟩",
		},
		{"Word", `<p style="mso-list:l3 level1 lfo2"><span style="mso-list:Ignore">·&nbsp;</span>Fruit</p>`, "Fruit⟨¶ list=bullet⟩"},
		{
			"Word, nested", "<p style='mso-list:l0 level1 lfo1'><![if !supportLists]><span><span style='mso-list:\nIgnore'>3.<span>&nbsp; </span></span></span><![endif]>a<o:p></o:p></p>\n" +
				"<p style='mso-list:l0 level2 lfo1'><span style='mso-list:Ignore'>o</span>b</p>\n<p style='mso-list:l0 level1 lfo1'><span style='mso-list:Ignore'>4.</span>c</p>" +
				"<p class=MsoNormal><o:p>&nbsp;</o:p></p><p>d</p>",
			"a⟨¶ list=ordered list-start=3⟩b⟨¶ indent=1 list=bullet⟩c⟨¶ list=ordered list-start=3⟩¶d¶",
		},
		{
			"table", `<table><caption>t</caption><tr><th colspan=2>a<tr><td rowspan=2><p align=right>b<p>c<td>d<tr><td>e</table>`,
			"t¶a⟨¶¶ table table-header⟩b⟨  hard-break⟩c⟨¶ align=right table⟩d⟨¶ table⟩⟨¶ table⟩e⟨¶ table⟩",
		},
	})
}
