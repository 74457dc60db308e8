package fugue

const pageSize = 512

// An index gives the leaf of each character. It is nil, and costs nothing,
// until a character has to be found by number: editing by position never does.
type index []*[pageSize]int32

// add records that l holds the characters from first up to end.
func (x *index) add(first, end Char, l *leaf) {
	if *x != nil {
		x.fill(first, end, l.id)
	}
}

func (x *index) addLeaf(l *leaf) {
	if *x != nil {
		for i := range l.n {
			x.fill(l.runs[i].First, l.runs[i].end(), l.id)
		}
	}
}

func (x *index) fill(first, end Char, id int32) {
	for len(*x) <= int((end-1)/pageSize) {
		*x = append(*x, new([pageSize]int32))
	}
	four := [4]int32{id, id, id, id}
	for c := first; c < end; {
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

// A trail is the leaves that were last found by position or split off. An edit
// by position names only characters in those, and so needs no index.
type trail struct {
	leaves [8]int32
	next   uint8
}

func (t *trail) add(l *leaf) {
	t.leaves[t.next%8] = l.id
	t.next++
}

func (t *tree) leafOf(c Char) *leaf {
	if c >= t.flushed.count || t.run().holds(c) {
		return t.leaf
	}
	if t.index == nil {
		l, _ := t.find(c)
		return l
	}
	return t.leaves[t.index[uint32(c)/pageSize][uint32(c)%pageSize]]
}

func (t *tree) buildIndex() {
	pages := make([][pageSize]int32, t.count/pageSize+1)
	for i := range pages {
		t.index = append(t.index, &pages[i])
	}
	for _, l := range t.leaves {
		t.index.addLeaf(l)
	}
}

// find returns the place of the run that holds c.
func (t *tree) find(c Char) (l *leaf, slot int) {
	if c == Start {
		return t.leaves[0], 0
	}
	if t.index == nil {
		for back := range uint8(len(t.trail.leaves)) {
			l = t.leaves[t.trail.leaves[(t.trail.next-1-back)%8]]
			if slot = l.slotOf(c); slot != none {
				return l, slot
			}
		}
		t.buildIndex()
	}
	l = t.leafOf(c)
	return l, l.slotOf(c)
}

func (l *leaf) slotOf(c Char) int {
	for slot := range l.runs[:l.n] {
		if l.runs[slot].holds(c) {
			return slot
		}
	}
	return none
}
