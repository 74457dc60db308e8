package e2e

import (
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/internal/memory"
)

// The load benchmarks. Each runs for a set time, clients and server in one
// process, and reports its own figures:
//
//	go test ./cms/e2e -run '^$' -bench . -benchtime 1x

var check, expect = testenv.Check, testenv.Expect

const clients = 16

// article returns about 10 KB of a real chapter, cut between paragraphs.
func article(b *testing.B) string {
	const size = 10 << 10
	longest := slices.MaxFunc(corpus.Articles(b), func(x, y corpus.Article) int { return len(x.Markdown) - len(y.Markdown) })
	markdown := string(longest.Markdown)
	return markdown[:size+strings.Index(markdown[size:], "\n\n")+1]
}

func listen(b *testing.B, h http.Handler) string {
	server := httptest.NewServer(h)
	b.Cleanup(server.Close)
	return server.URL
}

func serve(b *testing.B, db testenv.Database, options ...store.Option) string {
	admitAll := func(*http.Request, handler.Access) (string, error) { return "editor", nil }
	return listen(b, handler.New(db.Open(b, options...), admitAll))
}

// A call is one request by one of the clients.
type call func(client int) error

func send(b *testing.B, method, url, body string) (testenv.Response, error) {
	response, err := testenv.Send(b.Context(), method, url, body, "Content-Type", "text/markdown")
	if err == nil && response.Status >= 300 {
		err = fmt.Errorf("%s %s: %d %s", method, url, response.Status, response.Body)
	}
	return response, err
}

// each calls do for the numbers below n, from all clients.
func each(b *testing.B, n int, do func(i int) error) {
	var group errgroup.Group
	group.SetLimit(clients)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	check(b, group.Wait())
}

// compare reports the rates of two calls. They take turns, so that whatever
// else the machine does falls on both.
func compare(b *testing.B, clients int, unit string, ours call, theirUnit string, theirs call) {
	const turns, turn = 6, 400 * time.Millisecond
	var counts [2]atomic.Int64
	var spent [2]time.Duration
	for i := range 2 * turns {
		side, start := i%2, time.Now()
		each(b, clients, func(client int) (err error) {
			for ; err == nil && time.Since(start) < turn; counts[side].Add(1) {
				err = []call{ours, theirs}[side](client)
			}
			return err
		})
		spent[side] += time.Since(start)
	}
	rate := func(side int) float64 { return float64(counts[side].Load()) / spent[side].Seconds() }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate(0), unit)
	b.ReportMetric(rate(1), theirUnit)
	b.ReportMetric(rate(0)/rate(1), "ratio")
}

// A draft is a document as the editor who is about to save it has it.
type draft struct {
	words []string
	base  string
}

// edit changes one word, and returns the whole body.
func (d *draft) edit() string {
	for {
		if i := rand.IntN(len(d.words)); d.words[i] != "" && strings.Trim(d.words[i], "abcdefghijklmnopqrstuvwxyz") == "" {
			d.words[i] = strings.Map(func(rune) rune { return 'a' + rand.Int32N(26) }, "word")
			return strings.Join(d.words, " ")
		}
	}
}

// servePlain is the backend that Descant would replace: the last save wins.
func servePlain(b *testing.B, db *sql.DB, documents int, body string) string {
	_, err := db.Exec(`CREATE TABLE articles (id TEXT PRIMARY KEY, body TEXT NOT NULL)`)
	check(b, err)
	each(b, documents, func(i int) error {
		_, err := db.Exec(`INSERT INTO articles VALUES ($1, $2)`, fmt.Sprint("/docs/", i), body)
		return err
	})
	update, err := db.Prepare(`UPDATE articles SET body = $1 WHERE id = $2`)
	check(b, err)
	return listen(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body strings.Builder
		body.Grow(int(r.ContentLength))
		_, err := io.Copy(&body, r.Body)
		if err == nil {
			_, err = update.ExecContext(r.Context(), body.String(), r.URL.Path)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}))
}

