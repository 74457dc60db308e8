package main

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"

	_ "modernc.org/sqlite"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/text"
)

// A backend is the HTTP handler over a SQLite file. It is called directly, with
// no network between.
type backend struct {
	http.Handler
	docs *store.Store
	made int
}

func newBackend(dir string) (b *backend, closeAll func() error, err error) {
	db, err := sql.Open("sqlite", store.SQLiteDSN(filepath.Join(dir, "calls.db")))
	if err != nil {
		return nil, nil, err
	}
	docs, err := store.Open(context.Background(), db)
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	anyone := func(*http.Request, handler.Access) (string, error) { return "bench", nil }
	return &backend{Handler: handler.New(docs, anyone), docs: docs}, func() error { return errors.Join(docs.Close(), db.Close()) }, nil
}

// do sends a Markdown body, or none, and returns the answer to a request that succeeds.
func (b *backend) do(method, path string, body []byte) ([]byte, error) {
	request, answer := httptest.NewRequest(method, "/docs/"+path, bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", format.Markdown.MediaType())
	if b.ServeHTTP(answer, request); answer.Code >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("%s %s: %s", method, path, answer.Body)
	}
	return answer.Body.Bytes(), nil
}

// calls each go to a new copy of the article, which the store has open but has not rendered.
func (b *backend) calls() []call {
	request := func(name, method string, prepare func(a *article, id string) (path string, body delta.Delta, right func([]byte) bool)) call {
		return call{name: name, prepare: func(a *article) (trial, error) {
			b.made++
			id := strconv.Itoa(b.made)
			path, content, right := prepare(a, id)
			body, err := rendered(format.Markdown, content)
			err = errors.Join(err, b.docs.Create(context.Background(), id, a.doc))
			err = errors.Join(err, b.docs.Update(context.Background(), id, func(*text.Doc) error { return nil }))
			return giving(func() ([]byte, error) { return b.do(method, path, body) }, right), err
		}}
	}
	shows := func(id string, want delta.Delta) func([]byte) bool {
		return func([]byte) bool {
			page, err := b.do(http.MethodGet, id, nil)
			return err == nil && parsesAs(format.HTML, want)(page)
		}
	}
	return []call{
		request("http-create", http.MethodPut, func(a *article, id string) (string, delta.Delta, func([]byte) bool) {
			return "new" + id, a.final, shows("new"+id, a.final)
		}),
		request("http-render", http.MethodGet, func(a *article, id string) (string, delta.Delta, func([]byte) bool) {
			return id, nil, parsesAs(format.HTML, a.final)
		}),
		request("http-save", http.MethodPut, func(a *article, id string) (string, delta.Delta, func([]byte) bool) {
			body, merged := a.revised()
			return id + "?base=" + a.first.String(), body, shows(id, merged)
		}),
		request("http-diff", http.MethodGet, func(a *article, id string) (string, delta.Delta, func([]byte) bool) {
			return id + "/diff?from=" + a.first.String(), nil, showsEditorsChange
		}),
		request("http-history", http.MethodGet, func(_ *article, id string) (string, delta.Delta, func([]byte) bool) {
			return id + "/history", nil, func(answer []byte) bool { return bytes.Count(answer, []byte(`"parents"`)) == 1+editors }
		}),
		request("http-restore", http.MethodPost, func(a *article, id string) (string, delta.Delta, func([]byte) bool) {
			return id + "/restore?version=" + a.first.String(), nil, shows(id, a.imported)
		}),
	}
}
