package text

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// MarshalBinary returns a file with the content, the history and the waiting
// updates. The replica id is no part of it.
func (d *Doc) MarshalBinary() ([]byte, error) {
	f := encoding.File{
		Content:  d.Delta(),
		Deleted:  make([]byte, 0, int(d.seq.Next())-d.Len()),
		Snapshot: d.log.Snapshot(),
		Changes:  d.log.Changes(slices.Collect(d.log.Outside(oplog.Past{}))),
		Waiting:  d.waiting.Changes(),
	}
	for r := range d.seq.Runs(fugue.Start) {
		if r.Deletes > 0 && r.First != fugue.Start {
			f.Deleted = append(f.Deleted, d.log.Text.Slice(r.First, r.Len)...)
		}
	}
	return encoding.EncodeFile(&f)
}

// Content returns the content of a file without decoding its history. It
// checks the checksum of the whole file, but unlike [Load] it takes the file's
// word that the history leads to this content.
func Content(file []byte, options ...Option) (delta.Delta, error) {
	content, err := encoding.DecodeContent(file, defaults().with(options).limits.decoding())
	if err != nil {
		return nil, fmt.Errorf("read file: %w", err)
	}
	return content, nil
}

// Load opens a file as a new replica.
func Load(file []byte, options ...Option) (*Doc, error) {
	d, err := load(file, defaults().with(options))
	if err != nil {
		return nil, fmt.Errorf("load file: %w", err)
	}
	return d, nil
}

func load(file []byte, settings settings) (*Doc, error) {
	f, err := encoding.DecodeFile(file, settings.limits.decoding())
	if err != nil {
		return nil, err
	}
	log, order, err := restoreLog(f.Snapshot, f.Changes)
	if err != nil {
		// The cause is flattened: whatever it was, in a file it means damage.
		return nil, fmt.Errorf("%w: the history is unsound: %s", ErrDamaged, err.Error())
	}
	visible, deleted := f.Content.Text(), string(f.Deleted)
	if chars := utf8.RuneCountInString(visible) + utf8.RuneCountInString(deleted); chars != int(log.NextChar())-1 {
		return nil, fmt.Errorf("%w: the text is not as long as the history says", ErrDamaged)
	}
	if err := settings.limits.checkSize(log.Size() + len(visible) + len(deleted)); err != nil {
		return nil, err
	}
	s := replay(log, order)
	if !s.fillText(visible, deleted) || log.CheckEmbeds(fugue.Start) != nil || !slices.Equal(s.present().content(), f.Content) {
		return nil, fmt.Errorf("%w: the content disagrees with the history", ErrDamaged)
	}
	d := newDoc(s, settings)
	return d, d.receive(f.Waiting)
}

// restoreLog builds a log from a snapshot, if there is one, and the changes after it.
func restoreLog(snapshot *oplog.Snapshot, changes []oplog.Change) (log *oplog.Log, order []oplog.Placement, err error) {
	if snapshot == nil {
		log = oplog.New()
	} else {
		n := len(snapshot.Stragglers)
		if log, order, err = oplog.Restore(snapshot, changes[:n]); err != nil {
			return nil, nil, err
		}
		changes = changes[n:]
	}
	log.Grow(changes)
	for i := range changes {
		if err := log.Append(&changes[i]); err != nil {
			return nil, nil, err
		}
	}
	return log, order, nil
}

// replay builds the state that follows from a log, whose snapshot has the given order.
func replay(log *oplog.Log, order []oplog.Placement) state {
	s := state{log: log, seq: fugue.New()}
	for _, p := range order {
		if s.seq.Append(p.First, int(p.Len)); p.Deleted {
			s.seq.Delete(p.First, int(p.Len))
		}
	}
	for _, w := range log.Marks() {
		if w.Op < 0 {
			s.marks.Add(w.Mark, s.seq)
		}
	}
	for _, w := range log.Fields() {
		if w.Op < 0 {
			s.fields = withField(s.fields, w.Mark)
		}
	}
	s.play(0, fugue.Start)
	return s
}

// fillText gives a log its text, from a file's two texts in document order. It
// reports whether they fit.
func (s *state) fillText(visible, deleted string) bool {
	// A run's offset is its first number plus the extra bytes of earlier
	// characters, so a first pass finds the runs that have such bytes.
	var extra tally
	each := func(f func(r fugue.Run, text string)) bool {
		texts := [2]string{visible, deleted}
		for r := range s.seq.Runs(fugue.Start) {
			if r.First != fugue.Start {
				from := &texts[min(r.Deletes, 1)]
				size := oplog.RuneOffset(*from, int(r.Len))
				f(r, (*from)[:size])
				*from = (*from)[size:]
			}
		}
		return texts == [2]string{}
	}
	size := 1 + len(visible) + len(deleted)
	if size > int(s.seq.Next()) && !each(func(r fugue.Run, text string) {
		if len(text) > int(r.Len) {
			extra = append(extra, count{r.Last() + 1, len(text) - int(r.Len)})
		}
	}) {
		return false
	}
	extra = extra.sum()
	all := make([]byte, size, size+size/16)
	if !each(func(r fugue.Run, text string) { copy(all[int(r.First)+extra.at(r.First):], text) }) {
		return false
	}
	s.log.Text.Reset(all)
	s.widen(fugue.Start)
	return true
}

// Fork returns a new replica with everything that d holds, and its rules and limits.
func (d *Doc) Fork(options ...Option) *Doc {
	fork := d.forkAt(d.log.Now(), options)
	for _, c := range d.waiting.Changes() {
		fork.waiting.Add(&c, fork.log)
	}
	return fork
}

// ForkAt returns a new replica that holds only the operations of a version.
func (d *Doc) ForkAt(v Version, options ...Option) (*Doc, error) {
	_, past, err := d.resolve(v)
	if err != nil {
		return nil, err
	}
	return d.forkAt(past, options), nil
}

func (d *Doc) forkAt(past oplog.Past, options []Option) *Doc {
	return newDoc(d.rebuild(d.log.Cut(), past), d.offshoot(options))
}
