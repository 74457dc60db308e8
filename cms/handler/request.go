package handler

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/text"
)

// body reads the whole body, which the router has limited.
func (r *request) body() ([]byte, error) {
	const trusted = 64 << 10 // of the length that a client announces
	buf := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, trusted)+bytes.MinRead))
	_, err := buf.ReadFrom(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		return nil, problem.New(http.StatusBadRequest, "read the body: %v", err)
	}
	return buf.Bytes(), err
}

// version reads a version from the query. It may have the quotes of an ETag.
func (r *request) version(name string) (text.Version, error) {
	if !r.query.Has(name) {
		return text.Version{}, problem.New(http.StatusBadRequest, "the query needs ?%s=VERSION", name)
	}
	v, err := text.ParseVersion(strings.Trim(r.query.Get(name), `"`))
	if err != nil {
		return v, fmt.Errorf("?%s: %w", name, err)
	}
	return v, nil
}

// limit reads the length of a page from the query.
func (r *request) limit() (int, error) {
	const usual, most = 100, 1000
	if !r.query.Has("limit") {
		return usual, nil
	}
	n, err := strconv.Atoi(r.query.Get("limit"))
	if err != nil || n < 1 || n > most {
		return 0, problem.New(http.StatusBadRequest, "?limit must be a number from 1 to %d", most)
	}
	return n, nil
}

// negotiate returns the offer that the Accept header likes best, and of equals
// the one that it names most exactly, and then the first.
func (r *request) negotiate(w http.ResponseWriter, offers ...format.Format) (format.Format, error) {
	w.Header().Add("Vary", "Accept")
	accept := strings.Join(r.Header.Values("Accept"), ",")
	if accept == "" {
		return offers[0], nil
	}
	ratings := make([]rating, len(offers))
	for element := range strings.SplitSeq(accept, ",") {
		mediaRange, params, _ := mime.ParseMediaType(element) // a malformed one matches nothing
		quality, err := strconv.ParseFloat(params["q"], 64)
		if err != nil {
			quality = 1
		}
		for i, offer := range offers {
			if exactness := matchRange(mediaRange, offer); exactness > ratings[i].exactness {
				ratings[i] = rating{quality, exactness}
			}
		}
	}
	best := slices.MaxFunc(ratings, rating.compare)
	if !(best.quality > 0) {
		return offers[0], problem.New(http.StatusNotAcceptable, "Accept must allow one of %s", mediaTypes(offers))
	}
	return offers[slices.Index(ratings, best)], nil
}

// A rating is what an Accept header says of one offer.
type rating struct {
	quality   float64
	exactness int
}

func (a rating) compare(b rating) int {
	return cmp.Or(cmp.Compare(a.quality, b.quality), cmp.Compare(a.exactness, b.exactness))
}

// matchRange says how exactly a media range names a format: 0 for not at all.
func matchRange(mediaRange string, f format.Format) int {
	if mediaRange == "*/*" {
		return 1
	}
	if family, ok := strings.CutSuffix(mediaRange, "*"); ok && strings.HasPrefix(f.MediaType(), family) {
		return 2
	}
	if named, ok := format.ByMediaType(mediaRange); ok && named == f {
		return 3
	}
	return 0
}

func mediaTypes(formats []format.Format) string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i], _, _ = strings.Cut(f.MediaType(), ";")
	}
	return strings.Join(names, ", ")
}

func etag(v text.Version) string { return `"` + v.String() + `"` }

// listsTag reports whether the values of a conditional header cover a tag. A
// tag that a compressing proxy has made weak still names its version.
func listsTag(values []string, tag string) bool {
	for element := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if element = strings.TrimPrefix(strings.TrimSpace(element), "W/"); element == tag || element == "*" {
			return true
		}
	}
	return false
}

// checkPreconditions serves a writer that would rather be refused than merged.
func (r *request) checkPreconditions(doc *text.Doc) error {
	match, noneMatch := r.Header.Values("If-Match"), r.Header.Values("If-None-Match")
	if match == nil && noneMatch == nil {
		return nil
	}
	if tag := etag(doc.Version()); match != nil && !listsTag(match, tag) || listsTag(noneMatch, tag) {
		return problem.New(http.StatusPreconditionFailed, "the document is at version %s", doc.Version())
	}
	return nil
}

// send answers with a representation of a version, unless the client has it.
func (r *request) send(w http.ResponseWriter, v text.Version, contentType string, body []byte) error {
	header, tag := w.Header(), etag(v)
	header.Set("ETag", tag)
	if listsTag(r.Header.Values("If-None-Match"), tag) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	// A browser may open this on the program's own origin.
	header.Set("Content-Security-Policy", "sandbox")
	return write(w, http.StatusOK, contentType, body)
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return write(w, status, jsonType, append(body, '\n'))
}

const jsonType, binaryType = "application/json", "application/octet-stream"

func write(w http.ResponseWriter, status int, contentType string, body []byte) error {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the client has gone
	return nil
}
