// Package testenv gives tests the databases and programs that they run against.
//
// SQLite is always there. The rest is named by variables that .ci/services.sh
// sets; a test that lacks one skips, or fails if DESCANT_NO_SKIP is set.
package testenv

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	_ "modernc.org/sqlite"             // the driver "sqlite"

	"github.com/descant-text/descant/cms/store"
)

// Need returns the value of a variable that names what the test needs.
func Need(tb testing.TB, variable, what string) string {
	tb.Helper()
	value := os.Getenv(variable)
	if value == "" {
		stop := tb.Skipf
		if os.Getenv("DESCANT_NO_SKIP") != "" {
			stop = tb.Fatalf
		}
		stop("set %s to %s; on Debian, `source .ci/services.sh` installs and sets it", variable, what)
	}
	return value
}

// A Database is empty at first, and lasts until its test ends.
type Database struct {
	Driver, DSN string
}

// SQLite returns a new file.
func SQLite(tb testing.TB) Database {
	return Database{"sqlite", store.SQLiteDSN(filepath.Join(tb.TempDir(), "test.db"))}
}

// Postgres returns a new schema on the server that DESCANT_POSTGRES names.
func Postgres(tb testing.TB) Database {
	tb.Helper()
	server := Need(tb, "DESCANT_POSTGRES", "the URL of a PostgreSQL database")
	u, err := url.Parse(server)
	Check(tb, err)
	schema := "test_" + strings.ToLower(rand.Text())
	admin := Database{"pgx", server}.Connect(tb)
	admin.SetMaxIdleConns(0)
	_, err = admin.ExecContext(tb.Context(), "CREATE SCHEMA "+schema)
	Check(tb, err)
	tb.Cleanup(func() {
		_, err := admin.ExecContext(context.Background(), "DROP SCHEMA "+schema+" CASCADE")
		Check(tb, err)
	})
	query := u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return Database{"pgx", u.String()}
}

// Each runs a test or a benchmark on each kind of database.
func Each[T interface {
	testing.TB
	Run(string, func(T)) bool
}](tb T, run func(T, Database)) {
	tb.Run("sqlite", func(tb T) { run(tb, SQLite(tb)) })
	tb.Run("postgres", func(tb T) { run(tb, Postgres(tb)) })
}

// Connect returns a new pool of connections.
func (d Database) Connect(tb testing.TB) *sql.DB {
	tb.Helper()
	db, err := sql.Open(d.Driver, d.DSN)
	Check(tb, err)
	db.SetMaxOpenConns(16)
	db.SetMaxIdleConns(16)
	tb.Cleanup(func() { Check(tb, db.Close()) })
	return db
}

// Open returns a store that shares only the database with others, as one in
// another process would.
func (d Database) Open(tb testing.TB, options ...store.Option) *store.Store {
	tb.Helper()
	docs, err := store.Open(tb.Context(), d.Connect(tb), options...)
	Check(tb, err)
	tb.Cleanup(func() { Check(tb, docs.Close()) })
	return docs
}

// Check ends the test on an error.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Patience is how long a test waits for what should come at once.
const Patience = time.Minute

// Await ends the test unless a condition comes true.
func Await(tb testing.TB, what string, condition func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(Patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			tb.Fatal("gave up waiting for " + what)
		}
	}
}
