package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"time"
)

// A dialect is all that differs between the databases.
type dialect struct {
	// lockSchema keeps other processes from migrating until the transaction ends.
	lockSchema string
	// migrations[n] takes the schema from version n to n+1.
	migrations [][]string
	// append adds a row to a log and advances its head in one atomic statement,
	// if the log still has the epoch $2 and the head $3.
	append string
	// notify tells other processes of the payloads in a JSON array, if it can be done.
	notify string
	// oneWriter is set if all writes take one lock.
	oneWriter bool
}

const createSchemaTable = `CREATE TABLE IF NOT EXISTS descant_schema (version INTEGER NOT NULL)`

var sqlite = &dialect{
	// A write takes the database's lock even if it changes no row.
	lockSchema: createSchemaTable + `; DELETE FROM descant_schema WHERE version < 0`,
	migrations: [][]string{{
		`CREATE TABLE descant_documents (
			id TEXT PRIMARY KEY, epoch INTEGER NOT NULL, head INTEGER NOT NULL
		) WITHOUT ROWID`,
		`CREATE TABLE descant_log (
			id TEXT NOT NULL, seq INTEGER NOT NULL, version TEXT NOT NULL, written INTEGER NOT NULL, data BLOB NOT NULL,
			PRIMARY KEY (id, seq)
		)`,
		`CREATE TRIGGER descant_advance AFTER INSERT ON descant_log BEGIN
			UPDATE descant_documents SET head = NEW.seq WHERE id = NEW.id;
		END`,
	}},
	append: `
		WITH log AS (SELECT id, head FROM descant_documents WHERE id = $1 AND epoch = $2 AND head = $3)
		INSERT INTO descant_log SELECT id, head + 1, $4, $5, $6 FROM log`,
	oneWriter: true,
}

var postgres = &dialect{
	lockSchema: `SELECT pg_advisory_xact_lock(hashtext('descant_schema'))`,
	migrations: [][]string{{
		`CREATE TABLE descant_documents (
			id TEXT COLLATE "C" PRIMARY KEY, epoch BIGINT NOT NULL, head BIGINT NOT NULL
		)`,
		`CREATE TABLE descant_log (
			id TEXT COLLATE "C", seq BIGINT, version TEXT NOT NULL, written BIGINT NOT NULL, data BYTEA NOT NULL,
			PRIMARY KEY (id, seq)
		)`,
	}},
	append: `
		WITH log AS (UPDATE descant_documents SET head = head + 1 WHERE id = $1 AND epoch = $2 AND head = $3 RETURNING id, head)
		INSERT INTO descant_log SELECT id, head, $4, $5, $6 FROM log`,
	notify: `SELECT pg_notify('` + Channel + `', payload) FROM json_array_elements_text($1::text::json) AS payload`,
}

// SQLiteDSN returns the name under which the driver modernc.org/sqlite opens a
// file as a store needs it: writers wait for each other and not for readers,
// a commit is on disk, and deleted rows are overwritten.
func SQLiteDSN(path string) string {
	return "file:" + url.PathEscape(filepath.ToSlash(path)) + "?_txlock=immediate" +
		"&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=secure_delete(ON)"
}

// connect makes the first connection. When several processes switch a new SQLite
// file to the write-ahead log at once, all but one fail without waiting, so
// they try again.
func connect(ctx context.Context, db *sql.DB) error {
	const sqliteBusy, pause, patience = 5, 5 * time.Millisecond, 5 * time.Second
	type sqliteError interface {
		error
		Code() int
	}
	for start := time.Now(); ; time.Sleep(pause) {
		err := db.PingContext(ctx)
		if e, ok := errors.AsType[sqliteError](err); !ok || e.Code() != sqliteBusy || time.Since(start) > patience {
			return err
		}
	}
}

// detect asks the database what it is, which works through any driver or wrapper.
func detect(ctx context.Context, db *sql.DB) (*dialect, error) {
	if err := connect(ctx, db); err != nil {
		return nil, err
	}
	_, notPostgres := db.ExecContext(ctx, `SELECT pg_backend_pid()`)
	if notPostgres == nil {
		return postgres, nil
	}
	var timeout int
	if err := db.QueryRowContext(ctx, `PRAGMA busy_timeout`).Scan(&timeout); err != nil {
		return nil, fmt.Errorf("the database is neither PostgreSQL (%w) nor SQLite (%w)", notPostgres, err)
	}
	if timeout == 0 {
		return nil, errors.New("SQLite has no busy timeout, so concurrent calls would fail: open it with store.SQLiteDSN(path)")
	}
	return sqlite, nil
}

func (d *dialect) migrate(ctx context.Context, tx *sql.Tx) error {
	if err := execAll(ctx, tx, d.lockSchema, createSchemaTable); err != nil {
		return err
	}
	var version uint
	if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(version), 0) FROM descant_schema`).Scan(&version); err != nil {
		return err
	}
	if version > uint(len(d.migrations)) {
		return fmt.Errorf("the tables have schema version %d, from a later release; this one knows up to %d", version, len(d.migrations))
	}
	for _, statements := range d.migrations[version:] {
		version++
		if err := execAll(ctx, tx, statements...); err != nil {
			return fmt.Errorf("migrate to schema version %d: %w", version, err)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO descant_schema VALUES ($1)`, version); err != nil {
			return err
		}
	}
	return nil
}

func execAll(ctx context.Context, tx *sql.Tx, statements ...string) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
