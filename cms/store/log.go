package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/descant-text/descant/text"
)

// A logState is how far a document's log has got.
type logState struct {
	// epoch is random, and never zero. It tells the log from those that the id
	// had before a snapshot or a deletion, whose rows had the same numbers.
	epoch int64
	head  int64 // the number of the last row
	// credit is what further updates may weigh before a snapshot is due.
	credit int
}

// A row costs about as much to replay as rowWeight bytes of a snapshot do to load.
const rowWeight, leastCredit = 128, 64 << 10

// newLog allows updates in proportion to the snapshot, so that the work of
// writing snapshots stays a constant share however large a document grows.
func newLog(epoch int64, snapshot []byte) logState {
	return logState{epoch: epoch, credit: max(len(snapshot), leastCredit)}
}

func (l logState) with(update []byte) logState {
	return logState{l.epoch, l.head + 1, l.credit - len(update) - rowWeight}
}

// errStale reports that another process has changed a log since it was read.
var errStale = errors.New("the log has moved on")

type row struct {
	seq     sql.Null[int64]
	version sql.Null[string]
	data    []byte
}

// refresh brings an entry up to date with the database.
func (s *Store) refresh(ctx context.Context, tx *sql.Tx, e *entry) error {
	asked := e.asked.Add(1)
	stored, rows, err := s.readLog(ctx, tx, e)
	if errors.Is(err, ErrNotFound) {
		e.forget()
	}
	if err != nil {
		return err
	}
	if e.doc == nil || stored.epoch != e.log.epoch || stored.head != e.log.head {
		if e.doc != nil {
			e.wary = waryWrites
		}
		if err := s.replay(e, stored, rows); err != nil {
			e.forget()
			// The cause is flattened, lest it be taken for a fault in the caller's input.
			return fmt.Errorf("%w: %s", ErrUnreadable, err.Error())
		}
	}
	e.confirmed = asked
	return nil
}

// readLog returns the state of an entry's log, and the rows that the entry lacks.
func (s *Store) readLog(ctx context.Context, tx *sql.Tx, e *entry) (stored logState, list []row, err error) {
	rows, err := bind(ctx, tx, s.db.read).QueryContext(ctx, e.id, e.log.epoch, e.log.head)
	if err != nil {
		return stored, nil, err
	}
	defer rows.Close()
	err = ErrNotFound
	for rows.Next() {
		var r row
		if err = rows.Scan(&stored.epoch, &stored.head, &r.seq, &r.version, &r.data); err != nil {
			return stored, nil, err
		}
		if r.seq.Valid {
			list = append(list, r)
		}
	}
	if failed := rows.Err(); failed != nil {
		err = failed
	}
	return stored, list, err
}

// replay applies the rows that take an entry to the stored state.
func (s *Store) replay(e *entry, stored logState, rows []row) (err error) {
	log := e.log
	if e.doc == nil || log.epoch != stored.epoch {
		log = logState{head: -1}
	}
	for _, r := range rows {
		if r.seq.V != log.head+1 {
			break
		}
		if r.seq.V == 0 {
			e.doc, err = s.load(r.data)
			log = newLog(stored.epoch, r.data)
		} else {
			err = e.doc.Apply(r.data)
			log = log.with(r.data)
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", r.seq.V, err)
		}
		if version := e.doc.Version().String(); version != r.version.V {
			return fmt.Errorf("row %d leads to version %.60s, not %.60s", r.seq.V, version, r.version.V)
		}
	}
	if log.head != stored.head || log.head < 0 {
		return fmt.Errorf("row %d is missing from a log that ends at row %d", log.head+1, stored.head)
	}
	e.advance(log)
	return checkComplete(e.doc)
}

// load opens a snapshot as a new replica, whatever id the options name: other
// processes open it with the same ones.
func (s *Store) load(snapshot []byte) (*text.Doc, error) {
	return text.Load(snapshot, append(slices.Clip(s.docOptions), text.WithReplica(rand.Uint64()))...)
}

// appendLog adds the edits made to an entry's document as one row, or returns errStale.
func (s *Store) appendLog(ctx context.Context, tx *sql.Tx, e *entry) (logState, error) {
	update, err := e.doc.ChangesSince(e.version)
	if err != nil {
		return logState{}, err
	}
	version := e.doc.Version().String()
	insert := func() error {
		return orNoRows(errStale)(bind(ctx, tx, s.db.append).ExecContext(ctx,
			e.id, e.log.epoch, e.log.head, version, time.Now().UnixMilli(), update))
	}
	if tx != nil {
		return e.log.with(update), insert()
	}
	return e.log.with(update), s.db.inTurn(ctx, insert)
}

// startLog replaces the log of a locked document with a snapshot.
func startLog(ctx context.Context, tx *sql.Tx, id string, version text.Version, snapshot []byte) (logState, error) {
	log := newLog(1+rand.Int64N(math.MaxInt64), snapshot)
	if _, err := tx.ExecContext(ctx, `UPDATE descant_documents SET epoch = $1, head = 0 WHERE id = $2`, log.epoch, id); err != nil {
		return log, err
	}
	if err := clearLog(ctx, tx, id); err != nil {
		return log, err
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO descant_log VALUES ($1, 0, $2, $3, $4)`, id, version.String(), time.Now().UnixMilli(), snapshot)
	return log, err
}

func clearLog(ctx context.Context, tx *sql.Tx, id string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM descant_log WHERE id = $1`, id)
	return err
}
