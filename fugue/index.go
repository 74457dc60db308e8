package fugue

import "slices"

const pageSize = 512

// An index gives the leaf of each character. It is nil, and costs nothing,
// until a character has to be found by number: editing by position never does.
type index []*[pageSize]int32

// add records that l holds the characters of r.
func (x *index) add(r Run, l *leaf) {
	if *x != nil {
		x.fill(r, l.id)
	}
}

func (x *index) fill(r Run, id int32) {
	for len(*x) <= int(r.Last()/pageSize) {
		*x = append(*x, new([pageSize]int32))
	}
	four := [4]int32{id, id, id, id}
	for c, end := r.First, r.end(); c < end; {
		entries := (*x)[uint32(c)/pageSize][uint32(c)%pageSize:]
		n := min(len(entries), int(end-c))
		if c += Char(n); n < 4 {
			entries[0], entries[n/2], entries[n-1] = id, id, id
			continue
		}
		for i := 0; i+4 < n; i += 4 {
			*(*[4]int32)(entries[i:]) = four
		}
		*(*[4]int32)(entries[n-4:]) = four
	}
}

func (t *tree) leafOf(c Char) *leaf {
	if t.index == nil {
		t.buildIndex()
	}
	return t.leaves[t.index[uint32(c)/pageSize][uint32(c)%pageSize]]
}

func (t *tree) buildIndex() {
	for _, l := range t.leaves {
		for _, r := range l.runs[:l.n] {
			t.index.fill(r, l.id)
		}
	}
}

// find returns the place of the run that holds c.
func (t *tree) find(c Char) (l *leaf, slot int) {
	if c == Start {
		return t.leaves[0], 0
	}
	if t.index == nil {
		if slot = slices.IndexFunc(t.leaf.runs[:t.leaf.n], func(r Run) bool { return r.holds(c) }); slot >= 0 {
			return t.leaf, slot
		}
		slot = 0
	}
	l = t.leafOf(c)
	for !l.runs[slot].holds(c) {
		slot++
	}
	return l, slot
}
