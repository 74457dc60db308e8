package handler_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/render"
	"github.com/descant-text/descant/text"
)

var check, expect = testenv.Check, testenv.Expect

// A server has a handler mounted under a prefix.
type server struct {
	*handler.Handler
	tb   testing.TB
	db   testenv.Database
	docs *store.Store
	root string
	page string // the URL of the usual document
}

// byQuery admits everyone, under the name in ?as=.
func byQuery(r *http.Request, _ handler.Access) (string, error) { return r.URL.Query().Get("as"), nil }

func serve(tb testing.TB, authorize handler.Authorizer, options ...handler.Option) *server {
	return serveFrom(tb, testenv.SQLite(tb), authorize, options...)
}

func serveFrom(tb testing.TB, db testenv.Database, authorize handler.Authorizer, options ...handler.Option) *server {
	docs := db.Open(tb)
	h := handler.New(docs, authorize, options...)
	listening := httptest.NewServer(http.StripPrefix("/api/cms", h))
	tb.Cleanup(func() {
		listening.Close()
		check(tb, h.Shutdown(context.Background()))
	})
	root := listening.URL + "/api/cms"
	return &server{h, tb, db, docs, root, root + "/docs/page"}
}

func (s *server) create(markdown string) (version string) {
	s.tb.Helper()
	return expect(s.tb, 201, "PUT", s.page+"?as=editor", markdown, "Content-Type", "text/markdown").Version()
}

type saved struct {
	Version, Base string
	Overlaps      []struct {
		From, To             int
		Base, Current, Saved string
	}
}

func (s *server) save(base, markdown string) saved {
	s.tb.Helper()
	return decode[saved](s.tb, expect(s.tb, 200, "PUT", s.page+"?as=reviewer&message=Fix&base="+base, markdown, "Content-Type", "text/markdown"))
}

func (s *server) want(markdown string) {
	s.tb.Helper()
	equal(s.tb, expect(s.tb, 200, "GET", s.page, "", "Accept", "text/markdown").Body, markdown)
}

func decode[T any](tb testing.TB, response testenv.Response) (value T) {
	tb.Helper()
	check(tb, json.Unmarshal([]byte(response.Body), &value))
	return value
}

func equal[T comparable](tb testing.TB, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("got %#v, want %#v", got, want)
	}
}

func TestFormats(t *testing.T) {
	s := serve(t, byQuery)
	const html, markdown, plain = "<p>A <strong>café</strong></p>\n", "A **café**\n", "A café\n"
	const ops = `[{"insert":"A "},{"insert":"café","attributes":{"bold":true}},{"insert":"\n"}]` + "\n"
	for _, in := range []struct{ contentType, body, want string }{
		{"text/html", html, markdown},
		{"TEXT/Markdown; charset=UTF-8", "\uFEFFA **café**\r\n", markdown},
		{"text/markdown; charset=iso-8859-1", "A **caf\xe9**", markdown},
		{"application/json", ops, markdown},
		{"text/plain", plain, plain},
	} {
		expect(t, 201, "PUT", s.page, in.body, "Content-Type", in.contentType)
		s.want(in.want)
		expect(t, 204, "DELETE", s.page, "")
	}
	s.create(markdown)
	for accept, want := range map[string]string{
		"":                                    html,
		"*/*":                                 html,
		"text/*":                              html,
		"application/json, text/plain, */*":   ops,
		"text/html;q=0.5, text/plain":         plain,
		"text/html;q=0, text/*":               markdown,
		"*/*, text/markdown":                  markdown,
		"text/html,application/xml;q=0.9,*/*": html,
	} {
		equal(t, expect(t, 200, "GET", s.page, "", "Accept", accept).Body, want)
	}
}

func TestRenderOptionsStayWithTheirHandler(t *testing.T) {
	s := serve(t, byQuery)
	s.create("# Plan\n")
	other := httptest.NewServer(handler.New(s.docs, byQuery, handler.WithRenderOptions(render.WithHeadingIDs())))
	defer other.Close()
	equal(t, expect(t, 200, "GET", other.URL+"/docs/page", "").Body, `<h1 id="plan">Plan</h1>`+"\n")
	equal(t, expect(t, 200, "GET", s.page, "").Body, "<h1>Plan</h1>\n")
}

