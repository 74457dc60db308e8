// Backend adds merge-safe editing to a program that has its own database and login.
//
//	PASSWORD=secret ADDR=127.0.0.1:8080 go run ./examples/backend
//	curl -u editor:secret -T examples/base.md -H 'Content-Type: text/markdown' localhost:8080/cms/docs/intro
package main

import (
	"cmp"
	"context"
	"crypto/subtle"
	"database/sql"
	"log"
	"net/http"
	"os"

	_ "modernc.org/sqlite"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/store"
)

func main() {
	db, err := sql.Open("sqlite", store.SQLiteDSN("descant.db"))
	if err != nil {
		log.Fatal(err)
	}
	docs, err := store.Open(context.Background(), db)
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("/cms/", http.StripPrefix("/cms", handler.New(docs, authorize)))
	log.Fatal(http.ListenAndServe(cmp.Or(os.Getenv("ADDR"), "127.0.0.1:8080"), nil))
}

// authorize stands for your login. Anyone may read what is current; the rest needs the password.
func authorize(r *http.Request, access handler.Access) (author string, err error) {
	user, password, _ := r.BasicAuth()
	known := password != "" && subtle.ConstantTimeCompare([]byte(password), []byte(os.Getenv("PASSWORD"))) == 1
	if !known && (access.Write || access.History) {
		return "", handler.ErrUnauthenticated
	}
	return user, nil
}
