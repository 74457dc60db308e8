package text

import (
	"fmt"
	"time"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// A Change is one entry in the history: a save, or a replica's edits up to its
// next call to [Doc.Begin] or its next merge.
type Change struct {
	Parents Version // what its author started from
	Version Version // that, and the change
	Author  string
	Time    time.Time
	Message string
}

func changeOf(c oplog.Commit) Change {
	return Change{versionOf(c.Parents), versionOf([]oplog.ID{c.Last}), c.Author, c.Time, c.Message}
}

// History returns the changes, in the order in which they began to arrive here.
// After a compaction it has those whose authors had seen all of the cut.
func (d *Doc) History() []Change {
	d.settle()
	commits, _ := d.log.Commits()
	changes := make([]Change, 0, len(commits))
	for _, c := range commits {
		if !c.Hidden {
			changes = append(changes, changeOf(c))
		}
	}
	return changes
}

// A Span is the positions in [From, To), and the change that inserted them.
// That is the zero Change for text from before a compaction.
type Span struct {
	From, To int
	Change
}

// Blame says who wrote each stretch of the document.
func (d *Doc) Blame() []Span {
	d.settle()
	commits, commitOf := d.log.Commits()
	changes := make([]Change, len(commits)+1) // shifted by one, to hold the zero Change
	var spans []Span
	at := 0
	for r := range d.seq.Runs(fugue.Start) {
		for c := r.First; r.Deletes == 0 && c <= r.Last(); {
			i, end := commitOf(c)
			if i >= 0 && changes[i+1].Version == (Version{}) {
				changes[i+1] = changeOf(commits[i])
			}
			if n := len(spans); n == 0 || spans[n-1].Version != changes[i+1].Version {
				spans = append(spans, Span{From: at, Change: changes[i+1]})
			}
			end = min(end, r.Last()+1)
			at, c = at+int(end-c), end
			spans[len(spans)-1].To = at
		}
	}
	return spans
}

// Restore brings back the content and the fields of a version, as a new change.
// Every revision stays readable, and concurrent edits still merge.
func (d *Doc) Restore(v Version, options ...Option) error {
	d.settle()
	past, err := d.resolve(v)
	if err != nil {
		return fmt.Errorf("restore: %w", err)
	}
	then := d.viewAt(past)
	p := d.newPlanner(d.present())
	p.draft(p.keepLinesWhole(d.present().diff(then)))
	d.draftFields(d.present().fieldValues(then.laterKeys).Diff(then.fieldValues(then.laterKeys)))
	return d.commitHashed(d.signature(options))
}

// Revert takes back one change, as a new change, and keeps the later ones.
// Formatting and fields that have been set again since are left alone.
func (d *Doc) Revert(c Change, options ...Option) error {
	d.settle()
	before, after, err := d.views(c.Parents, c.Version)
	if err != nil {
		return fmt.Errorf("revert: %w", err)
	}
	d.draftInverse(invert(before, after), nil)
	return d.commitHashed(d.signature(options))
}
