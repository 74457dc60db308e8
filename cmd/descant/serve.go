package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	"golang.org/x/sync/errgroup"
	_ "modernc.org/sqlite" // the driver "sqlite"

	"github.com/descant-text/descant/cms/pglisten"
	"github.com/descant-text/descant/cms/site"
	"github.com/descant-text/descant/cms/store"
)

type serveCommand struct {
	Addr  string   `default:"127.0.0.1:8080" help:"Address to listen on. Any but loopback needs a token."`
	DB    string   `default:"descant.db" env:"DESCANT_DB" placeholder:"FILE-OR-URL" help:"SQLite file or postgres:// URL (default: descant.db)."`
	Token string   `env:"DESCANT_TOKEN" help:"Secret that every request must carry, as a bearer token or a password."`
	Host  []string `placeholder:"NAME" help:"Host name to answer to, beside localhost and IP addresses."`
	Quill string   `placeholder:"DIR" help:"Quill's npm folder, for the live editor."`
}

func (*serveCommand) Help() string {
	return `Examples:

	descant serve
	descant serve --quill node_modules/quill
	DESCANT_TOKEN=secret descant serve --addr :8080 --host cms.example.com --db postgres:///cms`
}

func (c *serveCommand) Run(ctx context.Context, std streams) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	quill, err := c.quill()
	if err != nil {
		return err
	}
	listener, err := c.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	db, err := c.connect()
	if err != nil {
		return err
	}
	defer db.Close()
	docs, err := store.Open(ctx, db)
	if err != nil {
		return fmt.Errorf("--db: %w", err)
	}
	defer docs.Close()

	pages := site.New(docs, site.Config{Token: c.Token, Hosts: c.Host, Quill: quill})
	server := &http.Server{Handler: pages, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 2 * time.Minute, WriteTimeout: 5 * time.Minute}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		return errors.Join(server.Shutdown(grace), pages.Shutdown(grace))
	})
	if c.usesPostgres() {
		group.Go(func() error { return pglisten.Run(ctx, c.DB, docs) })
	}
	fmt.Fprintf(std.err, "descant: serving on http://%s\n", listener.Addr())
	return group.Wait()
}

func (c *serveCommand) listen() (net.Listener, error) {
	addr, err := net.ResolveTCPAddr("tcp", c.Addr)
	if err != nil {
		return nil, fmt.Errorf("--addr: %w", err)
	}
	if !addr.IP.IsLoopback() && c.Token == "" {
		return nil, fmt.Errorf("other machines can reach %q, so it needs a token: set DESCANT_TOKEN or --token", c.Addr)
	}
	return net.Listen("tcp", addr.String())
}

func (c *serveCommand) usesPostgres() bool {
	return strings.HasPrefix(c.DB, "postgres://") || strings.HasPrefix(c.DB, "postgresql://")
}

func (c *serveCommand) connect() (*sql.DB, error) {
	driver, dsn := "sqlite", store.SQLiteDSN(c.DB)
	if c.usesPostgres() {
		driver, dsn = "pgx", c.DB
	} else if c.DB == "" || c.DB == ":memory:" || strings.Contains(c.DB, "://") {
		return nil, errors.New("--db must be the path of a SQLite file, or a postgres:// URL")
	}
	db, err := sql.Open(driver, dsn)
	if err != nil {
		return nil, fmt.Errorf("--db: %w", err)
	}
	const connections = 16
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func (c *serveCommand) quill() (fs.FS, error) {
	if c.Quill == "" {
		return nil, nil
	}
	dist := filepath.Join(c.Quill, "dist")
	if _, err := os.Stat(filepath.Join(dist, "quill.js")); err != nil {
		return nil, fmt.Errorf("--quill must name the folder that `npm install quill@2` makes, node_modules/quill: %w", err)
	}
	return os.DirFS(dist), nil
}
