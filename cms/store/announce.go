package store

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"
)

// An announcer gathers payloads to notify other processes of. It does so after
// the commit because transactions that notify commit one at a time, server-wide.
type announcer struct {
	mu      sync.Mutex
	pending []string // PostgreSQL drops the repeats
	sending bool
	sender  sync.WaitGroup
}

func (db *database) announce(payload string) {
	a := &db.announcer
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pending = append(a.pending, payload)
	if !a.sending {
		a.sending = true
		a.sender.Go(db.sendAnnouncements)
	}
}

func (db *database) sendAnnouncements() {
	const gather = 10 * time.Millisecond
	for payloads := db.announcer.take(); len(payloads) > 0; payloads = db.announcer.take() {
		ctx, cancel := context.WithTimeout(context.Background(), pollInterval) // by then the others have polled
		if _, err := db.ExecContext(ctx, db.dialect.notify, jsonArray(payloads)); err != nil {
			slog.Debug("descant: other processes were not notified, and will poll", "error", err)
		}
		cancel()
		time.Sleep(gather)
	}
}

// take returns the pending payloads. If there are none, the sender must end.
func (a *announcer) take() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	payloads := a.pending
	a.pending, a.sending = nil, len(payloads) > 0
	return payloads
}

func jsonArray(list []string) string {
	data, _ := json.Marshal(list) // strings always marshal
	return string(data)
}