func TestConditions(t *testing.T) {
	s := serve(t, byQuery)
	first := s.create("one\n")
	tag := `"` + first + `"`
	for _, header := range []string{tag, "W/" + tag, `"x", ` + tag, "*"} {
		equal(t, expect(t, 304, "GET", s.page, "", "If-None-Match", header).Header.Get("Vary"), "Accept")
	}
	second := s.save("%22"+first+"%22", "two\n").Version
	equal(t, expect(t, 200, "HEAD", s.page, "", "If-None-Match", tag).Version(), second)
	old := expect(t, 200, "GET", s.page+"?version="+first, "")
	equal(t, old.Body+old.Version(), "<p>one</p>\n"+first)
	expect(t, 412, "PUT", s.page+"?base="+first, "three", "Content-Type", "text/plain", "If-Match", tag)
	expect(t, 412, "DELETE", s.page, "", "If-Match", tag)
	s.want("two\n")
}

func TestConditionalDeleteSparesASaveThatRacesIt(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		saving, deleting := serveFrom(t, db, byQuery), serveFrom(t, db, byQuery)
		for range 100 {
			base := saving.create("one\n")
			var saved, deleted testenv.Response
			var race errgroup.Group
			race.Go(func() (err error) {
				saved, err = testenv.Send(t.Context(), "PUT", saving.page+"?base="+base, "two", "Content-Type", "text/plain")
				return err
			})
			race.Go(func() (err error) {
				deleted, err = testenv.Send(t.Context(), "DELETE", deleting.page, "", "If-Match", `"`+base+`"`)
				return err
			})
			check(t, race.Wait())
			switch statuses := [2]int{saved.Status, deleted.Status}; statuses {
			case [2]int{404, 204}:
			case [2]int{200, 412}:
				saving.want("two\n")
				expect(t, 204, "DELETE", deleting.page, "", "If-Match", saved.Header.Get("ETag"))
			default:
				t.Fatalf("the save and the delete got %v, but exactly one must succeed", statuses)
			}
		}
	})
}

func TestStaleSavesMerge(t *testing.T) {
	s := serve(t, byQuery)
	base := s.create("Price: 10\n\nEntry is open.\n")
	s.save(base, "Price: 12\n\nEntry is open.\n")
	const body, merged = "Price: 20\n\nEntry is **open**.\n", "Price: 12 20\n\nEntry is **open**.\n"
	result := s.save(base, body)
	s.want(merged)
	if o := result.Overlaps; len(o) != 1 || o[0].Base != "10" || o[0].Current != "12" || o[0].Saved != "20" || o[0].From != 7 {
		t.Errorf("overlaps: %+v", o)
	}
	equal(t, expect(t, 200, "GET", s.page+"?version="+result.Base, "", "Accept", "text/markdown").Body, body)
	equal(t, s.save(base, body).Version, result.Version)
	s.want(merged)
}

func TestASaveKeepsWhatItsFormatCannotHold(t *testing.T) {
	s := serve(t, byQuery)
	const comment = `{"insert":"40","attributes":{"comment:a":"sure?"}}`
	base := expect(t, 201, "PUT", s.page, `[{"insert":"Price is "},`+comment+`]`, "Content-Type", "application/json").Version()
	s.save(base, "Cost is 40\n")
	equal(t, expect(t, 200, "GET", s.page, "", "Accept", "application/json").Body, `[{"insert":"Cost is "},`+comment+`,{"insert":"\n"}]`+"\n")
}

