package store

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"
)

// Channel is the PostgreSQL channel on which a store announces the id of each
// document that it changes.
const Channel = "descant"

// pollInterval bounds the delay of a change that nobody announced.
const pollInterval = time.Second

// Watch returns a channel that receives whenever a document may have changed,
// until ctx ends: at once after a write through this store or a call of
// [Store.Wake], and otherwise every second. Signals that are not received in
// time merge into one.
func (s *Store) Watch(ctx context.Context, id string) <-chan struct{} {
	w := make(watcher, 1)
	s.watchers.add(id, w)
	go func() {
		defer s.watchers.remove(id, w)
		for poll := time.Tick(pollInterval); ; {
			select {
			case <-poll:
				w.wake()
			case <-ctx.Done():
				return
			}
		}
	}()
	return w
}

// Wake tells those who watch a document that another process has changed it.
func (s *Store) Wake(id string) {
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	for _, w := range s.watchers.byID[id] {
		w.wake()
	}
}

type watcher chan struct{}

func (w watcher) wake() {
	select {
	case w <- struct{}{}:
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
	s.Wake(id)
	return nil
}

// An announcer gathers ids to notify other processes of. It does so after the
// commit because transactions that notify commit one at a time, server-wide.
type announcer struct {
	mu      sync.Mutex
	pending map[string]bool // nil unless the sender runs
	sender  sync.WaitGroup
}

func (db *database) announce(id string) {
	a := &db.announcer
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pending == nil {
		a.pending = map[string]bool{}
		a.sender.Go(db.sendAnnouncements)
	}
	a.pending[id] = true
}

func (db *database) sendAnnouncements() {
	const gather = 10 * time.Millisecond
	for ids := db.announcer.take(); len(ids) > 0; ids = db.announcer.take() {
		ctx, cancel := context.WithTimeout(context.Background(), pollInterval) // by then the others have polled
		if _, err := db.ExecContext(ctx, db.dialect.notify, jsonArray(ids)); err != nil {
			slog.Debug("descant: other processes were not notified, and will poll", "error", err)
		}
		cancel()
		time.Sleep(gather)
	}
}

// take returns the pending ids. If there are none, the sender must end.
func (a *announcer) take() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	ids := slices.Collect(maps.Keys(a.pending))
	if clear(a.pending); len(ids) == 0 {
		a.pending = nil
	}
	return ids
}

func jsonArray(ids []string) string {
	data, _ := json.Marshal(ids) // strings always marshal
	return string(data)
}
