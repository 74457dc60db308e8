package conformance

import (
	"errors"
	"fmt"
	"slices"

	"github.com/descant-text/descant/conformance/engine"
)

// A history is a case's steps as one engine played them.
type history struct {
	engine  engine.Engine
	rules   map[string]engine.Rule
	authors map[uint64]*author
	updates []*update // in the order of their making, so each after its past
	start   []*update // what every author begins with
	moments []moment  // one for each step taken
}

// A moment is the acting replica just after a step.
type moment struct {
	engine.State
	held []*update
}

// An update is one edit on its way to other replicas.
type update struct {
	step int // counted from 1; 0 is the initial text
	data []byte
	past []*update // what its author held
}

// An author is a replica that takes steps.
type author struct {
	engine.Replica
	held []*update // in the order of arrival
}

// play runs the steps of a case. The history needs closing even after an error.
func play(e engine.Engine, c Case) (*history, error) {
	h := &history{engine: e, rules: c.Rules, authors: map[uint64]*author{}}
	if c.Initial != "" {
		first, err := h.author(0)
		if err == nil {
			err = h.edit(first, 0, engine.Edit{Op: engine.Insert, Text: c.Initial})
		}
		if err != nil {
			return h, fmt.Errorf(`"initial": %w`, err)
		}
		h.start = slices.Clone(h.updates)
	}
	for i, step := range c.Steps {
		if err := h.take(step); err != nil {
			return h, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return h, nil
}

func (h *history) take(step Step) error {
	a, err := h.author(step.Replica)
	switch {
	case err != nil:
	case step.Op == Pull:
		var peer *author
		if peer, err = h.author(step.Peer); err == nil {
			err = a.receive(peer.held)
		}
	case step.Refused:
		err = a.refuse(step.Edit)
	default:
		err = h.edit(a, len(h.moments)+1, step.Edit)
	}
	if err != nil {
		return err
	}
	state, err := a.Read()
	h.moments = append(h.moments, moment{state, slices.Clip(a.held)})
	return err
}

// author returns the replica with an id, which it opens on first use.
func (h *history) author(id uint64) (*author, error) {
	if a, ok := h.authors[id]; ok {
		return a, nil
	}
	replica, err := h.engine.Open(engine.Config{ID: id, Rules: h.rules}, nil)
	if err != nil {
		return nil, err
	}
	a := &author{Replica: replica}
	h.authors[id] = a
	return a, a.receive(h.start)
}

func (h *history) edit(a *author, step int, edit engine.Edit) error {
	data, err := a.Edit(edit)
	if err != nil {
		return err
	}
	u := &update{step, data, slices.Clip(a.held)}
	h.updates, a.held = append(h.updates, u), append(a.held, u)
	return nil
}

// receive applies the updates that a lacks, and no others.
func (a *author) receive(updates []*update) error {
	for _, u := range updates {
		if !slices.Contains(a.held, u) {
			if err := a.Apply(u.data); err != nil {
				return err
			}
			a.held = append(a.held, u)
		}
	}
	return nil
}

func (a *author) refuse(edit engine.Edit) error {
	before, err := a.Read()
	if err != nil {
		return err
	}
	switch _, err := a.Edit(edit); {
	case err == nil:
		return errors.New(`"refused": the edit was accepted`)
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, ErrEngineStopped):
		return err
	}
	after, err := a.Read()
	if err == nil && !after.Same(before) {
		err = fmt.Errorf(`"refused": the edit failed, yet left %s`, after.Content)
	}
	return err
}

// reader opens a replica, under an id that no author has, and gives it updates.
func (h *history) reader(file []byte, updates []*update) (engine.Replica, error) {
	id := uint64(1)
	for h.authors[id] != nil {
		id++
	}
	replica, err := h.engine.Open(engine.Config{ID: id, Rules: h.rules}, file)
	if err != nil {
		return nil, err
	}
	for _, u := range updates {
		if err := replica.Apply(u.data); err != nil {
			replica.Close()
			return nil, fmt.Errorf("update %d: %w", u.step, err)
		}
	}
	return replica, nil
}

// read returns what a new replica shows, given a file or nil, and then updates.
func (h *history) read(file []byte, updates []*update) (engine.State, error) {
	replica, err := h.reader(file, updates)
	if err != nil {
		return engine.State{}, err
	}
	defer replica.Close()
	return replica.Read()
}

// save returns the file of a new replica that gets updates and then merges files.
func (h *history) save(updates []*update, files ...[]byte) ([]byte, error) {
	replica, err := h.reader(nil, updates)
	if err != nil {
		return nil, err
	}
	defer replica.Close()
	for _, file := range files {
		if err := replica.Merge(file); err != nil {
			return nil, err
		}
	}
	return replica.Save()
}

// withPast returns the given updates and all that they depend on, each after its past.
func (h *history) withPast(updates ...*update) []*update {
	needed := map[*update]bool{}
	for _, u := range updates {
		needed[u] = true
		for _, earlier := range u.past {
			needed[earlier] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(h.updates), func(u *update) bool { return !needed[u] })
}

func (h *history) close() {
	for _, a := range h.authors {
		a.Close()
	}
}
