package oplog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/marks"
)

// A Snapshot stands in for the operations of a version, the cut, that
// compaction has dropped.
type Snapshot struct {
	Replicas []Forgotten
	Heads    []Head
	// Order lists, in document order, the characters kept from the cut and
	// those that the stragglers insert.
	Order  []Kept
	Text   []byte // of the characters from the cut, in that order; a file stores it elsewhere
	Embeds []KeptEmbed
	Marks  []KeptWrite
	Fields []KeptWrite
	// Stragglers describes the first changes after the snapshot.
	Stragglers []Straggler
}

// Forgotten is what remains of a replica's operations within the cut.
type Forgotten struct {
	Holding
	Chars  int32
	Author string // of its last change, which later operations may carry on
}

// A Head is a replica whose last forgotten operation is a head of the cut.
type Head struct {
	Replica uint64
	Lamport int
}

// Kept is a run of one replica's characters.
type Kept struct {
	Range
	Deleted bool // within the cut
}

// A KeptEmbed is an embed from within the cut.
type KeptEmbed struct {
	Char CharID
	delta.Embed
}

// A KeptWrite is a mark or a field from within the cut.
type KeptWrite struct {
	Payload
	Stamp marks.Stamp
}

// A Straggler is a change whose author had not seen all of the cut. What would
// follow from its forgotten ancestors is spelled out.
type Straggler struct {
	Lamport int
	Rights  []CharID // the right origin of each Op that inserts
}

// base is what a log knows of its snapshot. Each head of the cut has a segment
// of one operation and no entry, and these segments open the log.
type base struct {
	snapshot  *Snapshot
	heads     int
	forgotten [][]ID     // the lost parents of each straggler, whose segments follow those of the heads
	chars     fugue.Char // characters below it are from the cut
	placed    fugue.Char // characters below it are in the snapshot's order
	rights    []pin
	metas     map[uint64]*Meta
}

// A pin gives the right origin of characters up to the next pin.
type pin struct{ first, right fugue.Char }

func (b *base) rightOrigin(c fugue.Char) fugue.Char {
	if c >= b.placed {
		return fugue.Start
	}
	return b.rights[lastWhere(len(b.rights), func(i int) bool { return b.rights[i].first <= c })].right
}

func (b *base) metaOf(replica uint64) *Meta { return cmp.Or(b.metas[replica], noMeta) }

// holdsCut reports whether p holds everything that compaction dropped.
func (l *Log) holdsCut(p Past) bool { return int(p.floor.op) >= l.base.heads }

// Resolve returns the operations of a version.
func (l *Log) Resolve(version []ID) (Past, error) {
	if p, ok := l.resolveRecent(version); ok {
		return p, nil
	}
	heads, err := l.findOps(make([]place, 0, 4), version)
	if err != nil {
		return Past{}, err
	}
	p, _ := l.ancestry(heads, nil)
	if !l.holdsCut(p) {
		return Past{}, fmt.Errorf("the version %w", ErrCompacted)
	}
	return p, nil
}

// resolveRecent is Resolve for a version within the last entry or just before it,
// as a live editor's is when it sends a key. It needs no search.
func (l *Log) resolveRecent(version []ID) (p Past, ok bool) {
	if len(version) != 1 || !l.isOpenTo(version[0].Replica) {
		return p, false
	}
	s, e, later := &l.segments[len(l.segments)-1], &l.entries[len(l.entries)-1], l.writer.ops-1-version[0].Seq
	if s.floor != s.start || later < 0 || later > int(e.Len) || version[0].Seq < s.seq {
		return p, false
	}
	op := l.next.op - Index(later)
	return Past{floor: point{op, e.charAt(op)}}, true
}

// HeadsOf returns the indexes of the heads of a version that resolves, ascending,
// without those that another descends from.
func (l *Log) HeadsOf(version []ID) (heads []Index) {
	places, _ := l.findOps(nil, version)
	_, redundant := l.ancestry(places, nil)
	for _, p := range places {
		if last := len(redundant) - 1; last >= 0 && redundant[last] == p {
			redundant = redundant[:last]
		} else {
			heads = append(heads, p.op)
		}
	}
	return heads
}

