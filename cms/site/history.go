package site

import (
	"html/template"
	"net/http"
	"slices"
	"strings"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// A historyPage lists changes, newest first, and shows one of them.
type historyPage struct {
	Changes    []text.Change
	Older      *text.Change // the first of the next page
	Shown      text.Change
	Difference template.HTML
}

func (s *Site) history(w http.ResponseWriter, r *http.Request) error {
	var page historyPage
	var old, change delta.Delta
	err := s.docs.View(r.Context(), r.PathValue("id"), func(doc *text.Doc) (err error) {
		if err := page.turnTo(doc.History(), r.FormValue("version")); err != nil || len(page.Changes) == 0 {
			return err
		}
		if old, err = doc.DeltaAt(page.Shown.Parents); err != nil {
			return err
		}
		change, err = doc.Diff(page.Shown.Parents, page.Shown.Version)
		return err
	})
	if err != nil {
		return err
	}
	var html strings.Builder
	if err := render.Diff(&html, old, change); err != nil {
		return err
	}
	page.Difference = template.HTML(html.String()) // render escapes and sanitises
	return show(w, r, http.StatusOK, "history", page)
}

// turnTo finds the page of a history that has a version, or else the latest.
func (p *historyPage) turnTo(history []text.Change, version string) error {
	slices.Reverse(history)
	i := slices.IndexFunc(history, func(c text.Change) bool { return version == "" || c.Version.String() == version })
	switch {
	case i < 0 && version != "":
		return problem.New(http.StatusNotFound, "the history has no change with the version %.60q", version)
	case i < 0:
		return nil
	}
	p.Shown, p.Changes = history[i], history[i-i%pageLength:]
	if len(p.Changes) > pageLength {
		p.Changes, p.Older = p.Changes[:pageLength], &p.Changes[pageLength]
	}
	return nil
}

func (s *Site) restore(w http.ResponseWriter, r *http.Request) error {
	version, err := text.ParseVersion(r.FormValue("version"))
	if err != nil {
		return err
	}
	id := r.PathValue("id")
	err = s.docs.Update(r.Context(), id, func(doc *text.Doc) error {
		return doc.Restore(version, signature(r, "Restore an earlier revision")...)
	})
	if err != nil {
		return err
	}
	return seeOther(w, r, pathOf("history", id))
}
