package fugue

// Insert adds n characters right after left, for an author who had seen
// everything in the Sequence. See [Sequence.Merge] for other authors.
func (s *Sequence) Insert(left Char, n int) {
	s.seek(left)
	for ; n > maxRun; n -= maxRun {
		s.place(left, maxRun)
		left = s.count - 1
	}
	s.place(left, int32(n))
}

// place puts up to maxRun characters after left, which the cursor's run holds.
func (t *tree) place(left Char, n int32) {
	r := t.run()
	if left+1 == t.count && t.joins(r, t.count, n, 0, r.Gap) {
		r.Len += n
	} else {
		t.makeRoom(2)
		r = t.run()
		if left == r.Last() {
			t.repeat(1)
		} else {
			t.repeat(2)
			divide(r, &t.leaf.runs[t.slot+2], left+1, left+1)
		}
		t.step()
		*t.run() = Run{First: t.count, Len: n, Labels: Labels{r.Gap, r.Gap}}
	}
	t.count += Char(n)
	t.resize(Size{n, n})
}

// Delete turns the n characters numbered from first into tombstones.
func (s *Sequence) Delete(first Char, n int) {
	for end := first + Char(n); first < end; {
		s.seek(first)
		next := min(end, s.run().end())
		s.deletePart(first, next)
		first = next
	}
}

// DeleteAt turns the visible characters from a position in code points into
// tombstones, as many of n as lie in one run, and returns them.
func (s *Sequence) DeleteAt(pos, n int) (first Char, deleted int32) {
	first = s.At(pos)
	end := min(first+Char(n), s.run().end())
	s.deletePart(first, end)
	return first, int32(end - first)
}

// DeleteBefore is DeleteAt for the characters before a position, and returns the
// last of them.
func (s *Sequence) DeleteBefore(pos, n int) (last Char, deleted int32) {
	last = s.At(pos - 1)
	first := max(last+1-Char(n), s.run().First)
	s.deletePart(first, last+1)
	return last, int32(last + 1 - first)
}

// deletePart deletes some of the cursor's run. An end of it goes to the
// tombstone beside it if it can, so that a held Backspace or Delete key adds no runs.
func (t *tree) deletePart(first, end Char) {
	r, n := t.run(), int32(end-first)
	runs, deletes := &t.leaf.runs, r.Deletes+1
	switch atStart, atEnd := first == r.First, end == r.end(); {
	case atStart && atEnd:
		r.Deletes++
		t.joinNeighbours()
	case atEnd && t.slot+1 < t.leaf.n && t.precedesAlike(r, n, &runs[t.slot+1]):
		divide(r, &runs[t.slot+1], first, first)
	case atStart && t.slot > 0 && t.joins(&runs[t.slot-1], first, n, deletes, r.Label):
		divide(&runs[t.slot-1], r, end, end)
	case atStart:
		t.cutAfter(end - 1)
		t.run().Deletes++
	case atEnd:
		t.cutAfter(first - 1)
		t.leaf.runs[t.slot+1].Deletes++
	default:
		t.makeRoom(2)
		t.repeat(2)
		parts := t.leaf.runs[t.slot:]
		divide(&parts[0], &parts[2], first, end)
		parts[1] = Run{first, n, deletes, parts[0].Labels}
	}
	if deletes == 1 {
		t.resize(Size{-n, -n - t.wideCount(first, end)})
	}
}

// precedesAlike reports whether the last n characters of r, once deleted, can
// become part of the next run.
func (t *tree) precedesAlike(r *Run, n int32, next *Run) bool {
	return t.joins(&Run{r.end() - Char(n), n, r.Deletes + 1, r.Labels}, next.First, next.Len, next.Deletes, next.Label)
}

// joins reports whether n characters from first on, which follow r, can become part of it.
func (t *tree) joins(r *Run, first Char, n, deletes int32, label Label) bool {
	return r.end() == first && r.Deletes == deletes && r.Label == label && r.Gap == label && r.Len+n <= maxRun && !t.apart.has(first)
}

// joinNeighbours merges the cursor's tombstone with like ones in its leaf.
func (t *tree) joinNeighbours() {
	if t.slot+1 < t.leaf.n {
		t.absorb(t.slot)
	}
	if t.slot > 0 && t.absorb(t.slot-1) {
		t.slot--
	}
}

// absorb makes the run after a slot part of the one in it, if it can.
func (t *tree) absorb(slot int) bool {
	l := t.leaf
	r, next := &l.runs[slot], &l.runs[slot+1]
	if !t.joins(r, next.First, next.Len, next.Deletes, next.Label) {
		return false
	}
	r.Len, r.Gap = r.Len+next.Len, next.Gap
	copy(l.runs[slot+1:], l.runs[slot+2:l.n])
	l.n--
	return true
}

// repeat puts a copy of the cursor's run n slots after it, and moves the later
// runs along. The leaf must have room.
func (t *tree) repeat(n int) {
	l := t.leaf
	copy(l.runs[t.slot+n:], l.runs[t.slot:l.n])
	l.n += n
}

// divide makes head end before one character, and tail start at another.
func divide(head, tail *Run, end, first Char) {
	head.Len, head.Gap = int32(end-head.First), head.Label
	tail.First, tail.Len = first, int32(tail.end()-first)
}

// cutAfter makes c, which the cursor's run holds, the last of that run.
func (t *tree) cutAfter(c Char) {
	if t.run().Last() != c {
		t.makeRoom(1)
		t.repeat(1)
		divide(t.run(), &t.leaf.runs[t.slot+1], c+1, c+1)
	}
}

// cutBefore makes c, which the cursor's run holds, the first of that run.
func (t *tree) cutBefore(c Char) {
	if t.run().First != c {
		t.cutAfter(c - 1)
		t.step()
	}
}
