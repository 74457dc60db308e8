package handler

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// A member is a live editor as its room knows it.
type member struct {
	room  *room
	queue queue
	drop  context.CancelCauseFunc

	// Guarded by the room's mutex.
	version text.Version // what the editor will have once it has read its queue
	round   int          // the last round that it was sent, or 0
	held    bool         // its edit is being committed, and the ack will bring it up to date
	pointer
}

func newMember(author string, version text.Version, queueLimit int, drop context.CancelCauseFunc) *member {
	return &member{
		queue:   queue{limit: queueLimit, ready: make(chan struct{}, 1)},
		drop:    drop,
		version: version,
		pointer: pointer{cursor: cursor{ID: 1 + rand.IntN(math.MaxInt32), Author: author}},
	}
}

// errSlow drops an editor without a word, which would only join its queue. It
// loses nothing: when it reconnects, one Delta makes up for all that it missed.
var errSlow = fmt.Errorf("%w: the editor reads too slowly", errGone)

func (m *member) send(data []byte) {
	if !m.queue.add(data) {
		m.drop(errSlow)
	}
}

func (m *member) hold() {
	m.room.mu.Lock()
	defer m.room.mu.Unlock()
	m.held = true
}

func (m *member) acknowledge(version text.Version, catchUp delta.Delta) {
	data := serverMessage{Type: "ack", Version: &version, Delta: catchUp}.encode()
	m.room.mu.Lock()
	defer m.room.mu.Unlock()
	m.version, m.held = version, false
	m.send(data)
	signal(m.room.stirred)
}

func (m *member) point(version text.Version, at selection) {
	m.room.mu.Lock()
	defer m.room.mu.Unlock()
	m.cursor.selection, m.pointed, m.moved = at, &version, m.room.round+1
	signal(m.room.stirred)
}

// A queue holds the messages that wait for one editor.
type queue struct {
	limit int
	ready chan struct{}

	mu       sync.Mutex
	messages [][]byte
	size     int
}

// add reports false if the queue is past its limit already. So one message of
// any size gets through, such as the first, which holds the whole document.
func (q *queue) add(data []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.size > q.limit {
		return false
	}
	q.messages, q.size = append(q.messages, data), q.size+len(data)
	signal(q.ready)
	return true
}

func (q *queue) take() [][]byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	messages := q.messages
	q.messages, q.size = nil, 0
	return messages
}

// signal wakes the receiver of a channel with room for one, and never waits.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
