package encoding

import (
	"math"
	"slices"
	"time"

	"github.com/descant-text/descant/internal/oplog"
)

// The flags in the header of a change. Above them stands the number of its
// other parents.
const (
	followsItself = 1 << iota // its replica's previous operation is a parent
	jumps                     // it does not start where its replica's last change here ended
	hasCheck
	hasMeta
	headerFlags = iota
)

const kindBits = 3

// What decoded records take in memory.
const (
	changeSize  = 128
	opSize      = 24
	payloadSize = 80
)

// A changeWriter spreads changes over columns. It leaves their text to the caller.
type changeWriter struct {
	names
	headers, ops, targets, payloads column
}

func (w *changeWriter) write(changes []oplog.Change) {
	for i := range changes {
		c := &changes[i]
		author := w.header(c)
		w.current = author
		payloads := c.Payloads
		for _, op := range c.Ops {
			extra := int(op.Len) - 1
			if op.Kind.HasPayload() {
				p := &payloads[0]
				payloads = payloads[1:]
				if w.payloads.pair(p.Key, p.Value); op.Kind == oplog.Mark {
					extra = sides(p)
					w.putAnchors(&w.targets, p)
				}
			}
			w.ops.number(extra<<kindBits | int(op.Kind))
			if op.Kind.Inserts() || op.Kind.Deletes() {
				w.putChar(&w.targets, op.Target)
			}
			w.follow(author, op)
		}
	}
}

func (w *changeWriter) addTo(s *sealer, headers, ops, targets, payloads int) {
	s.add(payloads, w.payloads)
	s.add(targets, w.targets)
	s.add(ops, w.ops)
	s.add(headers, w.headers)
}

func (w *changeWriter) header(c *oplog.Change) (author int) {
	h := &w.headers
	author = w.putReplica(h, c.Replica)
	self := &w.writers[author]
	previous := slices.Index(c.Parents, oplog.ID{Replica: c.Replica, Seq: c.Seq - 1})
	jumped := c.Seq != self.seq || c.Chars != self.chars
	h.number((len(c.Parents)-bit(previous >= 0, 1))<<headerFlags | bit(previous >= 0, followsItself) |
		bit(jumped, jumps) | bit(c.Check != 0, hasCheck) | bit(c.Meta != nil, hasMeta))
	if jumped {
		h.number(c.Seq)
		h.number(int(c.Chars))
		self.seq, self.chars, self.cursor = c.Seq, c.Chars, c.Chars
	}
	if c.Check != 0 {
		h.fixed32(c.Check)
	}
	for i, parent := range c.Parents {
		if i != previous {
			replica := w.putReplica(h, parent.Replica)
			h.signed(w.writers[replica].seq - 1 - parent.Seq)
		}
	}
	h.number(len(c.Ops))
	if m := c.Meta; m != nil {
		w.payloads.text(m.Author)
		w.payloads.text(m.Message)
		w.payloads.number(bit(!m.Time.IsZero(), m.Time.Nanosecond()+1))
		if !m.Time.IsZero() {
			w.payloads.signed(int(m.Time.Unix()))
		}
	}
	return author
}

// A changeReader undoes a changeWriter.
type changeReader struct {
	names
	headers, ops, targets, payloads reader
}

func newChangeReader(e *envelope, headers, ops, targets, payloads int) changeReader {
	return changeReader{headers: e.reader(headers), ops: e.reader(ops), targets: e.reader(targets), payloads: e.reader(payloads)}
}

func (r *changeReader) read() []oplog.Change {
	d := r.headers.decoding
	var changes []oplog.Change
	for len(r.headers.data) > 0 && d.err == nil {
		changes = append(changes, oplog.Change{})
		c := &changes[len(changes)-1]
		author := r.header(c)
		r.current = author
		for i := 0; i < len(c.Ops) && d.err == nil; i++ {
			c.Ops[i] = r.op(c)
			r.follow(author, c.Ops[i])
			if w := &r.writers[author]; w.seq > oplog.MaxCount || w.chars < 0 {
				d.fail("a replica's count is out of range")
			}
		}
		d.charge(r.writers[author].seq - c.Seq)
	}
	d.finish(&r.ops, &r.targets, &r.payloads)
	return changes
}

