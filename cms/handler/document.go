package handler

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/text"
)

var formats = []format.Format{format.HTML, format.Markdown, format.Delta, format.Text}

func (h *Handler) list(w http.ResponseWriter, r *request) error {
	limit, err := r.limit()
	if err != nil {
		return err
	}
	// Reading on past documents that are hidden keeps their ids out of the cursor too.
	visible := []store.Info{}
	for after := r.query.Get("after"); len(visible) < limit; {
		page, err := h.docs.List(r.Context(), after, limit)
		if err != nil {
			return err
		}
		for _, info := range page {
			if _, err := h.authorize(r.Request, Access{ID: info.ID}); err == nil && len(visible) < limit {
				visible = append(visible, info)
			}
			after = info.ID
		}
		if len(page) < limit {
			break
		}
	}
	return writeJSON(w, http.StatusOK, map[string]any{"documents": visible})
}

func (h *Handler) get(w http.ResponseWriter, r *request) error {
	f, err := r.negotiate(w, formats...)
	if err != nil {
		return err
	}
	if r.query.Has("version") {
		return h.getRevision(w, r, f)
	}
	body, version, err := h.docs.Render(r.Context(), r.id, h.cacheKey+string(f), func(doc *text.Doc) ([]byte, error) {
		return h.render(f, doc.Delta())
	})
	if err != nil {
		return err
	}
	return r.send(w, version, f.MediaType(), body)
}

func (h *Handler) getRevision(w http.ResponseWriter, r *request, f format.Format) error {
	version, err := r.version("version")
	if err != nil {
		return err
	}
	var content delta.Delta
	err = h.docs.View(r.Context(), r.id, func(doc *text.Doc) (err error) {
		content, err = doc.DeltaAt(version)
		return err
	})
	if err != nil {
		return err
	}
	body, err := h.render(f, content)
	if err != nil {
		return err
	}
	return r.send(w, version, f.MediaType(), body)
}

func (h *Handler) render(f format.Format, content delta.Delta) ([]byte, error) {
	var buf bytes.Buffer
	err := f.Render(&buf, content, h.rendering...)
	return buf.Bytes(), err
}

// saved is the answer to a PUT.
type saved struct {
	Version  text.Version `json:"version"`
	Base     text.Version `json:"base"`
	Overlaps []overlap    `json:"overlaps"`
}

// overlap is [text.Overlap] as JSON.
type overlap struct {
	From    int    `json:"from"`
	To      int    `json:"to"`
	Base    string `json:"base"`
	Current string `json:"current"`
	Saved   string `json:"saved"`
	Key     string `json:"key,omitempty"`
}

func savedOf(result text.Saved) saved {
	overlaps := make([]overlap, len(result.Overlaps))
	for i, o := range result.Overlaps {
		overlaps[i] = overlap(o)
	}
	return saved{result.Version, result.Base, overlaps}
}

func (h *Handler) put(w http.ResponseWriter, r *request) error {
	f, content, err := r.content(h.limits.Content)
	if err != nil {
		return err
	}
	if !r.query.Has("base") {
		return h.create(w, r, content)
	}
	base, err := r.version("base")
	if err != nil {
		return err
	}
	var result text.Saved
	_, err = h.update(w, r, func(doc *text.Doc) (err error) {
		result, err = doc.Submit(base, content, append(r.signature(), text.WithExpressible(f.Expresses))...)
		return err
	})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, savedOf(result))
}

// content parses the body by its Content-Type.
func (r *request) content(limits parse.Limits) (format.Format, delta.Delta, error) {
	mediaType, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	f, ok := format.ByMediaType(mediaType)
	if !ok {
		return f, nil, problem.New(http.StatusUnsupportedMediaType, "Content-Type must be one of %s", mediaTypes(formats))
	}
	body, err := r.body()
	if err != nil {
		return f, nil, err
	}
	if name, ok := params["charset"]; ok && !strings.EqualFold(name, "utf-8") {
		encoding, err := htmlindex.Get(name)
		if err == nil {
			body, err = encoding.NewDecoder().Bytes(body)
		}
		if err != nil {
			return f, nil, problem.New(http.StatusUnsupportedMediaType, "the charset %.40q is not known", name)
		}
	}
	content, err := f.Parse(body, parse.WithLimits(limits))
	return f, content, err
}

func (h *Handler) create(w http.ResponseWriter, r *request, content delta.Delta) error {
	noBase := problem.New(http.StatusPreconditionRequired,
		"to save over the document %q, name the version that the body was made from: ?base=VERSION, which is its ETag", r.id)
	if r.Header.Get("If-Match") != "" {
		return noBase
	}
	doc, err := text.From(content, r.signature()...)
	if err != nil {
		return err
	}
	if err = h.docs.Create(r.Context(), r.id, doc); errors.Is(err, store.ErrExists) {
		return noBase
	} else if err != nil {
		return err
	}
	w.Header().Set("ETag", etag(doc.Version()))
	return writeJSON(w, http.StatusCreated, savedOf(text.Saved{Version: doc.Version(), Base: doc.Version()}))
}

// update commits an edit if the request's preconditions hold, and sets the ETag.
func (h *Handler) update(w http.ResponseWriter, r *request, edit func(*text.Doc) error) (version text.Version, err error) {
	err = h.docs.Update(r.Context(), r.id, func(doc *text.Doc) error {
		if err := r.checkPreconditions(doc); err != nil {
			return err
		}
		err := edit(doc)
		version = doc.Version()
		return err
	})
	w.Header().Set("ETag", etag(version))
	return version, err
}

func (h *Handler) delete(w http.ResponseWriter, r *request) error {
	var check func(*text.Doc) error
	if r.Header.Get("If-Match") != "" {
		check = r.checkPreconditions
	}
	if err := h.docs.DeleteIf(r.Context(), r.id, check); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

func (h *Handler) fields(w http.ResponseWriter, r *request) error {
	body, version, err := h.docs.Render(r.Context(), r.id, h.cacheKey+"fields", func(doc *text.Doc) ([]byte, error) {
		return doc.Fields().MarshalJSON()
	})
	if err != nil {
		return err
	}
	return r.send(w, version, jsonType, body)
}

func (h *Handler) patchFields(w http.ResponseWriter, r *request) error {
	body, err := r.body()
	if err != nil {
		return err
	}
	var patch, fields delta.Attributes
	if err := patch.UnmarshalJSON(body); err != nil {
		return err
	}
	_, err = h.update(w, r, func(doc *text.Doc) error {
		doc.Begin(r.signature()...)
		for key, value := range patch.All() {
			if err := doc.SetField(key, value); err != nil {
				return err
			}
		}
		fields = doc.Fields()
		return nil
	})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, fields)
}
