package pglisten_test

import (
	"context"
	"crypto/rand"
	"testing"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/pglisten"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/text"
)

func TestWritesWakeOtherNodes(t *testing.T) {
	db := testenv.Postgres(t)
	reader, pool := db.Open(t), db.Connect(t)
	writer, err := store.Open(t.Context(), pool)
	testenv.Check(t, err)
	defer writer.Close()
	id := rand.Text()
	testenv.Check(t, writer.Create(t.Context(), id, text.New()))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- pglisten.Run(ctx, db.DSN+"&application_name="+id, reader) }()

	edit := func(doc *text.Doc) error { return doc.Insert(0, "x") }
	plain := func() { testenv.Check(t, writer.Update(ctx, id, edit)) }
	joined := func() {
		tx, err := pool.Begin()
		testenv.Check(t, err)
		testenv.Check(t, writer.WithTx(tx).Update(ctx, id, edit))
		testenv.Check(t, tx.Commit())
	}
	// Polling signals once a second: too seldom to reach this count in time.
	wakes := func(write func()) {
		t.Helper()
		changed, signals := reader.Watch(ctx, id).Changed, 0
		testenv.Await(t, "notifications", func() bool {
			write()
			select {
			case <-changed:
				signals++
			default:
			}
			return signals > int(testenv.Patience.Seconds())+5
		})
	}
	wakes(plain)
	var ended bool
	testenv.Check(t, pool.QueryRow(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = $1`, id).Scan(&ended))
	wakes(joined)

	cancel()
	testenv.Check(t, <-done)
}
