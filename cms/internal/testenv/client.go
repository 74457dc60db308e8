package testenv

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/descant-text/descant/delta"
)

// A Response has been read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Version returns the version in the ETag.
func (r Response) Version() string { return strings.Trim(r.Header.Get("ETag"), `"`) }

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// Send makes a request, with headers given as names and values in turn.
func Send(ctx context.Context, method, url, body string, headers ...string) (Response, error) {
	r, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := client.Do(r)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	var read strings.Builder
	read.Grow(int(max(response.ContentLength, 0)))
	_, err = io.Copy(&read, response.Body)
	return Response{response.StatusCode, response.Header, read.String()}, err
}

// Expect is like [Send], and ends the test unless the answer has the given status.
func Expect(tb testing.TB, status int, method, url, body string, headers ...string) Response {
	tb.Helper()
	response, err := Send(tb.Context(), method, url, body, headers...)
	Check(tb, err)
	if response.Status != status {
		tb.Fatalf("%s %s: status %d, want %d: %.400s", method, url, response.Status, status, response.Body)
	}
	return response
}

// A Message is one of the live protocol, in either direction. It is spelt out
// here so that tests do not take the handler's word for it.
type Message struct {
	Type    string      `json:"type"`
	Version string      `json:"version,omitempty"`
	Delta   delta.Delta `json:"delta,omitempty"`
	Index   int         `json:"index,omitempty"`
	Length  int         `json:"length,omitempty"`
	ID      int         `json:"id,omitempty"`
	Cursors []Cursor    `json:"cursors,omitempty"`
	Problem *struct {
		Status int
		Detail string
	} `json:"problem,omitempty"`
}

// A Cursor is part of a [Message].
type Cursor struct {
	ID            int
	Author        string
	Index, Length int
}

// An Editor is a live connection.
type Editor struct {
	*websocket.Conn
}

// Dial connects to a URL that ends in /live and its query.
func Dial(ctx context.Context, url string) (Editor, error) {
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // the library closes it
	if err == nil {
		conn.SetReadLimit(-1)
	}
	return Editor{conn}, err
}

// Send sends a message.
func (e Editor) Send(ctx context.Context, m Message) error { return wsjson.Write(ctx, e.Conn, m) }

// Next skips to a message of the given type, or to an error message.
func (e Editor) Next(ctx context.Context, kind string) (Message, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	for {
		var m Message
		if err := wsjson.Read(ctx, e.Conn, &m); err != nil || m.Type == kind || m.Type == "error" {
			return m, err
		}
	}
}
