package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

var check = testenv.Check

func newDoc(t *testing.T, content string) *text.Doc {
	t.Helper()
	doc, err := text.From(delta.Delta{{Insert: content}})
	check(t, err)
	return doc
}

func create(t *testing.T, docs *store.Store, id, content string) {
	t.Helper()
	check(t, docs.Create(t.Context(), id, newDoc(t, content)))
}

func appending(words string) func(*text.Doc) error {
	return func(doc *text.Doc) error { return doc.Insert(doc.Len(), words) }
}

func fork(t *testing.T, docs *store.Store, id string) (fork *text.Doc) {
	t.Helper()
	check(t, docs.View(t.Context(), id, func(doc *text.Doc) error {
		fork = doc.Fork()
		return nil
	}))
	return fork
}

func wantText(t *testing.T, docs *store.Store, id, want string) {
	t.Helper()
	if got := fork(t, docs, id).String(); got != want {
		t.Errorf("document %s is %q, want %q", id, got, want)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func ignore(*text.Doc) error { return nil }

func countRows(t *testing.T, db *sql.DB) (n int) {
	t.Helper()
	check(t, db.QueryRow(`SELECT COUNT(*) FROM descant_log`).Scan(&n))
	return n
}

func TestEveryNodeSeesEachWriteAtOnce(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		a, b := db.Open(t), db.Open(t)
		create(t, a, "page", "0")
		want := "0"
		for i, writer := range []*store.Store{a, b, b, a, a, b} {
			check(t, writer.Update(t.Context(), "page", appending(fmt.Sprint(i+1))))
			want += fmt.Sprint(i + 1)
			if i%2 == 1 { // so that some writes start from a stale cache
				wantText(t, a, "page", want)
				wantText(t, b, "page", want)
			}
		}
		wantText(t, db.Open(t), "page", "0123456")
	})
}

func TestNodesMigrateAndCreateAtOnce(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		errs := make([]error, 6)
		var wg sync.WaitGroup
		for i := range errs {
			pool, doc := db.Connect(t), newDoc(t, fmt.Sprint(i))
			wg.Go(func() {
				docs, err := store.Open(t.Context(), pool)
				if errs[i] = err; err == nil {
					errs[i] = errors.Join(docs.Create(t.Context(), "page", doc), docs.Close())
				}
			})
		}
		wg.Wait()
		winner := slices.Index(errs, nil)
		for i, err := range errs {
			if i != winner {
				wantError(t, err, store.ErrExists)
			}
		}
		wantText(t, db.Open(t), "page", fmt.Sprint(winner))
	})
}

func TestOpenWaitsForAnotherNodeToSetUpANewSQLiteFile(t *testing.T) {
	db := testenv.SQLite(t)
	file, _, _ := strings.Cut(db.DSN, "?")
	other := testenv.Database{Driver: db.Driver, DSN: file + "?_txlock=immediate"}.Connect(t)
	tx, err := other.BeginTx(t.Context(), nil)
	check(t, err)
	time.AfterFunc(50*time.Millisecond, func() { _ = tx.Rollback() })
	db.Open(t)
}

func TestOpenRefusesALaterSchema(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		db.Open(t)
		pool := db.Connect(t)
		_, err := pool.Exec(`INSERT INTO descant_schema VALUES (99)`)
		check(t, err)
		if _, err := store.Open(t.Context(), pool); err == nil || !strings.Contains(err.Error(), "later release") {
			t.Errorf("got error %v", err)
		}
	})
}

func TestSQLiteNames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "50% of #1 & more.db")
	create(t, testenv.Database{Driver: "sqlite", DSN: store.SQLiteDSN(path)}.Open(t), "page", "x")
	_, err := os.Stat(path)
	check(t, err)

	_, err = store.Open(t.Context(), testenv.Database{Driver: "sqlite", DSN: path}.Connect(t))
	if err == nil || !strings.Contains(err.Error(), "SQLiteDSN") {
		t.Errorf("with no busy timeout, got error %v", err)
	}
}

