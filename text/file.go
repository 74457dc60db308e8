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
	type source struct{ offset, size int32 }
	// sources lists the runs; byChar gives the number of the one that starts at a character.
	var sources []source
	var lengths []int32
	byChar := make([]int32, s.seq.Next())
	all := visible + deleted
	offsets, ends := [2]int{0, len(visible)}, [2]int{len(visible), len(all)}
	for r := range s.seq.Runs(fugue.Start) {
		if r.First == fugue.Start {
			continue
		}
		which := min(r.Deletes, 1)
		size := oplog.RuneOffset(all[offsets[which]:ends[which]], int(r.Len))
		byChar[r.First] = int32(len(sources))
		sources, lengths = append(sources, source{int32(offsets[which]), int32(size)}), append(lengths, r.Len)
		offsets[which] += size
	}
	if offsets != ends {
		return false
	}
	text := make([]byte, 1, 1+len(all)+len(all)/16)
	for c := fugue.Start + 1; c < s.seq.Next(); c += fugue.Char(lengths[byChar[c]]) {
		from := sources[byChar[c]]
		text = append(text, all[from.offset:from.offset+from.size]...)
	}
	s.log.Text.Reset(text)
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
