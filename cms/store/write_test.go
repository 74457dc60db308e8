package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/text"
)

var errRefused = errors.New("refused")

func failingHalfway(doc *text.Doc) error { return errors.Join(doc.Insert(0, "half "), errRefused) }

func TestConcurrentWritesCountOnce(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		nodes := []*store.Store{db.Open(t), db.Open(t), db.Open(t, store.WithCacheSize(0))}
		create(t, nodes[0], "page", " ")
		var want []string
		var wg sync.WaitGroup
		for writer := range 12 {
			var words []string
			for i := range 15 {
				words = append(words, fmt.Sprintf("w%d.%d", writer, i))
			}
			want = append(want, words...)
			wg.Go(func() {
				for i, word := range words {
					docs := nodes[(writer+i)%len(nodes)]
					if err := docs.Update(t.Context(), "page", appending(word+" ")); err != nil {
						t.Error(err)
					}
					if i%5 == 0 {
						wantError(t, docs.Update(t.Context(), "page", failingHalfway), errRefused)
					}
				}
			})
		}
		wg.Wait()
		got := strings.Fields(fork(t, db.Open(t), "page").String())
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	})
}

// whileBusy queues calls behind a reader, in order, and returns their errors.
func whileBusy(t *testing.T, docs *store.Store, calls ...func() error) []error {
	errs := make([]error, len(calls))
	var wg sync.WaitGroup
	check(t, docs.View(t.Context(), "page", func(*text.Doc) error {
		for i, call := range calls {
			wg.Go(func() { errs[i] = call() })
			testenv.Await(t, "a write to queue", func() bool { return docs.Queued("page") == i+1 })
		}
		return nil
	}))
	wg.Wait()
	return errs
}

func TestWaitingWritesShareACommitButNotAFailure(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		docs := db.Open(t)
		create(t, docs, "page", "a")
		update := func(edit func(*text.Doc) error) func() error {
			return func() error { return docs.Update(t.Context(), "page", edit) }
		}
		errs := whileBusy(t, docs, update(appending("b")), update(failingHalfway), update(appending("c")))
		for i, want := range []error{nil, errRefused, nil} {
			wantError(t, errs[i], want)
		}
		wantText(t, docs, "page", "abc")
		if n := countRows(t, db.Connect(t)); n != 2 {
			t.Errorf("the log has %d rows, want 2", n)
		}
	})
}

func TestAWriterCanGiveUp(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		docs := db.Open(t)
		create(t, docs, "page", "a")
		ctx, cancel := context.WithCancel(t.Context())
		errs := whileBusy(t, docs,
			func() error {
				return docs.Update(ctx, "page", func(*text.Doc) error { cancel(); return errRefused })
			},
			func() error { return docs.Update(t.Context(), "page", appending("b")) },
		)
		wantError(t, errs[1], nil)
		wantError(t, docs.Update(ctx, "page", appending("late")), context.Canceled)
		wantText(t, docs, "page", "ab")
	})
}

func TestNothingUncommittedStaysInTheCache(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		docs := db.Open(t)
		create(t, docs, "page", "a")

		if docs.View(t.Context(), "page", appending("x")) == nil {
			t.Error("View let an edit pass")
		}
		wantText(t, docs, "page", "a")

		func() {
			defer func() { wantError(t, recover().(error), errRefused) }()
			check(t, docs.Update(t.Context(), "page", func(doc *text.Doc) error { panic(failingHalfway(doc)) }))
		}()
		wantText(t, docs, "page", "a")

		// A row in the way makes the database refuse the next one.
		pool := db.Connect(t)
		_, err := pool.Exec(`CREATE UNIQUE INDEX one_row ON descant_log (id)`)
		check(t, err)
		if docs.Update(t.Context(), "page", appending("x")) == nil {
			t.Error("a write that the database refused was acknowledged")
		}
		wantText(t, docs, "page", "a")
	})
}

func TestAnEarlyUpdateIsNotAcknowledged(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		docs := db.Open(t)
		create(t, docs, "page", "a")
		replica := fork(t, docs, "page")
		var updates []func(*text.Doc) error
		for _, letter := range []string{"b", "c"} {
			before := replica.Version()
			check(t, appending(letter)(replica))
			update, err := replica.ChangesSince(before)
			check(t, err)
			updates = append(updates, func(doc *text.Doc) error { return doc.Apply(update) })
		}
		wantError(t, docs.Update(t.Context(), "page", updates[1]), store.ErrEarly)
		check(t, docs.Update(t.Context(), "page", updates[0]))
		wantText(t, docs, "page", "ab")
	})
}

func TestAStaleCacheRefusesNothing(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		a, b := db.Open(t), db.Open(t)
		create(t, a, "page", "a")
		wantText(t, b, "page", "a")
		check(t, a.Update(t.Context(), "page", appending("b")))
		check(t, b.Update(t.Context(), "page", func(doc *text.Doc) error { return doc.Insert(2, "c") }))
		wantText(t, a, "page", "abc")
	})
}

func TestWatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		docs := testenv.SQLite(t).Open(t)
		page, other := docs.Watch(t.Context(), "page").Changed, docs.Watch(t.Context(), "other").Changed
		create(t, docs, "page", "a")
		if len(page) != 1 || len(other) != 0 {
			t.Errorf("a write signalled its own watcher %d times, and another %d", len(page), len(other))
		}
		<-other // by polling
	})
}