func TestIDs(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		docs := db.Open(t)
		for _, id := range []string{"", "..", "a\x00b", "a\nb", "\xff", strings.Repeat("x", 256)} {
			wantError(t, docs.Create(t.Context(), id, text.New()), store.ErrInvalidID)
		}
		ids := []string{"'; --", "007", "7", "Zoo", "a/b", "zoo", "é"}
		for _, id := range slices.Backward(ids) {
			create(t, docs, id, id)
		}
		var listed []string
		for after := ""; ; after = listed[len(listed)-1] {
			page, err := docs.List(t.Context(), after, 3)
			check(t, err)
			if len(page) == 0 {
				break
			}
			for _, info := range page {
				listed = append(listed, info.ID)
				if info.Version != newDoc(t, info.ID).Version() || info.Modified.Year() < 2020 {
					t.Errorf("listed %+v", info)
				}
			}
		}
		if !slices.Equal(listed, ids) {
			t.Errorf("listed %q, want %q", listed, ids)
		}
	})
}

func TestDeleteReachesEveryCache(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		a, b, c := db.Open(t), db.Open(t), db.Open(t)
		create(t, a, "page", "old")
		wantText(t, b, "page", "old")
		wantText(t, c, "page", "old")
		check(t, a.Delete(t.Context(), "page"))
		wantError(t, a.Delete(t.Context(), "page"), store.ErrNotFound)
		wantError(t, b.Update(t.Context(), "page", appending("!")), store.ErrNotFound)
		if n := countRows(t, db.Connect(t)); n != 0 {
			t.Errorf("%d rows are left", n)
		}
		create(t, a, "page", "new")
		check(t, c.Update(t.Context(), "page", appending("!")))
		wantText(t, a, "page", "new!")
	})
}

func TestCompactErasesRows(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		a, b := db.Open(t), db.Open(t)
		create(t, a, "page", "a secret b")
		first := fork(t, b, "page").Version()
		check(t, a.Update(t.Context(), "page", func(doc *text.Doc) error { return doc.Delete(1, 7) }))
		check(t, a.Compact(t.Context(), "page", fork(t, a, "page").Version()))
		if n := countRows(t, db.Connect(t)); n != 1 {
			t.Errorf("%d rows are left, want the snapshot alone", n)
		}
		check(t, b.Update(t.Context(), "page", appending("c")))
		for _, docs := range []*store.Store{a, b} {
			wantText(t, docs, "page", "a bc")
			_, err := fork(t, docs, "page").DeltaAt(first)
			wantError(t, err, text.ErrCompacted)
		}
		wantError(t, a.Compact(t.Context(), "page", newDoc(t, "other").Version()), text.ErrUnknownVersion)
	})
}

func TestSnapshotsKeepTheLogShortAndTheHistoryWhole(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		writer, reader := db.Open(t), db.Open(t)
		create(t, writer, "page", ">")
		first := fork(t, reader, "page").Version()
		const writes = 500
		for range writes {
			check(t, writer.Update(t.Context(), "page", appending("x")))
		}
		if n := countRows(t, db.Connect(t)); n >= writes {
			t.Errorf("the log has %d rows", n)
		}
		wantText(t, reader, "page", ">"+strings.Repeat("x", writes))
		if old, err := fork(t, reader, "page").DeltaAt(first); err != nil || old.Text() != ">" {
			t.Errorf("the first revision is %v, %v", old, err)
		}
	})
}

