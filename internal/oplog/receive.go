package oplog

import (
	"errors"
	"fmt"
	"slices"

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
			if _, err := l.Op(parent); errors.Is(err, ErrCompacted) && c.Seq >= l.Count(c.Replica) {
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
	if _, lacks := c.lacks(l.Count); lacks {
		return ErrEarly
	}
	r := l.replicas[c.Replica]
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
		if err == nil {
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
	var buf [4]int
	parents, err := l.Ops(buf[:0], c.Parents)
	if err != nil {
		return err
	}
	if c.Meta != nil || !l.continues(c.Replica, parents) {
		past := l.PastOf(parents)
		if !l.holdsCut(past) {
			return fmt.Errorf("%v %w", c.ID, ErrCompacted)
		}
		if len(l.reduce(parents)) < len(parents) {
			return fmt.Errorf("%v is %w: one of its parents descends from another", c.ID, ErrDamaged)
		}
		if l.CountIn(past, c.Replica) != l.Count(c.Replica) {
			return reused(c.Replica)
		}
		l.open(c.Replica, slices.Clone(parents), past, c.Meta)
	}
	return l.appendOps(c)
}

func (l *Log) appendOps(c *Change) error {
	if l.writer.progress != (progress{c.Seq, c.Chars}) {
		return reused(c.Replica)
	}
	first, payloads := l.next.char, c.Payloads
	for _, op := range c.Ops {
		var err error
		if op.Kind.HasPayload() {
			err = l.appendWithPayload(op, &payloads[0])
			payloads = payloads[1:]
		} else {
			err = l.appendRun(op)
		}
		if err != nil {
			return fmt.Errorf("%v %w", ID{c.Replica, l.writer.ops}, err)
		}
	}
	if c.Text == "" {
		return nil
	}
	l.Text.Append(c.Text, int(l.next.char-first))
	return l.CheckEmbeds(first)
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
	for step := op.Kind.step(); op.Len > 0; {
		c, span, err := l.findChar(op.Target)
		if err != nil {
			return unseen(err)
		}
		n := min(op.Len, l.room(span, c, step))
		if !l.seen(max(c, c+fugue.Char((n-1)*step))) {
			return unseen(nil)
		}
		l.Delete(op.Kind, c, n)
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
	if err != nil || !l.seen(c) {
		return 0, unseen(err)
	}
	return c, nil
}

func (l *Log) seen(c fugue.Char) bool {
	s := &l.segments[len(l.segments)-1]
	return c >= s.start.char || l.HasChar(s.past, c)
}

func unseen(cause error) error {
	if errors.Is(cause, ErrCompacted) {
		return cause
	}
	return fmt.Errorf("is %w: it names a character that its author had not seen", ErrDamaged)
}

// CheckEmbeds verifies the text that stands for the embeds from a character on.
func (l *Log) CheckEmbeds(from fugue.Char) error {
	for _, e := range l.Embeds(from, int32(l.next.char-from)) {
		if string(l.Text.Slice(e.Char, 1)) != delta.EmbedText {
			return fmt.Errorf("%w: text stands in the place of an embed", ErrDamaged)
		}
	}
	return nil
}

// Grow makes room for changes.
func (l *Log) Grow(changes []Change) {
	ops := 0
	for i := range changes {
		ops += len(changes[i].Ops)
	}
	l.entries, l.segments = grow.Double(l.entries, ops), grow.Double(l.segments, len(changes))
}
