package store

import (
	"context"
	"database/sql"
	"errors"
)

// A database is the caller's, with the statements that a store runs most.
type database struct {
	*sql.DB
	dialect            *dialect
	read, append, list *sql.Stmt
	// writer queues this process's writes if the database takes one at a time.
	// SQLite's own waiting is by sleeping, which is slow and unfair.
	writer    semaphore
	announcer announcer
}

const (
	// readQuery returns the rows of a log after the head $3, or all if its epoch
	// is not $2. Being one statement, it sees one state of both tables.
	readQuery = `
		WITH d AS (SELECT id, epoch, head FROM descant_documents WHERE id = $1)
		SELECT d.epoch, d.head, l.seq, l.version, l.data
		FROM d LEFT JOIN descant_log l ON l.id = d.id AND l.seq > CASE WHEN d.epoch = $2 THEN CAST($3 AS BIGINT) ELSE -1 END
		ORDER BY l.seq`
	listQuery = `
		SELECT d.id, COALESCE(l.version, ''), COALESCE(l.written, 0)
		FROM descant_documents d LEFT JOIN descant_log l ON l.id = d.id AND l.seq = d.head
		WHERE d.id > $1 ORDER BY d.id LIMIT $2`
)

func openDatabase(ctx context.Context, sqlDB *sql.DB) (*database, error) {
	dialect, err := detect(ctx, sqlDB)
	if err != nil {
		return nil, err
	}
	db := &database{DB: sqlDB, dialect: dialect}
	if dialect.oneWriter {
		db.writer = newSemaphore()
	}
	if err := db.transact(ctx, func(tx *sql.Tx) error { return dialect.migrate(ctx, tx) }); err != nil {
		return nil, err
	}
	for stmt, query := range map[**sql.Stmt]string{&db.read: readQuery, &db.append: dialect.append, &db.list: listQuery} {
		if *stmt, err = db.PrepareContext(ctx, query); err != nil {
			return nil, err
		}
	}
	return db, nil
}

func (db *database) close() error {
	db.announcer.sender.Wait()
	return errors.Join(db.read.Close(), db.append.Close(), db.list.Close())
}

// inTurn runs a write once the database can take it.
func (db *database) inTurn(ctx context.Context, write func() error) error {
	if db.writer != nil {
		if err := db.writer.lock(ctx); err != nil {
			return err
		}
		defer db.writer.unlock()
	}
	return write()
}

func (db *database) transact(ctx context.Context, work func(*sql.Tx) error) error {
	return db.inTurn(ctx, func() error {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // after a commit it does nothing, and otherwise there is an error already
		if err := work(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// transact does all of work or none, within the caller's transaction if there is one.
func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	if s.tx == nil {
		return s.db.transact(ctx, work)
	}
	if err := execAll(ctx, s.tx, `SAVEPOINT descant`); err != nil {
		return err
	}
	uncancelled := context.WithoutCancel(ctx)
	if err := work(s.tx); err != nil {
		return errors.Join(err, execAll(uncancelled, s.tx, `ROLLBACK TO descant`, `RELEASE descant`))
	}
	return execAll(uncancelled, s.tx, `RELEASE descant`)
}

// bind returns a statement that runs in tx, or on its own if tx is nil.
func bind(ctx context.Context, tx *sql.Tx, stmt *sql.Stmt) *sql.Stmt {
	if tx == nil {
		return stmt
	}
	return tx.StmtContext(ctx, stmt)
}

// orNoRows turns the result of a statement into an error: none if it touched no row.
func orNoRows(none error) func(sql.Result, error) error {
	return func(result sql.Result, err error) error {
		if err != nil {
			return err
		}
		n, err := result.RowsAffected()
		if err == nil && n == 0 {
			return none
		}
		return err
	}
}

// A semaphore is a mutex that serves in order of arrival, and that a waiter can give up on.
type semaphore chan struct{}

func newSemaphore() semaphore { return make(semaphore, 1) }

func (s semaphore) lock(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) unlock() { <-s }
