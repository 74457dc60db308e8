package store_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

var newFixture = flag.String("fixture", "", "write testdata/`RELEASE`.db; never replace one that has been released")

func sqliteAt(path string) testenv.Database {
	return testenv.Database{Driver: "sqlite", DSN: store.SQLiteDSN(path)}
}

// TestFixtures opens the database that each release has left in testdata.
func TestFixtures(t *testing.T) {
	if *newFixture != "" {
		writeFixture(t, filepath.Join("testdata", *newFixture+".db"))
	}
	paths, _ := filepath.Glob("testdata/*.db")
	if len(paths) == 0 {
		t.Fatal("testdata has no database")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := t.TempDir()
			check(t, os.CopyFS(dir, os.DirFS("testdata")))
			checkFixture(t, sqliteAt(filepath.Join(dir, filepath.Base(path))).Open(t))
		})
	}
}

func writeFixture(t *testing.T, path string) {
	db := testenv.SQLite(t)
	docs := db.Open(t)
	check(t, docs.Create(t.Context(), "empty", text.New()))
	for _, id := range []string{"article", "compacted"} {
		doc, err := text.From(delta.Delta{{Insert: "Plan\nOpens at 9. 🍎\n"}}, text.WithAuthor("editor"))
		check(t, err)
		check(t, docs.Create(t.Context(), id, doc))
		for _, edit := range []func(*text.Doc) error{
			func(d *text.Doc) error { return d.Replace(14, 1, "10") },
			func(d *text.Doc) error { return d.Mark(0, 4, "header", 1) },
			func(d *text.Doc) error { return d.Mark(5, 10, "comment:a", "check") },
			func(d *text.Doc) error { return d.InsertEmbed(19, "image", "cat.png") },
			func(d *text.Doc) error { return d.SetField("status", "draft") },
		} {
			check(t, docs.Update(t.Context(), id, func(d *text.Doc) error {
				d.Begin(text.WithAuthor("reviewer"))
				return edit(d)
			}))
		}
	}
	check(t, docs.Compact(t.Context(), "compacted", fork(t, docs, "compacted").Version()))

	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.RemoveAll(path))
	_, err := db.Connect(t).Exec(`VACUUM INTO $1`, path)
	check(t, err)
}

func checkFixture(t *testing.T, docs *store.Store) {
	const content = `[{"insert":"Plan"},{"insert":"\n","attributes":{"header":1}},` +
		`{"insert":"Opens","attributes":{"comment:a":"check"}},{"insert":" at 10. 🍎"},{"insert":{"image":"cat.png"}},{"insert":"\n"}]`
	type summary struct {
		Content, Fields string
		Authors         []string
	}
	want := map[string]summary{
		"article":   {content, `{"status":"draft"}`, []string{"editor", "reviewer", "reviewer", "reviewer", "reviewer", "reviewer"}},
		"compacted": {content, `{"status":"draft"}`, nil},
		"empty":     {"[]", "{}", nil},
	}
	got := map[string]summary{}
	list, err := docs.List(t.Context(), "", 10)
	check(t, err)
	for _, info := range list {
		doc := fork(t, docs, info.ID)
		s := summary{Content: doc.Delta().String(), Fields: doc.Fields().String()}
		for _, change := range doc.History() {
			s.Authors = append(s.Authors, change.Author)
		}
		got[info.ID] = s
		check(t, docs.Update(t.Context(), info.ID, appending("more")))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
	article := fork(t, docs, "article")
	if first, err := article.DeltaAt(article.History()[0].Version); err != nil || first.Text() != "Plan\nOpens at 9. 🍎\n" {
		t.Errorf("the first revision is %v, %v", first, err)
	}
}
