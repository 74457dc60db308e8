package main

import (
	"errors"
	"runtime"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus/replay"
	"github.com/descant-text/descant/internal/memory"
	"github.com/descant-text/descant/text"
)

// A descantRun does for Descant what peers/run.mjs does for a peer.
type descantRun struct {
	job
	results []result
	err     error // the first failure, after which nothing more is measured
}

// A reading gives a row's content. It is called when the clock has stopped.
type reading func() (delta.Delta, error)

func runDescant(j job) ([]result, error) {
	r := &descantRun{job: j}
	switch j.Kind {
	case plain:
		r.files("replay")
		r.heap()
	case concurrent:
		r.files("sync")
	case marked:
		r.marks()
	case keystrokes:
		r.keystrokes()
	}
	return r.results, r.err
}

// time measures work, with prepare before each round and read after the last.
func (r *descantRun) time(row string, prepare, work func() error, read reading) {
	if !r.wants(row) || r.err != nil {
		return
	}
	var times samples
	r.err = r.budget.repeat(func() error {
		if prepare != nil {
			if err := prepare(); err != nil {
				return err
			}
		}
		return times.time(work)
	})
	r.record(row, times, read)
}

func (r *descantRun) record(row string, values samples, read reading) {
	if !r.wants(row) || r.err != nil {
		return
	}
	var content delta.Delta
	content, r.err = read()
	r.results = append(r.results, result{Row: row, Samples: values, Content: content})
}

// A subject is the document being measured, and what was last made of it.
type subject struct {
	*script
	doc     *text.Doc
	file    []byte
	content delta.Delta
}

// play replays the script on a new document, and reads its text.
func (s *subject) play() (err error) {
	s.doc = text.New()
	switch s.Kind {
	case concurrent:
		var replicas []*text.Doc
		if replicas, err = replay.Turns(s.Agents, s.Turns); err == nil {
			s.doc = replicas[0]
		}
	case marked:
		err = playSteps(s.doc, s.Steps)
	default:
		err = replay.Patches(s.doc, s.patches...)
	}
	s.readText()
	return err
}

func playSteps(doc *text.Doc, steps []step) (err error) {
	for i := 0; i < len(steps) && err == nil; i++ {
		switch s := &steps[i]; {
		case s.Key == "":
			err = replay.Patches(doc, s.Patch)
		case s.Value == nil:
			err = doc.Unmark(s.At, s.At+s.Length, s.Key)
		default:
			err = doc.Mark(s.At, s.At+s.Length, s.Key, s.Value)
		}
	}
	return err
}

func (s *subject) readText() { s.content = delta.Delta{{Insert: s.doc.String()}} }

func (s *subject) save() (err error) {
	s.file, err = s.doc.MarshalBinary()
	return err
}

func (s *subject) readFile() (err error) {
	s.content, err = text.Content(s.file)
	return err
}

func (s *subject) lastRead() (delta.Delta, error) { return s.content, nil }

func (s *subject) current() (delta.Delta, error) { return s.doc.Delta(), nil }

func (s *subject) reloaded() (delta.Delta, error) {
	doc, err := text.Load(s.file)
	if err != nil {
		return nil, err
	}
	return doc.Delta(), nil
}

func (r *descantRun) files(replayRow string) {
	s := &subject{script: r.script}
	r.err = errors.Join(s.play(), s.save())
	update, err := s.doc.ChangesSince(text.Version{})
	r.err = errors.Join(r.err, err)

	r.time(replayRow, nil, s.play, s.lastRead)
	r.time("write", s.play, s.save, s.reloaded)
	r.record("size", samples{float64(len(s.file))}, s.reloaded)
	r.time("read", nil, func() error {
		err := s.readFile()
		s.content = delta.Delta{{Insert: s.content.Text()}}
		return err
	}, s.lastRead)
	r.time("edit", nil, func() (err error) {
		if s.doc, err = text.Load(s.file); err != nil {
			return err
		}
		return s.doc.Insert(s.cursor, firstEdit)
	}, s.current)
	r.time("apply", nil, func() error {
		s.doc = text.New()
		err := s.doc.Apply(update)
		s.readText()
		return err
	}, s.lastRead)
}

func (r *descantRun) heap() {
	if !r.wants("heap") {
		return
	}
	s := &subject{script: r.script}
	before := memory.Live()
	r.err = errors.Join(r.err, s.play())
	s.content = nil
	r.record("heap", samples{float64(memory.Live() - before)}, s.current)
	runtime.KeepAlive(s)
}

func (r *descantRun) marks() {
	s := &subject{script: r.script}
	r.err = errors.Join(s.play(), s.save())

	r.time("marks-replay", nil, s.play, s.current)
	r.time("marks-read", nil, s.readFile, s.lastRead)
	r.record("marks-size", samples{float64(len(s.file))}, s.reloaded)
	// An edit that changes nothing leaves no answer cached.
	touch := func() error { return errors.Join(s.doc.Insert(0, firstEdit), s.doc.Delete(0, len(firstEdit))) }
	r.time("marks-delta", touch, func() error {
		s.content = s.doc.Delta()
		return nil
	}, s.lastRead)
}

func (r *descantRun) keystrokes() {
	receiver := &subject{script: r.script}
	var bytes, count int
	relay := func() error {
		sender := text.New()
		receiver.doc = text.New()
		for _, p := range r.patches {
			update, err := replay.Update(sender, p)
			if err := errors.Join(err, receiver.doc.Apply(update)); err != nil {
				return err
			}
			if p.Delete+delta.Units(p.Insert) == 1 {
				bytes, count = bytes+len(update), count+1
			}
		}
		receiver.readText()
		return nil
	}
	r.err = relay()
	r.record("keys-size", samples{float64(bytes) / float64(max(count, 1))}, receiver.lastRead)
	r.time("keys", nil, relay, receiver.lastRead)
}
