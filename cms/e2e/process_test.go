//go:build unix

package e2e

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/descant-text/descant/cms/internal/testenv"
)

// programs builds the command and the example, once, and returns their folder.
var programs = sync.OnceValues(func() (string, error) {
	output, err := exec.Command("go", "build", "-o", scratch, "../../cmd/descant", "../../examples/backend").CombinedOutput()
	if err != nil {
		err = errors.New(string(output))
	}
	return scratch, err
})

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "descant-e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// command prepares a program, which is killed when the test ends.
func command(t *testing.T, name string, args ...string) *exec.Cmd {
	dir, err := programs()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), filepath.Join(dir, name), args...)
	cmd.Dir, cmd.Env = t.TempDir(), []string{}
	t.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

// A node is a process of `descant serve`.
type node struct {
	t    *testing.T
	args []string
	cmd  *exec.Cmd
	root atomic.Value // its URL, which changes with each start
}

func startNode(t *testing.T, args ...string) *node {
	n := &node{t: t, args: append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)}
	n.start()
	return n
}

func (n *node) start() {
	n.cmd = command(n.t, "descant", n.args...)
	stderr, err := n.cmd.StderrPipe()
	check(n.t, err)
	check(n.t, n.cmd.Start())
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	root, ok := strings.CutPrefix(strings.TrimSpace(line), "descant: serving on ")
	if !ok {
		n.t.Fatalf("the server said %q", line)
	}
	n.root.Store(root)
	go io.Copy(io.Discard, stderr) //nolint:errcheck // it ends with the process
}

func (n *node) url(path string) string { return n.root.Load().(string) + path }

func (n *node) crash() {
	check(n.t, n.cmd.Process.Signal(syscall.SIGKILL))
	_ = n.cmd.Wait()
	n.start()
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func TestServeStopsCleanlyAndKeepsItsFile(t *testing.T) {
	first := startNode(t)
	expect(t, 201, "PUT", first.url("/docs/page"), "kept", "Content-Type", "text/plain")
	editor, err := testenv.Dial(t.Context(), first.url("/docs/page/live?session=a"))
	check(t, err)
	_, err = editor.Next(t.Context(), "change")
	check(t, err)

	check(t, first.cmd.Process.Signal(syscall.SIGTERM))
	if m, err := editor.Next(t.Context(), "error"); err != nil || m.Problem.Status != 503 {
		t.Errorf("the editor got %+v, %v", m, err)
	}
	_ = editor.CloseNow()
	check(t, first.cmd.Wait())

	second := startNode(t, "--db", filepath.Join(first.cmd.Dir, "descant.db"), "--token", "secret")
	expect(t, 401, "GET", second.url("/docs/page"), "")
	if got := expect(t, 200, "GET", second.url("/docs/page"), "", "Authorization", "Bearer secret").Body; got != "<p>kept</p>\n" {
		t.Errorf("got %q", got)
	}
}

func TestServeRefusesBadFlags(t *testing.T) {
	for flag, want := range map[string]string{
		"--addr=:0":           "needs a token",
		"--addr=0.0.0.0:0":    "needs a token",
		"--quill=.":           "npm install quill@2",
		"--db=mysql:///cms":   "postgres://",
		"--db=absent/file.db": "--db",
	} {
		cmd := command(t, "descant", "serve", "--addr=127.0.0.1:0", flag)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), want) {
			t.Errorf("%s: %v: %s", flag, cmd.ProcessState, output)
		}
	}
}

func TestExampleBackend(t *testing.T) {
	address := freeAddress(t)
	cmd := command(t, "backend")
	cmd.Env = []string{"ADDR=" + address, "PASSWORD=secret"}
	check(t, cmd.Start())
	page := "http://" + address + "/cms/docs/intro"
	testenv.Await(t, "the example to listen", func() bool {
		_, err := testenv.Send(context.Background(), "GET", page, "")
		return err == nil
	})
	login := []string{"Content-Type", "text/markdown", "Authorization", "Basic ZWRpdG9yOnNlY3JldA=="}
	expect(t, 401, "PUT", page, "x", login[:2]...)
	base := expect(t, 201, "PUT", page, "Opens at 9.\n\nEntry is free.", login...).Version()
	expect(t, 200, "PUT", page+"?base="+base, "Opens at 10.\n\nEntry is free.", login...)
	expect(t, 200, "PUT", page+"?base="+base, "Opens at 9.\n\nEntry is **free**.", login...)
	expect(t, 401, "GET", page+"?version="+base, "")
	if got := expect(t, 200, "GET", page, "").Body; got != "<p>Opens at 10.</p>\n<p>Entry is <strong>free</strong>.</p>\n" {
		t.Errorf("got %q", got)
	}
}
