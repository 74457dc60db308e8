// Save merges two edits of one article, each made without the other.
package main

import (
	"log"
	"os"

	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

func main() {
	doc := must(text.From(must(parse.Markdown([]byte("Opens at 9. Entry is free.")))))
	opened := doc.Version() // two editors open the form, and then each saves
	for _, body := range []string{"Opens at 10. Entry is free.", "Opens at 9. Entry is **free**."} {
		must(doc.Submit(opened, must(parse.Markdown([]byte(body)))))
	}
	// <p>Opens at 10. Entry is <strong>free</strong>.</p>
	if err := render.HTML(os.Stdout, doc.Delta()); err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
