package render_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// forSeeds runs a property on generators with fixed seeds, so that a failure
// names a case that can be run again.
func forSeeds(t *testing.T, n int, property func(t *testing.T, g *generator)) {
	t.Helper()
	for seed := range n * *scale {
		if property(t, &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

var scale = flag.Int("scale", 1, "multiply the number of random cases")

// A generator makes random documents.
type generator struct {
	*rand.Rand
	forHTML bool // use what HTML holds, not what Markdown does
	out     outline.Builder
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

var (
	yes       = delta.Bool(true)
	fragments = []string{
		"a", "b", "word", "Two words", " ", " ", " ", "  ", "\t", "\u00a0", "\u3000", "请", "点击", "《", "》", "。", "é", "🍎",
		"*", "**", "_", "__", "~", "~~", "`", "``", "```", "[", "]", "(", ")", "![", "!", "<", ">", "&", "\\", "|", "#", "-", "+", "=", ":", ".",
		"1.", "2)", "---", "===", `"`, "'", "&amp;", "&#32;", "&nbsp;", "<b>", "</b>", "<div>", "<!--", "-->", "<a@b.c>", "[x]", "[ ] ", "[^n]", "[a]: b", "\r", "\uFDD0s",
	}
	urls = []string{"/a", "https://example.com/?a=1&b=2", "/a b)", "#top", "", "/(x)", "<x>", `a\`, "/请", "&amp;", "mailto:a@b.c", "/a%20b", "a|b"}
)

func (g *generator) words(most int) string {
	var b strings.Builder
	for range 1 + g.IntN(most) {
		b.WriteString(pick(g, fragments...))
	}
	return b.String()
}

func (g *generator) mark() delta.Attributes {
	var none delta.Attributes
	switch g.IntN(10) {
	case 0, 1:
		link := none.With("link", delta.String(pick(g, urls...))).With("link-title", delta.Value{})
		if g.IntN(3) == 0 {
			link = link.With("link-title", delta.String(g.words(3)))
		}
		return link
	case 2:
		return none.With("script", delta.String(pick(g, "sub", "super")))
	case 3:
		if g.forHTML {
			return none.With(pick(g, "color", "background"), delta.String(pick(g, "#e60000", "teal"))).With(pick(g, "font", "size"), delta.String("large"))
		}
	}
	return none.With(pick(g, "bold", "bold", "italic", "italic", "strike", "code", "underline"), yes)
}

// inline adds text with marks that overlap, and start and end anywhere.
func (g *generator) inline(canWrap bool) (text string) {
	ops := make(delta.Delta, 1+g.IntN(10))
	for i := range ops {
		switch n := g.IntN(24); {
		case n == 0:
			ops[i] = delta.Op{Insert: " ", Attributes: delta.Attributes{}.With("hard-break", yes)}
		case n == 1:
			ops[i].Embed = delta.Embed{Type: "image", Value: delta.String(pick(g, urls...))}
			ops[i].Attributes = delta.Attributes{}.With(pick(g, "alt", "image-title"), delta.String(g.words(3)))
		case n < 4 && canWrap && !g.forHTML:
			ops[i] = delta.Op{Insert: " ", Attributes: delta.Attributes{}.With("soft-break", yes)}
		default:
			ops[i].Insert = pick(g, g.words(2), "a", "word", " ")
		}
	}
	for range g.IntN(5) {
		mark, from := g.mark(), g.IntN(len(ops))
		for i := range 1 + g.IntN(len(ops)-from) {
			ops[from+i].Attributes = ops[from+i].Attributes.Apply(mark)
		}
	}
	for _, op := range ops {
		if op.Attributes.Get("code").IsSet() {
			op.Attributes = op.Attributes.Without("soft-break")
		}
		g.out.Add(op)
	}
	return ops.Text()
}

func (g *generator) document() delta.Delta {
	g.blocks(0, 4)
	return g.out.Content()
}

func (g *generator) blocks(depth, most int) {
	for range 1 + g.IntN(most) {
		switch n := g.IntN(14); {
		case n == 0:
			g.inline(false)
			g.out.EndBlock(delta.Attributes{}.With("header", delta.Int(1+g.IntN(6))))
		case n == 1:
			g.out.Code(strings.ReplaceAll(g.words(4)+"\n"+pick(g, "", "\n", g.words(4)), "\r", ""), pick(g, "", "go", "c++"))
		case n == 2:
			g.out.EndBlock(delta.Attributes{}.With("thematic-break", yes))
		case n == 3:
			g.out.EndBlock(delta.Attributes{})
		case n == 4:
			g.table()
		case n == 5 && depth < 3:
			g.out.Open(outline.Container{Kind: outline.Quote}, false)
			g.blocks(depth+1, 3)
			g.out.Close()
		case n < 9 && depth < 3:
			g.list(depth)
		default:
			g.inline(true)
			g.out.EndBlock(delta.Attributes{})
		}
	}
}

func (g *generator) list(depth int) {
	item := outline.Container{Kind: outline.Item, Ordered: g.IntN(2) == 0, Start: pick(g, 1, 1, 0, 9, 10)}
	for i := range 1 + g.IntN(3) {
		if item.Marker = "bullet"; item.Ordered {
			item.Marker = "ordered"
		}
		isTask := g.IntN(5) == 0
		if isTask {
			item.Marker = pick(g, "checked", "unchecked")
		}
		if g.out.Open(item, i > 0); isTask || g.IntN(2) == 0 {
			g.inline(true)
			g.out.EndBlock(delta.Attributes{})
		}
		if g.IntN(2) == 0 {
			g.blocks(depth+1, 2)
		}
		g.out.Close()
	}
}

func (g *generator) table() {
	aligns := []string{pick(g, "", "left", "center"), pick(g, "", "right")}[:1+g.IntN(2)]
	end := g.out.EndBlock
	for row := range 1 + g.IntN(3) {
		var id delta.Value
		for column, align := range aligns {
			text := ""
			if g.IntN(5) > 0 {
				text = g.inline(false)
			}
			if column == 0 {
				id = g.out.RowID(text)
			}
			attrs := delta.Attributes{}.With("table", id).With("table-header", delta.Bool(row == 0))
			if align != "" {
				attrs = attrs.With("align", delta.String(align))
			}
			end(delta.Attributes{}.Apply(attrs))
			end = g.out.EndLine
		}
	}
}

// wreck makes content such as no editor would, but merges and other programs
// can: any keys with any values, on any character. Its words are numbered.
func (g *generator) wreck() (content delta.Delta, words []string) {
	keys := strings.Fields(`header list blockquote code-block table thematic-break align direction indent within restart list-start list-loose
		code-info code-empty table-header bold italic code link link-title color background font size script soft-break hard-break footnote-ref
		alt width image-title comment:1 unknown`)
	values := []any{
		true, true, true, false, 1, 2, 3, -1, 1 << 40, 1.5, "1", "", "bullet", "ordered", "checked", "quote", "item item", "quote bullet:loose item",
		"center", "rtl", "super", `"><script>alert(1)</script>`, "javascript:alert(1)", "red;background:url(x)", "a\nb", []int{1}, map[string]int{"a": 1},
	}
	value := func() delta.Value {
		v, _ := delta.ValueOf(pick(g, values...)) // all are JSON
		return v
	}
	for range g.IntN(24) {
		var op delta.Op
		switch g.IntN(8) {
		case 0:
			op.Embed = delta.Embed{Type: pick(g, "image", "video", "formula", "poll"), Value: value()}
		case 1, 2, 3:
			op.Insert = "\n"
		default:
			words = append(words, fmt.Sprintf("w%dw", len(words)))
			op.Insert = g.words(2) + words[len(words)-1] + pick(g, "", " ", "\n")
		}
		for range g.IntN(4) {
			op.Attributes = op.Attributes.With(pick(g, keys...), value())
		}
		content = append(content, op)
	}
	return content, words
}

// soup strings together pieces of syntax.
func (g *generator) soup(pieces []string, most int) string {
	var b strings.Builder
	for range 1 + g.IntN(most) {
		b.WriteString(pick(g, pieces...))
	}
	return b.String()
}
