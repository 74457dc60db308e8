package render_test

import (
	"log"
	"os"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

func ExampleHTML() {
	content, err := parse.Markdown([]byte("# Plan\n\nBring [**dry** boots](/kit), [not this](javascript:alert(1))."))
	if err != nil {
		log.Fatal(err)
	}
	if err := render.HTML(os.Stdout, content, render.WithHeadingIDs()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <h1 id="plan">Plan</h1>
	// <p>Bring <a href="/kit"><strong>dry</strong> boots</a>, not this.</p>
}

func ExampleMarkdown() {
	content, err := parse.HTML([]byte(`<ol start="9"><li><b>Note:</b>2*w*h<li><i>Done</i></ol>`))
	if err != nil {
		log.Fatal(err)
	}
	if err := render.Markdown(os.Stdout, content); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 9. <strong>Note:</strong>2\*w*h
	// 10. *Done*
}

func ExampleWithEmbed() {
	content := delta.Delta{{Insert: "Ask "}, {Embed: delta.Embed{Type: "team", Value: delta.String("R&D")}}, {Insert: ".\n"}}
	team := render.WithEmbed("team", func(_ string, value delta.Value) render.Element {
		name, _ := value.Text()
		return render.Element{Name: "span", Attributes: map[string]string{"class": "team"}, Text: "@" + name}
	})
	if err := render.HTML(os.Stdout, content, team); err != nil {
		log.Fatal(err)
	}
	// Output: <p>Ask <span class="team">@R&amp;D</span>.</p>
}

func ExampleDiff() {
	old := delta.Delta{{Insert: "Opens at 9.\n"}}
	change := delta.Delta{{Retain: 9}, {Insert: "10"}, {Delete: 1}}
	if err := render.Diff(os.Stdout, old, change); err != nil {
		log.Fatal(err)
	}
	// Output: <p>Opens at <del>9</del><ins>10</ins>.</p>
}
