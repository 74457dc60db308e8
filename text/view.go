package text

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// A view reads a document as it stood at a version. It is the present with the
// later operations undone, so it costs what has changed since. It holds until
// the document next changes.
type view struct {
	*state
	past oplog.Past

	// undone says what to add to each character's count of deletes. One that
	// was inserted later is hidden by a large count.
	undone    tally
	later     []int    // the marks that the version lacks
	laterKeys []string // of the fields set since
	reader    marks.Reader

	shifts []shift // see locate
}

const notYetInserted = 1 << 30

func (s *state) present() *view {
	return &view{state: s, past: s.log.Now(), reader: s.marks.Read(s.seq)}
}

func (s *state) viewAt(past oplog.Past) *view {
	v := &view{state: s, past: past, reader: s.marks.Read(s.seq)}
	for stretch := range s.log.Outside(past) {
		for e := range s.log.Entries(stretch.From, stretch.To) {
			switch {
			case e.Kind.Inserts():
				v.undone = v.undone.add(e.Char, e.Len, notYetInserted)
			case e.Kind.Deletes():
				v.undone = v.undone.add(e.Deleted(), e.Len, -1)
			case e.Kind == oplog.Mark:
				v.later = append(v.later, int(e.Target))
			case e.Kind == oplog.Field:
				v.laterKeys = append(v.laterKeys, s.log.Fields()[e.Target].Key)
			}
		}
	}
	v.undone = v.undone.sum()
	if len(v.later) > 0 {
		v.reader = s.marks.ReadSome(s.seq, v.later[0], func(mark int) bool { return s.log.Has(past, s.log.Marks()[mark].Op) })
	}
	return v
}

// format returns the formatting of the characters of a run.
func (v *view) format(r fugue.Run) delta.Attributes {
	return v.reader.Format(v.reader.Cover(r.First), r.Label)
}

// formats returns the formatting of c, and of the gap after it.
func (v *view) formats(c fugue.Char) (char, gap delta.Attributes) {
	charLabel, gapLabel := v.seq.LabelsOf(c)
	cover := v.reader.Cover(c)
	if char = v.reader.Format(cover, charLabel); gapLabel == charLabel {
		return char, char
	}
	return char, v.reader.Format(cover, gapLabel)
}

// pieces splits a run into runs with the delete counts that they had then.
func (v *view) pieces(r fugue.Run) iter.Seq[fugue.Run] { return v.undone.split(r) }

// runs iterates by block over the runs that were visible, or else over those
// that were not. Each list holds until the next.
func (v *view) runs(hidden bool) iter.Seq2[fugue.Block, []fugue.Run] {
	return func(yield func(fugue.Block, []fugue.Run) bool) {
		picked := make([]fugue.Run, 0, fugue.BlockRuns)
		blocks := v.seq.VisibleBlocks
		if hidden || len(v.undone) > 0 {
			blocks = v.seq.Blocks
		}
		for b := range blocks() {
			runs := b.Runs()
			if len(v.undone) > 0 {
				picked = picked[:0]
				for _, r := range runs {
					for piece := range v.pieces(r) {
						picked = append(picked, piece)
					}
				}
				runs = picked
			}
			if picked = pick(picked, runs, hidden); len(picked) > 0 && !yield(b, picked) {
				return
			}
		}
	}
}

// pick copies the visible runs, or else the hidden ones, to a buffer that may be
// the same list. The two alternate at random, so it does not branch between them.
func pick(buf, runs []fugue.Run, hidden bool) []fugue.Run {
	var n, flip uint32
	if hidden {
		flip = 1
	}
	buf = buf[:len(runs)]
	for i := range runs {
		buf[n] = runs[i]
		n += uint32(runs[i].Deletes-1)>>31 ^ flip
	}
	return buf[:n]
}

// A changedRun is a run of the present that may have differed at some version.
type changedRun struct {
	fugue.Run
	rank  uint64
	start int // in UTF-16 units of the present
}

