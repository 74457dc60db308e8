package handler

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/descant-text/descant/cms/store"
	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// A room keeps the live editors of one document up to date. It works in rounds,
// each of which sends every member one message with all that it has missed.
// Most members stand at the same version, and share that message.
type room struct {
	docs    *store.Store
	id      string
	node    string // tells this node's notes from the others'
	stirred chan struct{}
	close   context.CancelFunc

	mu      sync.Mutex
	members []*member
	round   int // how many have begun
	guests  map[int]*guest
	shared  time.Time // when all the members' cursors were last shared
}

// restPerMember spaces the rounds, which bounds a room's messages a second:
// the more editors, the more edits each message carries.
const restPerMember = 100 * time.Microsecond

func (r *room) run(ctx context.Context) {
	watcher := r.docs.Watch(ctx, r.id)
	for {
		select {
		case <-watcher.Changed:
		case note := <-watcher.Notes:
			news := r.hear(note)
			for range len(watcher.Notes) {
				news = r.hear(<-watcher.Notes) || news
			}
			if !news {
				continue
			}
		case <-r.stirred:
		case <-ctx.Done():
			return
		}
		// One who joins later waits for the next round: it may come from another
		// node, with a version that this view is too early to hold.
		present := r.present()
		err := r.docs.View(context.WithoutCancel(ctx), r.id, func(doc *text.Doc) error {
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

	pointers := r.pointers(present)
	for _, p := range pointers {
		p.advance(now, changeSince)
	}
	r.shareCursors(pointers[:len(present)], now)

	type standing struct {
		version text.Version
		round   int
	}
	messageFor := memoize(func(s standing) ([]byte, error) {
		cursors := movedAfter(pointers, s.round)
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
