package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// An article is a formatted document with a history: an import, and then a
// change by each of some editors.
type article struct {
	doc             *text.Doc
	first, last     text.Version
	imported, final delta.Delta // the content at those versions
	file            []byte
}

const (
	editors = 10
	// Each editor adds editorsWord at the start of a paragraph in the second half.
	editorsWord = "Edited "
	// A late save adds revisersWord at the very start.
	revisersWord = "Revised "
)

func newArticle(size int) (*article, error) {
	a := &article{imported: prose(size)}
	var err error
	if a.doc, err = text.From(a.imported); err != nil {
		return nil, err
	}
	a.first = a.doc.Version()
	for i := range editors {
		runes := []rune(a.doc.String())
		at := len(runes)/2 + len(runes)*i/(4*editors)
		a.doc.Begin(text.WithAuthor(fmt.Sprint("editor ", i)))
		err = errors.Join(err, a.doc.Insert(at+slices.Index(runes[at:], '\n')+1, editorsWord))
	}
	a.last, a.final = a.doc.Version(), a.doc.Delta()
	file, saveErr := a.doc.MarshalBinary()
	a.file = file
	return a, errors.Join(err, saveErr)
}

// revised returns the imported content with a new first word, and what that
// should give when merged with the editors' changes.
func (a *article) revised() (body, merged delta.Delta) {
	revise := func(content delta.Delta) delta.Delta {
		content = slices.Clone(content)
		content[0].Insert = revisersWord + content[0].Insert
		return content
	}
	return revise(a.imported), revise(a.final)
}

// revisersReplica returns a replica with the revised body, and none of the editors' changes.
func (a *article) revisersReplica() (*text.Doc, error) {
	doc, err := a.doc.ForkAt(a.first)
	if err != nil {
		return nil, err
	}
	return doc, doc.Insert(0, revisersWord)
}

// prose returns about size bytes of headings, paragraphs and list items, with
// some bold words and links. It is the same on every run.
func prose(size int) delta.Delta {
	random := rand.New(rand.NewPCG(1, 2))
	syllables := strings.Fields("an be ca do en fi go hé in jo ka lu me no or pa qui re so tu")
	var b delta.Builder
	write := func(s string, key string, value delta.Value) {
		b.Insert(s, delta.Attributes{}.Apply(delta.Attributes{}.With(key, value)))
		size -= len(s)
	}
	words := func(n int) string {
		list := make([]string, n)
		for i := range list {
			for range 1 + random.IntN(3) {
				list[i] += syllables[random.IntN(len(syllables))]
			}
		}
		return strings.Join(list, " ")
	}
	unformatted := func(s string) { write(s, "", delta.Value{}) }
	for line := 0; size > 0; line++ {
		unformatted(words(4))
		switch line % 8 {
		case 0:
			write("\n", "header", delta.Int(2))
		case 5, 6:
			write("\n", "list", delta.String("bullet"))
		default:
			unformatted(" " + words(12) + " ")
			write(words(2), "bold", delta.Bool(true))
			unformatted(" " + words(12) + " ")
			write(words(3), "link", delta.String(fmt.Sprint("https://example.com/", line)))
			unformatted(" " + words(12) + ".\n")
		}
	}
	return b.Delta()
}
