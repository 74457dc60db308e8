package encoding

import (
	"math"
	"slices"

	"github.com/descant-text/descant/internal/grow"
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

// An op is a number with its kind in the low bits.
const (
	kindBits  = 3
	maxOpWord = (math.MaxInt32 - 1) << kindBits
)

// The columns that hold changes. Those that a small update leaves empty come
// last, where they take no room.
const (
	headers = iota
	opHeads
	targetHeads
	targetTails
	opTails
	payloads
	changeColumns
)

// A changeWriter spreads changes over columns. It leaves their text to the caller.
type changeWriter struct {
	names
	columns [changeColumns]*column
}

func newChangeWriter() (w changeWriter) {
	columns := new([changeColumns]column)
	for i := range columns {
		w.columns[i] = &columns[i]
	}
	return w
}

func (w *changeWriter) ops() splitWriter {
	return splitWriter{w.columns[opHeads], w.columns[opTails]}
}
func (w *changeWriter) targets() splitWriter {
	return splitWriter{w.columns[targetHeads], w.columns[targetTails]}
}

// reset empties the writer, and keeps its memory.
func (w *changeWriter) reset() {
	w.names.reset()
	for _, c := range w.columns {
		*c = (*c)[:0]
	}
}

func (w *changeWriter) write(changes []oplog.Change) {
	for i := range changes {
		c := &changes[i]
		author := w.header(c)
		w.current = author
		rest := c.Payloads
		for ops := c.Ops; len(ops) > 0; ops = ops[1:] {
			if len(ops) > 2 && w.current == author {
				ops = ops[w.ownRuns(ops[:len(ops)-1]):]
			}
			if op := &ops[0]; op.Kind.IsRun() {
				w.ops().number(actionWord(op.Kind, int(op.Len)-1))
				w.putChar(w.targets(), op.Target)
			} else {
				rest = w.single(op, rest)
			}
			w.follow(author, &ops[0])
		}
	}
}

func actionWord(kind oplog.Kind, extra int) int64 { return int64(extra)<<kindBits | int64(kind) }

// ownRuns writes ops while they are short runs on their author's own characters,
// as most are, and returns how many it wrote. It is write in tight loops.
func (w *changeWriter) ownRuns(ops []oplog.Op) (n int) {
	self, c := &w.writers[w.current], &w.columns
	heads, tails := grow.Double(*c[targetHeads], len(ops)), grow.Double(*c[targetTails], len(ops))
	for ; n < len(ops); n++ {
		op := &ops[n]
		move := self.move(op.Target.Index)
		if move > maxShort || op.Len > maxShort>>kindBits || op.Target.Replica != self.id || !op.Kind.IsRun() {
			break
		}
		heads, tails = append(heads, headOf(move)), appendTail(tails, move)
		self.cursor = self.follow(op, op.Target.Index)
	}
	*c[targetHeads], *c[targetTails] = heads, tails
	heads, tails = grow.Double(*c[opHeads], len(ops)), grow.Double(*c[opTails], len(ops))
	for i := range ops[:n] {
		word := actionWord(ops[i].Kind, int(ops[i].Len)-1)
		heads, tails = append(heads, headOf(word)), appendTail(tails, word)
	}
	*c[opHeads], *c[opTails] = heads, tails
	return n
}

// single writes an op that is no run, and returns the payloads after its own.
func (w *changeWriter) single(op *oplog.Op, rest []oplog.Payload) []oplog.Payload {
	if !op.Kind.HasPayload() {
		w.ops().number(actionWord(op.Kind, 0))
		return rest
	}
	p := &rest[0]
	w.ops().number(actionWord(op.Kind, bit(op.Kind == oplog.Mark, sides(p))))
	if w.columns[payloads].pair(p.Key, p.Value); op.Kind == oplog.Mark {
		w.putAnchors(w.targets(), p)
	} else if op.Kind.IsEmbed() {
		w.putChar(w.targets(), op.Target)
	}
	return rest[1:]
}

// addTo gives a sealer the columns, from a number on.
func (w *changeWriter) addTo(s *sealer, first int) {
	for i := range w.columns {
		s.add(first+i, *w.columns[i])
	}
}

func (w *changeWriter) header(c *oplog.Change) (author int) {
	h := w.columns[headers]
	author = w.putReplica(h, c.Replica)
	self, own := &w.writers[author], oplog.ID{Replica: c.Replica, Seq: c.Seq - 1}
	follows, jumped := slices.Contains(c.Parents, own), c.Seq != self.seq || c.Chars != self.chars
	h.number((len(c.Parents)-bit(follows, 1))<<headerFlags | bit(follows, followsItself) |
		bit(jumped, jumps) | bit(c.Check != 0, hasCheck) | bit(c.Meta != nil, hasMeta))
	if jumped {
		h.number(c.Seq)
		h.number(int(c.Chars))
		self.seq, self.chars, self.cursor = c.Seq, c.Chars, c.Chars
	}
	if c.Check != 0 {
		h.fixed32(c.Check)
	}
	for _, parent := range c.Parents {
		if parent != own {
			replica := w.putReplica(h, parent.Replica)
			h.signed(w.writers[replica].seq - 1 - parent.Seq)
		}
	}
	if h.number(len(c.Ops)); c.Meta != nil {
		w.columns[payloads].meta(c.Meta)
	}
	return author
}

func (c *column) meta(m *oplog.Meta) {
	c.text(m.Author)
	c.text(m.Message)
	c.number(bit(!m.Time.IsZero(), m.Time.Nanosecond()+1))
	if !m.Time.IsZero() {
		c.number64(zigzag(m.Time.Unix()))
	}
}