// Cut returns the heads of the cut, or nothing if the log is whole.
func (l *Log) Cut() []Index {
	heads := make([]Index, l.base.heads)
	for i := range heads {
		heads[i] = Index(i)
	}
	return heads
}

// Snapshot returns the snapshot that the log starts from, without its text, or nil.
func (l *Log) Snapshot() *Snapshot { return l.base.snapshot }

// Restore starts a log from a snapshot and its stragglers, and returns the
// order of their characters.
func Restore(s *Snapshot, stragglers []Change) (*Log, []fugue.Run, error) {
	l := New()
	err := s.checkCounts()
	if err == nil {
		err = l.restoreChars(s)
	}
	if err == nil {
		err = errors.Join(l.restoreHeads(s), l.restoreWrites(s))
	}
	for i := 0; err == nil && i < len(stragglers); i++ {
		err = l.appendStraggler(&stragglers[i], s.Stragglers[i])
	}
	if err == nil {
		err = l.pinRights(stragglers, s.Stragglers)
	}
	var order []fugue.Run
	if err == nil {
		order, err = l.place(s.Order)
	}
	if err != nil {
		// The cause is flattened: whatever it was, here it means damage.
		return nil, nil, fmt.Errorf("%w: snapshot: %s", ErrDamaged, err.Error())
	}
	bare := *s
	bare.Text = nil
	l.base.snapshot, l.base.placed = &bare, l.next.char
	return l, order, nil
}

// MaxCount bounds sequence numbers and Lamport times far below overflow.
const MaxCount = min(1<<48, math.MaxInt/4)

// checkCounts leaves room above a snapshot for any log within its limits.
func (s *Snapshot) checkCounts() error {
	if slices.ContainsFunc(s.Replicas, func(f Forgotten) bool { return f.Ops > MaxCount/2 || f.Chars > math.MaxInt32/2 }) ||
		slices.ContainsFunc(s.Heads, func(h Head) bool { return h.Lamport > MaxCount/2 }) ||
		slices.ContainsFunc(s.Stragglers, func(s Straggler) bool { return s.Lamport > MaxCount/2 }) {
		return errors.New("a count is too high")
	}
	return nil
}

func (l *Log) restoreChars(s *Snapshot) error {
	l.base.metas = map[uint64]*Meta{}
	for _, f := range s.Replicas {
		if f.Ops == 0 || l.replicas[f.Replica] != nil {
			return errors.New("a replica is empty or listed twice")
		}
		r := l.replica(f.Replica)
		r.progress, r.forgotten = progress{f.Ops, f.Chars}, digest{f.Ops, f.Digest}
		r.digest, r.meta = r.forgotten, &Meta{Author: f.Author}
		l.base.metas[r.id] = r.meta
		l.payload += segmentSize + len(f.Author)
	}
	for _, run := range s.Order {
		if r := l.replicas[run.First.Replica]; r != nil && run.First.Index >= 1 && run.First.Index <= r.chars {
			l.addSpan(r, run.First.Index)
			l.next.char += fugue.Char(run.Len)
			l.payload += runSize / 2
		}
	}
	for _, r := range l.replicas {
		slices.SortFunc(r.spans, func(a, b int32) int { return cmp.Compare(l.spans[a].index, l.spans[b].index) })
		end := 1
		for _, i := range r.spans {
			first := int(l.spans[i].index)
			if first < end {
				return errors.New("a character is listed twice")
			}
			end = first + int(l.spanEnd(int(i))-l.spans[i].char)
		}
		if end > int(r.chars)+1 {
			return errors.New("a run passes the cut")
		}
	}
	l.base.chars = l.next.char
	l.Text.Append(s.Text, RuneCount(s.Text))
	return nil
}

func (l *Log) restoreHeads(s *Snapshot) error {
	for _, head := range s.Heads {
		r := l.replicas[head.Replica]
		if r == nil || r.segments != nil {
			return errors.New("a head is unknown or listed twice")
		}
		stub := l.open(r, nil, Past{floor: point{0, l.base.chars}}, nil)
		stub.seq, stub.lamport = r.ops-1, head.Lamport
		l.next.op++
	}
	if l.base.heads = len(l.segments); l.base.heads == 0 {
		return errors.New("no heads")
	}
	return nil
}