func TestHistoryDiffRestore(t *testing.T) {
	s := serve(t, byQuery)
	first := s.create("red fox\n")
	second := s.save(first, "red hen\n").Version
	type change struct{ Parents, Version, Author, Message string }
	history := func(query string) []change {
		return decode[struct{ Changes []change }](t, expect(t, 200, "GET", s.page+"/history"+query, "")).Changes
	}
	want := []change{{first, second, "reviewer", "Fix"}, {text.Version{}.String(), first, "editor", ""}}
	if got := history(""); !slices.Equal(got, want) || !slices.Equal(history("?limit=1"), want[:1]) || !slices.Equal(history("?before="+second), want[1:]) {
		t.Errorf("history: %+v", got)
	}
	if got := expect(t, 200, "GET", s.page+"/diff?from="+first, "").Body; !strings.Contains(got, "<ins>") || !strings.Contains(got, "<del>") {
		t.Errorf("diff: %s", got)
	}
	equal(t, expect(t, 200, "GET", s.page+"/diff?from="+first+"&to="+first, "", "Accept", "application/json").Body, "[]")
	expect(t, 200, "POST", s.page+"/restore?as=chief&version="+first, "")
	s.want("red fox\n")
	equal(t, history("")[0].Author, "chief")
}

func TestFields(t *testing.T) {
	s := serve(t, byQuery)
	s.create("x\n")
	expect(t, 200, "PATCH", s.page+"/fields", `{"status":"draft","tags":["a"]}`)
	expect(t, 200, "PATCH", s.page+"/fields", `{"status":null,"id":12345678901234567890}`)
	expect(t, 400, "PATCH", s.page+"/fields", `{"a":1,"":2}`)
	equal(t, expect(t, 200, "GET", s.page+"/fields", "").Body, `{"id":12345678901234567890,"tags":["a"]}`)
}

func TestOfflineReplica(t *testing.T) {
	s := serve(t, byQuery)
	base := s.create("red fox\n")
	replica, err := text.Load([]byte(expect(t, 200, "GET", s.page+"/file", "").Body))
	check(t, err)
	check(t, replica.Insert(0, "a "))
	between := replica.Version()
	check(t, replica.Insert(2, "big "))
	s.save(base, "red fox runs\n")

	early, err := replica.ChangesSince(between)
	check(t, err)
	expect(t, 409, "POST", s.page+"/push", string(early))

	var theirs text.Summary
	check(t, theirs.UnmarshalBinary([]byte(expect(t, 200, "GET", s.page+"/summary", "").Body)))
	update, err := replica.ChangesFor(theirs)
	check(t, err)
	expect(t, 200, "POST", s.page+"/push", string(update))
	ours, err := replica.Summary().MarshalBinary()
	check(t, err)
	check(t, replica.Apply([]byte(expect(t, 200, "POST", s.page+"/pull", string(ours)).Body)))
	equal(t, replica.String(), "a big red fox runs\n")
	s.want("a big red fox runs\n")
}

