//go:build unix

package e2e

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/cms/internal/testenv"
	"github.com/descant-text/descant/delta"
)

func TestCrashesOnSQLite(t *testing.T) {
	n := startNode(t, "--db", filepath.Join(t.TempDir(), "test.db"))
	writeThrough(t, []*node{n}, n.crash, n.crash, n.crash, n.crash)
}

func TestCrashesOnPostgres(t *testing.T) {
	db := startCluster(t)
	a, b := startNode(t, "--db", db.url), startNode(t, "--db", db.url)
	writeThrough(t, []*node{a, b}, a.crash, db.crash, b.crash, db.crash, a.crash)
}

// writeThrough has 50 writers add words to one document while the faults
// happen in turn, and checks that every acknowledged word is there once.
func writeThrough(t *testing.T, nodes []*node, faults ...func()) {
	const writers = 50
	expect(t, 201, "PUT", nodes[0].url("/docs/page"), "start", "Content-Type", "text/plain")
	var acknowledged, interrupted atomic.Int64
	var stop atomic.Bool
	words := make([][]string, writers)
	var wg sync.WaitGroup
	t.Cleanup(wg.Wait)
	for i := range writers {
		w := &writer{name: fmt.Sprint("w", i), nodes: nodes, turn: i / 2, interrupted: &interrupted}
		add := []func(context.Context, string) error{w.save, w.typeLive}[i%2]
		wg.Go(func() {
			for !stop.Load() {
				word := fmt.Sprintf("%sx%d", w.name, len(words[i]))
				if err := add(t.Context(), word); err != nil {
					t.Errorf("%s: %v", word, err)
					return
				}
				words[i] = append(words[i], word)
				acknowledged.Add(1)
			}
		})
	}
	for _, fault := range append(faults, func() { stop.Store(true) }) {
		enough := acknowledged.Load() + 2*writers
		testenv.Await(t, "more edits", func() bool { return acknowledged.Load() >= enough })
		fault()
	}
	wg.Wait()

	t.Logf("%d edits acknowledged, %d attempts interrupted", acknowledged.Load(), interrupted.Load())
	if interrupted.Load() == 0 {
		t.Error("the faults interrupted nothing")
	}
	want := slices.Sorted(slices.Values(append(slices.Concat(words...), "start")))
	for _, n := range nodes {
		n.crash() // so that the answer comes from the database
		got := strings.Fields(expect(t, 200, "GET", n.url("/docs/page"), "", "Accept", "text/plain").Body)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("(-want +got):\n%s", cmp.Diff(want, got))
		}
	}
}

// A writer sends the same request again, to the next node, until it is answered.
type writer struct {
	name        string
	nodes       []*node
	turn        int
	interrupted *atomic.Int64
}

var errRefused = errors.New("refused")

func statusError(status int, detail string) error {
	switch {
	case status >= 500:
		return errors.New(detail)
	case status >= 300:
		return fmt.Errorf("%w with %d: %s", errRefused, status, detail)
	}
	return nil
}

func (w *writer) persist(ctx context.Context, attempt func(page string) error) error {
	for {
		w.turn++
		err := attempt(w.nodes[w.turn%len(w.nodes)].url("/docs/page"))
		if err == nil || errors.Is(err, errRefused) || ctx.Err() != nil {
			return err
		}
		w.interrupted.Add(1)
		time.Sleep(50 * time.Millisecond)
	}
}

func (w *writer) request(ctx context.Context, method, query, body string) (response testenv.Response, err error) {
	err = w.persist(ctx, func(page string) error {
		if response, err = testenv.Send(ctx, method, page+query, body, "Accept", "text/plain", "Content-Type", "text/plain"); err != nil {
			return err
		}
		return statusError(response.Status, response.Body)
	})
	return response, err
}

func (w *writer) save(ctx context.Context, word string) error {
	page, err := w.request(ctx, "GET", "", "")
	if err == nil {
		_, err = w.request(ctx, "PUT", "?base="+page.Version(), page.Body+word+"\n")
	}
	return err
}

func (w *writer) typeLive(ctx context.Context, word string) error {
	page, err := w.request(ctx, "HEAD", "", "")
	if err != nil {
		return err
	}
	edit := testenv.Message{Type: "edit", Version: page.Version(), Delta: delta.Delta{{Insert: word + "\n"}}}
	return w.persist(ctx, func(page string) error {
		editor, err := testenv.Dial(ctx, page+"/live?session="+w.name+"&since="+edit.Version)
		if err != nil {
			return err
		}
		defer editor.CloseNow() //nolint:errcheck // the answer is in by then
		if err := editor.Send(ctx, edit); err != nil {
			return err
		}
		m, err := editor.Next(ctx, "ack")
		if m.Problem != nil {
			return statusError(m.Problem.Status, m.Problem.Detail)
		}
		return err
	})
}

// A cluster is a PostgreSQL server of one test's own, since that test crashes it.
type cluster struct {
	t             *testing.T
	bin, dir, url string
	owner         *syscall.Credential
}

func startCluster(t *testing.T) *cluster {
	c := &cluster{t: t, bin: testenv.Need(t, "DESCANT_POSTGRES_BIN", "the folder with PostgreSQL's initdb and pg_ctl")}
	var err error
	c.dir, err = os.MkdirTemp("", "descant-postgres") // t.TempDir is closed to other users
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(c.dir)) })
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		owner, err := user.Lookup("postgres")
		check(t, err)
		uid, _ := strconv.Atoi(owner.Uid)
		gid, _ := strconv.Atoi(owner.Gid)
		c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		check(t, os.Chown(c.dir, uid, gid))
	}
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	c.url = "postgres://descant@" + address + "/postgres?sslmode=disable"
	c.run("initdb", "-U", "descant", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
	c.run("pg_ctl", "start", "-l", "log", "-o", "-k '' -h "+host+" -p "+port)
	t.Cleanup(func() { c.run("pg_ctl", "stop", "-m", "immediate") })
	return c
}

func (c *cluster) run(program string, args ...string) {
	cmd := exec.Command(filepath.Join(c.bin, program), append(args, "-D", "data")...)
	cmd.Dir, cmd.SysProcAttr = c.dir, &syscall.SysProcAttr{Credential: c.owner}
	if output, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// crash stops the server with no checkpoint, and starts it into recovery.
func (c *cluster) crash() { c.run("pg_ctl", "restart", "-m", "immediate", "-l", "log") }
