package handler

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/descant-text/descant/cms/internal/problem"
	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// A room keeps the live editors of one document up to date. It works in rounds,
// each of which sends every member one message with all that it has missed.
// Most members stand at the same version, and share that message.
type room struct {
	stirred chan struct{}
	close   context.CancelFunc

	mu      sync.Mutex
	members []*member
	round   int // how many have begun
}

// restPerMember spaces the rounds, which bounds a room's messages a second:
// the more editors, the more edits each message carries.
const restPerMember = 100 * time.Microsecond

func (r *room) run(ctx context.Context, docs *store.Store, id string) {
	changed := docs.Watch(ctx, id)
	for {
		select {
		case <-changed:
		case <-r.stirred:
		case <-ctx.Done():
			return
		}
		// One who joins later waits for the next round: it may come from another
		// node, with a version that this view is too early to hold.
		present := r.present()
		err := docs.View(context.WithoutCancel(ctx), id, func(doc *text.Doc) error {
			r.broadcast(doc, present)
			return nil
		})
		if err != nil {
			dropAll(present, err)
		}
		time.Sleep(time.Duration(len(present)) * restPerMember)
	}
}

func (r *room) present() []*member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.members)
}

func dropAll(members []*member, err error) {
	for _, m := range members {
		m.drop(err)
	}
}

// broadcast is one round.
func (r *room) broadcast(doc *text.Doc, present []*member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.round++
	now := doc.Version()
	changeSince := memoize(func(v text.Version) (delta.Delta, error) {
		if v == (text.Version{}) {
			return doc.Delta(), nil // Diff cannot reach back past a compaction
		}
		return doc.Diff(v, now)
	})

	for _, m := range present {
		if m.pointed == nil || *m.pointed == now {
			continue
		}
		if change, err := changeSince(*m.pointed); err == nil {
			m.cursor.selection, m.pointed = m.cursor.after(change), &now
		} else {
			m.pointed = nil
		}
	}

	type standing struct {
		version text.Version
		round   int
	}
	messageFor := memoize(func(s standing) ([]byte, error) {
		cursors := r.cursors(now, s.round)
		if s.round > 0 && s.version == now && len(cursors) == 0 {
			return nil, nil
		}
		change, err := changeSince(s.version)
		return serverMessage{Type: "change", Version: &now, Delta: change, Cursors: cursors}.encode(), err
	})
	for _, m := range present {
		if m.held {
			continue
		}
		if data, err := messageFor(standing{m.version, m.round}); err != nil {
			m.drop(err)
		} else if data != nil {
			m.send(data)
		}
		m.version, m.round = now, r.round
	}
}

// cursors returns those that stand at a version and have moved since a round.
func (r *room) cursors(at text.Version, round int) []cursor {
	var cursors []cursor
	for _, m := range r.members {
		if m.pointed != nil && *m.pointed == at && m.moved > round {
			cursors = append(cursors, m.cursor)
		}
	}
	return cursors
}

// memoize remembers the successes of f.
func memoize[K comparable, V any](f func(K) (V, error)) func(K) (V, error) {
	known := map[K]V{}
	return func(key K) (value V, err error) {
		value, ok := known[key]
		if !ok {
			if value, err = f(key); err == nil {
				known[key] = value
			}
		}
		return value, err
	}
}

// rooms holds a room for each document that has live editors on this node.
type rooms struct {
	mu        sync.Mutex
	byID      map[string]*room
	closed    bool
	attending sync.WaitGroup
}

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
		r = &room{stirred: make(chan struct{}, 1), close: cancel}
		rs.byID[id] = r
		rs.attending.Go(func() { r.run(ctx, docs, id) })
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
	if m.moved > 0 {
		farewell := serverMessage{Type: "leave", ID: m.cursor.ID}.encode()
		for _, other := range r.members {
			other.send(farewell)
		}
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
