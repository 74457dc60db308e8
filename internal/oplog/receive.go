package oplog

import (
	"errors"
	"fmt"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/fugue"
	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/marks"
)

// CheckEarly refuses changes that would wait in vain, for what was compacted away.
func (l *Log) CheckEarly(changes []Change) error {
	for i := range changes {
		c := &changes[i]
		for _, parent := range c.Parents {
			if _, err := l.findOp(parent); errors.Is(err, ErrCompacted) && c.Seq >= l.Count(c.Replica) {
				return fmt.Errorf("%v %w", c.ID, ErrCompacted)
			}
		}
	}
	return nil
}

// Receive adds what is new in a change, after checking the rest against what
// the log holds. The error is [ErrEarly] if it must wait. After any error the
// caller must roll back.
func (l *Log) Receive(c *Change) error {
	r := l.find(c.Replica)
	if r == nil || r.ops != c.Seq || !c.followsItself() {
		if _, lacks := c.lacks(l.Count); lacks {
			return ErrEarly
		}
	}
	if r == nil {
		return l.Append(c)
	}
	if c.Check != 0 && c.Seq >= r.forgotten.ops && Checksum(l.digestOf(r, c.Seq)) != c.Check {
		return reused(c.Replica)
	}
	if c.Seq < r.forgotten.ops {
		n := r.forgotten.ops - c.Seq
		if n > c.Len() {
			return nil // nothing is left to compare it with
		}
		if prefix := r.forgotten.sum - c.digest(n); c.Seq == 0 && prefix != 0 || c.Check != 0 && Checksum(prefix) != c.Check {
			return reused(c.Replica)
		}
		if n == c.Len() {
			return nil
		}
		c = new(c.skip(n))
	}
	if c.Seq == r.ops {
		err := l.Append(c)
		if err == nil && c.Check != 0 {
			r.absorb(c)
		}
		return err
	}
	known := min(c.Len(), r.ops-c.Seq)
	if c.digest(known) != l.digestOf(r, c.Seq+known)-l.digestOf(r, c.Seq) {
		return reused(c.Replica)
	}
	if known == c.Len() {
		return nil
	}
	return l.Append(new(c.skip(known)))
}

func reused(id uint64) error {
	return fmt.Errorf("%w: two replicas have made different edits as %d; give each its own id", ErrReplicaReused, id)
}

// Append adds a change that is new in its entirety. After an error the caller
// must roll back.
func (l *Log) Append(c *Change) error {
	if c.Meta == nil && c.followsItself() && l.isOpenTo(c.Replica) && c.Seq == l.writer.ops {
		return l.appendOps(c)
	}
	parents, err := l.findOps(make([]place, 0, 4), c.Parents)
	if err != nil {
		return err
	}
	past, redundant := l.ancestry(parents, l.spareTips())
	if !l.holdsCut(past) {
		return fmt.Errorf("%v %w", c.ID, ErrCompacted)
	}
	if redundant != nil {
		return fmt.Errorf("%v is %w: one of its parents descends from another", c.ID, ErrDamaged)
	}
	if !l.holdsAll(past, l.find(c.Replica)) {
		return reused(c.Replica)
	}
	l.open(l.replica(c.Replica), parents, past, c.Meta)
	return l.appendOps(c)
}

func (l *Log) appendOps(c *Change) error {
	if l.writer.progress != (progress{c.Seq, c.Chars}) {
		return reused(c.Replica)
	}
	first, payloads := l.next.char, c.Payloads
	for ops := c.Ops; len(ops) > 0; ops = ops[1:] {
		var err error
		if ops[0].Kind.HasPayload() {
			err = l.appendWithPayload(ops[0], &payloads[0])
			payloads = payloads[1:]
		} else {
			err = l.appendRun(ops[0])
		}
		if err != nil {
			return fmt.Errorf("%v %w", ID{c.Replica, l.writer.ops}, err)
		}
		if len(ops) > 1 {
			ops = ops[l.appendOwn(ops[1:]):]
		}
	}
	if len(c.Text) == 0 {
		return nil
	}
	l.Text.Append(c.Text, int(l.next.char-first))
	return l.CheckEmbeds(first)
}

