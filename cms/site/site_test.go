package site_test

import (
	"html"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/site"
)

var expect = testenv.Expect

func serve(t *testing.T, config site.Config) string {
	server := httptest.NewServer(site.New(testenv.SQLite(t).Open(t), config))
	t.Cleanup(server.Close)
	return server.URL
}

func post(t *testing.T, status int, address string, form url.Values) string {
	t.Helper()
	return expect(t, status, "POST", address, form.Encode(), "Content-Type", "application/x-www-form-urlencoded", "Cookie", "descant-author=chief+editor").Body
}

// field returns the value of a form's field in a page.
func field(page, name string) string {
	return html.UnescapeString(regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(page)[1])
}

func wantAll(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("no %q in:\n%s", part, page)
		}
	}
}

func TestStaleFormShowsOverlaps(t *testing.T) {
	root := serve(t, site.Config{})
	edit := root + "/edit/page"
	base := field(post(t, 200, edit, url.Values{"body": {"Price: 10\r\n\r\nOpen.\r\n"}}), "base")
	wantAll(t, post(t, 200, edit, url.Values{"base": {base}, "body": {"Price: 12\r\n\r\nOpen."}}), "Saved.")
	wantAll(t, post(t, 200, edit, url.Values{"base": {base}, "body": {"Price: 10\n\n*Open.*"}}), "merged with", "<em>Open.</em>")
	wantAll(t, post(t, 200, edit, url.Values{"base": {base}, "body": {"Price: 20\n\nOpen."}}), "<td>10<td>12<td>20", "Price: 12 20")

	history := root + "/history/page"
	wantAll(t, expect(t, 200, "GET", history+"?version="+base, "").Body, "chief editor", "<ins>Price: 10</ins>")
	wantAll(t, post(t, 200, history, url.Values{"version": {base}}), "Restore an earlier revision", "<del>")
	wantAll(t, expect(t, 200, "GET", root+"/docs/page", "").Body, "<p>Price: 10</p>\n<p>Open.</p>")
}

func TestTypedTextIsNeverLost(t *testing.T) {
	root := serve(t, site.Config{})
	edit := root + "/edit/page"
	post(t, 200, edit, url.Values{"body": {"First draft"}})
	page := post(t, 200, edit, url.Values{"body": {"Rival words"}})
	wantAll(t, page, "First draft", "Rival words")

	form := url.Values{"base": {field(page, "base")}, "body": {"**Unsaved**"}, "preview": {""}}
	wantAll(t, post(t, 200, edit, form), "<strong>Unsaved</strong>")
	wantAll(t, expect(t, 200, "GET", edit, "").Body, "First draft")
	expect(t, 204, "DELETE", root+"/docs/page", "")
	form.Del("preview")
	wantAll(t, post(t, 404, edit, form), "Not saved", "**Unsaved**</textarea>")
}

func TestUsersTextStaysText(t *testing.T) {
	root := serve(t, site.Config{})
	const id, script = `a/b?<script>"x`, "</textarea><script>alert(1)</script>"
	pages := []string{
		expect(t, 200, "GET", root+"/new?id="+url.QueryEscape(id), "").Body,
		post(t, 200, root+"/edit/"+url.PathEscape(id), url.Values{"body": {script}, "message": {script}}),
		post(t, 200, root+"/preview", url.Values{"body": {script}}),
		expect(t, 200, "GET", root+"/history/"+url.PathEscape(id), "").Body,
		expect(t, 200, "GET", root, "").Body,
	}
	for _, page := range pages {
		if strings.Contains(page, "<script>") {
			t.Errorf("a script got into:\n%s", page)
		}
	}
	wantAll(t, pages[4], `href="/edit/`+url.PathEscape(id)+`"`)
}

func TestLivePageSaysHowToGetQuill(t *testing.T) {
	response := expect(t, 200, "GET", serve(t, site.Config{})+"/live/page", "")
	wantAll(t, response.Body, "npm install quill@2", "--quill")
	wantAll(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';")
}

func TestGuard(t *testing.T) {
	root := serve(t, site.Config{Token: "secret", Hosts: []string{"cms.example"}})
	for _, path := range []string{"/", "/docs"} {
		expect(t, 401, "GET", root+path, "")
		for _, c := range []struct {
			status  int
			headers []string
		}{
			{200, nil},
			{401, []string{"Authorization", "Bearer guess"}},
			{200, []string{"Authorization", "Basic ZWRpdG9yOnNlY3JldA=="}},
			{200, []string{"Host", "localhost:1"}},
			{200, []string{"Host", "[::1]"}},
			{200, []string{"Host", "CMS.example", "Origin", "https://cms.example"}},
			{403, []string{"Host", "other.example"}},
			{403, []string{"Host", "127.0.0.1.other.example"}},
			{403, []string{"Origin", "http://other.example"}},
			{403, []string{"Origin", "http://127.0.0.1:1"}},
			{403, []string{"Origin", "null"}},
			{403, []string{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script"}},
			{200, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
		} {
			expect(t, c.status, "GET", root+path, "", append([]string{"Authorization", "Bearer secret"}, c.headers...)...)
		}
	}
}
