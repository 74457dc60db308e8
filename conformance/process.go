package conformance

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/descant-text/descant/conformance/engine"
)

// ErrEngineStopped reports an engine's process that has ended, has not answered
// in time or has written something that is not a reply.
var ErrEngineStopped = errors.New("engine stopped")

// maxReply bounds one line from an engine, in bytes.
const maxReply = 256 << 20

// A Process is an engine in another program. It gets one JSON request a line on
// its standard input, and answers each with one line on its standard output.
type Process struct {
	name    string
	timeout time.Duration
	docs    atomic.Int64
	ctx     context.Context // ends, with the cause, when the process is given up
	stop    context.CancelCauseFunc

	mu      sync.Mutex // one request at a time
	cmd     *exec.Cmd
	in      io.WriteCloser
	replies *bufio.Scanner
}

type request struct {
	Call    string                 `json:"call"`
	Doc     int64                  `json:"doc,omitempty"`
	Replica *uint64                `json:"replica,omitempty"`
	Rules   map[string]engine.Rule `json:"rules,omitempty"`
	Edit    json.RawMessage        `json:"edit,omitempty"`
	Data    []byte                 `json:"data,omitzero"`
}

type reply struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
	engine.State
	Error       string `json:"error"`
	Unsupported string `json:"unsupported"`
}

// Start runs cmd, whose standard input and output must not be set, as an
// engine. It is given up when ctx ends or an answer takes longer than timeout.
func Start(ctx context.Context, cmd *exec.Cmd, timeout time.Duration) (*Process, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.WaitDelay = time.Second // its own children may keep its standard error open
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{timeout: timeout, cmd: cmd, in: in, replies: bufio.NewScanner(out)}
	p.replies.Buffer(nil, maxReply)
	p.ctx, p.stop = context.WithCancelCause(ctx)
	context.AfterFunc(p.ctx, func() {
		// Closing the pipes frees a call that waits on them.
		_, _, _ = in.Close(), out.Close(), cmd.Process.Kill()
	})
	hello, err := p.call(request{Call: "hello"})
	if p.name = hello.Name; err == nil && p.name == "" {
		err = errors.New(`the answer to "hello" has no "name"`)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Close ends the process's input, and waits for it to exit.
func (p *Process) Close() error {
	defer p.stop(nil)
	defer p.watch().Stop()
	_ = p.in.Close() // it is closed already if the process was given up
	if err := p.cmd.Wait(); p.ctx.Err() == nil {
		return err
	}
	return nil
}

// watch gives the process up unless the timer is stopped in time.
func (p *Process) watch() *time.Timer {
	return time.AfterFunc(p.timeout, func() { p.stop(fmt.Errorf("no answer in %v", p.timeout)) })
}

func (p *Process) call(req request) (reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r, err := p.exchange(req)
	switch {
	case err != nil:
		p.stop(fmt.Errorf("asked to %q: %w", req.Call, err))
		return r, fmt.Errorf("%w: %w", ErrEngineStopped, context.Cause(p.ctx))
	case r.Unsupported != "":
		return r, fmt.Errorf("%w: %s", errors.ErrUnsupported, r.Unsupported)
	case r.Error != "":
		return r, errors.New(r.Error)
	}
	return r, nil
}

func (p *Process) exchange(req request) (r reply, err error) {
	if err := p.ctx.Err(); err != nil {
		return r, err
	}
	defer p.watch().Stop()
	if err := json.NewEncoder(p.in).Encode(req); err != nil {
		return r, fmt.Errorf("it has exited or closed its input: %w", err)
	}
	if !p.replies.Scan() {
		return r, cmp.Or(p.replies.Err(), errors.New("it has exited or closed its output"))
	}
	if err := json.Unmarshal(p.replies.Bytes(), &r); err != nil {
		return r, fmt.Errorf("it wrote %.80q, which is not a reply: %w", p.replies.Bytes(), err)
	}
	return r, nil
}

// Name returns the name that the process gave.
func (p *Process) Name() string { return p.name }

// Open implements [engine.Engine].
func (p *Process) Open(config engine.Config, file []byte) (engine.Replica, error) {
	r := remoteReplica{p, p.docs.Add(1)}
	_, err := p.call(request{Call: "open", Doc: r.doc, Replica: &config.ID, Rules: config.Rules, Data: file})
	return r, err
}

type remoteReplica struct {
	process *Process
	doc     int64
}

func (r remoteReplica) call(name string, data []byte) (reply, error) {
	return r.process.call(request{Call: name, Doc: r.doc, Data: data})
}

func (r remoteReplica) Edit(e engine.Edit) ([]byte, error) {
	members, _ := editMembers(&e)
	edit, err := marshalMembers(members)
	if err != nil {
		return nil, err
	}
	answer, err := r.process.call(request{Call: "edit", Doc: r.doc, Edit: edit})
	return answer.Data, err
}

func (r remoteReplica) Apply(update []byte) error {
	_, err := r.call("apply", update)
	return err
}

func (r remoteReplica) Read() (engine.State, error) {
	answer, err := r.call("read", nil)
	return answer.State, err
}

func (r remoteReplica) Save() ([]byte, error) {
	answer, err := r.call("save", nil)
	return answer.Data, err
}

func (r remoteReplica) Merge(file []byte) error {
	_, err := r.call("merge", file)
	return err
}

// Close leaves a stopped process for the next call to report.
func (r remoteReplica) Close() { _, _ = r.call("close", nil) }
