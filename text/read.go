package text

import (
	"slices"
	"sync"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/internal/oplog"
)

// buffer returns room for the visible text of the present.
func (s *state) buffer() []byte { return s.log.Text.Buffer(int(s.seq.Size().Points)) }

// gather appends the text that the view shows, or else what it hides.
func (v *view) gather(text []byte, hidden bool) []byte {
	for _, runs := range v.runs(hidden) {
		text = v.log.Text.Gather(text, runs)
	}
	return text
}

// content returns the view as a Delta, whose inserts share one string.
func (v *view) content() delta.Delta {
	content, _ := v.read(v.buffer())
	return content
}

// read is content with an empty buffer for its text, which it returns too.
func (v *view) read(text []byte) (delta.Delta, []byte) {
	o := newOutline()
	defer o.release()
	for b, runs := range v.runs(false) {
		text = v.log.Text.Gather(text, runs)
		o.add(v, b, runs)
	}
	stretches, rest := o.finish(), oplog.NewCutter(grow.Finish(text))
	content := make(delta.Delta, len(stretches))
	for i := range stretches {
		stretches[i].fill(&content[i], &rest)
	}
	return content, text
}

// shows reports whether the present has some content, given that it has its text.
func (s *state) shows(content delta.Delta, text string) bool {
	v := s.present()
	o := newOutline()
	defer o.release()
	if s.marks.Len() == 0 && !s.log.HasEmbeds() {
		o.open.chars = int(s.seq.Size().Points)
	} else {
		for b, runs := range v.runs(false) {
			o.add(v, b, runs)
		}
	}
	rest := oplog.NewCutter(text)
	return slices.EqualFunc(o.finish(), content, func(s stretch, want delta.Op) bool {
		var op delta.Op
		s.fill(&op, &rest)
		return op == want
	})
}

// An outline is content without its text: the longest stretches of one format.
type outline struct {
	stretches []stretch
	open      stretch // the text after those
	lease     grow.Lease
}

// A stretch is one op of an outline.
type stretch struct {
	chars  int
	format delta.Attributes
	embed  *delta.Embed
}

// How many stretches there will be is anyone's guess, so their list is used again.
var outlines = sync.Pool{New: func() any { return new(outline) }}

func newOutline() *outline { return outlines.Get().(*outline) }

func (o *outline) release() {
	if o.lease.Renew(len(o.stretches), cap(o.stretches)) {
		clear(o.stretches)
		o.stretches, o.open = o.stretches[:0], stretch{}
		outlines.Put(o)
	}
}

// add takes the visible runs of the next block.
func (o *outline) add(v *view, b fugue.Block, runs []fugue.Run) {
	cover, label := v.reader.BlockCover(b), fugue.Label(-1)
	for i := range runs {
		r := &runs[i]
		if r.Label != label {
			label = r.Label
			if format := v.reader.Format(cover, label); format != o.open.format {
				o.finish()
				o.open.format = format
			}
		}
		if v.log.HasEmbeds() {
			o.addParts(v.log, *r)
		} else {
			o.open.chars += int(r.Len)
		}
	}
}

func (o *outline) addParts(log *oplog.Log, r fugue.Run) {
	for part, embed := range log.Parts(r) {
		if embed == nil {
			o.open.chars += int(part.Len)
		} else {
			o.stretches = append(o.finish(), stretch{1, o.open.format, embed})
		}
	}
}

// finish ends the open stretch, and returns them all.
func (o *outline) finish() []stretch {
	if o.open.chars > 0 {
		o.stretches = append(o.stretches, o.open)
		o.open.chars = 0
	}
	return o.stretches
}

// fill makes a zero op the stretch, with the next of a text.
func (s *stretch) fill(op *delta.Op, text *oplog.Cutter[string]) {
	if insert := text.Cut(s.chars); s.embed == nil {
		op.Insert = insert
	} else {
		op.Embed = *s.embed
	}
	op.Attributes = s.format
}