func (l *Log) restoreWrites(s *Snapshot) error {
	for _, e := range s.Embeds {
		c, _, err := l.findChar(e.Char)
		if n := len(l.embeds); err != nil || n > 0 && l.embeds[n-1].Char >= c {
			return errors.New("an embed is unknown or out of order")
		}
		l.embeds = append(l.embeds, PlacedEmbed{c, e.Embed})
		l.payload += payloadSize(e.Type, e.Value)
	}
	restore := func(kept []KeptWrite) (writes []Write, err error) {
		for _, w := range kept {
			m := marks.Mark{Key: w.Key, Value: w.Value, Stamp: w.Stamp}
			if m.Start, m.End, err = edges(&w.Payload, l.Char); err != nil || m.Start.Char == fugue.End || m.End == fugue.After(fugue.End) {
				return nil, errors.New("a mark has an unknown anchor")
			}
			writes = append(writes, Write{m, -1})
			l.payload += payloadSize(w.Key, w.Value)
		}
		return writes, nil
	}
	var markErr, fieldErr error
	l.marks, markErr = restore(s.Marks)
	l.fields, fieldErr = restore(s.Fields)
	return errors.Join(markErr, fieldErr)
}

func (l *Log) appendStraggler(c *Change, s Straggler) error {
	var parents []place
	var forgotten []ID
	for _, id := range c.Parents {
		switch op, err := l.findOp(id); {
		case errors.Is(err, ErrCompacted):
			forgotten = append(forgotten, id)
		case err != nil:
			return err
		default:
			parents = append(parents, op)
		}
	}
	sortPlaces(parents)
	past, redundant := l.ancestry(parents, nil)
	if l.holdsCut(past) || redundant != nil || !l.holdsAll(past, l.find(c.Replica)) {
		return fmt.Errorf("%v is not a straggler", c.ID)
	}
	l.open(l.replica(c.Replica), parents, past, c.Meta).lamport = s.Lamport
	l.base.forgotten = append(l.base.forgotten, forgotten)
	l.payload += parentsSize(len(c.Parents)) - parentsSize(len(parents))
	return l.appendOps(c)
}

func (l *Log) pinRights(changes []Change, stragglers []Straggler) error {
	first := l.base.chars
	for i, c := range changes {
		rights := stragglers[i].Rights
		for _, op := range c.Ops {
			if !op.Kind.Inserts() {
				continue
			}
			if len(rights) == 0 {
				return errors.New("a right origin is missing")
			}
			right, err := l.Char(rights[0])
			if err != nil || right == fugue.Start {
				return errors.New("a right origin is unknown")
			}
			l.base.rights = append(l.base.rights, pin{first, right})
			first, rights = first+fugue.Char(op.Len), rights[1:]
		}
	}
	return nil
}

// place renames the order of a snapshot, which must hold each character once.
func (l *Log) place(order []Kept) ([]fugue.Run, error) {
	placed := make([]fugue.Run, 0, len(order))
	for _, run := range order {
		for c, n := range l.Chars(run.Range) {
			r := fugue.Run{First: c, Len: n}
			if run.Deleted {
				if c >= l.base.chars {
					return nil, errors.New("a character is deleted within the cut, but inserted after it")
				}
				r.Deletes = 1
			}
			placed, run.Len = append(placed, r), run.Len-n
		}
		if run.Len > 0 {
			return nil, errors.New("a character is unknown")
		}
	}
	next := fugue.Start + 1
	for _, p := range slices.SortedFunc(slices.Values(placed), func(a, b fugue.Run) int { return cmp.Compare(a.First, b.First) }) {
		if p.First != next {
			return nil, errors.New("a character is missing or listed twice")
		}
		next += fugue.Char(p.Len)
	}
	if next != l.next.char {
		return nil, errors.New("a character is missing")
	}
	return placed, nil
}
