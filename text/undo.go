package text

import (
	"slices"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// An UndoStack undoes and redoes the edits made through one [Doc], and leaves
// those of other replicas alone. Undoing is an edit like any other, and merges
// like one.
//
// Each editing call is one step, except that characters typed or deleted one
// by one at one place make a step together, until [Doc.Begin] is called.
type UndoStack struct {
	doc          *Doc
	undos, redos []step
	copies       copies

	open      oplog.Stretch // the step that may still grow, if not empty
	keystroke bool          // the open step is of single characters
	grouping  bool
	replaying bool
}

type step struct {
	inverse
	first oplog.ID
}

// UndoStack returns the document's undo stack. It records edits from the first
// call on, and is no part of the file.
func (d *Doc) UndoStack() *UndoStack {
	d.settle()
	if d.undo == nil {
		d.undo = &UndoStack{doc: d, copies: copies{}}
		d.liftPen()
	}
	return d.undo
}

// Group makes one step of the edits that f makes, and returns its error.
func (u *UndoStack) Group(f func() error) error {
	if u.grouping {
		return f()
	}
	u.endStep()
	u.grouping = true
	defer func() {
		u.grouping = false
		u.endStep()
	}()
	return f()
}

// Undo takes back the latest step that still has any effect, and reports
// whether there was one.
func (u *UndoStack) Undo() (bool, error) { return u.replay(&u.undos, &u.redos) }

// Redo takes back the latest Undo, unless there has been an edit since.
func (u *UndoStack) Redo() (bool, error) { return u.replay(&u.redos, &u.undos) }

func (u *UndoStack) replay(from, to *[]step) (bool, error) {
	u.endStep()
	d := u.doc
	for ; len(*from) > 0; *from = (*from)[:len(*from)-1] {
		originals := d.draftInverse((*from)[len(*from)-1].inverse, u.copies)
		if d.draft.IsEmpty() {
			continue
		}
		start, char := d.log.Len(), d.log.NextChar()
		made := oplog.Stretch{From: start, To: start + oplog.Index(d.draft.Len())}
		u.replaying = true
		err := d.commit(false)
		u.replaying = false
		if err != nil {
			return false, err
		}
		*from, *to = (*from)[:len(*from)-1], append(*to, u.stepOf(made))
		for _, r := range originals {
			for original := range d.log.Ranges(r.First, r.Len) {
				u.copies.add(original, d.log.CharID(char))
				char += fugue.Char(original.Len)
			}
		}
		return true, nil
	}
	return false, nil
}

// record notes the local edit that the log has gained since an earlier state.
func (u *UndoStack) record(before oplog.Past, keystroke bool) {
	if u != nil && !u.replaying {
		u.extend(before.Floor(), keystroke)
	}
}

func (u *UndoStack) extend(from oplog.Index, keystroke bool) {
	log := u.doc.log
	carriesOn := u.grouping || keystroke && u.keystroke && log.SameRun(from-1, from)
	if u.open.To != from || !carriesOn {
		u.endStep()
	}
	if u.open.From == u.open.To {
		u.open.From = from
	}
	u.open.To, u.keystroke, u.redos = log.Len(), keystroke, nil
}

func (u *UndoStack) endStep() {
	if u != nil && u.open.From < u.open.To {
		u.undos = append(u.undos, u.stepOf(u.open))
		u.open, u.keystroke = oplog.Stretch{}, false
	}
}

func (u *UndoStack) stepOf(s oplog.Stretch) step {
	d := u.doc
	return step{invert(d.viewAt(d.log.Before(s.From)), d.viewAt(d.log.PastOf([]oplog.Index{s.To - 1}))), d.log.ID(s.From)}
}

// forget discards the steps that compaction has reached.
func (u *UndoStack) forget() {
	if u == nil {
		return
	}
	log := u.doc.log
	kept := log.CountIn(log.PastOf(log.Cut()), u.doc.replica)
	forgotten := func(s step) bool { return s.first.Seq < kept }
	u.undos, u.redos = slices.DeleteFunc(u.undos, forgotten), slices.DeleteFunc(u.redos, forgotten)
}
