package handler

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/cms/store"
)

// rooms holds a room for each document that has live editors on this node.
type rooms struct {
	node string

	mu        sync.Mutex
	byID      map[string]*room
	closed    bool
	attending sync.WaitGroup
}

func newRooms() *rooms { return &rooms{node: rand.Text(), byID: map[string]*room{}} }

var errShutdown = problem.New(http.StatusServiceUnavailable, "the server is shutting down")

// attend keeps m in the room of a document while stay runs.
func (rs *rooms) attend(docs *store.Store, id string, m *member, stay func() error) error {
	if !rs.join(docs, id, m) {
		return errShutdown
	}
	defer rs.leave(id, m)
	return stay()
}

func (rs *rooms) join(docs *store.Store, id string, m *member) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.closed {
		return false
	}
	r := rs.byID[id]
	if r == nil {
		ctx, cancel := context.WithCancel(context.Background())
		r = &room{docs: docs, id: id, node: rs.node, stirred: make(chan struct{}, 1), close: cancel, guests: map[int]*guest{}}
		rs.byID[id] = r
		rs.attending.Go(func() { r.run(ctx) })
	}
	rs.attending.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	m.room, r.members = r, append(r.members, m)
	m.send(serverMessage{Type: "welcome", ID: m.cursor.ID}.encode())
	signal(r.stirred)
	return true
}

func (rs *rooms) leave(id string, m *member) {
	defer rs.attending.Done()
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r := m.room
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	if len(r.members) == 0 {
		r.close()
		delete(rs.byID, id)
	}
	if m.pointed = nil; m.moved > 0 { // a round under way must not show the cursor again
		r.dismiss(m.cursor.ID)
		r.share(note{Left: m.cursor.ID})
	}
}

func (rs *rooms) shutdown(ctx context.Context) error {
	rs.mu.Lock()
	rs.closed = true
	for _, r := range rs.byID {
		dropAll(r.present(), errShutdown)
	}
	rs.mu.Unlock()

	empty := make(chan struct{})
	go func() {
		rs.attending.Wait()
		close(empty)
	}()
	select {
	case <-empty:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
