package text

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// MarshalBinary returns a file with the content, the history and the waiting
// updates. The replica id is no part of it.
func (d *Doc) MarshalBinary() ([]byte, error) {
	var w encoding.FileWriter
	w.Content(d.Delta())
	deleted := make([]byte, 0, int(d.seq.Next())-d.Len())
	for r := range d.seq.Runs(fugue.Start) {
		if r.Deletes > 0 && r.First != fugue.Start {
			deleted = append(deleted, d.log.Text.Slice(r.First, r.Len)...)
		}
	}
	w.Deleted(deleted)
	w.History(d.log.Snapshot(), d.log.Changes(slices.Collect(d.log.Outside(oplog.Past{}))))
	return w.Finish(d.waitingUpdates())
}

// Content returns the content of a file without decoding its history. It
// checks the checksum of the whole file, but unlike [Load] it takes the file's
// word that the history leads to this content.
func Content(file []byte, options ...Option) (delta.Delta, error) {
	var content delta.Delta
	f, err := encoding.OpenFile(file, defaults().with(options).limits.file())
	if err == nil {
		content, err = f.Content()
	}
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
	f, err := encoding.OpenFile(file, settings.limits.file())
	if err != nil {
		return nil, err
	}
	s, err := loadHistory(f, settings.limits)
	if err != nil {
		return nil, err
	}
	content, contentErr := f.Content()
	deleted, deletedErr := f.Deleted()
	waiting, waitingErr := f.Waiting()
	if err := cmp.Or(contentErr, deletedErr, waitingErr); err != nil {
		return nil, err
	}
	if !s.marks.Fits(s.seq, settings.limits.Size) {
		return nil, fmt.Errorf("%w: spelled out, the formatting would take more than Limits.Size", ErrLimit)
	}
	if !s.fillText(content.Text(), deleted) || s.log.CheckEmbeds(fugue.Start) != nil || !slices.Equal(s.present().content(), content) {
		return nil, fmt.Errorf("%w: the content disagrees with the history", ErrDamaged)
	}
	waitingSize := 0
	for _, change := range slices.Concat(waiting...) {
		waitingSize += change.Size()
	}
	if waitingSize > settings.limits.Waiting {
		return nil, settings.limits.tooMuchWaiting() // rather than drop what a higher limit would keep
	}
	d := newDoc(s, settings)
	d.inherit(waiting)
	return d, nil
}

// loadHistory returns the state that a file's history leads to, without its text.
func loadHistory(f encoding.FileReader, limits Limits) (state, error) {
	snapshot, changes, err := f.History()
	if err != nil {
		return state{}, err
	}
	log, order, err := restoreLog(snapshot, changes)
	if err != nil {
		// The cause is flattened: whatever it was, in a file it means damage.
		return state{}, fmt.Errorf("%w: the history is unsound: %s", ErrDamaged, err.Error())
	}
	if log.Size() > limits.file().Size {
		return state{}, limits.checkSize(log.Size())
	}
	return replay(log, order), nil
}

// restoreLog builds a log from a snapshot, if there is one, and the changes after it.
func restoreLog(snapshot *oplog.Snapshot, changes []oplog.Change) (log *oplog.Log, order []fugue.Run, err error) {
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
func replay(log *oplog.Log, order []fugue.Run) state {
	s := state{log: log, seq: fugue.New()}
	s.seq.Restore(order)
	for _, w := range log.Marks() {
		if w.Op < 0 {
			s.marks.Add(w.Mark, s.seq)
		}
	}
	for i, w := range log.Fields() {
		if w.Op < 0 {
			s.addField(i)
		}
	}
	s.play(0, fugue.Start)
	return s
}

// fillText gives a log its text, from a file's two texts in document order. It
// reports whether they fit.
func (s *state) fillText(visible, deleted string) bool {
	chars, shown := int(s.seq.Next()), int(s.seq.Size().Points)
	if oplog.RuneCount(visible) != shown || oplog.RuneCount(deleted) != chars-1-shown {
		return false
	}
	size := 1 + len(visible) + len(deleted)
	runs := func(yield func(fugue.Run, string) bool) {
		texts := [2]string{visible, deleted}
		for r := range s.seq.Runs(fugue.Start) {
			if r.First == fugue.Start {
				continue
			}
			from, n := &texts[min(r.Deletes, 1)], int(r.Len)
			if size > chars {
				n = oplog.RuneOffset(*from, n)
			}
			if !yield(r, (*from)[:n]) {
				return
			}
			*from = (*from)[n:]
		}
	}
	// A run's offset is its first number plus the extra bytes of the characters
	// numbered before it.
	var extra tally
	if size > chars {
		for r, text := range runs {
			if len(text) > int(r.Len) {
				extra = append(extra, count{r.Last() + 1, len(text) - int(r.Len)})
			}
		}
		extra = extra.sum()
	}
	all := make([]byte, size, size+size/16+64)
	for r, text := range runs {
		copy(all[int(r.First)+extra.at(r.First):], text)
	}
	s.log.Text.Reset(all)
	s.widen(fugue.Start)
	return true
}

// Fork returns a new replica with everything that d holds, and its rules and limits.
func (d *Doc) Fork(options ...Option) *Doc {
	fork := d.forkAt(d.log.Now(), options)
	fork.inherit(d.waitingUpdates())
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
	return newDoc(d.copyAt(past), d.offshoot(options))
}
