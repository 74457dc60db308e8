// Package pglisten wakes a store when another process writes to the same
// PostgreSQL database, so that live editors on every node see an edit at once.
// Without it nothing is lost, but they see it up to a second later, and see
// only the cursors of editors on their own node.
//
// It stands apart from package store because LISTEN needs the pgx driver.
package pglisten

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/descant-text/descant/cms/store"
)

const retryDelay = time.Second

// Run listens on a connection of its own until ctx ends, and reconnects when
// that is lost. What is announced meanwhile is found by the store's polling.
// It returns an error only if url is malformed.
func Run(ctx context.Context, url string, docs *store.Store) error {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return err
	}
	for {
		err := listen(ctx, config, docs)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(retryDelay):
			slog.WarnContext(ctx, "descant: reconnecting to listen for other nodes", "error", err)
		}
	}
}

func listen(ctx context.Context, config *pgx.ConnConfig, docs *store.Store) error {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "LISTEN "+store.Channel); err != nil {
		return err
	}
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		docs.Notify(notification.Payload)
	}
}
