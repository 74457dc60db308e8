package handler_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/descant-text/descant/cms/handler"
	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/cms/pglisten"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// An editor follows the protocol, and keeps the content that it leads to.
type editor struct {
	testenv.Editor
	tb      testing.TB
	version string
	content delta.Delta
}

func (s *server) dial(query string) *editor {
	s.tb.Helper()
	conn, err := testenv.Dial(s.tb.Context(), s.page+"/live?"+query)
	check(s.tb, err)
	s.tb.Cleanup(func() { _ = conn.CloseNow() })
	return &editor{Editor: conn, tb: s.tb}
}

// open returns an editor that has the content.
func (s *server) open(name string) *editor {
	s.tb.Helper()
	e := s.dial("session=" + name + "&as=" + name)
	e.follow("change")
	return e
}

func (e *editor) compose(change delta.Delta) {
	e.tb.Helper()
	var err error
	e.content, err = e.content.Compose(change)
	check(e.tb, err)
}

func (e *editor) follow(kind string) testenv.Message {
	e.tb.Helper()
	m, err := e.Next(e.tb.Context(), kind)
	if check(e.tb, err); m.Problem != nil {
		e.tb.Fatalf("error message: %+v", *m.Problem)
	}
	e.compose(m.Delta)
	e.version = m.Version
	return m
}

func (e *editor) insert(at int, words string) testenv.Message {
	e.tb.Helper()
	var change delta.Builder
	change.Retain(at, delta.Attributes{})
	change.Insert(words, delta.Attributes{})
	edit := testenv.Message{Type: "edit", Version: e.version, Delta: change.Delta()}
	e.compose(edit.Delta)
	check(e.tb, e.Send(e.tb.Context(), edit))
	return edit
}

func (e *editor) wantProblem(status int, detail string) {
	e.tb.Helper()
	m, err := e.Next(e.tb.Context(), "error")
	if check(e.tb, err); m.Problem.Status != status || !strings.Contains(m.Problem.Detail, detail) {
		e.tb.Errorf("got %+v, want %d with %q", *m.Problem, status, detail)
	}
	_ = e.CloseNow()
}

func TestLiveEditsAndSavesMeet(t *testing.T) {
	testenv.Each(t, func(t *testing.T, db testenv.Database) {
		s, other := serveFrom(t, db, byQuery), serveFrom(t, db, byQuery)
		base := s.create("🍎 pie\n")
		a, b := s.open("a"), other.open("b")
		a.insert(0, "hot ")
		a.follow("ack")
		b.insert(6, " today") // made before it has read a's edit
		b.follow("ack")
		equal(t, b.content.Text(), "hot 🍎 pie today\n")
		last := s.save(base, "🍎 **pie**\n").Version
		for _, e := range []*editor{a, b} {
			for e.version != last {
				e.follow("change")
			}
			equal(t, e.content.String()+"\n", expect(t, 200, "GET", s.page, "", "Accept", "application/json").Body)
		}
		equal(t, a.content.Text(), "hot 🍎 pie today\n")
	})
}

func TestAResentEditCountsOnce(t *testing.T) {
	s := serve(t, byQuery)
	s.create("fox\n")
	first := s.open("a")
	edit := first.insert(0, "red ")
	_, err := first.Next(t.Context(), "ack") // and lost
	check(t, err)
	namesake := s.dial("session=a&as=b")
	namesake.follow("change")
	namesake.insert(7, "es")
	namesake.follow("ack")

	again := serveFrom(t, s.db, byQuery).dial("session=a&as=a&since=" + edit.Version)
	again.content = first.content
	check(t, again.Send(t.Context(), edit))
	again.follow("ack")
	equal(t, again.content.Text(), "red foxes\n")
	s.want("red foxes\n")
}

func TestCursorsFollowTheText(t *testing.T) {
	s := serve(t, byQuery)
	s.create("red fox\n")
	a, b := s.open("a"), s.open("b")
	b.insert(0, "🍎 ")
	b.follow("ack")
	check(t, a.Send(t.Context(), testenv.Message{Type: "cursor", Version: a.version, Index: 4, Length: 3}))
	cursors := b.follow("change").Cursors
	if len(cursors) != 1 {
		t.Fatalf("cursors: %+v", cursors)
	}
	equal(t, cursors[0], testenv.Cursor{ID: cursors[0].ID, Author: "a", Index: 7, Length: 3})

	s.save(b.version, "fox\n")
	equal(t, s.dial("session=c").follow("change").Cursors[0].Index, 0)
	_ = a.CloseNow()
	equal(t, b.follow("leave").ID, cursors[0].ID)
}

func TestCursorsCrossNodes(t *testing.T) {
	db := testenv.Postgres(t)
	s, other := serveFrom(t, db, byQuery), serveFrom(t, db, byQuery)
	listening := make(chan error)
	go func() { listening <- pglisten.Run(t.Context(), db.DSN, other.docs) }()
	t.Cleanup(func() { check(t, <-listening) })

	s.create("red fox\n")
	a, b := s.open("a"), other.open("b")
	b.insert(0, "a ")
	b.follow("ack")
	check(t, a.Send(t.Context(), testenv.Message{Type: "cursor", Version: a.version, Index: 4, Length: 3}))
	cursor := b.follow("change").Cursors[0]
	equal(t, cursor, testenv.Cursor{ID: cursor.ID, Author: "a", Index: 6, Length: 3})
	_ = a.CloseNow()
	equal(t, b.follow("leave").ID, cursor.ID)
}

