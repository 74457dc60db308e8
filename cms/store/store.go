// Package store keeps documents in the caller's SQLite or PostgreSQL database.
//
// A document is a log of numbered rows: a snapshot, and then one update for
// each commit. When the updates outweigh the snapshot, a new log replaces it.
//
//	descant_documents   id, epoch, head ─────────────────────┐
//	descant_log         0 snapshot │ 1 update │ 2 update │ 3 update
//
// Open documents are cached, but the database has the last word: a read asks it
// for newer rows, and a write commits only on top of the row that it started
// from. So any number of goroutines and processes can share a database, and
// each sees every write that was acknowledged before it asked.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/descant-text/descant/text"
)

// The errors that calls wrap, beside those of package text.
var (
	// ErrNotFound reports an id with no document.
	ErrNotFound = errors.New("no such document")
	// ErrExists reports an id that is taken.
	ErrExists = errors.New("document exists")
	// ErrInvalidID reports an id that no document can have.
	ErrInvalidID = errors.New("invalid document id")
	// ErrUnreadable reports a stored row that is missing or damaged, or that
	// needs a later release or higher limits.
	ErrUnreadable = errors.New("stored document cannot be read")
	// ErrEarly reports an update that needs operations which the document lacks.
	ErrEarly = errors.New("update needs earlier ones")
)

// A Store holds documents by id. It is safe for concurrent use.
type Store struct {
	db         *database
	tx         *sql.Tx // the caller's, if the store has joined one
	cache      *cache
	watchers   *watchers
	docOptions []text.Option
}

// An Option configures a [Store].
type Option func(*Store)

// WithCacheSize bounds the memory that open documents and their renderings
// take, not counting those in use. The default is 64 MiB.
func WithCacheSize(bytes int) Option { return func(s *Store) { s.cache.limit = bytes } }

// WithDocOptions gives the rules and limits with which documents are opened.
func WithDocOptions(options ...text.Option) Option {
	return func(s *Store) { s.docOptions = options }
}

// Open returns a store over db, whose tables it creates or migrates. Open a
// SQLite database with [SQLiteDSN].
func Open(ctx context.Context, db *sql.DB, options ...Option) (*Store, error) {
	database, err := openDatabase(ctx, db)
	if err != nil {
		return nil, fmt.Errorf("open store: %w", err)
	}
	s := &Store{db: database, cache: newCache(64 << 20), watchers: &watchers{}}
	for _, option := range options {
		option(s)
	}
	return s, nil
}

// Close releases what the store holds in the database, and leaves that open.
func (s *Store) Close() error { return s.db.close() }

// WithTx returns a store whose calls are part of tx, a transaction on the
// [sql.DB] that s was opened with. They bypass the cache, so a rollback leaves
// no trace. A call that fails leaves tx as it was.
func (s *Store) WithTx(tx *sql.Tx) *Store {
	joined := *s
	joined.tx, joined.cache = tx, newCache(0)
	return &joined
}

// Create stores a copy of doc under a new id. Of several calls for one id, one
// succeeds and the others return [ErrExists].
func (s *Store) Create(ctx context.Context, id string, doc *text.Doc) error {
	return s.withEntry(id, func(e *entry) error {
		file, err := doc.MarshalBinary()
		if err != nil {
			return err
		}
		// Loading also shows that the store's limits admit the document.
		stored, err := s.load(file)
		if err != nil {
			return err
		}
		if err := checkComplete(stored); err != nil {
			return err
		}
		if err := e.lock(ctx); err != nil {
			return err
		}
		defer s.cache.unlock(e)
		var log logState
		err = s.transact(ctx, func(tx *sql.Tx) (err error) {
			const claim = `INSERT INTO descant_documents (id, epoch, head) VALUES ($1, 0, 0) ON CONFLICT DO NOTHING`
			if err := orNoRows(ErrExists)(tx.ExecContext(ctx, claim, e.id)); err != nil {
				return err
			}
			log, err = startLog(ctx, tx, id, stored.Version(), file)
			return err
		})
		if err != nil {
			return err
		}
		e.doc = stored
		e.advance(log)
		return s.changed(ctx, id)
	})
}

// Delete removes a document and its history, even if it is unreadable.
func (s *Store) Delete(ctx context.Context, id string) error { return s.DeleteIf(ctx, id, nil) }

// DeleteIf is like [Store.Delete], but first calls check, unless that is nil, as
// [Store.View] would. If check returns an error the document stays, and
// otherwise no write can come between the two.
func (s *Store) DeleteIf(ctx context.Context, id string, check func(*text.Doc) error) error {
	return s.withEntry(id, func(e *entry) error {
		if err := e.lock(ctx); err != nil {
			return err
		}
		defer s.cache.unlock(e)
		err := s.transact(ctx, func(tx *sql.Tx) error {
			if check != nil {
				if err := s.lockCurrent(ctx, tx, e); err != nil {
					return err
				}
				if err := e.show(check); err != nil {
					return err
				}
			}
			e.forget()
			if err := orNoRows(ErrNotFound)(tx.ExecContext(ctx, `DELETE FROM descant_documents WHERE id = $1`, id)); err != nil {
				return err
			}
			return clearLog(ctx, tx, id)
		})
		if err != nil {
			return err
		}
		return s.changed(ctx, id)
	})
}

// Info describes a stored document.
type Info struct {
	ID       string       `json:"id"`
	Version  text.Version `json:"version"`
	Modified time.Time    `json:"modified"`
}

// List returns up to limit documents whose ids come after the given one, in
// byte order. It opens none of them.
func (s *Store) List(ctx context.Context, after string, limit int) ([]Info, error) {
	if after != "" {
		if err := checkID(after); err != nil {
			return nil, err
		}
	}
	rows, err := bind(ctx, s.tx, s.db.list).QueryContext(ctx, after, max(limit, 0))
	if err != nil {
		return nil, fmt.Errorf("list documents: %w", err)
	}
	defer rows.Close()
	var list []Info
	for rows.Next() {
		var info Info
		var version string
		var modified int64
		if err := rows.Scan(&info.ID, &version, &modified); err != nil {
			return nil, fmt.Errorf("list documents: %w", err)
		}
		info.Version, _ = text.ParseVersion(version) // an unreadable document is still listed, so that it can be deleted
		info.Modified = time.UnixMilli(modified).UTC()
		list = append(list, info)
	}
	return list, rows.Err()
}

// withEntry keeps a document's entry in the cache while use runs.
func (s *Store) withEntry(id string, use func(*entry) error) error {
	if err := checkID(id); err != nil {
		return err
	}
	e := s.cache.acquire(id)
	defer s.cache.release(e)
	if err := use(e); err != nil {
		return fmt.Errorf("document %q: %w", id, err)
	}
	return nil
}

const maxIDSize = 255

// checkID admits what both databases keep unchanged and a URL can name.
func checkID(id string) error {
	if id == "" || id == "." || id == ".." || len(id) > maxIDSize || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return fmt.Errorf(`%w %.40q: an id is 1 to %d bytes of UTF-8 with no control characters, and not "." or ".."`, ErrInvalidID, id, maxIDSize)
	}
	return nil
}

// checkComplete refuses a document in which updates wait: they are in no row of
// the log, so they must not be acknowledged.
func checkComplete(doc *text.Doc) error {
	if gaps := doc.Missing(); len(gaps) > 0 {
		return fmt.Errorf("%w: operations [%d, %d) of replica %d have not arrived", ErrEarly, gaps[0].From, gaps[0].To, gaps[0].Replica)
	}
	return nil
}
