package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/descant-text/descant/text"
)

// Update calls edit with the current document and commits what it did. If edit
// returns an error, nothing is stored. If the database does, the commit may
// still have happened; a save or an update can safely be sent again.
//
// The store may discard a run of edit and call it again, perhaps on another
// goroutine, so edit should do nothing but work on the document and assign its
// results. It must not keep the document, call the store, or compact.
func (s *Store) Update(ctx context.Context, id string, edit func(*text.Doc) error) error {
	return s.submit(id, &write{ctx: ctx, edit: edit})
}

// Compact drops the history before a version, as [text.Doc.Compact] does, and
// removes the rows that held it.
func (s *Store) Compact(ctx context.Context, id string, v text.Version) error {
	return s.submit(id, &write{ctx: ctx, compacts: true, edit: func(doc *text.Doc) error { return doc.Compact(v) }})
}

// A write is a call that waits to be committed.
type write struct {
	ctx      context.Context
	edit     func(*text.Doc) error
	compacts bool

	err  error
	done chan struct{} // closed once err is final
}

// A batch is writes to one document that share a commit.
type batch []*write

// waryWrites is how many writes take the lock after a sign of another process.
const waryWrites = 64

var errAbandoned = errors.New("an edit that shared this commit panicked")

// submit queues a write. Whoever gets the entry next commits the whole queue, so
// the writes that arrive during one commit share the following one.
func (s *Store) submit(id string, w *write) error {
	w.done = make(chan struct{})
	return s.withEntry(id, func(e *entry) error {
		s.cache.mu.Lock()
		e.writes = append(e.writes, w)
		s.cache.mu.Unlock()
		select {
		case <-w.done:
		case e.semaphore <- struct{}{}:
			s.flush(e)
		case <-w.ctx.Done():
			if s.withdraw(e, w) {
				return w.ctx.Err()
			}
		}
		<-w.done
		return w.err
	})
}

// withdraw takes a write off the queue, unless its commit has begun.
func (s *Store) withdraw(e *entry, w *write) bool {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	i := slices.Index(e.writes, w)
	if i >= 0 {
		e.writes = slices.Delete(e.writes, i, i+1)
	}
	return i >= 0
}

// flush commits the queue of a locked entry, and unlocks it.
func (s *Store) flush(e *entry) {
	defer s.cache.unlock(e)
	s.cache.mu.Lock()
	b := batch(e.writes)
	e.writes = nil
	s.cache.mu.Unlock()
	if len(b) == 0 {
		return
	}

	ctx, stop := b.context()
	defer stop()
	err := errAbandoned
	defer func() {
		if err != nil {
			e.forget()
		}
		for _, w := range b {
			if err != nil {
				w.err = err
			}
			close(w.done)
		}
	}()
	err = s.commit(ctx, e, b)
}

// context returns a context that ends when every writer has given up.
func (b batch) context() (ctx context.Context, stop func()) {
	if len(b) == 1 {
		return b[0].ctx, func() {}
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(b[0].ctx))
	var gone atomic.Int64
	stops := make([]func() bool, len(b))
	for i, w := range b {
		stops[i] = context.AfterFunc(w.ctx, func() {
			if gone.Add(1) == int64(len(b)) {
				cancel()
			}
		})
	}
	return ctx, func() {
		for _, stop := range stops {
			stop()
		}
		cancel()
	}
}

func (b batch) compacts() bool {
	return slices.ContainsFunc(b, func(w *write) bool { return w.compacts && w.err == nil })
}

// commit stores a batch. Where no other process seems to be at work it bets
// that the cached document is current, which takes one statement and no lock.
func (s *Store) commit(ctx context.Context, e *entry, b batch) error {
	if e.doc == nil && s.tx == nil {
		if err := s.refresh(ctx, nil, e); err != nil {
			return err
		}
	}
	if e.doc != nil && e.wary == 0 && e.log.credit > 0 && !b.compacts() {
		if err := s.commitUnlocked(ctx, e, b); !errors.Is(err, errStale) {
			return err
		}
		e.wary = waryWrites
	}
	e.wary = max(e.wary-1, 0)
	return s.commitLocked(ctx, e, b)
}

func (s *Store) commitUnlocked(ctx context.Context, e *entry, b batch) error {
	before := e.log
	if !b.run(e) {
		return errStale
	}
	if !e.edited() {
		// There is nothing to store, but the answers hold only if the document was current.
		if err := s.refresh(ctx, nil, e); err != nil || e.log == before {
			return err
		}
		return errStale
	}
	asked := e.asked.Add(1)
	log, err := s.appendLog(ctx, nil, e)
	if err != nil {
		e.forget()
		return err
	}
	e.advance(log)
	e.confirmed = asked
	return s.changed(ctx, e.id)
}

func (s *Store) commitLocked(ctx context.Context, e *entry, b batch) error {
	for _, w := range b {
		w.err = nil
	}
	var log logState
	err := s.transact(ctx, func(tx *sql.Tx) (err error) {
		for ran := false; !ran; ran = b.run(e) {
			if err := s.lockCurrent(ctx, tx, e); err != nil {
				return err
			}
		}
		log, err = s.record(ctx, tx, e, b.compacts())
		return err
	})
	if err != nil || log == e.log {
		return err
	}
	e.advance(log)
	return s.changed(ctx, e.id)
}

// lockCurrent keeps other writers from a document until tx ends, and brings its
// entry up to date.
func (s *Store) lockCurrent(ctx context.Context, tx *sql.Tx, e *entry) error {
	if _, err := tx.ExecContext(ctx, `UPDATE descant_documents SET head = head WHERE id = $1`, e.id); err != nil {
		return err
	}
	return s.refresh(ctx, tx, e)
}

// run makes the edits that have not failed yet. If one fails halfway, it
// forgets the document and reports false: the others must run on a fresh copy.
func (b batch) run(e *entry) bool {
	now := time.Now()
	for _, w := range b {
		if w.err != nil {
			continue
		}
		before := e.doc.Version()
		e.doc.Begin(text.WithAuthor(""), text.WithTime(now))
		w.err = w.edit(e.doc)
		early := checkComplete(e.doc)
		if w.err == nil {
			w.err = early
		}
		if early != nil || w.err != nil && e.doc.Version() != before {
			e.forget()
			return false
		}
	}
	return true
}

// record writes what has been done to the document of a locked entry.
func (s *Store) record(ctx context.Context, tx *sql.Tx, e *entry, compacted bool) (logState, error) {
	switch {
	case !compacted && !e.edited():
		return e.log, nil
	case !compacted && e.log.credit > 0:
		return s.appendLog(ctx, tx, e)
	}
	snapshot, err := e.doc.MarshalBinary()
	if err != nil {
		return logState{}, err
	}
	return startLog(ctx, tx, e.id, e.doc.Version(), snapshot)
}
