// Package problem turns errors into what an HTTP client is told of them.
package problem

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/text"
)

// Details is the body of an application/problem+json response (RFC 9457).
type Details struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
}

// New returns a problem with the given status.
func New(status int, format string, args ...any) *Details {
	return &Details{status, http.StatusText(status), fmt.Sprintf(format, args...)}
}

func (p *Details) Error() string { return p.Detail }

// Write sends p as the response.
func (p *Details) Write(w http.ResponseWriter) {
	w.Header().Del("ETag")
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // it fails only if the client has gone
}

// statuses lists the errors that are the client's to mend.
var statuses = []struct {
	err    error
	status int
}{
	{store.ErrNotFound, http.StatusNotFound},
	{store.ErrExists, http.StatusConflict},
	{store.ErrInvalidID, http.StatusBadRequest},
	{store.ErrEarly, http.StatusConflict},
	{parse.ErrLimit, http.StatusRequestEntityTooLarge},
	{text.ErrLimit, http.StatusRequestEntityTooLarge},
	{text.ErrCompacted, http.StatusGone},
	{text.ErrUnknownVersion, http.StatusConflict},
	{text.ErrReplicaReused, http.StatusConflict},
	{text.ErrInvalid, http.StatusBadRequest},
	{text.ErrOutOfRange, http.StatusBadRequest},
	{text.ErrSplitsCharacter, http.StatusBadRequest},
	{text.ErrDamaged, http.StatusBadRequest},
	{text.ErrNewerFormat, http.StatusBadRequest},
}

// Of returns the problem that err amounts to. A fault of the server is logged,
// and the client learns nothing of it.
func Of(ctx context.Context, err error) *Details {
	if p, ok := errors.AsType[*Details](err); ok {
		return p
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return New(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d bytes", tooLarge.Limit)
	}
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			return New(known.status, "%v", err)
		}
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "descant: request failed", "error", err)
	}
	return New(http.StatusInternalServerError, "the server failed; its log has the cause")
}
