package encoding

import (
	"math"
	"slices"
	"time"

	"github.com/descant-text/descant/internal/grow"
	"github.com/descant-text/descant/internal/oplog"
)

// What decoded records take in memory.
const (
	changeSize  = 128
	opSize      = 24
	payloadSize = 80
)

// A changeReader undoes a changeWriter.
type changeReader struct {
	names
	*decoding
	columns [changeColumns]*reader
}

func (r *changeReader) ops() splitReader {
	return splitReader{r.columns[opHeads], r.columns[opTails]}
}
func (r *changeReader) targets() splitReader {
	return splitReader{r.columns[targetHeads], r.columns[targetTails]}
}

// start takes the columns of an envelope, from a number on.
func (r *changeReader) start(e *envelope, first int) {
	r.reset()
	r.decoding = &e.decoding
	for i := range r.columns {
		r.columns[i] = e.column(first + i)
	}
}

func (r *changeReader) read() *oplog.Batch {
	b := oplog.NewBatch()
	for r.columns[headers].left() > 0 && r.err == nil {
		r.change(b, math.MaxInt32)
	}
	r.finish(r.columns[opHeads:]...)
	return b
}

// change adds to a batch a change of at most so many ops.
func (r *changeReader) change(b *oplog.Batch, most int) {
	c, firstPayload := b.Add(), len(b.Payloads)
	author := r.header(b, c, most)
	r.readActions(c.Ops)
	r.current = author
	for ops := c.Ops; len(ops) > 0 && r.err == nil; ops = ops[1:] {
		if len(ops) > 2 && r.current == author {
			ops = ops[r.ownTargets(ops[:len(ops)-1]):]
		}
		if op := &ops[0]; op.Kind.IsRun() {
			op.Target = r.getChar(r.targets())
		} else {
			*op = r.single(b, op.Kind, int(op.Len)-1)
		}
		r.follow(author, &ops[0])
	}
	c.Payloads = b.Payloads[firstPayload:]
	// The charge for the lengths keeps the counts from going all the way round.
	if w := &r.writers[author]; w.seq > oplog.MaxCount || w.chars < 0 {
		r.fail("a replica's count is out of range")
	}
}

// readActions reads the kind of each op, and as its length one more than its extra.
func (r *changeReader) readActions(ops []oplog.Op) {
	for len(ops) > 0 && r.err == nil {
		if len(ops) > 2 {
			ops = ops[r.shortActions(ops[:len(ops)-1]):]
		}
		ops[0].Kind, ops[0].Len = action(r.ops().number(maxOpWord))
		r.charge(int(ops[0].Len))
		ops = ops[1:]
	}
}

func action(word int64) (oplog.Kind, int32) {
	return oplog.Kind(word & (1<<kindBits - 1)), int32(word>>kindBits) + 1
}

// shortActions is readActions up to the first long number, in a tight loop. It
// returns how many it read.
func (r *changeReader) shortActions(ops []oplog.Op) (n int) {
	heads, tails := r.columns[opHeads].rest()[:len(ops)], r.columns[opTails].rest()
	at, total := 0, int64(0)
	for ; n < len(heads) && isShort(heads[n]) && at+2 <= len(tails); n++ {
		op := &ops[n]
		op.Kind, op.Len = action(join(heads[n], tails[at:at+2]))
		at, total = at+tailSize(heads[n]), total+int64(op.Len)
	}
	r.ops().skip(n, at)
	r.charge64(total)
	return n
}

