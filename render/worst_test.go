package render_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

// worstCases are inputs on which parsers and writers are apt to take quadratic
// time: a head, a unit that is repeated with "%d" counting up, and a tail.
var worstCases = []struct {
	name             string
	parse            parser
	head, unit, tail string
}{
	{"prose", parse.Markdown, "", "Some *words* and a [link](/%d) in a\nsentence of `plain` prose.\n\n", ""},
	{"bullets", parse.Markdown, "", "- ", "a"},
	{"quotes", parse.Markdown, "", ">", "a"},
	{"deep-then-blank", parse.Markdown, strings.Repeat("- ", 60) + "a", "\n", "b"},
	{"deep-then-lazy", parse.Markdown, strings.Repeat(">", 60), "a\n", ""},
	{"deep-then-code", parse.Markdown, strings.Repeat("- ", 60) + "```\n", "\n", "b"},
	{"items", parse.Markdown, "", "- a\n", ""},
	{"open-links", parse.Markdown, "", "[a](b", ""},
	{"open-angle-links", parse.Markdown, "", "[a](<b", ""},
	{"open-titles", parse.Markdown, "", "[a](b (", ""},
	{"brackets", parse.Markdown, "[a]: b\n\n", "[", "a]]]"},
	{"nested-links", parse.Markdown, "", "![[a](b)", ""},
	{"label-lines", parse.Markdown, "[b]: c\n\n", "[a]\n", ""},
	{"definitions", parse.Markdown, "", "[a%d]: b\n", ""},
	{"mismatched", parse.Markdown, "", "*a_ ", ""},
	{"rule-of-three", parse.Markdown, "a**b", "c* ", ""},
	{"backticks", parse.Markdown, "", "\\``", ""},
	{"escaped", parse.Markdown, "", "\\*a\\[\\]\\(\\)\\`", ""},
	{"tangled", parse.Markdown, "", "<b>a<i> </b>.</i>", ""},
	{"open-comments", parse.Markdown, "a", "<!--<?<![CDATA[<!a", ""},
	{"open-tags", parse.Markdown, "a", "<a b='<a b=\"", ""},
	{"raw-open-tags", parse.Markdown, "<div>", "<a b='<a b=\"", ""},
	{"raw-attributes", parse.Markdown, "<div", " id=a x%d", ">"},
	{"raw-nesting", parse.Markdown, "", "<div><span>", ""},
	{"wrapped-tag", parse.Markdown, "a <a", "\nb", ">"},
	{"ampersands", parse.Markdown, "", "&a&#", ""},
	{"footnotes", parse.Markdown, "", "a[^%d]\n\n[^%d]: b\n\n", ""},
	{"open-footnotes", parse.Markdown, "[^a]: b\n\n", "[^", ""},
	{"headings", parse.Markdown, "", "# a\n", ""},
	{"underlines", parse.Markdown, "", "[a]: b\n===\n", ""},
	{"table-pipes", parse.Markdown, "a|b\n-|-\n", "`\\|`|c\n", ""},
	{"table-rules", parse.Markdown, "a|b|c\n", "-|-\n", ""},
	{"wide-table", parse.Markdown, "a\n", "|-", "\nb\n"},
	{"front-matter-keys", parse.Markdown, "---\n", "a%d: b\n", "---\n"},
	{"front-matter-nesting", parse.Markdown, "---\na: ", "[", "\n---\n"},
	{"html-prose", parse.HTML, "", "<p>Some <em>words</em> and a <a href=/%d>link</a> in a sentence.</p>\n", ""},
	{"html-formatting", parse.HTML, "", "<p><b id=%d></p>", ""},
	{"html-reopened", parse.HTML, "<p>" + strings.Repeat("<b a><i b><u c><s d><b e><i f><u g><s h>", 3), "<p>a", ""},
	{"html-misnested", parse.HTML, "", "<a><p><b>a</a>", ""},
	{"html-attributes", parse.HTML, "<p", " a%d", ">a"},
	{"html-style", parse.HTML, "<b style='", "color:red;", "'>a"},
	{"html-stray-ends", parse.HTML, strings.Repeat("<div>", 500), "</b>a", ""},
	{"html-fostered", parse.HTML, "<table>", "a<tr>", ""},
	{"html-breaks", parse.HTML, "", "<br> ", "a"},
}

// BenchmarkWorstCase reads each input and writes it in both formats. Its speed
// should stay near that of prose, and be the same at both sizes.
func BenchmarkWorstCase(b *testing.B) {
	for _, c := range worstCases {
		for _, size := range []int{32 << 10, 320 << 10} {
			var source strings.Builder
			source.WriteString(c.head)
			for i := 0; source.Len() < size; i++ {
				source.WriteString(strings.ReplaceAll(c.unit, "%d", fmt.Sprint(i)))
			}
			src := []byte(source.String() + c.tail)
			b.Run(fmt.Sprintf("%s/%dKB", c.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					content, err := c.parse(src)
					if err == nil {
						err = errors.Join(render.HTML(io.Discard, content, render.WithHeadingIDs()), render.Markdown(io.Discard, content))
					}
					if err != nil && !errors.Is(err, parse.ErrLimit) {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