// appendOwn adds ops while they are runs within the writer's span at the end of
// the log, and returns how many it added. Most of a history is such, and needs
// neither a search nor a look at what the writer had seen.
func (l *Log) appendOwn(ops []Op) (added int) {
	if !l.ownsLastSpan() {
		return 0
	}
	own, id, next := l.spans[len(l.spans)-1], l.writer.id, l.next
	entries := grow.Double(l.entries, len(ops))
	room := entries[len(entries):][:len(ops)]
	for ; added < len(ops); added++ {
		op := &ops[added]
		near := uint32(op.Target.Index - own.index)
		far := near + uint32((op.Len-1)*op.Kind.Step())
		if max(near, far) >= uint32(next.char-own.char) || op.Target.Replica != id || !op.Kind.IsRun() {
			break
		}
		room[added] = Entry{next.op, next.char, own.char + fugue.Char(near), Action{op.Len, op.Kind}}
		next = point{next.op + Index(op.Len), next.char + fugue.Char(op.Len*op.Kind.Chars())}
	}
	l.entries = entries[:len(entries)+added]
	l.tick(int32(next.op-l.next.op), int32(next.char-l.next.char))
	return added
}

func (l *Log) appendRun(op Op) error {
	if !op.Kind.Deletes() {
		left, err := l.seenChar(op.Target)
		if err == nil {
			l.add(op.Kind, left, op.Len, nil)
		}
		return err
	}
	// Characters that follow each other on their replica may not do so here.
	for step := op.Kind.Step(); op.Len > 0; {
		c, span, err := l.findChar(op.Target)
		if err != nil {
			return unseen(err)
		}
		n := min(op.Len, l.room(span, c, step))
		if !l.seen(op.Target.Replica, max(c, c+fugue.Char((n-1)*step))) {
			return unseen(nil)
		}
		if e := l.last(); e != nil && e.Kind.Deletes() {
			l.Delete(op.Kind, c, n)
		} else {
			l.push(op.Kind, c, n) // it joins nothing, and lies within one span
		}
		op.Target, op.Len = op.Target.Plus(n*step), op.Len-n
	}
	return nil
}

func (l *Log) appendWithPayload(op Op, p *Payload) error {
	m := marks.Mark{Key: p.Key, Value: p.Value}
	left, err := l.seenChar(op.Target)
	if op.Kind == Mark {
		m.Start, m.End, err = edges(p, l.seenChar)
	}
	if err == nil {
		l.add(op.Kind, left, 1, &m)
	}
	return err
}

// edges resolves the anchors of a mark.
func edges(p *Payload, resolve func(CharID) (fugue.Char, error)) (start, end fugue.Edge, err error) {
	start, end = fugue.Edge{After: p.Start.After}, fugue.Before(fugue.End)
	if start.Char, err = resolve(p.Start.Char); err == nil && p.End != (Anchor{Char: EndID}) {
		end.After = p.End.After
		end.Char, err = resolve(p.End.Char)
	}
	return start, end, err
}

// seenChar resolves Start, or a character that the writer had seen.
func (l *Log) seenChar(id CharID) (fugue.Char, error) {
	if id == StartID {
		return fugue.Start, nil
	}
	c, _, err := l.findChar(id)
	if err != nil || !l.seen(id.Replica, c) {
		return 0, unseen(err)
	}
	return c, nil
}

// seen reports whether the writer had seen a replica's character.
func (l *Log) seen(replica uint64, c fugue.Char) bool {
	return replica == l.writer.id || l.HasChar(l.seenBy(&l.segments[len(l.segments)-1]), c)
}

func unseen(cause error) error {
	if errors.Is(cause, ErrCompacted) {
		return cause
	}
	return fmt.Errorf("is %w: it names a character that its author had not seen", ErrDamaged)
}

// CheckEmbeds verifies the text that stands for the embeds from a character on.
func (l *Log) CheckEmbeds(from fugue.Char) error {
	if !l.HasEmbeds() {
		return nil
	}
	for _, e := range l.Embeds(from, int32(l.next.char-from)) {
		if string(l.Text.Slice(e.Char, 1)) != delta.EmbedText {
			return fmt.Errorf("%w: text stands in the place of an embed", ErrDamaged)
		}
	}
	return nil
}

// Grow makes room for changes.
func (l *Log) Grow(changes []Change) {
	ops, parents := 0, 0
	for i := range changes {
		ops, parents = ops+len(changes[i].Ops), parents+len(changes[i].Parents)
	}
	grow.Reserve(&l.entries, ops)
	if n := len(changes); n > 1 {
		l.segments, l.parents, l.spans = grow.Double(l.segments, n), grow.Double(l.parents, parents), grow.Double(l.spans, n)
	}
}
