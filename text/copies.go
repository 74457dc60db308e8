package text

import (
	"iter"
	"slices"
	"sort"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
)

// copies says which characters undo has inserted in the place of deleted ones.
// Earlier steps must then act on the copies.
//
// Originals are filed in order by page, so that adding one moves few others.
type copies map[oplog.CharID][]copied

type copied struct {
	original oplog.Range
	copy     oplog.CharID
}

const pageChars = 512

// onPage returns the page of a range's first character, and the part of the range on it.
func onPage(r oplog.Range) (page oplog.CharID, part oplog.Range) {
	offset := r.First.Index % pageChars
	return r.First.Plus(-offset), oplog.Range{First: r.First, Len: min(r.Len, pageChars-offset)}
}

func skipChars(r oplog.Range, n int32) oplog.Range {
	return oplog.Range{First: r.First.Plus(n), Len: r.Len - n}
}

// searchPage returns the index of the first entry of a page that ends after c.
func searchPage(entries []copied, c oplog.CharID) int {
	return sort.Search(len(entries), func(i int) bool { return entries[i].original.First.Index+entries[i].original.Len > c.Index })
}

func (cs copies) add(original oplog.Range, first oplog.CharID) {
	for original.Len > 0 {
		page, part := onPage(original)
		cs[page] = slices.Insert(cs[page], searchPage(cs[page], part.First), copied{part, first})
		original, first = skipChars(original, part.Len), first.Plus(part.Len)
	}
}

// head returns a start of a range that has not been copied, or else the copy of one.
func (cs copies) head(r oplog.Range) (head oplog.Range, isCopy bool) {
	page, head := onPage(r)
	entries := cs[page]
	i := searchPage(entries, r.First)
	if i == len(entries) {
		return head, false
	}
	offset := r.First.Index - entries[i].original.First.Index
	if offset < 0 {
		return oplog.Range{First: r.First, Len: min(r.Len, -offset)}, false
	}
	return oplog.Range{First: entries[i].copy.Plus(offset), Len: min(r.Len, entries[i].original.Len-offset)}, true
}

// latest iterates, in no order, over the runs that now stand for a range.
func (s *state) latest(chars oplog.Range, cs copies) iter.Seq[fugue.Run] {
	return func(yield func(fugue.Run) bool) {
		for pending := []oplog.Range{chars}; len(pending) > 0; {
			r := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			head, isCopy := cs.head(r)
			if head.Len < r.Len {
				pending = append(pending, skipChars(r, head.Len))
			}
			if isCopy {
				pending = append(pending, head)
				continue
			}
			for run := range s.runsIn(head) {
				if !yield(run) {
					return
				}
			}
		}
	}
}
