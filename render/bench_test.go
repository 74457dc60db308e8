package render_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// article returns about size bytes of real chapters, ending with a whole
// block. No chapter is repeated, since a repeat would compress to nothing.
func article(b *testing.B, size int) []byte {
	source := corpus.Articles(b)[2].Markdown
	seen := map[string]bool{}
	for _, merge := range corpus.Merges(b) {
		if len(source) < size && !seen[merge.Name] {
			source = append(append(source, '\n'), merge.Committed...)
		}
		seen[merge.Name] = true
	}
	for len(source) < size {
		source = append(source, source...)
	}
	return source[:bytes.LastIndex(source[:size], []byte("\n\n"))+1]
}

// BenchmarkArticle times each way in and out beside goldmark, which turns the
// same Markdown into HTML.
func BenchmarkArticle(b *testing.B) {
	for _, size := range []struct {
		name  string
		bytes int
	}{{"2KB", 2 << 10}, {"1MB", 1 << 20}} {
		source := article(b, size.bytes)
		content := read(b, parse.Markdown, string(source))
		page := []byte(write(b, render.HTML, content))
		imported := func() ([]byte, error) {
			content, err := parse.Markdown(source)
			if err != nil {
				return nil, err
			}
			doc, err := text.From(content)
			if err != nil {
				return nil, err
			}
			return doc.MarshalBinary()
		}
		file, err := imported()
		if err != nil {
			b.Fatal(err)
		}
		run := func(name string, work func() error) {
			b.Run(size.name+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					if err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("goldmark", func() error { return reference.Convert(source, io.Discard) })
		run("file-to-html", func() error {
			content, err := text.Content(file)
			if err != nil {
				return err
			}
			return render.HTML(io.Discard, content)
		})
		run("import", func() error {
			content, err := parse.Markdown(source)
			if err == nil {
				_, err = text.From(content)
			}
			return err
		})
		run("parse-markdown", func() error { _, err := parse.Markdown(source); return err })
		run("parse-html", func() error { _, err := parse.HTML(page); return err })
		run("render-html", func() error { return render.HTML(io.Discard, content) })
		run("render-markdown", func() error { return render.Markdown(io.Discard, content) })
	}
}