func (r *changeReader) header(c *oplog.Change) (author int) {
	h := &r.headers
	author = r.getReplica(h)
	self := &r.writers[author]
	flags := h.number(len(h.data) << headerFlags)
	if flags&jumps != 0 {
		self.seq, self.chars = h.number(oplog.MaxCount), int32(h.number(math.MaxInt32))
		self.cursor = self.chars
	}
	c.ID, c.Chars = oplog.ID{Replica: self.id, Seq: self.seq}, self.chars
	if flags&hasCheck != 0 {
		c.Check = h.fixed32()
	}
	h.charge(changeSize + opSize*(flags>>headerFlags))
	if h.err == nil {
		c.Parents = make([]oplog.ID, 0, flags>>headerFlags+flags&followsItself)
	}
	if flags&followsItself != 0 {
		c.Parents = append(c.Parents, oplog.ID{Replica: c.Replica, Seq: c.Seq - 1})
	}
	for i := 0; i < flags>>headerFlags && h.err == nil; i++ {
		replica := r.getReplica(h)
		c.Parents = append(c.Parents, oplog.ID{Replica: r.writers[replica].id, Seq: r.writers[replica].seq - 1 - h.signed()})
	}
	r.checkParents(c)
	if n := h.count(opSize); n == 0 || n > len(r.ops.data) {
		h.fail("a change has no operations, or more than there are")
	} else {
		c.Ops = make([]oplog.Op, n)
	}
	if flags&hasMeta != 0 {
		c.Meta = &oplog.Meta{Author: r.payloads.text(), Message: r.payloads.text()}
		if nanos := r.payloads.number(1e9); nanos > 0 {
			c.Meta.Time = time.Unix(int64(r.payloads.signed()), int64(nanos-1)).UTC()
			if !oplog.IsStorable(c.Meta.Time) {
				h.fail("a time is out of range")
			}
		}
	}
	return author
}

// checkParents refuses a change that could only wait for ever, and gives its
// parents one order, since they are a set.
func (r *changeReader) checkParents(c *oplog.Change) {
	slices.SortFunc(c.Parents, oplog.ID.Compare)
	for i, parent := range c.Parents {
		if parent.Seq < 0 || parent.Seq > oplog.MaxCount || parent.Replica == c.Replica && parent.Seq >= c.Seq || i > 0 && parent == c.Parents[i-1] {
			r.headers.fail("%v has an impossible parent", c.ID)
		}
	}
}

func (r *changeReader) op(c *oplog.Change) oplog.Op {
	word := r.ops.number(oplog.MaxCount)
	op, extra := oplog.Op{Kind: oplog.Kind(word & (1<<kindBits - 1)), Len: 1}, word>>kindBits
	most := 0
	switch op.Kind {
	case oplog.Insert, oplog.InsertLines, oplog.Delete, oplog.Backspace:
		op.Len, most = int32(extra+1), math.MaxInt32-1
	case oplog.Embed:
		op.Kind, most = oplog.Kind(word), int(oplog.EmbedLines>>kindBits)
	case oplog.Mark:
		most = startsAfter | endsAfter
	}
	if extra > most {
		r.ops.fail("an operation is too long")
		return oplog.Op{}
	}
	if op.Kind.HasPayload() {
		var p oplog.Payload
		if p.Key, p.Value = r.payloads.pair(); op.Kind == oplog.Mark {
			r.getAnchors(&r.targets, &p, extra)
		}
		r.ops.charge(payloadSize)
		c.Payloads = append(c.Payloads, p)
	}
	if op.Kind.Inserts() || op.Kind.Deletes() {
		op.Target = r.getChar(&r.targets)
	}
	return op
}