func TestLiveProblems(t *testing.T) {
	s := serve(t, byQuery, handler.WithLimits(handler.Limits{Message: 200}))
	s.dial("session=a").wantProblem(404, "page")
	version := s.create("🍎\n")
	edit := func(ops string) string { return `{"type":"edit","version":"` + version + `","delta":` + ops + `}` }
	for message, detail := range map[string]string{
		`hello`:                               "malformed",
		`{"type":"shout"}`:                    "type",
		`{"type":"edit","delta":[]}`:          "version",
		edit(`[{"retain":9},{"insert":"x"}]`): "range",
		edit(`[{"retain":1},{"insert":"x"}]`): "surrogate",
		edit(`[{"insert":"\ud83c"}]`):         "surrogate",
	} {
		e := s.open("a")
		check(t, e.Write(t.Context(), websocket.MessageText, []byte(message)))
		e.wantProblem(400, detail)
	}
	long := s.open("a")
	long.insert(0, strings.Repeat("x", 200))
	long.wantProblem(413, "200 bytes")
	s.want("🍎\n")

	bereft := s.open("a")
	expect(t, 204, "DELETE", s.page, "")
	bereft.wantProblem(404, "page")

	s.create("x\n")
	last := s.open("a")
	check(t, s.Shutdown(t.Context()))
	last.wantProblem(503, "shutting down")
}

func TestOpeningACompactedDocument(t *testing.T) {
	s := serve(t, byQuery)
	first := s.create("old\n")
	version, err := text.ParseVersion(s.save(first, "new\n").Version)
	check(t, err)
	check(t, s.docs.Compact(t.Context(), "page", version))
	equal(t, s.open("a").content.Text(), "new\n")
	s.dial("session=b&since="+first).wantProblem(410, "compact")
}

func TestLiveAccessCanBeWithdrawn(t *testing.T) {
	var withdrawn atomic.Bool
	s := serve(t, func(r *http.Request, access handler.Access) (string, error) {
		if r.URL.Query().Get("as") == "reader" && (access.Write || withdrawn.Load()) {
			return "", errors.New("no")
		}
		return "", nil
	})
	version := s.create("0\n")
	writing := s.open("reader")
	writing.insert(0, "x")
	writing.wantProblem(403, "")
	s.want("0\n")

	reading := s.open("reader")
	withdrawn.Store(true)
	saves := 0
	testenv.Await(t, "the reader to be refused", func() bool {
		saves++
		version = s.save(version, fmt.Sprint(saves)).Version
		m, err := reading.Next(t.Context(), "change")
		check(t, err)
		return m.Problem != nil && m.Problem.Status == 403
	})
}

func TestASlowEditorIsDroppedNotAwaited(t *testing.T) {
	s := serve(t, byQuery, handler.WithLimits(handler.Limits{Queue: 300 << 10}))
	s.create("x\n")
	slow, brisk := s.open("slow"), s.open("brisk")
	check(t, slow.Send(t.Context(), testenv.Message{Type: "cursor", Version: slow.version}))
	brisk.follow("change")

	// The slow editor never reads again. Once the system's buffers are full, its queue is.
	value := delta.String(strings.Repeat("x", 200<<10))
	for i := 0; ; i++ {
		if i == 1000 {
			t.Fatal("the slow editor is still there")
		}
		check(t, s.docs.Update(t.Context(), "page", func(doc *text.Doc) error { return doc.Mark(0, 1, "note", []any{i, value}) }))
		_, data, err := brisk.Read(t.Context())
		if check(t, err); strings.HasPrefix(string(data), `{"type":"leave"`) {
			break
		}
	}
}

// FuzzLiveMessage sends any message, between a sound start and a sound edit.
// VERSION in it stands for the current one. Goroutines make coverage vary, so
// fuzz with -fuzzminimizetime 1x, or most of the time goes on minimising.
func FuzzLiveMessage(f *testing.F) {
	for _, seed := range []string{
		`{"type":"edit","version":"VERSION","delta":[{"retain":2,"attributes":{"bold":true}},{"insert":"a\n"},{"delete":1}]}`,
		`{"type":"edit","version":"VERSION","delta":{"ops":[{"retain":6},{"retain":1,"attributes":{"list":"bullet"}}]}}`,
		`{"type":"edit","version":"v","delta":[{"insert":{"image":"a.png"}}]}`,
		`{"type":"edit","version":"VERSION","delta":null}`,
		`{"type":"cursor","version":"VERSION","index":2147483647,"length":2147483647}`,
		`{"type":"cursor","version":"v","index":1}`,
		`[]`,
	} {
		f.Add(seed)
	}
	shared, runs := serve(f, byQuery), 0
	uncached := shared.db.Open(f, store.WithCacheSize(0))
	f.Fuzz(func(t *testing.T, message string) {
		runs++
		s, id := *shared, fmt.Sprint(runs)
		s.tb, s.page = t, s.root+"/docs/"+id
		version := s.create("# 🍎 pie\n\nis **hot**\n")
		e := s.open("a")
		check(t, e.Write(t.Context(), websocket.MessageText, []byte(strings.ReplaceAll(message, "VERSION", version))))
		// Whatever came before, an empty edit is answered: by an ack, or by a refusal of that.
		_ = e.Send(t.Context(), testenv.Message{Type: "edit", Version: version})
		m, err := e.Next(t.Context(), "ack")
		check(t, err)
		_ = e.CloseNow()

		var stored *text.Doc
		check(t, uncached.View(t.Context(), id, func(doc *text.Doc) error { stored = doc.Fork(); return nil }))
		switch {
		case m.Problem == nil:
			equal(t, m.Version, stored.Version().String())
		case m.Problem.Status >= 500 || stored.Version().String() != version:
			t.Errorf("refused with %+v, leaving %v", *m.Problem, stored.Delta())
		}
		expect(t, 204, "DELETE", s.page, "")
	})
}