func TestProblems(t *testing.T) {
	s := serve(t, byQuery, handler.WithLimits(handler.Limits{Body: 100}))
	compacted := s.create("old\n")
	version, err := text.ParseVersion(s.save(compacted, "kept\n").Version)
	check(t, err)
	check(t, s.docs.Compact(t.Context(), "page", version))
	base, markdown := "?base="+version.String(), []string{"Content-Type", "text/markdown"}
	unknown := expect(t, 201, "PUT", serveFrom(t, s.db, byQuery).root+"/docs/a%2Fb", "other", markdown...).Version()
	_, err = s.db.Connect(t).Exec(`DELETE FROM descant_log WHERE id = 'a/b'`)
	check(t, err)

	for _, c := range []struct {
		status             int
		method, path, body string
		headers            []string
		detail             string
	}{
		{428, "PUT", "/docs/page", "new", markdown, "?base="},
		{400, "PUT", "/docs/page?base=", "new", markdown, "not a version"},
		{400, "PUT", "/docs/page?base=%zz", "new", markdown, "query"},
		{409, "PUT", "/docs/page?base=" + unknown, "new", markdown, "version"},
		{410, "PUT", "/docs/page?base=" + compacted, "new", markdown, "compact"},
		{404, "PUT", "/docs/absent" + base, "new", markdown, "absent"},
		{415, "PUT", "/docs/page" + base, "new", nil, "text/markdown"},
		{415, "PUT", "/docs/page" + base, "new", []string{"Content-Type", "text/plain; charset=x"}, "charset"},
		{413, "PUT", "/docs/page" + base, strings.Repeat("x", 101), markdown, "100 bytes"},
		{400, "PUT", "/docs/page" + base, `[{"retain":1}]`, []string{"Content-Type", "application/json"}, "inserts"},
		{403, "POST", "/docs/page/restore?version=" + unknown, "", []string{"Origin", "http://example.com"}, "origin"},
		{400, "POST", "/docs/page/restore", "", nil, "?version="},
		{400, "POST", "/docs/page/push", "junk", nil, "update"},
		{400, "POST", "/docs/page/pull", "junk", nil, "summary"},
		{406, "GET", "/docs/page", "", []string{"Accept", "image/png"}, "text/html"},
		{400, "GET", "/docs/a%00", "", nil, "id"},
		{400, "GET", "/docs?limit=0", "", nil, "limit"},
		{404, "GET", "/docs/page/nothing", "", nil, "/docs/{id}"},
		{404, "GET", "/client/nothing.js", "", nil, "live.js"},
		{405, "POST", "/docs/page", "", nil, "POST"},
		{426, "GET", "/docs/page/live", "", nil, "WebSocket"},
		{403, "GET", "/docs/page/live?session=a", "", []string{"Upgrade", "websocket", "Origin", "http://example.com"}, "origin"},
		{500, "GET", "/docs/a%2Fb", "", nil, "its log"},
	} {
		response := expect(t, c.status, c.method, s.root+c.path, c.body, c.headers...)
		equal(t, response.Header.Get("Content-Type"), "application/problem+json")
		if p := decode[struct{ Detail string }](t, response); !strings.Contains(p.Detail, c.detail) {
			t.Errorf("%s %s: the detail %q does not mention %q", c.method, c.path, p.Detail, c.detail)
		}
	}
	s.want("kept\n")
}

func TestEveryRequestIsAuthorised(t *testing.T) {
	asked := make(chan handler.Access, 1)
	s := serve(t, func(r *http.Request, access handler.Access) (string, error) {
		asked <- access
		if r.Header.Get("Authorization") == "" {
			return "", handler.ErrUnauthenticated
		}
		return "", errors.New("private reason")
	})
	for request, want := range map[string]handler.Access{
		"GET ":           {},
		"GET ?version=v": {History: true},
		"PUT ":           {Write: true},
		"DELETE ":        {Write: true},
		"GET /fields":    {},
		"PATCH /fields":  {Write: true},
		"GET /history":   {History: true},
		"GET /diff":      {History: true},
		"POST /restore":  {Write: true, History: true},
		"GET /file":      {History: true},
		"GET /summary":   {History: true},
		"POST /pull":     {History: true},
		"POST /push":     {Write: true, History: true},
		"GET /live":      {},
	} {
		method, path, _ := strings.Cut(request, " ")
		want.ID = "page"
		expect(t, 401, method, s.page+path, "")
		equal(t, <-asked, want)
		equal(t, strings.Contains(expect(t, 403, method, s.page+path, "", "Authorization", "x").Body, "private"), false)
		<-asked
	}
}

func TestTheListShowsOnlyWhatMayBeRead(t *testing.T) {
	s := serve(t, func(_ *http.Request, access handler.Access) (string, error) {
		if strings.HasSuffix(access.ID, "-hidden") {
			return "", errors.New("no")
		}
		return "", nil
	})
	for _, id := range []string{"a", "b-hidden", "c-hidden", "d-hidden", "e", "f"} {
		check(t, s.docs.Create(t.Context(), id, text.New()))
	}
	for query, want := range map[string]string{"": "aef", "?limit=2": "ae", "?after=e": "f"} {
		got := ""
		for _, info := range decode[struct{ Documents []store.Info }](t, expect(t, 200, "GET", s.root+"/docs"+query, "")).Documents {
			got += info.ID
		}
		equal(t, got, want)
	}
}
