// Package site is what `descant serve` serves: the HTTP interface of package
// handler, and pages to list, edit and restore documents, behind one guard.
package site

import (
	"bytes"
	"context"
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/cms/store"
)

// Config says who may reach a site, and where Quill is.
type Config struct {
	// Token, if set, must come with every request: as a bearer token, or as the
	// password of HTTP basic authentication.
	Token string
	// Hosts are the names that the site answers to, beside localhost and IP addresses.
	Hosts []string
	// Quill is the folder "dist" of Quill's npm package, or nil.
	Quill fs.FS
}

// A Site is an [http.Handler] for the root of a server.
type Site struct {
	docs   *store.Store
	config Config
	api    *handler.Handler
	mux    *http.ServeMux
}

//go:embed pages static
var files embed.FS

// New returns the site for a store.
func New(docs *store.Store, config Config) *Site {
	s := &Site{docs: docs, config: config, mux: http.NewServeMux()}
	s.api = handler.New(docs, func(r *http.Request, _ handler.Access) (string, error) {
		return authorOf(r), nil // the guard has admitted the request
	})
	for _, pattern := range []string{"/docs", "/docs/", "/client/"} {
		s.mux.Handle(pattern, s.api)
	}
	s.mux.Handle("GET /static/{file}", http.FileServerFS(files))
	if config.Quill != nil {
		for _, name := range []string{"quill.js", "quill.snow.css"} {
			s.mux.Handle("GET /quill/"+name, http.StripPrefix("/quill", http.FileServerFS(config.Quill)))
		}
	}
	for pattern, page := range map[string]pageFunc{
		"GET /{$}":           s.list,
		"GET /new":           openNew,
		"POST /author":       setAuthor,
		"GET /edit/{id}":     s.edit,
		"POST /edit/{id}":    s.save,
		"POST /preview":      preview,
		"GET /history/{id}":  s.history,
		"POST /history/{id}": s.restore,
		"GET /live/{id}":     s.live,
	} {
		s.mux.Handle(pattern, page)
	}
	return s
}

// Shutdown disconnects the live editors; see [handler.Handler.Shutdown].
func (s *Site) Shutdown(ctx context.Context) error { return s.api.Shutdown(ctx) }

// A pageFunc answers with a page, or else returns why it cannot.
type pageFunc func(http.ResponseWriter, *http.Request) error

const maxForm = 24 << 20 // form encoding can treble a body

func (page pageFunc) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	err := r.ParseForm()
	if err != nil {
		err = problem.New(http.StatusBadRequest, "the form cannot be read: %v", err)
	} else {
		err = page(w, r)
	}
	if err != nil {
		p := problem.Of(r.Context(), err)
		if show(w, r, p.Status, "problem", p) != nil {
			p.Write(w)
		}
	}
}

// templates are parsed on first use, since most runs of a program show no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"path": pathOf,
		"when": func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
	}).ParseFS(files, "pages/*.html"))
})

func pathOf(page, id string) string { return "/" + page + "/" + url.PathEscape(id) }

// show answers with the named page.
func show(w http.ResponseWriter, r *http.Request, status int, name string, data any) error {
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, name+".html", struct {
		Name, ID, Author string
		Page             any
	}{name, r.PathValue("id"), authorOf(r), data})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // it fails only if the client has gone
	return nil
}

func seeOther(w http.ResponseWriter, r *http.Request, path string) error {
	http.Redirect(w, r, path, http.StatusSeeOther)
	return nil
}

// pageLength is the number of documents or changes that one page lists.
const pageLength = 50

func (s *Site) list(w http.ResponseWriter, r *http.Request) error {
	var page struct {
		Documents []store.Info
		After     string // where the next page starts, if there is one
	}
	var err error
	if page.Documents, err = s.docs.List(r.Context(), r.FormValue("after"), pageLength+1); err != nil {
		return err
	}
	if len(page.Documents) > pageLength {
		page.Documents, page.After = page.Documents[:pageLength], page.Documents[pageLength-1].ID
	}
	return show(w, r, http.StatusOK, "list", page)
}

func (s *Site) live(w http.ResponseWriter, r *http.Request) error {
	return show(w, r, http.StatusOK, "live", struct{ HasQuill bool }{s.config.Quill != nil})
}
