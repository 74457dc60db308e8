package text

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// MarshalBinary returns a file with the content, the history and the waiting
// updates. The replica id is no part of it.
func (d *Doc) MarshalBinary() ([]byte, error) {
	d.settle()
	var w encoding.FileWriter
	// The two halves change nothing that the other reads. The longer keeps this
	// core, since another takes 0.1 ms to wake and has none of the data at hand.
	longer, shorter := d.writeContent, d.writeHistory
	size, chars := d.log.Size(), int(d.seq.Next())
	if size/30 > chars {
		longer, shorter = shorter, longer
	}
	var other sync.WaitGroup
	if size > 128<<10 {
		other.Go(func() { shorter(&w) })
	} else {
		shorter(&w)
	}
	longer(&w)
	other.Wait()
	return w.Finish(d.waitingUpdates()), nil
}

func (s *state) writeContent(w *encoding.FileWriter) {
	v := s.present()
	content, visible := v.read(s.log.Text.Buffer(int(s.seq.Next())))
	w.Content(content, v.gather(visible, true))
}

func (s *state) writeHistory(w *encoding.FileWriter) {
	history := s.log.Export(s.log.Outside(oplog.Past{}))
	defer history.Release()
	w.History(s.log.Snapshot(), history.Changes)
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

var errDisagrees = fmt.Errorf("%w: the content disagrees with the history", ErrDamaged)

func load(file []byte, settings settings) (*Doc, error) {
	f, err := encoding.OpenFile(file, settings.limits.file())
	if err != nil {
		return nil, err
	}
	defer f.Close()
	s, err := loadHistory(f, settings.limits)
	if err != nil {
		return nil, err
	}
	content, visible, deleted, contentErr := f.Text()
	waiting, waitingErr := f.Waiting()
	if err := cmp.Or(contentErr, waitingErr); err != nil {
		return nil, err
	}
	if !s.marks.Fits(s.seq, settings.limits.Size) {
		return nil, fmt.Errorf("%w: spelled out, the formatting would take more than Limits.Size", ErrLimit)
	}
	if !s.log.Text.Scatter(s.seq, visible, deleted) || s.log.CheckEmbeds(fugue.Start) != nil || !s.shows(content, visible) {
		return nil, errDisagrees
	}
	s.widen(fugue.Start)
	waitingSize := 0
	for _, change := range slices.Concat(waiting...) {
		waitingSize += change.Size()
	}
	if waitingSize > settings.limits.Waiting {
		return nil, settings.limits.tooMuchWaiting() // rather than drop what a higher limit would keep
	}
	d, held := newDoc(s, settings), s.log.Len()
	if d.inherit(waiting); d.log.Len() > held {
		// It would make the document differ from what Content shows.
		return nil, fmt.Errorf("%w: a waiting update lacks nothing", ErrDamaged)
	}
	return d, nil
}

// loadHistory returns the state that a file's history leads to, without its text.
func loadHistory(f encoding.FileReader, limits Limits) (state, error) {
	snapshot, history, err := f.History()
	if err != nil {
		return state{}, err
	}
	defer history.Release()
	log, order, err := restoreLog(snapshot, history.Changes)
	if err != nil {
		// The cause is flattened: whatever it was, in a file it means damage.
		return state{}, fmt.Errorf("%w: the history is unsound: %s", ErrDamaged, err.Error())
	}
	// Replaying takes memory for each character, however few bytes claim them.
	if int(log.NextChar())-1 > f.TextSize() {
		return state{}, errDisagrees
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
	s.addWrites(0)
	s.play(0, fugue.Start)
	return s
}

// Fork returns a new replica with everything that d holds, and its rules and limits.
func (d *Doc) Fork(options ...Option) *Doc {
	d.settle()
	fork := d.forkAt(d.log.Now(), options)
	fork.inherit(d.waitingUpdates())
	return fork
}

// ForkAt returns a new replica that holds only the operations of a version.
func (d *Doc) ForkAt(v Version, options ...Option) (*Doc, error) {
	d.settle()
	past, err := d.resolve(v)
	if err != nil {
		return nil, err
	}
	return d.forkAt(past, options), nil
}

func (d *Doc) forkAt(past oplog.Past, options []Option) *Doc {
	return newDoc(d.copyAt(past), d.offshoot(options))
}
