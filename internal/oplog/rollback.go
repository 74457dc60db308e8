package oplog

import "slices"

// A checkpoint is a state that a Log can return to.
type checkpoint struct {
	next                                            point
	entries, segments, spans, embeds, marks, fields int
	parents, tips, chains, payload                  int

	last     Entry
	progress progress // of the writer
	retired  []Index  // the heads that have since had a child
}

// Checkpoint sets the state that Rollback returns to.
func (l *Log) Checkpoint() {
	c := &l.checkpoint
	c.retired = c.retired[:0]
	c.next, c.entries, c.segments, c.spans = l.next, len(l.entries), len(l.segments), len(l.spans)
	c.embeds, c.marks, c.fields = len(l.embeds), len(l.marks), len(l.fields)
	c.parents, c.tips, c.chains, c.payload = len(l.parents), len(l.tips), len(l.chains), l.payload
	if c.entries > 0 {
		c.last = l.entries[c.entries-1]
	}
	if l.writer != nil {
		c.progress = l.writer.progress
	}
}

// Rollback removes everything added since the checkpoint.
func (l *Log) Rollback() {
	c := &l.checkpoint
	for _, s := range l.spans[c.spans:] {
		s.replica.spans = s.replica.spans[:len(s.replica.spans)-1]
	}
	for _, s := range slices.Backward(l.segments[c.segments:]) {
		l.chains[s.chain].last = s.previous
		l.unwind(s.replica, progress{s.seq, s.chars}, len(s.replica.segments)-1)
	}
	l.writer, l.recent.replica, l.recent.ascent = nil, nil, ascent{}
	if c.segments > 0 {
		l.writer = l.segments[c.segments-1].replica
		l.unwind(l.writer, c.progress, len(l.writer.segments))
	}
	if c.entries > 0 {
		l.entries[c.entries-1] = c.last
	}
	l.heads = slices.DeleteFunc(append(l.heads, c.retired...), func(op Index) bool { return op >= c.next.op-1 })
	slices.Sort(l.heads)
	l.next, l.payload = c.next, c.payload
	l.entries, l.segments, l.spans = l.entries[:c.entries], l.segments[:c.segments], l.spans[:c.spans]
	l.embeds, l.marks, l.fields = l.embeds[:c.embeds], l.marks[:c.marks], l.fields[:c.fields]
	l.parents, l.tips, l.chains = l.parents[:c.parents], l.tips[:c.tips], l.chains[:c.chains]
	l.Text.truncate(c.next.char)
}

// unwind takes a replica back to a progress and a number of segments.
func (l *Log) unwind(r *replica, to progress, segments int) {
	r.progress, r.segments, r.meta = to, r.segments[:segments], l.base.metaOf(r.id)
	if segments > 0 {
		r.meta = l.segments[r.segments[segments-1]].meta
	}
	r.milestones = r.milestones[:min(len(r.milestones), (r.ops-r.forgotten.ops)/milestone)]
	if r.digest.ops > r.ops {
		r.digest = r.forgotten
	}
	if r.ops == 0 {
		delete(l.replicas, r.id)
	}
}