// BenchmarkSaves has each save change a word of an article, beside a handler
// that stores the same bodies with one UPDATE in the same database. With one
// document and one editor the saves follow each other. With one document and
// many editors nearly every save is stale, and is followed by a read of the
// merge. The cache is large enough for all the documents.
func BenchmarkSaves(b *testing.B) {
	body := article(b)
	for _, c := range []struct{ documents, editors int }{{1, 1}, {1, clients}, {1000, clients}} {
		b.Run(fmt.Sprintf("documents=%d/editors=%d", c.documents, c.editors), func(b *testing.B) {
			testenv.Each(b, func(b *testing.B, db testenv.Database) {
				pool := db.Connect(b)
				if db.Driver == "sqlite" {
					pool.SetMaxOpenConns(1) // its best: writers queue instead of sleeping
				}
				ours, plain := serve(b, db, store.WithCacheSize(512<<20)), servePlain(b, pool, c.documents, body)
				drafts := make([]draft, max(c.documents, c.editors))
				plainDrafts := slices.Clone(drafts)
				each(b, c.documents, func(i int) error {
					created, err := send(b, "PUT", fmt.Sprint(ours, "/docs/", i), body)
					for ; i < len(drafts); i += c.documents {
						drafts[i] = draft{strings.Split(body, " "), created.Version()}
						plainDrafts[i].words = strings.Split(body, " ")
					}
					return err
				})
				// Each editor has drafts of its own.
				pick := func(editor int) (draft int, path string) {
					i := editor + c.editors*rand.IntN(len(drafts)/c.editors)
					return i, fmt.Sprint("/docs/", i%c.documents)
				}
				compare(b, c.editors, "saves/s", func(editor int) error {
					i, path := pick(editor)
					return drafts[i].save(b, ours+path, len(drafts) > c.documents)
				}, "UPDATEs/s", func(editor int) error {
					i, path := pick(editor)
					_, err := send(b, "PUT", plain+path, plainDrafts[i].edit())
					return err
				})
			})
		})
	}
}

// save changes a word and saves. Where others edit too, it then loads the merge.
func (d *draft) save(b *testing.B, url string, shared bool) error {
	response, err := send(b, "PUT", url+"?base="+d.base, d.edit())
	if err == nil && shared {
		response, err = testenv.Send(b.Context(), "GET", url, "", "Accept", "text/markdown")
		d.words = strings.Split(response.Body, " ")
	}
	d.base = response.Version()
	return err
}

// BenchmarkReads gets cached HTML, beside a file server with the same bytes.
func BenchmarkReads(b *testing.B) {
	body := article(b)
	for _, documents := range []int{1, 200} {
		b.Run(fmt.Sprint("documents=", documents), func(b *testing.B) {
			testenv.Each(b, func(b *testing.B, db testenv.Database) {
				ours, dir := serve(b, db)+"/docs/", b.TempDir()
				for i := range documents {
					name := fmt.Sprint(i, ".html")
					expect(b, 201, "PUT", ours+name, body, "Content-Type", "text/markdown")
					check(b, os.WriteFile(filepath.Join(dir, name), []byte(expect(b, 200, "GET", ours+name, "").Body), 0o600))
				}
				getFrom := func(root string) call {
					return func(int) error {
						_, err := send(b, "GET", fmt.Sprint(root, rand.IntN(documents), ".html"), "")
						return err
					}
				}
				compare(b, clients, "reads/s", getFrom(ours), "files/s", getFrom(listen(b, http.FileServer(http.Dir(dir)))+"/"))
			})
		})
	}
}

// BenchmarkMemory creates, saves and reads 10,000 articles, and reports the
// most that the live heap grew by.
func BenchmarkMemory(b *testing.B) {
	const documents, step, bound = 10_000, 1000, 64 << 20
	body, root := article(b), serve(b, testenv.SQLite(b), store.WithCacheSize(bound))
	before, peak := memory.Live(), 0
	for done := 0; done < documents; done += step {
		each(b, step, func(i int) error {
			url := fmt.Sprint(root, "/docs/", done+i)
			created, err := send(b, "PUT", url, body)
			if err == nil {
				err = (&draft{strings.Split(body, " "), created.Version()}).save(b, url, true)
			}
			return err
		})
		peak = max(peak, memory.Live()-before)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(peak)/(1<<20), "heap-MiB")
	b.ReportMetric(bound>>20, "bound-MiB")
	if peak > bound {
		b.Errorf("the heap grew by %d bytes, past the bound of %d", peak, bound)
	}
}
