package threeway

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/align"
)

// Repair returns the change that takes a CRDT's merge of the two sides to the
// result. It retains as much as it can of the characters that the result was
// made from, since comments, cursors and later edits are tied to those.
//
// changes take each side to merged, by the identity of their characters. Where
// merged has two copies of something that both sides typed, it keeps the one
// that comes first by precedes, which compares positions in UTF-16 units.
func (r *Result) Repair(merged delta.Delta, changes [2]delta.Delta, precedes func(a, b int) bool) delta.Delta {
	c := newContent(merged)
	var kept [2]side
	for by, change := range changes {
		kept[by] = side{content: c, Alignment: align.Alignment{Edits: editsOf(change, r.texts[by])}}
	}
	parts, links := r.locate(kept, precedes)

	var repair delta.Builder
	at := 0
	deleteUpTo := func(end int) {
		repair.Delete(delta.Units(c.String[at:end]))
		at = end
	}
	links = align.Chain(links)
	for i, op := range parts {
		if len(links) == 0 || links[0].New != i {
			repair.Add(op)
			continue
		}
		deleteUpTo(links[0].Old)
		links = links[1:]
		for have := range c.within(span{From: at, To: at + len(op.Text())}) {
			repair.Retain(have.op.Len(), have.op.Attributes.Diff(op.Attributes))
			at += have.size()
		}
	}
	deleteUpTo(len(c.String))
	return repair.Delta()
}

// locate cuts the result into parts, and links each to the offset in the
// CRDT's merge where its characters are, if they survive there.
func (r *Result) locate(kept [2]side, precedes func(a, b int) bool) (parts []delta.Op, links []align.Link) {
	parts, links = make([]delta.Op, 0, len(r.pieces)*9/8), make([]align.Link, 0, len(r.pieces)*9/8)
	units := unitCounter{text: kept[Current].String, counts: []int{0}}
	for _, p := range r.pieces {
		for done, size := 0, len(p.op.Text()); done < size; {
			n, at := size-done, [2]int{nowhere, nowhere}
			for by, from := range p.from {
				if from != nowhere {
					var alike int
					at[by], alike = kept[by].image(from + done)
					n = min(n, alike)
				}
			}
			// Retyping is the save's doing, so at a tie it falls on the save's text.
			link := align.Link{Old: at[Current], New: len(parts), Weight: n}
			switch {
			case p.from[Saved] == nowhere:
				link.Weight *= currentWeight
			case at[Current] == nowhere,
				at[Saved] != nowhere && at[Saved] != at[Current] && precedes(units.at(at[Saved]), units.at(at[Current])):
				link.Old = at[Saved]
			}
			if link.Old != nowhere {
				links = append(links, link)
			}
			parts = append(parts, run{op: p.op}.clip(span{From: done, To: done + n}).op)
			done += n
		}
	}
	return parts, disjoint(links, parts)
}

// currentWeight is how much more a character that only the current side has is
// worth keeping than one of the save's: others may have seen it already.
const currentWeight = 4

// disjoint drops each link to characters that an earlier one has claimed. Rival
// versions both hold the words that neither side changed.
func disjoint(links []align.Link, parts []delta.Op) []align.Link {
	slices.SortStableFunc(links, func(a, b align.Link) int { return a.Old - b.Old })
	end := 0
	return slices.DeleteFunc(links, func(link align.Link) bool {
		if link.Old < end {
			return true
		}
		end = link.Old + len(parts[link.New].Text())
		return false
	})
}

// editsOf returns the edits that a change makes to text, in bytes.
func editsOf(change delta.Delta, text string) []align.Edit {
	var edits []align.Edit
	from, to := 0, 0
	for _, op := range change {
		n := 0
		for units := op.Retain + op.Delete; units > 0; {
			r, size := utf8.DecodeRuneInString(text[from+n:])
			units -= utf16.RuneLen(r)
			n += size
		}
		if op.Retain > 0 {
			from, to = from+n, to+n
			continue
		}
		e := align.Edit{Old: span{From: from, To: from + n}, New: span{From: to, To: to + len(op.Text())}}
		edits = append(edits, e)
		from, to = e.Old.To, e.New.To
	}
	return edits
}

// A unitCounter turns byte offsets into UTF-16 units, in any order.
type unitCounter struct {
	text   string
	counts []int // the units before every stride bytes, as far as was asked
}

func (u *unitCounter) at(offset int) int {
	const stride = 256
	for i := len(u.counts); i <= offset/stride; i++ {
		u.counts = append(u.counts, u.counts[i-1]+delta.Units(u.text[(i-1)*stride:i*stride]))
	}
	return u.counts[offset/stride] + delta.Units(u.text[offset/stride*stride:offset])
}
