package text

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// Stable returns the latest version at which it is safe to [Doc.Compact]. Pass
// the version that each other writer last reported as its own. d must hold
// them all.
func (d *Doc) Stable(acknowledged ...Version) (Version, error) {
	d.settle()
	pasts := make([]oplog.Past, len(acknowledged))
	for i, v := range acknowledged {
		var err error
		if pasts[i], err = d.resolve(v); err != nil {
			return Version{}, err
		}
	}
	return versionOf(d.log.IDs(d.log.Common(pasts))), nil
}

// Compact drops the history of a version, the cut: its deleted text, its
// superseded marks and its list of changes. The content and the current version
// stay as they are, and d still merges with replicas that keep their history.
//
// From then on, a version or update that does not contain the cut gets
// [ErrCompacted], so every writer should have it; see [Doc.Stable].
func (d *Doc) Compact(cut Version) error {
	d.settle()
	if _, err := d.resolve(cut); err != nil {
		return fmt.Errorf("compact: %w", err)
	}
	if d.phase != idle {
		return errObserving
	}
	compacted, err := d.rebuild(d.log.HeadsOf(cut.ids()), d.log.Now())
	if err != nil || compacted.log.Size() > d.limits.file().Size {
		// Only a made-up file comes near the counts that a snapshot can hold.
		return fmt.Errorf("compact: %w: the snapshot would be too large to load", ErrLimit)
	}
	d.undo.endStep()
	d.state, d.draft = compacted, oplog.Draft{}
	d.liftPen()
	d.unsigned = d.unsigned || !d.log.CarriesOn(d.replica, d.meta)
	d.undo.forget()
	waiting := d.waitingUpdates()
	d.waiting = oplog.Queue{}
	d.inherit(waiting) // which drops those that would now wait in vain
	return nil
}

// copyAt returns a new state with the operations of past.
func (s *state) copyAt(past oplog.Past) state {
	copied, err := s.rebuild(s.log.Cut(), past)
	if err != nil {
		panic("text: a log refused a history that it has already accepted: " + err.Error())
	}
	return copied
}

// rebuild is copyAt, compacted at the cut with the given heads.
func (s *state) rebuild(cut []oplog.Index, past oplog.Past) (state, error) {
	var snapshot *oplog.Snapshot
	held := slices.Collect(s.log.Between(s.log.PastOf(cut), past))
	if len(cut) > 0 {
		var stragglers, rest []oplog.Stretch
		snapshot, stragglers, rest = s.log.Forget(cut, past)
		c := compactor{view: s.viewAt(s.log.PastOf(cut)), snapshot: snapshot}
		c.winners = c.reader.Winners()
		c.survey(stragglers, held)
		c.keepChars()
		c.keepWrites()
		held = slices.Concat(stragglers, rest)
	}
	history := s.log.Export(slices.Values(held))
	defer history.Release()
	log, order, err := restoreLog(snapshot, history.Changes)
	if err != nil {
		return state{}, err
	}
	return replay(log, order), nil
}

// A compactor completes a snapshot of the view at a cut.
//
// Of each stretch of characters inserted and deleted within the cut, it keeps
// the first, the last, and those that a held operation names. No later edit can
// name the others: text goes right after or right before a visible character.
type compactor struct {
	*view
	snapshot *oplog.Snapshot
	text     bytes.Buffer

	named      tally // above 0 where a held operation names the character
	straggling tally // above 0 where a straggler inserted it

	dead     []fugue.Run // the stretch being passed
	lastKept fugue.Char
	joinable bool // the last run of the order is from the cut
	dropped  []droppedRun
	winners  *marks.Winners // on the characters and gaps that can still show
}

type droppedRun struct {
	fugue.Run
	keptBefore fugue.Char
}

// survey finds the characters that held operations name or stragglers insert.
func (c *compactor) survey(stragglers, held []oplog.Stretch) {
	name := func(first fugue.Char, n int32) {
		if first != fugue.End {
			c.named = c.named.add(first, n, 1)
		}
	}
	for _, s := range held {
		for e := range c.log.Entries(s.From, s.To) {
			switch {
			case e.Kind.Inserts():
				name(e.Target, 1)
			case e.Kind.Deletes():
				name(e.Deleted(), e.Len)
			case e.Kind == oplog.Mark:
				m := c.log.Marks()[e.Target]
				name(m.Start.Char, 1)
				name(m.End.Char, 1)
			}
		}
	}
	for i, s := range stragglers {
		for e := range c.log.Entries(s.From, s.To) {
			if e.Kind.Inserts() {
				right := c.seq.RightOrigin(e.Char, c.log)
				c.snapshot.Stragglers[i].Rights = append(c.snapshot.Stragglers[i].Rights, c.log.CharID(right))
				name(right, 1)
				c.straggling = c.straggling.add(e.Char, e.Len, 1)
			}
		}
	}
	c.named, c.straggling = c.named.sum(), c.straggling.sum()
}

