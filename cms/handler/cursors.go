package handler

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// A pointer is a cursor that a room keeps in step with the text.
type pointer struct {
	cursor  cursor
	pointed *text.Version // what the cursor refers to, or nil if there is none
	moved   int           // the round that first shows the cursor where it is
}

func (p *pointer) advance(now text.Version, changeSince func(text.Version) (delta.Delta, error)) {
	if p.pointed == nil || *p.pointed == now {
		return
	}
	if change, err := changeSince(*p.pointed); err == nil {
		p.cursor.selection, p.pointed = p.cursor.after(change), &now
	} else {
		p.pointed = nil
	}
}

func movedAfter(pointers []*pointer, round int) []cursor {
	var cursors []cursor
	for _, p := range pointers {
		if p.pointed != nil && p.moved > round {
			cursors = append(cursors, p.cursor)
		}
	}
	return cursors
}

// after returns where a selection stands once a change is made.
func (s selection) after(change delta.Delta) selection {
	from, to := shift(int(s.Index), change), shift(int(s.Index)+int(s.Length), change)
	return selection{int32(from), int32(to - from)}
}

// shift moves a position through a change. Text inserted right at it goes before it.
func shift(at int, change delta.Delta) int {
	passed := 0
	for _, op := range change {
		if passed > at {
			break
		}
		switch n := op.Len(); {
		case op.Delete > 0:
			at -= min(n, at-passed)
		case op.IsInsert():
			at, passed = at+n, passed+n
		default:
			passed += n
		}
	}
	return at
}

// A guest is the cursor of an editor on another node.
type guest struct {
	pointer
	heard time.Time
}

// A note tells the other nodes of cursors. Notes can be lost and nodes can die,
// so each cursor is told again and again, and is forgotten when that stops.
type note struct {
	Node    string
	Version text.Version `json:",omitzero"`
	Cursors []cursor     `json:",omitempty"`
	Left    int          `json:",omitempty"`
}

const (
	retellInterval = 3 * time.Second
	guestLife      = 4 * retellInterval
	cursorsPerNote = 25 // which keeps it within what the store passes on
)

// hear takes in a note, and reports whether it calls for a round.
func (r *room) hear(data string) bool {
	var n note
	if json.Unmarshal([]byte(data), &n) != nil || n.Node == r.node {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range n.Cursors {
		r.guests[c.ID] = &guest{pointer{c, &n.Version, r.round + 1}, time.Now()}
	}
	if r.guests[n.Left] != nil {
		r.dismiss(n.Left)
	}
	return len(n.Cursors) > 0
}

// The methods below need the room's mutex.

// pointers returns those of some members, and then those of the guests.
func (r *room) pointers(members []*member) []*pointer {
	pointers := make([]*pointer, 0, len(members)+len(r.guests))
	for _, m := range members {
		pointers = append(pointers, &m.pointer)
	}
	for id, g := range r.guests {
		if time.Since(g.heard) > guestLife {
			r.dismiss(id)
		} else {
			pointers = append(pointers, &g.pointer)
		}
	}
	return pointers
}

func (r *room) dismiss(id int) {
	delete(r.guests, id)
	farewell := serverMessage{Type: "leave", ID: id}.encode()
	for _, m := range r.members {
		m.send(farewell)
	}
}

func (r *room) shareCursors(own []*pointer, now text.Version) {
	since := r.round - 1
	if time.Since(r.shared) > retellInterval {
		since, r.shared = 0, time.Now()
	}
	for cursors := range slices.Chunk(movedAfter(own, since), cursorsPerNote) {
		r.share(note{Version: now, Cursors: cursors})
	}
}

func (r *room) share(n note) {
	n.Node = r.node
	data, _ := json.Marshal(n) // a note always marshals
	r.docs.Share(r.id, string(data))
}
