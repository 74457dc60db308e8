package store

import (
	"context"
	"errors"

	"github.com/descant-text/descant/text"
)

// View calls read with the current document, which read must not edit or keep.
// Other calls for that document wait meanwhile, so read must make none.
func (s *Store) View(ctx context.Context, id string, read func(*text.Doc) error) error {
	return s.withCurrent(ctx, id, func(e *entry) error { return e.show(read) })
}

// Render is like [Store.View] for a function that turns the document into
// bytes. Until the document changes, calls with the same key share one result,
// which they must not alter.
func (s *Store) Render(ctx context.Context, id, key string, render func(*text.Doc) ([]byte, error)) (rendering []byte, version text.Version, err error) {
	err = s.withCurrent(ctx, id, func(e *entry) error {
		var ok bool
		version = e.version
		if rendering, ok = e.renderings[key]; ok {
			return nil
		}
		err := e.show(func(doc *text.Doc) (err error) {
			rendering, err = render(doc)
			return err
		})
		if err != nil {
			return err
		}
		if e.renderings == nil {
			e.renderings = map[string][]byte{}
		}
		e.renderings[key] = rendering
		return nil
	})
	return rendering, version, err
}

// withCurrent locks an entry that holds every write committed before the call.
func (s *Store) withCurrent(ctx context.Context, id string, use func(*entry) error) error {
	return s.withEntry(id, func(e *entry) error {
		arrived := e.asked.Load()
		if err := e.lock(ctx); err != nil {
			return err
		}
		defer s.cache.unlock(e)
		// A question put to the database after this call arrived answers for it
		// too, so a crowd of readers shares one query.
		if e.confirmed <= arrived {
			if err := s.refresh(ctx, s.tx, e); err != nil {
				return err
			}
		}
		return use(e)
	})
}

// show lends out the document, and keeps an edit to it from reaching other callers.
func (e *entry) show(read func(*text.Doc) error) (err error) {
	defer func() {
		if e.edited() {
			e.forget()
			err = errors.New("edited by a function that may only read it")
		}
	}()
	return read(e.doc)
}

// edited reports whether the document holds anything that the log does not.
func (e *entry) edited() bool { return e.doc.Version() != e.version || len(e.doc.Missing()) > 0 }