func TestDamageIsAnError(t *testing.T) {
	damages := map[string]string{
		"first row missing":  `DELETE FROM descant_log WHERE id = $1 AND seq = 0`,
		"middle row missing": `DELETE FROM descant_log WHERE id = $1 AND seq = 1`,
		"last row missing":   `DELETE FROM descant_log WHERE id = $1 AND seq = 2`,
		"all rows missing":   `DELETE FROM descant_log WHERE id = $1`,
		"head set back":      `UPDATE descant_documents SET head = 1 WHERE id = $1`,
		"snapshot cut short": `UPDATE descant_log SET data = substr(data, 1, 20) WHERE id = $1 AND seq = 0`,
		"update cut short":   `UPDATE descant_log SET data = substr(data, 1, 9) WHERE id = $1 AND seq = 2`,
		"update repeated":    `UPDATE descant_log SET data = (SELECT data FROM descant_log WHERE id = $1 AND seq = 1) WHERE id = $1 AND seq = 2`,
	}
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		writer, reader, pool := db.Open(t), db.Open(t), db.Connect(t)
		for id, damage := range damages {
			t.Run(id, func(t *testing.T) {
				create(t, writer, id, "a")
				check(t, writer.Update(t.Context(), id, appending("b")))
				check(t, writer.Update(t.Context(), id, appending("c")))
				_, err := pool.Exec(damage, id)
				check(t, err)
				wantError(t, reader.View(t.Context(), id, ignore), store.ErrUnreadable)
				wantError(t, reader.Update(t.Context(), id, appending("d")), store.ErrUnreadable)
				check(t, reader.Delete(t.Context(), id))
			})
		}
	})
}

func TestJoinedTransaction(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		pool := db.Connect(t)
		pool.SetMaxOpenConns(1) // a joined call must need no second connection
		docs, err := store.Open(t.Context(), pool)
		check(t, err)
		defer docs.Close()
		create(t, docs, "page", "a")
		create(t, docs, "doomed", "x")
		wantText(t, docs, "page", "a")
		work := func() *sql.Tx {
			tx, err := pool.Begin()
			check(t, err)
			joined := docs.WithTx(tx)
			check(t, joined.Update(t.Context(), "page", appending("b")))
			wantError(t, joined.Create(t.Context(), "page", text.New()), store.ErrExists)
			create(t, joined, "new", "n")
			check(t, joined.Delete(t.Context(), "doomed"))
			wantText(t, joined, "page", "ab")
			return tx
		}

		check(t, work().Rollback())
		wantText(t, docs, "page", "a")
		wantText(t, docs, "doomed", "x")
		wantError(t, docs.View(t.Context(), "new", ignore), store.ErrNotFound)

		check(t, work().Commit())
		check(t, docs.Update(t.Context(), "page", appending("c")))
		wantText(t, docs, "page", "abc")
		wantText(t, docs, "new", "n")
		wantError(t, docs.View(t.Context(), "doomed", ignore), store.ErrNotFound)
	})
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		const limit = 100 << 10
		docs := db.Open(t, store.WithCacheSize(limit))
		body := strings.Repeat("words ", 1000)
		for i := range 40 {
			id := fmt.Sprint(i)
			create(t, docs, id, body)
			_, _, err := docs.Render(t.Context(), id, "text", func(doc *text.Doc) ([]byte, error) { return []byte(doc.String()), nil })
			check(t, err)
			wantError(t, docs.View(t.Context(), "absent "+id, ignore), store.ErrNotFound)
		}
		if entries, size := docs.Cached(); size > limit || entries == 0 || entries > limit/(2*len(body)) {
			t.Errorf("the cache has %d entries of %d bytes in all", entries, size)
		}
		wantText(t, docs, "0", body)
	})
}

func TestRenderIsSharedUntilAChange(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		reader, writer := db.Open(t), db.Open(t)
		create(t, writer, "page", "a")
		calls := 0
		render := func() string {
			data, _, err := reader.Render(t.Context(), "page", "text", func(doc *text.Doc) ([]byte, error) {
				calls++
				return []byte(doc.String()), nil
			})
			check(t, err)
			return string(data)
		}
		got := render() + render()
		check(t, writer.Update(t.Context(), "page", appending("b")))
		if got += render(); got != "aaab" || calls != 2 {
			t.Errorf("got %q in %d calls", got, calls)
		}
	})
}