func (c *compactor) keepChars() {
	var previous fugue.Run
	for r := range c.seq.Runs(fugue.Start) {
		for piece := range c.pieces(r) {
			if piece.Last() != r.Last() {
				piece.Gap = r.Label
			}
			switch inCut := c.log.HasChar(c.past, piece.First); {
			case piece.First == fugue.Start:
				c.winners.Add(piece.First, piece.Gap)
			case inCut && piece.Deletes > 0:
				c.dead = append(c.dead, piece)
			default:
				c.winners.Add(previous.First, previous.Gap)
				c.winners.Add(piece.First, piece.Label)
				c.winners.Add(piece.First, piece.Gap)
				c.passDead()
				c.keepLive(piece, inCut)
			}
			previous = piece
		}
	}
	c.winners.Add(previous.First, previous.Gap)
	c.passDead()
	c.snapshot.Text = c.text.Bytes()
}

func (c *compactor) keepLive(r fugue.Run, inCut bool) {
	if !inCut {
		r.Deletes = 0
		for piece := range c.straggling.split(r) {
			if piece.Deletes > 0 {
				c.keep(piece.First, piece.Len, false, false)
			}
		}
		return
	}
	c.keep(r.First, r.Len, true, false)
	c.text.Write(c.log.Text.Slice(r.First, r.Len))
	for _, e := range c.log.Embeds(r.First, r.Len) {
		c.snapshot.Embeds = append(c.snapshot.Embeds, oplog.KeptEmbed{Char: c.log.CharID(e.Char), Embed: e.Embed})
	}
}

// passDead keeps what it must of the stretch of dead characters that has just ended.
func (c *compactor) passDead() {
	keep := func(first fugue.Char, n int32) {
		c.keep(first, n, true, true)
		c.text.WriteString(strings.Repeat(" ", int(n)))
	}
	for i, r := range c.dead {
		r.Deletes = 0
		for piece := range c.named.split(r) {
			if piece.Deletes > 0 {
				keep(piece.First, piece.Len)
				continue
			}
			endsStretch := i == len(c.dead)-1 && piece.Last() == r.Last()
			if i == 0 && piece.First == r.First {
				keep(piece.First, 1)
				piece.First, piece.Len = piece.First+1, piece.Len-1
			}
			if endsStretch = endsStretch && piece.Len > 0; endsStretch {
				piece.Len--
			}
			if piece.Len > 0 {
				c.dropped = append(c.dropped, droppedRun{piece, c.lastKept})
			}
			if endsStretch {
				keep(r.Last(), 1)
			}
		}
	}
	c.dead = c.dead[:0]
}

// keep adds characters to the order of the snapshot.
func (c *compactor) keep(first fugue.Char, n int32, inCut, deleted bool) {
	order := c.snapshot.Order
	for r := range c.log.Ranges(first, n) {
		if i := len(order) - 1; inCut && c.joinable && order[i].Deleted == deleted && order[i].First.Plus(order[i].Len) == r.First {
			order[i].Len += r.Len
		} else {
			order = append(order, oplog.Kept{Range: r, Deleted: deleted})
		}
		c.joinable = inCut
	}
	c.snapshot.Order, c.lastKept = order, first+fugue.Char(n)-1
}

// keepWrites keeps the marks and fields of the cut that nothing in it supersedes.
func (c *compactor) keepWrites() {
	slices.SortFunc(c.dropped, func(a, b droppedRun) int { return cmp.Compare(a.First, b.First) })
	kept := func(m marks.Mark) oplog.KeptWrite {
		return oplog.KeptWrite{Payload: oplog.PayloadOf(&m, c.log.CharID), Stamp: m.Stamp}
	}
	for mark, w := range c.log.Marks() {
		if c.winners.Has(mark) {
			w.Start, w.End = c.moved(w.Start), c.moved(w.End)
			c.snapshot.Marks = append(c.snapshot.Marks, kept(w.Mark))
		}
	}
	for _, key := range c.fieldKeys() {
		if w := c.field(key); w != nil {
			c.snapshot.Fields = append(c.snapshot.Fields, kept(w.Mark))
		}
	}
}

// moved takes an anchor off a dropped character.
func (c *compactor) moved(anchor fugue.Edge) fugue.Edge {
	i := sort.Search(len(c.dropped), func(i int) bool { return c.dropped[i].Last() >= anchor.Char })
	if i < len(c.dropped) && c.dropped[i].First <= anchor.Char {
		return fugue.After(c.dropped[i].keptBefore)
	}
	return anchor
}
