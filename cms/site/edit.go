package site

import (
	"errors"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// A form is the Markdown editor.
type form struct {
	Base     string // empty for a new document
	Body     string
	Message  string
	Preview  template.HTML
	Saved    bool
	Merged   bool // the save met other changes
	Overlaps []text.Overlap
	Problem  *problem.Details
}

// fill shows a version of the document.
func (f *form) fill(version text.Version, content delta.Delta) (err error) {
	var body strings.Builder
	if err := render.Markdown(&body, content); err != nil {
		return err
	}
	f.Base, f.Body = version.String(), body.String()
	f.Preview, err = htmlOf(content)
	return err
}

func htmlOf(content delta.Delta) (template.HTML, error) {
	var html strings.Builder
	err := render.HTML(&html, content)
	return template.HTML(html.String()), err // render escapes and sanitises
}

func openNew(w http.ResponseWriter, r *http.Request) error {
	return seeOther(w, r, pathOf("edit", strings.TrimSpace(r.FormValue("id"))))
}

func (s *Site) edit(w http.ResponseWriter, r *http.Request) error {
	f := form{Saved: r.Form.Has("saved"), Merged: r.Form.Has("merged")}
	err := s.docs.View(r.Context(), r.PathValue("id"), func(doc *text.Doc) error { return f.fill(doc.Version(), doc.Delta()) })
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return show(w, r, http.StatusOK, "edit", f)
}

func (s *Site) save(w http.ResponseWriter, r *http.Request) error {
	f := form{Base: r.FormValue("base"), Body: r.FormValue("body"), Message: r.FormValue("message")}
	content, err := parse.Markdown([]byte(f.Body))
	if err == nil && r.Form.Has("preview") {
		if f.Preview, err = htmlOf(content); err == nil {
			return show(w, r, http.StatusOK, "edit", f)
		}
	}
	var saved text.Saved
	if err == nil {
		saved, content, err = s.submit(r, f, content)
	}
	switch {
	case err != nil:
		// What was typed goes back into the form, so that nothing is lost.
		f.Problem = problem.Of(r.Context(), err)
		return show(w, r, f.Problem.Status, "edit", f)
	case saved.Version == saved.Base:
		return seeOther(w, r, pathOf("edit", r.PathValue("id"))+"?saved")
	case len(saved.Overlaps) == 0:
		return seeOther(w, r, pathOf("edit", r.PathValue("id"))+"?merged")
	}
	f = form{Overlaps: saved.Overlaps}
	if err := f.fill(saved.Version, content); err != nil {
		return err
	}
	return show(w, r, http.StatusOK, "edit", f)
}

// submit creates or saves a document, and returns its content afterwards.
func (s *Site) submit(r *http.Request, f form, content delta.Delta) (saved text.Saved, merged delta.Delta, err error) {
	id, options := r.PathValue("id"), append(signature(r, f.Message), text.WithExpressible(format.Markdown.Expresses))
	var base text.Version
	if f.Base == "" {
		doc, err := text.From(content, options...)
		if err == nil {
			err = s.docs.Create(r.Context(), id, doc)
		}
		// If someone else was first, both started from the empty document.
		if !errors.Is(err, store.ErrExists) {
			return saved, content, err
		}
	} else if base, err = text.ParseVersion(f.Base); err != nil {
		return saved, nil, err
	}
	err = s.docs.Update(r.Context(), id, func(doc *text.Doc) (err error) {
		saved, err = doc.Submit(base, content, options...)
		merged = doc.Delta()
		return err
	})
	return saved, merged, err
}

func signature(r *http.Request, message string) []text.Option {
	return []text.Option{text.WithAuthor(authorOf(r)), text.WithTime(time.Now()), text.WithMessage(message)}
}

// preview serves the script that refreshes the preview while one types.
func preview(w http.ResponseWriter, r *http.Request) error {
	content, err := parse.Markdown([]byte(r.FormValue("body")))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	return render.HTML(w, content)
}
