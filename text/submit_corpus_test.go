package text_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

func rendered(content delta.Delta) string {
	var html strings.Builder
	do(render.HTML(&html, content))
	return html.String()
}

func TestRecordedMerges(t *testing.T) {
	// Of the merges that git cannot do, this many come out as they were committed.
	const wantAsCommitted = 15
	asCommitted := 0
	for _, m := range corpus.Merges(t) {
		t.Run(m.Name, func(t *testing.T) {
			was, ours, theirs := markdown(m.Base), markdown(m.Ours), markdown(m.Theirs)
			committed := rendered(markdown(m.Committed))
			for order, sides := range [][2]delta.Delta{{ours, theirs}, {theirs, ours}} {
				doc := got(text.From(was))
				base := doc.Version()
				got(doc.Submit(base, sides[0]))
				got(doc.Submit(base, sides[1]))
				if lost, invented := checkFaithful(doc.String(), was.Text(), ours.Text(), theirs.Text()); lost != nil || invented != nil {
					t.Errorf("lost %q, invented %q", lost, invented)
				}
				switch merged := rendered(doc.Delta()); {
				case !m.GitConflicts && merged != committed:
					t.Errorf("git merges this cleanly (-committed +got):\n%s", cmp.Diff(committed, merged))
				case m.GitConflicts && merged == committed && order == 0:
					asCommitted++
				}
			}
		})
	}
	if t.Logf("%d merges that git cannot do equal what was committed", asCommitted); asCommitted < wantAsCommitted {
		t.Errorf("want at least %d", wantAsCommitted)
	}
}

// BenchmarkSubmit times a one-word save on a 100 KB article with 1,000
// revisions, made ten revisions behind, as a multiple of parsing that article.
func BenchmarkSubmit(b *testing.B) {
	var source []byte
	for len(source) < 100<<10 {
		for _, article := range corpus.Articles(b) {
			source = append(source, article.Markdown...)
		}
	}
	source = source[:strings.LastIndex(string(source[:100<<10]), "\n\n")]
	r := rand.New(rand.NewPCG(1, 1))
	revised := func(content delta.Delta) delta.Delta {
		content = slices.Clone(content)
		for {
			op := &content[r.IntN(len(content))]
			if words := strings.Split(op.Insert, " "); len(words) > 8 {
				if i := r.IntN(len(words)); !strings.Contains(words[i], "\n") {
					words[i] = fmt.Sprint("w", r.IntN(1e5))
					op.Insert = strings.Join(words, " ")
					return content
				}
			}
		}
	}
	doc := got(text.From(got(parse.Markdown(source))))
	var versions []text.Version
	for range 1000 {
		versions = append(versions, doc.Version())
		got(doc.Submit(doc.Version(), revised(doc.Delta())))
	}
	for _, comments := range []int{0, 20} {
		for i := range comments {
			at := r.IntN(doc.Len() - 20)
			do(doc.Mark(at, at+20, fmt.Sprint("comment:", i), true))
		}
		b.Run(fmt.Sprint(comments, " comments"), func(b *testing.B) {
			var parsing time.Duration
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				start := time.Now()
				got(parse.Markdown(source))
				parsing += time.Since(start)
				base := versions[len(versions)-10]
				versions = append(versions, doc.Version())
				body := revised(got(doc.DeltaAt(base)))
				for i := range body {
					body[i].Attributes = body[i].Attributes.Filter(func(key string, _ delta.Value) bool { return render.MarkdownHolds(key) })
				}
				b.StartTimer()
				got(doc.Submit(base, body, text.WithExpressible(render.MarkdownHolds)))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(parsing), "parses/op")
		})
	}
}
