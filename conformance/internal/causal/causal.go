// Package causal delivers operations once each and after those that they
// depend on. It is the transport of the reference model and the baselines.
package causal

import (
	"encoding/json"
	"maps"
	"slices"
)

// A Change is the operations of one edit. Updates and files are JSON arrays of them.
type Change[Op any] struct {
	Author uint64
	Seen   map[uint64]int // how many changes the author held, by their authors
	Ops    []Op
}

// A Log holds one replica's changes. It implements the methods of
// engine.Replica that do not depend on what an operation means.
type Log[Op any] struct {
	Played  []Change[Op] // in the order of playing
	Waiting []Change[Op]

	author uint64
	seen   map[uint64]int
	play   func(Op)
}

// New returns a log that passes each operation from elsewhere to play.
func New[Op any](author uint64, play func(Op)) *Log[Op] {
	return &Log[Op]{author: author, seen: map[uint64]int{}, play: play}
}

// Record adds local operations, which the caller has played, and returns their update.
func (l *Log[Op]) Record(ops []Op) ([]byte, error) {
	change := Change[Op]{l.author, maps.Clone(l.seen), ops}
	l.seen[l.author]++
	l.Played = append(l.Played, change)
	return json.Marshal([]Change[Op]{change})
}

// Apply plays every change that it can, and keeps the others waiting.
func (l *Log[Op]) Apply(update []byte) error {
	if update == nil {
		return nil
	}
	var changes []Change[Op]
	if err := json.Unmarshal(update, &changes); err != nil {
		return err
	}
	l.Waiting = append(l.Waiting, changes...)
	for {
		i := slices.IndexFunc(l.Waiting, l.ready)
		if i < 0 {
			return nil
		}
		change := l.Waiting[i]
		l.Waiting = slices.Delete(l.Waiting, i, i+1)
		if change.Seen[change.Author] < l.seen[change.Author] {
			continue // a repeat
		}
		l.seen[change.Author]++
		l.Played = append(l.Played, change)
		for _, op := range change.Ops {
			l.play(op)
		}
	}
}

func (l *Log[Op]) ready(change Change[Op]) bool {
	for author, n := range change.Seen {
		if l.seen[author] < n {
			return false
		}
	}
	return true
}

// Save returns every change, played or waiting.
func (l *Log[Op]) Save() ([]byte, error) { return json.Marshal(slices.Concat(l.Played, l.Waiting)) }

// Merge is Apply, since a file is an update with many changes.
func (l *Log[Op]) Merge(file []byte) error { return l.Apply(file) }

// Close does nothing.
func (l *Log[Op]) Close() {}
