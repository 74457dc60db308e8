package oplog

import (
	"iter"

	"github.com/descant-text/descant/fugue"
)

var _ fugue.History = (*Log)(nil)

// Edits iterates over the inserts and deletes of the whole log.
func (l *Log) Edits() iter.Seq[fugue.Edit] {
	return func(yield func(fugue.Edit) bool) {
		for _, e := range l.entries {
			edit := fugue.Edit{Char: e.Deleted(), Len: e.Len, Delete: e.Kind.Deletes(), Concurrent: e.Concurrent}
			if (e.Kind.Inserts() || edit.Delete) && !yield(edit) {
				return
			}
		}
	}
}

func (l *Log) insertOf(c fugue.Char) *Entry {
	return &l.entries[lastWhere(len(l.entries), func(i int) bool { return l.entries[i].Char <= c })]
}

// Origins implements [fugue.History].
func (l *Log) Origins(c fugue.Char) (left, right fugue.Char) {
	left = c - 1
	if e := l.insertOf(c); e.Char == c {
		left = e.Target
	}
	return left, l.base.rightOrigin(c)
}

// Saw implements [fugue.History].
func (l *Log) Saw(c, other fugue.Char) bool {
	s := l.segmentOfChar(c)
	return other < c && (other >= s.start.char || l.HasChar(s.past, other))
}

// Horizon implements [fugue.History].
func (l *Log) Horizon(c fugue.Char) fugue.Char {
	s := l.segmentOfChar(c)
	if c > s.start.char {
		return c
	}
	horizon := s.past.floor.char
	for _, t := range s.past.tips {
		horizon = max(horizon, t.end.char)
	}
	return horizon
}

// WinsTie implements [fugue.History]: whole lines go first, and then the lower
// replica id.
func (l *Log) WinsTie(a, b fugue.Char) bool {
	if aLines, bLines := l.insertOf(a).Kind.wholeLines(), l.insertOf(b).Kind.wholeLines(); aLines != bLines {
		return aLines
	}
	return l.segmentOfChar(a).replica.id < l.segmentOfChar(b).replica.id
}
