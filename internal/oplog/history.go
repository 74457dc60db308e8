package oplog

import (
	"github.com/descant-text/descant/fugue"
)

var _ fugue.History = (*Log)(nil)

// Build applies the log's inserts and deletes to an empty sequence, as far as a
// [fugue.Builder] can, and returns the index of the first that it left.
func (l *Log) Build(seq *fugue.Sequence) Index {
	b := fugue.NewBuilder()
	for i := range l.segments {
		s, entries := &l.segments[i], l.entriesOf(i)
		seen := s.floor.char
		if seen == s.start.char {
			seen = fugue.End
		}
		for i := range entries {
			if e := &entries[i]; e.Kind.Inserts() {
				b.Insert(e.Target, e.Len, seen)
			} else if e.Kind.Deletes() {
				b.Delete(e.Deleted(), e.Len)
			}
		}
	}
	if b.Build(seq, l); seq.Next() < l.next.char {
		return l.insertOf(seq.Next()).Op
	}
	return l.next.op
}

// IsConcurrent reports whether the author of an operation had not seen
// everything before it in the log.
func (l *Log) IsConcurrent(op Index) bool {
	s := &l.segments[l.segmentOf(op)]
	return s.floor.op < s.start.op
}

// segmentOfInsert is segmentOfChar with a guess of its own. Placement asks about
// one character many times, and about others in between.
func (l *Log) segmentOfInsert(c fugue.Char) int {
	l.recent.author = l.segmentOfChar(c, l.recent.author)
	return l.recent.author
}

func (l *Log) authorOf(c fugue.Char) *segment {
	return &l.segments[l.segmentOfInsert(c)]
}

func (l *Log) insertOf(c fugue.Char) *Entry {
	entries := l.entriesOf(l.segmentOfInsert(c))
	return &entries[lastWhere(len(entries), func(i int) bool { return entries[i].Char <= c })]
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
	s := l.authorOf(c)
	return other < c && (other >= s.start.char || l.HasChar(l.seenBy(s), other))
}

// Unseen implements [fugue.History].
func (l *Log) Unseen(c fugue.Char) (from, to fugue.Char) {
	s := l.authorOf(c)
	from = s.floor.char
	for _, t := range l.seenBy(s).tips {
		from = max(from, t.end.char)
	}
	if c == s.start.char {
		return from, fugue.End
	}
	return from, s.start.char
}

// Tie implements [fugue.History].
func (l *Log) Tie(c fugue.Char) fugue.Tie {
	return fugue.Tie{WholeLines: l.insertOf(c).Kind.wholeLines(), Replica: l.authorOf(c).replica.id}
}
