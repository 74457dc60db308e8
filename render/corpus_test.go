package render_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
)

// checkAgainst requires that Markdown means the same as some HTML, both as it
// is and after an export, and that the export is a fixed point.
func checkAgainst(t *testing.T, markdown, html string) {
	t.Helper()
	content := read(t, parse.Markdown, markdown)
	exported := write(t, render.Markdown, content)
	want := sync.OnceValue(func() string { return meaning(t, html) })
	for way, got := range map[string]string{
		"import":              write(t, render.HTML, content, render.WithUnsafe()),
		"export, by goldmark": goldmarkHTML(t, exported),
	} {
		if got != html && meaning(t, got) != want() {
			t.Errorf("%s of %.200q (-want +got):\n%s", way, markdown, cmp.Diff(want(), meaning(t, got)))
		}
	}
	if again := read(t, parse.Markdown, exported); !slices.Equal(content, again) {
		t.Errorf("%.200q, exported as %.200q, reads back differently (-want +got):\n%s", markdown, exported, differences(content, again))
	}
}

func TestCommonMarkExamples(t *testing.T) {
	examples := corpus.CommonMark(t)
	if len(examples) != 652 {
		t.Fatalf("%d examples, want 652", len(examples))
	}
	for _, example := range examples {
		t.Run(fmt.Sprint(example.Number), func(t *testing.T) { checkAgainst(t, example.Markdown, example.HTML) })
	}
}

func TestArticlesAgreeWithGoldmark(t *testing.T) {
	for _, article := range corpus.Articles(t) {
		t.Run(article.Name, func(t *testing.T) {
			checkAgainst(t, string(article.Markdown), goldmarkHTML(t, string(article.Markdown)))
		})
	}
}

func TestMergedFilesAgreeWithGoldmark(t *testing.T) {
	seen := map[string]bool{}
	for _, merge := range corpus.Merges(t) {
		for _, markdown := range []string{merge.Base, merge.Ours, merge.Theirs, merge.Committed} {
			if !seen[markdown] {
				t.Run(merge.Name, func(t *testing.T) {
					t.Parallel()
					checkAgainst(t, markdown, goldmarkHTML(t, markdown))
				})
			}
			seen[markdown] = true
		}
	}
}
