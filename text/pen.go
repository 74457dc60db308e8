package text

import (
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// A pen holds a burst of typing, or of backspacing, that the log and the
// sequence do not show yet. They take a burst as fast as a single key.
//
// So every exported method of a Doc starts by settling, unless it needs no more
// than the length.
type pen struct {
	// keystrokes is how many bytes may be typed, or characters deleted, with no
	// draft and no check of the limits. It does not allow for the burst.
	keystrokes int

	// The burst has moved the caret from start: forwards by typing, or backwards.
	start, caret int
	typed        []byte // with room for what may be added to it
}

// liftPen sends the next edit the long way. The pen must be settled.
func (p *pen) liftPen() { p.keystrokes = 0 }

// lowerPen lets the edits after one of d's own go the short way, unless something
// must hear of each, or the next must carry new metadata.
func (d *Doc) lowerPen() {
	if len(d.observers) == 0 && d.undo == nil && !d.waiting.Awaits(d.replica) && !d.unsigned {
		d.keystrokes = (d.limits.Size - d.log.Size()) / oplog.EditSize(1, 1)
	}
}

// settle records the burst, if there is one.
func (d *Doc) settle() {
	if d.caret != d.start {
		d.recordBurst()
	}
}

func (d *Doc) recordBurst() {
	if n := d.caret - d.start; n > 0 {
		left := d.charBefore(d.start)
		d.log.Insert(oplog.Insert, left, int32(n))
		d.log.Text.Append(d.typed, n)
		if d.seq.Insert(left, n); n < len(d.typed) {
			d.widen(d.seq.Next() - fugue.Char(n))
		}
		d.keystrokes, d.start = d.keystrokes-len(d.typed), d.caret
		d.typed = d.typed[:0:0]
		return
	}
	d.keystrokes -= d.start - d.caret
	for d.start > d.caret {
		last, n := d.seq.DeleteBefore(d.start, d.start-d.caret)
		d.log.Delete(oplog.Backspace, last, n)
		d.start -= int(n)
	}
}
