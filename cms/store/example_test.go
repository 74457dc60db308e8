package store_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func save(ctx context.Context, docs *store.Store, id string, base text.Version, content delta.Delta) (saved text.Saved, err error) {
	err = docs.Update(ctx, id, func(doc *text.Doc) (err error) {
		saved, err = doc.Submit(base, content, text.WithAuthor("editor"), text.WithTime(time.Now()))
		return err
	})
	return saved, err
}

func publish(ctx context.Context, db *sql.DB, docs *store.Store, id string) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	err = docs.WithTx(tx).Update(ctx, id, func(doc *text.Doc) error { return doc.SetField("status", "published") })
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO outbox (article) VALUES ($1)`, id); err != nil {
		return err
	}
	return tx.Commit()
}

func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	db := must(sql.Open("sqlite", store.SQLiteDSN(filepath.Join(dir, "cms.db"))))
	defer db.Close()
	docs := must(store.Open(ctx, db))
	defer docs.Close()

	doc := must(text.From(delta.Delta{{Insert: "Opens at 9. Entry is cheap.\n"}}))
	fmt.Println("create:", docs.Create(ctx, "fair", doc))

	// Two saves from one base.
	must(save(ctx, docs, "fair", doc.Version(), delta.Delta{{Insert: "Opens at 10. Entry is cheap.\n"}}))
	must(save(ctx, docs, "fair", doc.Version(), delta.Delta{{Insert: "Opens at 9. Entry is free.\n"}}))

	// With no table for the program's own row, the document's change is undone too.
	fmt.Println("publish failed:", publish(ctx, db, docs, "fair") != nil)

	fmt.Println("view:", docs.View(ctx, "fair", func(doc *text.Doc) error {
		fmt.Print(doc.Fields(), " ", doc)
		return nil
	}))
	// Output:
	// create: <nil>
	// publish failed: true
	// {} Opens at 10. Entry is free.
	// view: <nil>
}
