package store_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"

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

func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	db := must(sql.Open("sqlite", store.SQLiteDSN(filepath.Join(dir, "cms.db"))))
	defer db.Close()
	docs := must(store.Open(ctx, db))
	defer docs.Close()

	doc := must(text.From(delta.Delta{{Insert: "Opens at 9. Entry is cheap.\n"}}))
	fmt.Println(docs.Create(ctx, "fair", doc))

	// Two saves from one base.
	for _, body := range []string{"Opens at 10. Entry is cheap.\n", "Opens at 9. Entry is free.\n"} {
		fmt.Println(docs.Update(ctx, "fair", func(stored *text.Doc) error {
			_, err := stored.Submit(doc.Version(), delta.Delta{{Insert: body}}, text.WithAuthor("editor"))
			return err
		}))
	}

	fmt.Println(docs.View(ctx, "fair", func(stored *text.Doc) error {
		fmt.Print(stored)
		return nil
	}))
	// Output:
	// <nil>
	// <nil>
	// <nil>
	// Opens at 10. Entry is free.
	// <nil>
}
