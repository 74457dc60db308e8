package handler

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

const (
	// pingInterval is how soon a connection that died in silence is noticed.
	pingInterval = 20 * time.Second
	// sendTimeout is how long an editor may take to accept one message.
	sendTimeout = 30 * time.Second
	// partingTime is how long an editor has to accept the reason for the end.
	partingTime = 2 * time.Second
	// admissionLife is how long a permission to read is relied on.
	admissionLife = time.Second
)

// A session is the server's end of one live editor's connection. Its context is
// kept from conn, which would close on cancellation before the reason was sent.
type session struct {
	*Handler
	request  *request
	conn     *websocket.Conn
	member   *member
	replica  uint64
	admitted time.Time
}

func (h *Handler) live(w http.ResponseWriter, r *request) error {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		w.Header().Set("Upgrade", "websocket")
		return problem.New(http.StatusUpgradeRequired, "live editing needs a WebSocket")
	}
	// The handshake is a GET, but opens the way to writes.
	if err := h.origins.Check(&http.Request{Method: http.MethodPost, URL: r.URL, Host: r.Host, Header: r.Header}); err != nil {
		return problem.New(http.StatusForbidden, "%v", err)
	}
	if r.query.Get("session") == "" {
		return problem.New(http.StatusBadRequest, "the query needs ?session=, a random name that the editor keeps when it reconnects")
	}
	var since text.Version
	if r.query.Has("since") {
		var err error
		if since, err = r.version("since"); err != nil {
			return err
		}
	}
	conn, err := websocket.Accept(w, r.Request, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the origin is checked above
	if err != nil {
		return nil //nolint:nilerr // Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // there is nobody left to tell
	conn.SetReadLimit(-1) // receive applies the limit, so that it can name it

	s := &session{Handler: h, request: r, conn: conn, replica: replicaOf(r.author, r.query.Get("session")), admitted: time.Now()}
	ctx, drop := context.WithCancelCause(context.WithoutCancel(r.Context()))
	defer drop(nil)
	// However the session ends, a write that is stuck delays that only briefly.
	context.AfterFunc(ctx, func() { time.AfterFunc(partingTime, func() { _ = conn.CloseNow() }) })
	s.member = newMember(r.author, since, h.limits.Queue, drop)
	s.end(h.rooms.attend(h.docs, r.id, s.member, func() error { return s.run(ctx) }))
	return nil
}

// replicaOf ties a session's replica id to its author, so that nobody can write
// under another's id and make that editor's next edit fail.
func replicaOf(author, session string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", author, session))
	return binary.BigEndian.Uint64(sum[:])
}

// errGone reports that there is no talking to an editor any more.
var errGone = errors.New("the connection is lost")

// run serves the editor until ctx ends or something goes wrong.
func (s *session) run(ctx context.Context) error {
	messages := make(chan editorMessage)
	defer s.member.drop(nil)
	go func() { s.member.drop(s.receive(ctx, messages)) }()
	go s.ping(ctx)
	for {
		var err error
		select {
		case m := <-messages:
			err = s.handle(ctx, m)
		case <-s.member.queue.ready:
			err = s.flush()
		case <-ctx.Done():
		}
		if err != nil || ctx.Err() != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
}

func (s *session) receive(ctx context.Context, messages chan<- editorMessage) error {
	for {
		_, reader, err := s.conn.Reader(context.Background())
		if err != nil {
			return errGone
		}
		data, err := io.ReadAll(io.LimitReader(reader, s.limits.Message+1))
		if err != nil {
			return errGone
		}
		if int64(len(data)) > s.limits.Message {
			return problem.New(http.StatusRequestEntityTooLarge, "the message is larger than the limit of %d bytes", s.limits.Message)
		}
		m, err := parseMessage(data)
		if err != nil {
			return err
		}
		select {
		case messages <- m:
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *session) ping(ctx context.Context) {
	for tick := time.Tick(pingInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		timed, cancel := context.WithTimeout(context.Background(), sendTimeout)
		if s.conn.Ping(timed) != nil {
			s.member.drop(errGone)
		}
		cancel()
	}
}

func (s *session) handle(ctx context.Context, m editorMessage) error {
	if m.Type == "cursor" {
		s.member.point(*m.Version, m.selection)
		return nil
	}
	author, err := s.admit(s.request.Request, Access{ID: s.request.id, Write: true})
	if err != nil {
		return err
	}
	s.member.hold()
	var version text.Version
	var catchUp delta.Delta
	// An edit is seen through even if its editor is dropped meanwhile: to cancel
	// it would cost everyone the cached document.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendTimeout)
	defer cancel()
	err = s.docs.Update(ctx, s.request.id, func(doc *text.Doc) (err error) {
		// Keystrokes with the same author and time are one change in the history.
		minute := time.Now().Truncate(time.Minute)
		catchUp, err = doc.ApplyDeltaAt(*m.Version, m.Delta, text.WithReplica(s.replica), text.WithAuthor(author), text.WithTime(minute))
		version = doc.Version()
		return err
	})
	if err != nil {
		return err
	}
	s.member.acknowledge(version, catchUp)
	return nil
}

// flush sends what is queued, if the editor may still read.
func (s *session) flush() error {
	if time.Since(s.admitted) > admissionLife {
		if _, err := s.admit(s.request.Request, Access{ID: s.request.id}); err != nil {
			return err
		}
		s.admitted = time.Now()
	}
	for _, data := range s.member.queue.take() {
		if err := s.send(data); err != nil {
			return errGone
		}
	}
	return nil
}

func (s *session) send(data []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), sendTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, data)
}

// end tells the editor why its connection ends, if it is still listening.
func (s *session) end(err error) {
	if errors.Is(err, errGone) {
		return
	}
	if s.send(serverMessage{Type: "error", Problem: problem.Of(s.request.Context(), err)}.encode()) == nil {
		_ = s.conn.Close(websocket.StatusNormalClosure, "") // the reason has been given
	}
}
