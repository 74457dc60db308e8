package oplog

import "github.com/descant-text/descant/fugue"

// A Commit is a change as the history lists it: a line of one replica's
// operations, with nothing merged in between and one description.
type Commit struct {
	Last    ID
	Parents []ID
	Meta
	// Hidden is set if it does nothing but join heads, or has no version that can be read.
	Hidden bool
}

// Commits returns the changes since the cut in order of arrival, and a function
// that gives the index of the one that inserted a character, or -1, and the end
// of the characters numbered after it that share the answer.
func (l *Log) Commits() (commits []Commit, of func(fugue.Char) (commit int, end fugue.Char)) {
	bySegment := make([]int, len(l.segments))
	for i := l.base.heads; i < len(l.segments); i++ {
		s, end := &l.segments[i], l.endOf(i)
		bySegment[i] = len(commits)
		parents, named := l.parentsOf(s), l.appendParents(nil, i)
		if len(parents) == 1 && len(named) == 1 && !s.opens && int(parents[0].segment) >= l.base.heads && named[0].Replica == s.replica.id {
			bySegment[i] = bySegment[parents[0].segment]
		} else {
			commits = append(commits, Commit{Parents: named, Meta: *s.meta, Hidden: true})
		}
		c := &commits[bySegment[i]]
		c.Last = l.ID(end.op - 1)
		c.Hidden = !l.holdsCut(l.seenBy(s)) || c.Hidden && end.op == s.start.op+1 && l.entries[s.firstEntry].Kind == Join
	}
	return commits, func(c fugue.Char) (int, fugue.Char) {
		if c < l.base.chars {
			return -1, l.base.chars
		}
		i := l.segmentOfChar(c, -1)
		return bySegment[i], l.endOf(i).char
	}
}
