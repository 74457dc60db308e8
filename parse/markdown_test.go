package parse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
)

func TestMarkdownLineModel(t *testing.T) {
	checkRows(t, parse.Markdown, []row{
		{"empty", "", "¶"},
		{"marks", "*a* **b** ~~c~~ `d`", "⟨a italic⟩ ⟨b bold⟩ ⟨c strike⟩ ⟨d code⟩¶"},
		{"breaks", "a\nb  \nc\\\nd<br>e", "a⟨  soft-break⟩b⟨  hard-break⟩c⟨  hard-break⟩d⟨  hard-break⟩e¶"},
		{"titles", `[a](/b "c") ![d *e*](f.png 'g')`, "⟨a link=/b link-title=c⟩ ⟨image:f.png alt=d e image-title=g⟩¶"},
		{"reference", "[a]\n\n[A]: /b", "⟨a link=/b⟩¶"},
		{"decoded once", `\&amp; [a](\&amp;) &amp;amp;`, "&amp; ⟨a link=&amp;⟩ &amp;¶"},
		{"empty link", "[](/a)", `⟨<a href="/a"></a> raw-html⟩¶`},
		{"tags that are marks", "<u>a</u><sup>b</sup><b>c", "⟨a underline⟩⟨b script=super⟩⟨<b> raw-html⟩c¶"},
		{"other tags", `<kbd>a</kbd> <b id=c>d</b>`, "⟨<kbd> raw-html⟩a⟨</kbd> raw-html⟩ ⟨<b id=c> raw-html⟩d⟨</b> raw-html⟩¶"},
		{"HTML block", "<div>\n*a*\n\n</div>", "<div>⟨¶ html-block⟩*a*⟨¶ html-block⟩</div>⟨¶ html-block restart=1⟩"},
		{"rule", "---", "⟨¶ thematic-break⟩"},
		{"code", "```go linenos\na\n```", "a⟨¶ code-block=go code-info=linenos⟩"},
		{"no code", "```\n```", "⟨¶ code-block code-empty⟩"},
		{"nested list", "- a\n  1. b", "a⟨¶ list=bullet⟩b⟨¶ indent=1 list=ordered⟩"},
		{"start and looseness", "3. a\n\n4. b", "a⟨¶ list=ordered list-loose list-start=3⟩b⟨¶ list=ordered list-loose list-start=3⟩"},
		{"two lists", "- a\n+ b", "a⟨¶ list=bullet⟩b⟨¶ list=bullet restart=1⟩"},
		{"tasks", "- [x] a\n- [ ] b\n- [x](c)", "a⟨¶ list=checked⟩b⟨¶ list=unchecked⟩⟨x link=c⟩⟨¶ list=bullet⟩"},
		{"numbered task", "1. [x] a", "a⟨¶ list=checked list-start=1⟩"},
		{"code in a list in a quote", "> - a\n>   ```\n>   b\n>   ```", "a⟨¶ list=bullet within=quote⟩b⟨¶ code-block indent=1 within=quote item⟩"},
		{"item that starts with a heading", "7. # a", "a⟨¶ header=1 indent=1 within=ordered:7⟩"},
		{"two quotes", "> a\n\n> > b", "a⟨¶ blockquote⟩b⟨¶ blockquote restart=1 within=quote⟩"},
		{"table", "a|b\n-|-:\n`\\|`", "a⟨¶ table table-header⟩b⟨¶ align=right table table-header⟩⟨| code⟩⟨¶ table⟩⟨¶ align=right table⟩"},
		{"footnotes", "Hi![^a][^b]\n\n[^a]: c\n[^unused]: d", "Hi!⟨[^a] footnote-ref⟩[^b]¶c⟨¶ footnote-def=a⟩d⟨¶ footnote-def=unused⟩"},
		{"after an empty item", "- a\n\n  -\n\n  b", "a⟨¶ list=bullet list-loose⟩⟨¶ indent=1 list=bullet⟩b⟨¶ indent=1 within=item⟩"},
		{"spaces in code in a list", "- ```\n     \n  ```", "   ⟨¶ code-block indent=1 within=bullet⟩"},
	})
}

func TestFrontMatter(t *testing.T) {
	checkRows(t, parse.Markdown, []row{
		{"not YAML", "---\na: *b\n---", "⟨¶ thematic-break⟩a: *b⟨¶ header=2⟩"},
		{"YAML", "---\na:  '*b*' \n---\nc", "---⟨¶ front-matter⟩a:  '*b*' ⟨¶ front-matter⟩---⟨¶ front-matter⟩c¶"},
		{"TOML", "+++\n# c\na = 1\n+++", "+++⟨¶ front-matter⟩# c⟨¶ front-matter⟩a = 1⟨¶ front-matter⟩+++⟨¶ front-matter⟩"},
		{"a key twice", "---\na: 1\na: 2\n---", "---⟨¶ front-matter⟩a: 1⟨¶ front-matter⟩a: 2⟨¶ front-matter⟩---⟨¶ front-matter⟩"},
		{"two rules", "---\n---", "⟨¶¶ thematic-break⟩"},
		{"text between rules", "---\nwords\n\n---", "⟨¶ thematic-break⟩words¶⟨¶ thematic-break⟩"},
		{"a list between rules", "---\n- a\n---", "⟨¶ thematic-break⟩a⟨¶ list=bullet⟩⟨¶ thematic-break⟩"},
		{"never closed", "---\na: 1", "⟨¶ thematic-break⟩a: 1¶"},
	})
}

// Saves are compared line by line, so an added line must change no other.
func TestAddedLineLeavesOthersAlone(t *testing.T) {
	lines := func(source string) (all []string) {
		for line := range read(t, parse.Markdown, source).Lines() {
			all = append(all, delta.Delta(slices.Collect(line.Ops())).String()+line.Attributes.String())
		}
		return all
	}
	for _, c := range []struct{ source, added string }{
		{"§5. a\n6. b\n", "5. new\n"},
		{"> - a\n§>   - b\n", ">   - new\n"},
		{"- a\n\n§- b\n", "- new\n\n"},
		{"h|i\n-|-\n§a|b\nc|d\n", "new|row\n"},
		{"§x[^1]\n\nh|i\n-|-\n\n[^1]: a\n", "new\n\nt|u\n-|-\n\n"},
		{"```go\n§a\n```\n", "new\n"},
	} {
		after := lines(strings.Replace(c.source, "§", c.added, 1))
		for _, line := range lines(strings.Replace(c.source, "§", "", 1)) {
			if !slices.Contains(after, line) {
				t.Errorf("adding %q to %q changes %s", c.added, c.source, line)
			}
		}
	}
}
