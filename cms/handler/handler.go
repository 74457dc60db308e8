// Package handler serves the documents of a store over HTTP: whole bodies in
// several formats, saves that merge, history, sync for offline replicas, and
// live editing over WebSocket. docs/http.md describes each request.
//
// To mount it under a prefix, strip that first:
//
//	mux.Handle("/cms/", http.StripPrefix("/cms", handler.New(docs, authorize)))
package handler

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/parse"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

// Access is what a request is about to do.
type Access struct {
	// ID names the document. It is empty for the list of documents, which then
	// shows those that may be read.
	ID string
	// Write is set for all that creates, changes or deletes.
	Write bool
	// History is set for all that reaches earlier revisions, and so deleted text.
	History bool
}

// An Authorizer decides whether a request may have an access, and names the
// author of what it writes. An error refuses it: with 401 if it is
// [ErrUnauthenticated], and otherwise with 403. Clients never see its text.
//
// For a live editor it is called again and again with the opening request.
type Authorizer func(r *http.Request, access Access) (author string, err error)

// ErrUnauthenticated is what an [Authorizer] returns when nobody is logged in.
var ErrUnauthenticated = errors.New("not logged in")

// Limits bounds what one client can make the server hold. A zero field means its default.
type Limits struct {
	// Body bounds the bytes of a request's body. The default is 8 MiB.
	Body int64
	// Message bounds the bytes of a live editor's message. The default is 4 MiB.
	Message int64
	// Queue bounds the bytes that wait to be sent to a live editor, which is
	// dropped if it falls further behind. The default is 1 MiB.
	Queue int
	// Content bounds what the parsers accept of a body.
	Content parse.Limits
}

// An Option configures a [Handler].
type Option func(*Handler)

// WithLimits replaces the default limits.
func WithLimits(limits Limits) Option { return func(h *Handler) { h.limits = limits } }

// WithOrigins says which pages on other origins may write and edit live. By
// default none may, since a browser sends its user's cookies for any of them.
func WithOrigins(origins *http.CrossOriginProtection) Option {
	return func(h *Handler) { h.origins = origins }
}

// WithRenderOptions adjusts how documents and differences are rendered.
func WithRenderOptions(options ...render.Option) Option {
	return func(h *Handler) { h.rendering = options }
}

// A Handler is the HTTP interface to a store.
type Handler struct {
	docs      *store.Store
	authorize Authorizer
	limits    Limits
	origins   *http.CrossOriginProtection
	rendering []render.Option
	// cacheKey sets its renderings apart from those of a handler with other options.
	cacheKey string
	rooms    *rooms
}

// New returns a handler that serves docs to those whom authorize admits. It
// panics if authorize is nil: there is no open default.
func New(docs *store.Store, authorize Authorizer, options ...Option) *Handler {
	if authorize == nil {
		panic("handler: New needs an Authorizer")
	}
	h := &Handler{docs: docs, authorize: authorize, origins: http.NewCrossOriginProtection(), cacheKey: rand.Text(), rooms: newRooms()}
	for _, option := range options {
		option(h)
	}
	h.limits = Limits{cmp.Or(h.limits.Body, 8<<20), cmp.Or(h.limits.Message, 4<<20), cmp.Or(h.limits.Queue, 1<<20), h.limits.Content}
	return h
}

// Shutdown disconnects the live editors, which [http.Server.Shutdown] leaves
// alone, and waits for their edits to finish or ctx to end.
func (h *Handler) Shutdown(ctx context.Context) error { return h.rooms.shutdown(ctx) }

// A request is one that has been routed and authorised.
type request struct {
	*http.Request
	id, author string
	query      url.Values
}

// signature returns the options that describe the request's change in the history.
func (r *request) signature() []text.Option {
	return []text.Option{text.WithAuthor(r.author), text.WithTime(time.Now()), text.WithMessage(r.query.Get("message"))}
}

type route struct {
	serve  func(*Handler, http.ResponseWriter, *request) error
	access Access
}

var (
	reads         = Access{}
	writes        = Access{Write: true}
	readsHistory  = Access{History: true}
	writesHistory = Access{Write: true, History: true}
)

// routes holds the methods of each path.
var routes = map[string]map[string]route{
	"docs": {"GET": {(*Handler).list, reads}},
	"docs/{id}": {
		"GET":    {(*Handler).get, reads},
		"PUT":    {(*Handler).put, writes},
		"DELETE": {(*Handler).delete, writes},
	},
	"docs/{id}/fields":  {"GET": {(*Handler).fields, reads}, "PATCH": {(*Handler).patchFields, writes}},
	"docs/{id}/history": {"GET": {(*Handler).history, readsHistory}},
	"docs/{id}/diff":    {"GET": {(*Handler).diff, readsHistory}},
	"docs/{id}/restore": {"POST": {(*Handler).restore, writesHistory}},
	"docs/{id}/file":    {"GET": {(*Handler).file, readsHistory}},
	"docs/{id}/summary": {"GET": {(*Handler).summary, readsHistory}},
	"docs/{id}/pull":    {"POST": {(*Handler).pull, readsHistory}},
	"docs/{id}/push":    {"POST": {(*Handler).push, writesHistory}},
	"docs/{id}/live":    {"GET": {(*Handler).live, reads}},
}

// ServeHTTP implements [http.Handler].
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "private, no-cache")
	if err := h.serve(w, r); err != nil {
		problem.Of(r.Context(), err).Write(w)
	}
}

func (h *Handler) serve(w http.ResponseWriter, r *http.Request) error {
	pattern, id := splitPath(r.URL)
	if pattern == "client/{id}" {
		return serveScript(w, id)
	}
	methods, ok := routes[pattern]
	if !ok {
		return problem.New(http.StatusNotFound, "nothing is at %.80q; documents are at /docs/{id}", r.URL.Path)
	}
	route, ok := methods[strings.Replace(r.Method, http.MethodHead, http.MethodGet, 1)]
	if !ok {
		w.Header().Set("Allow", strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
		return problem.New(http.StatusMethodNotAllowed, "%.20s is not allowed here", r.Method)
	}
	if err := h.origins.Check(r); err != nil {
		return problem.New(http.StatusForbidden, "%v", err)
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return problem.New(http.StatusBadRequest, "the query is malformed: %v", err)
	}
	r.Body = http.MaxBytesReader(w, r.Body, h.limits.Body)
	access := route.access
	access.ID, access.History = id, access.History || query.Has("version")
	author, err := h.admit(r, access)
	if err != nil {
		return err
	}
	return route.serve(h, w, &request{r, id, author, query})
}

// splitPath returns a path with "{id}" for its second segment, and that
// segment. Unlike [http.ServeMux] it never redirects, which would lose the
// prefix that the handler is mounted under.
func splitPath(u *url.URL) (pattern, id string) {
	segments := strings.SplitN(strings.TrimPrefix(u.EscapedPath(), "/"), "/", 3)
	if len(segments) > 1 && segments[1] != "" {
		id, _ = url.PathUnescape(segments[1]) // EscapedPath is well-formed
		segments[1] = "{id}"
	}
	return strings.Join(segments, "/"), id
}

func (h *Handler) admit(r *http.Request, access Access) (author string, err error) {
	author, err = h.authorize(r, access)
	switch {
	case err == nil:
		return author, nil
	case errors.Is(err, ErrUnauthenticated):
		return "", problem.New(http.StatusUnauthorized, "log in first")
	}
	return "", problem.New(http.StatusForbidden, "you may not do this")
}
