package handler

import (
	"bytes"
	"net/http"
	"slices"
	"time"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// change is [text.Change] as JSON.
type change struct {
	Parents text.Version `json:"parents"`
	Version text.Version `json:"version"`
	Author  string       `json:"author"`
	Time    time.Time    `json:"time,omitzero"`
	Message string       `json:"message,omitempty"`
}

func (h *Handler) history(w http.ResponseWriter, r *request) error {
	limit, err := r.limit()
	if err != nil {
		return err
	}
	var history []text.Change
	err = h.docs.View(r.Context(), r.id, func(doc *text.Doc) error {
		history = doc.History()
		return nil
	})
	if err != nil {
		return err
	}
	if r.query.Has("before") {
		before, err := r.version("before")
		if err != nil {
			return err
		}
		i := slices.IndexFunc(history, func(c text.Change) bool { return c.Version == before })
		if i < 0 {
			return problem.New(http.StatusConflict, "?before must be the version of a change in the history")
		}
		history = history[:i]
	}
	changes := []change{}
	for _, c := range slices.Backward(history[max(len(history)-limit, 0):]) {
		changes = append(changes, change(c))
	}
	return writeJSON(w, http.StatusOK, map[string]any{"changes": changes})
}

func (h *Handler) diff(w http.ResponseWriter, r *request) error {
	f, err := r.negotiate(w, format.HTML, format.Delta)
	if err != nil {
		return err
	}
	from, err := r.version("from")
	if err != nil {
		return err
	}
	var to text.Version
	var old, difference delta.Delta
	err = h.docs.View(r.Context(), r.id, func(doc *text.Doc) (err error) {
		if to = doc.Version(); r.query.Has("to") {
			if to, err = r.version("to"); err != nil {
				return err
			}
		}
		if difference, err = doc.Diff(from, to); err == nil && f == format.HTML {
			old, err = doc.DeltaAt(from)
		}
		return err
	})
	if err != nil {
		return err
	}
	if f == format.Delta {
		return r.send(w, to, f.MediaType(), []byte(difference.String()))
	}
	var page bytes.Buffer
	if err := render.Diff(&page, old, difference, h.rendering...); err != nil {
		return err
	}
	return r.send(w, to, f.MediaType(), page.Bytes())
}

func (h *Handler) restore(w http.ResponseWriter, r *request) error {
	version, err := r.version("version")
	if err != nil {
		return err
	}
	return h.answerWithVersion(w, r, func(doc *text.Doc) error { return doc.Restore(version, r.signature()...) })
}

// answerWithVersion commits an edit, and tells the client the version that it led to.
func (h *Handler) answerWithVersion(w http.ResponseWriter, r *request, edit func(*text.Doc) error) error {
	version, err := h.update(w, r, edit)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, map[string]any{"version": version})
}