// changedRuns returns, in order, the runs that were deleted or inserted since
// any of the views, and the visible ones that the given marks cover.
func (s *state) changedRuns(changedMarks []int, views ...*view) []changedRun {
	var runs []changedRun
	seen := map[fugue.Char]bool{}
	add := func(r fugue.Run) {
		if !seen[r.First] {
			seen[r.First], runs = true, append(runs, changedRun{Run: r, rank: s.seq.Rank(r.First)})
		}
	}
	for _, v := range views {
		for i, u := range v.undone {
			for c := u.first; u.n != 0 && c < v.undone[i+1].first; {
				r := s.seq.RunOf(c)
				add(r)
				c = r.Last() + 1
			}
		}
	}
	for r := range s.covered(changedMarks) {
		add(r)
	}
	slices.SortFunc(runs, func(a, b changedRun) int { return cmp.Compare(a.rank, b.rank) })
	for i := range runs {
		runs[i].start = int(s.seq.Offset(runs[i].First).Units)
	}
	return runs
}

// covered iterates over the visible runs that some marks may cover, each once.
func (s *state) covered(numbers []int) iter.Seq[fugue.Run] {
	type extent struct{ from, to int32 }
	extents, length := make([]extent, len(numbers)), s.seq.Size().Points
	for i, number := range numbers {
		m := &s.log.Marks()[number]
		if extents[i] = (extent{s.seq.Offset(m.Start.Char).Points, length}); m.End.Char != fugue.End {
			extents[i].to = min(s.seq.Offset(m.End.Char).Points+1, length)
		}
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.from, b.from) })
	return func(yield func(fugue.Run) bool) {
		var at int32
		for _, e := range extents {
			for at = max(at, e.from); at < e.to; {
				c := s.seq.At(int(at))
				r := s.seq.RunOf(c)
				if at += int32(r.Last()-c) + 1; !yield(r) {
					return
				}
			}
		}
	}
}

// units returns the length of a run in UTF-16 units if it is visible, or else 0.
func (s *state) units(r fugue.Run) int {
	if r.Deletes != 0 {
		return 0
	}
	return s.seq.Units(r)
}

// A shift is a piece of a changed run, as a view sees it.
type shift struct {
	piece fugue.Run
	start int // in units of the view
	ahead int // what to add to a position after it to get the present one
}

// prepare readies the view for locate, and returns its length in units.
func (v *view) prepare() int {
	ahead := 0
	v.shifts = v.shifts[:0]
	for _, r := range v.changedRuns(nil, v) {
		start := r.start - ahead
		ahead += v.units(r.Run)
		for piece := range v.pieces(r.Run) {
			ahead -= v.units(piece)
			v.shifts = append(v.shifts, shift{piece, start, ahead})
			start += v.units(piece)
		}
	}
	return int(v.seq.Size().Units) - ahead
}

// locate returns the visible run that covered a position in units, and where
// that run started.
func (v *view) locate(pos int) (r fugue.Run, start int) {
	ahead := 0
	if i := sort.Search(len(v.shifts), func(i int) bool { return v.shifts[i].start > pos }) - 1; i >= 0 {
		s := &v.shifts[i]
		if pos < s.start+v.units(s.piece) {
			return s.piece, s.start
		}
		ahead = s.ahead
	}
	r, start = v.seq.AtUnit(pos + ahead)
	return r, start - ahead
}

// charAt returns the character that covered a position in units, and whether
// the position is inside it.
func (v *view) charAt(pos int) (c fugue.Char, inside bool) {
	r, start := v.locate(pos)
	return v.seq.CharAtUnit(r, pos-start)
}

// between iterates over the visible runs in a range of units, whose ends must
// not be inside a character.
func (v *view) between(from, to int) iter.Seq[fugue.Run] {
	return func(yield func(fugue.Run) bool) {
		for from < to {
			r, start := v.locate(from)
			end := min(start+v.seq.Units(r), to)
			first, _ := v.seq.CharAtUnit(r, from-start)
			last, _ := v.seq.CharAtUnit(r, end-1-start)
			if r.First, r.Len = first, int32(last-first)+1; !yield(r) {
				return
			}
			from = end
		}
	}
}

// lastGap returns the character, deleted or not, that came just before c.
func (v *view) lastGap(c fugue.Char) fugue.Char {
	for r := range v.seq.RunsBefore(c) {
		// Whoever saw a character saw those before it in its run.
		if seen := sort.Search(int(r.Len), func(i int) bool { return !v.log.HasChar(v.past, r.First+fugue.Char(i)) }); seen > 0 {
			return r.First + fugue.Char(seen-1)
		}
	}
	return fugue.Start
}
