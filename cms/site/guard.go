package site

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/descant-text/descant/cms/internal/problem"
)

// policy lets a page run and style only what the site serves. Images are content.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data: https:; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// ServeHTTP implements [http.Handler].
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "private, no-cache")
	switch {
	case !s.answersTo(r.Host):
		problem.New(http.StatusForbidden, "this server does not answer to the name %.80q; start it with --host to allow one", r.Host).Write(w)
	case fromElsewhere(r):
		problem.New(http.StatusForbidden, "this server takes no requests from other origins").Write(w)
	case !s.hasToken(r):
		header.Set("WWW-Authenticate", `Basic realm="Descant", charset="UTF-8"`)
		problem.New(http.StatusUnauthorized, "send the token as a bearer token, or as the password beside your name").Write(w)
	default:
		s.mux.ServeHTTP(w, r)
	}
}

// answersTo refuses a name that some other site may have pointed at this
// machine to pass for the same origin. That cannot be done with an address.
func (s *Site) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	same := func(allowed string) bool { return strings.EqualFold(allowed, name) }
	return same("localhost") || slices.ContainsFunc(s.config.Hosts, same)
}

// fromElsewhere reports whether a page on another origin made the request,
// other than by a link that the user followed.
func fromElsewhere(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		return err != nil || !strings.EqualFold(u.Host, r.Host)
	}
	followed := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site") && !followed
}

func (s *Site) hasToken(r *http.Request) bool {
	_, token, basic := r.BasicAuth()
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); !basic && strings.EqualFold(scheme, "Bearer") {
		token = bearer
	}
	return s.config.Token == "" || subtle.ConstantTimeCompare([]byte(token), []byte(s.config.Token)) == 1
}

const authorCookie = "descant-author"

// authorOf takes the user's word for their name: all who are admitted are equal.
func authorOf(r *http.Request) string {
	var chosen string
	if cookie, err := r.Cookie(authorCookie); err == nil {
		chosen, _ = url.QueryUnescape(cookie.Value)
	}
	user, _, _ := r.BasicAuth()
	return cmp.Or(chosen, user, "editor")
}

func setAuthor(w http.ResponseWriter, r *http.Request) error {
	const year = 365 * 24 * 60 * 60
	name := url.QueryEscape(strings.TrimSpace(r.FormValue("author")))
	http.SetCookie(w, &http.Cookie{Name: authorCookie, Value: name, Path: "/", MaxAge: year, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	return seeOther(w, r, "/")
}
