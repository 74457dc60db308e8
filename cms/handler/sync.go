package handler

import (
	"net/http"

	"github.com/descant-text/descant/text"
)

// An offline replica starts from the file. To catch up it sends its summary to
// pull, and to hand in its edits it pushes what the server's summary lacks.

func (h *Handler) file(w http.ResponseWriter, r *request) error {
	return h.sendBinary(w, r, (*text.Doc).MarshalBinary)
}

func (h *Handler) summary(w http.ResponseWriter, r *request) error {
	return h.sendBinary(w, r, func(doc *text.Doc) ([]byte, error) { return doc.Summary().MarshalBinary() })
}

func (h *Handler) pull(w http.ResponseWriter, r *request) error {
	body, err := r.body()
	if err != nil {
		return err
	}
	var summary text.Summary
	if err := summary.UnmarshalBinary(body); err != nil {
		return err
	}
	return h.sendBinary(w, r, func(doc *text.Doc) ([]byte, error) { return doc.ChangesFor(summary) })
}

func (h *Handler) push(w http.ResponseWriter, r *request) error {
	update, err := r.body()
	if err != nil {
		return err
	}
	return h.answerWithVersion(w, r, func(doc *text.Doc) error { return doc.Apply(update) })
}

func (h *Handler) sendBinary(w http.ResponseWriter, r *request, encode func(*text.Doc) ([]byte, error)) error {
	var body []byte
	err := h.docs.View(r.Context(), r.id, func(doc *text.Doc) (err error) {
		body, err = encode(doc)
		return err
	})
	if err != nil {
		return err
	}
	return write(w, http.StatusOK, binaryType, body)
}
