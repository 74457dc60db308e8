package store

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// Channel is the PostgreSQL channel on which stores tell each other of changes.
// A payload is a document's id, and then perhaps a newline and a note.
const Channel = "descant"

// maxPayload is PostgreSQL's limit.
const maxPayload = 8000 - 1

// pollInterval bounds the delay of a change that nobody announced.
const pollInterval = time.Second

// A Watcher hears of one document.
type Watcher struct {
	// Changed receives whenever the document may have changed: at once after a
	// write through this store or a notification, and otherwise every second.
	// Signals that are not received in time merge into one.
	Changed <-chan struct{}
	// Notes receives what is passed to [Store.Share], or loses it if full.
	Notes <-chan string
}

// Watch follows a document until ctx ends, and keeps it in the cache meanwhile.
func (s *Store) Watch(ctx context.Context, id string) Watcher {
	w := watcher{make(chan struct{}, 1), make(chan string, 256)}
	s.watchers.add(id, w)
	e := s.cache.acquire(id)
	go func() {
		defer s.cache.release(e)
		defer s.watchers.remove(id, w)
		for poll := time.Tick(pollInterval); ; {
			select {
			case <-poll:
				offer(w.changed, struct{}{})
			case <-ctx.Done():
				return
			}
		}
	}()
	return Watcher{w.changed, w.notes}
}

// Share passes a note that is not worth storing, such as where a cursor is, to
// the watchers of a document in every process that listens on [Channel]. It may
// be lost, and always is on SQLite or if it and the id pass 7,998 bytes.
func (s *Store) Share(id, note string) {
	if payload := id + "\n" + note; s.db.dialect.notify != "" && len(payload) <= maxPayload {
		s.db.announce(payload)
	}
}

// Notify hands the store a payload that came on [Channel].
func (s *Store) Notify(payload string) {
	id, note, isNote := strings.Cut(payload, "\n")
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	for _, w := range s.watchers.byID[id] {
		if isNote {
			offer(w.notes, note)
		} else {
			offer(w.changed, struct{}{})
		}
	}
}

type watcher struct {
	changed chan struct{}
	notes   chan string
}

func offer[T any](c chan<- T, value T) {
	select {
	case c <- value:
	default:
	}
}

type watchers struct {
	mu   sync.Mutex
	byID map[string][]watcher
}

func (ws *watchers) add(id string, w watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byID == nil {
		ws.byID = map[string][]watcher{}
	}
	ws.byID[id] = append(ws.byID[id], w)
}

func (ws *watchers) remove(id string, w watcher) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byID[id] = slices.DeleteFunc(ws.byID[id], func(other watcher) bool { return other == w }); len(ws.byID[id]) == 0 {
		delete(ws.byID, id)
	}
}

// changed spreads the news of a write. In the caller's transaction that is left
// to the database, which alone knows whether and when it commits.
func (s *Store) changed(ctx context.Context, id string) error {
	notifies := s.db.dialect.notify != ""
	switch {
	case s.tx != nil && notifies:
		_, err := s.tx.ExecContext(ctx, s.db.dialect.notify, jsonArray([]string{id}))
		return err
	case notifies:
		s.db.announce(id)
	}
	s.Notify(id)
	return nil
}