// header reads all of a change but its ops, for which it makes room.
func (r *changeReader) header(b *oplog.Batch, c *oplog.Change, most int) (author int) {
	h := r.columns[headers]
	author = r.getReplica(h)
	self := &r.writers[author]
	flags := h.number(h.left() << headerFlags)
	if flags&jumps != 0 {
		self.seq, self.chars = h.number(oplog.MaxCount), int32(h.number(math.MaxInt32))
		self.cursor = self.chars
	}
	c.ID, c.Chars = oplog.ID{Replica: self.id, Seq: self.seq}, self.chars
	if flags&hasCheck != 0 {
		c.Check = h.fixed32()
	}
	h.charge(changeSize + opSize*(flags>>headerFlags))
	first := len(b.Parents)
	if flags&followsItself != 0 {
		b.Parents = append(b.Parents, oplog.ID{Replica: c.Replica, Seq: c.Seq - 1})
	}
	for i := 0; i < flags>>headerFlags && h.err == nil; i++ {
		replica := r.getReplica(h)
		b.Parents = append(b.Parents, oplog.ID{Replica: r.writers[replica].id, Seq: r.writers[replica].seq - 1 - h.signed()})
	}
	c.Parents = b.Parents[first:]
	r.checkParents(c)
	if n := h.count(opSize); n == 0 || n > min(most, r.columns[opHeads].left()) {
		h.fail("a change has no operations, or more than there are")
	} else {
		b.Ops = grow.Double(b.Ops, n)[:len(b.Ops)+n]
		c.Ops = b.Ops[len(b.Ops)-n:]
	}
	if flags&hasMeta != 0 {
		c.Meta = r.meta()
	}
	return author
}

// maxSeconds is far above the zigzag of any storable time, and far below overflow.
const maxSeconds = 1 << 48

func (r *changeReader) meta() *oplog.Meta {
	p := r.columns[payloads]
	m := &oplog.Meta{Author: p.text(), Message: p.text()}
	if nanos := p.number(1e9); nanos > 0 {
		if m.Time = time.Unix(unzigzag(p.number64(maxSeconds)), int64(nanos-1)).UTC(); !oplog.IsStorable(m.Time) {
			p.fail("a time is out of range")
		}
	}
	return m
}

// checkParents refuses a change that could only wait for ever, and gives its
// parents one order, since they are a set.
func (r *changeReader) checkParents(c *oplog.Change) {
	if p := c.Parents; len(p) == 2 && p[0].Replica > p[1].Replica {
		p[0], p[1] = p[1], p[0]
	} else if len(p) > 2 || len(p) == 2 && p[0].Replica == p[1].Replica {
		slices.SortFunc(p, oplog.ID.Compare)
	}
	for i, parent := range c.Parents {
		if parent.Seq < 0 || parent.Seq > oplog.MaxCount || parent.Replica == c.Replica && parent.Seq >= c.Seq || i > 0 && parent == c.Parents[i-1] {
			r.fail("%v has an impossible parent", c.ID)
		}
	}
}

// ownTargets reads the targets of ops while they are runs on their author's own
// characters, as most are, and returns how many it read. It is getChar and
// follow in a tight loop.
func (r *changeReader) ownTargets(ops []oplog.Op) (n int) {
	w := &r.writers[r.current]
	heads, tails := r.columns[targetHeads].rest(), r.columns[targetTails].rest()
	heads = heads[:min(len(heads), len(ops))]
	at := 0
	for ; n < len(heads) && isShort(heads[n]) && at+2 <= len(tails); n++ {
		op, move := &ops[n], join(heads[n], tails[at:at+2])
		target := w.cursor + int32(unzigzag(move>>1))
		if move&otherReplica != 0 || target <= 0 || !op.Kind.IsRun() {
			break
		}
		op.Target, at = oplog.CharID{Replica: w.id, Index: target}, at+tailSize(heads[n])
		w.cursor = w.follow(op, target)
	}
	r.targets().skip(n, at)
	return n
}

// single reads the rest of an op that is no run.
func (r *changeReader) single(b *oplog.Batch, kind oplog.Kind, extra int) oplog.Op {
	op := oplog.Op{Kind: kind, Len: 1}
	switch {
	case kind == oplog.Embed && extra == 1:
		op.Kind = oplog.EmbedLines
	case extra > bit(kind == oplog.Mark, startsAfter|endsAfter):
		r.fail("an operation is too long")
	}
	if kind.HasPayload() {
		var p oplog.Payload
		if p.Key, p.Value = r.columns[payloads].pair(); kind == oplog.Mark {
			r.getAnchors(r.targets(), &p, extra)
		}
		r.charge(payloadSize)
		b.Payloads = append(grow.Double(b.Payloads, 1), p)
	}
	if kind == oplog.Embed {
		op.Target = r.getChar(r.targets())
	}
	return op
}
