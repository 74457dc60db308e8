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
	if c < l.base.chars {
		return fugue.End, fugue.End
	}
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

// Unseen implements [fugue.History].
func (l *Log) Unseen(c fugue.Char) (from, to fugue.Char) {
	s := l.segmentOfChar(c)
	from = s.past.floor.char
	for _, t := range s.past.tips {
		from = max(from, t.end.char)
	}
	if c == s.start.char {
		return from, fugue.End
	}
	return from, s.start.char
}

// Tie implements [fugue.History].
func (l *Log) Tie(c fugue.Char) fugue.Tie {
	return fugue.Tie{WholeLines: l.insertOf(c).Kind.wholeLines(), Replica: l.segmentOfChar(c).replica.id}
}
