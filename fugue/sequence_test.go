package fugue

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func (c child) describes(actual child) bool {
	return c.id == actual.id && c.size == actual.size && c.oldest == actual.oldest && c.newest >= actual.newest
}

// check verifies the invariants of the tree.
func (t *tree) check(tb testing.TB) {
	tb.Helper()
	t.flush()
	for _, l := range t.leaves {
		for slot, r := range l.runs[:l.n] {
			for _, c := range []Char{r.First, r.Last()} {
				if found, at := t.find(c); found != l || at != slot || r.Len > maxRun {
					tb.Fatalf("character %d of %+v is not indexed", c, r)
				}
			}
		}
		if next := t.leafAt(l.next); next != nil && next.prev != l.id {
			tb.Fatalf("leaf %d is not linked both ways", l.id)
		}
		if entry := t.branches[l.parent].children[l.slot]; !entry.describes(t.summarize(l)) {
			tb.Fatalf("leaf %+v is entered as %+v", t.summarize(l), entry)
		}
	}
	for _, b := range t.branches {
		if b != t.root && !t.branches[b.parent].children[b.slot].describes(b.summarize()) {
			tb.Fatalf("branch %d is entered wrongly", b.id)
		}
	}
	if size := t.root.summarize().size; size != t.size {
		tb.Fatalf("the size is %v, not %v", size, t.size)
	}
	if t.pos >= 0 && t.pos != t.offsetOfCursor().Points {
		tb.Fatalf("the cursor says %d and is at %v", t.pos, t.offsetOfCursor())
	}
}

// A cell is one character of a plain model.
type cell struct {
	Char          Char
	Deleted, Wide bool
	Label, Gap    Label // how often each was relabelled
}

func (s *Sequence) cells() (cells []cell) {
	for r := range s.Runs(Start) {
		var covers Label
		for cover := range s.BlockOf(r.First).Covers() {
			covers += cover
		}
		for c := r.First; c <= r.Last(); c++ {
			cells = append(cells, cell{c, r.Deletes > 0, slices.Contains(s.wide, c), covers + r.Label, covers + r.Label})
		}
		cells[len(cells)-1].Gap = covers + r.Gap
	}
	return cells
}

func TestSequenceEqualsAPlainArray(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		s, model := newSequence(4, 4), []cell{{Deleted: true}}
		for range 150 {
			i, j := r.IntN(len(model)), r.IntN(len(model))
			switch r.IntN(5) {
			case 0, 1:
				first, n := s.Next(), 1+r.IntN(4)
				s.Insert(model[i].Char, n)
				s.Insert(s.Next()-1, 1)
				for k := range n + 1 {
					fresh := cell{first + Char(k), false, r.IntN(9) == 0, model[i].Gap, model[i].Gap}
					if model = slices.Insert(model, i+1+k, fresh); fresh.Wide {
						s.Widen(fresh.Char)
					}
				}
			case 2, 3:
				first := max(model[i].Char, 1)
				n := min(Char(1+r.IntN(3)), s.Next()-first)
				s.Delete(first, int(n))
				for k := range model {
					model[k].Deleted = model[k].Deleted || model[k].Char >= first && model[k].Char < first+n
				}
			default:
				from, to := 2*i+r.IntN(2), 2*j+r.IntN(2) // even for a character, odd for the gap after it
				s.Relabel(Edge{model[i].Char, from%2 == 1}, Edge{model[j].Char, to%2 == 1}, func(l Label) Label { return l + 1 })
				for k := from; k < to; k++ {
					if k%2 == 0 {
						model[k/2].Label++
					} else {
						model[k/2].Gap++
					}
				}
			}
			s.check(t)
			if got := s.cells(); !slices.Equal(got, model) {
				t.Fatalf("seed %d (-want +got):\n%s", seed, cmp.Diff(model, got))
			}
		}
		checkPositions(t, s, model)
	}
}

func checkPositions(t *testing.T, s *Sequence, model []cell) {
	t.Helper()
	var before Size
	for i, c := range model {
		if got := s.Offset(c.Char); got != before || i > 0 && s.Rank(model[i-1].Char) >= s.Rank(c.Char) {
			t.Fatalf("character %d is at %v, not %v, or out of rank", c.Char, got, before)
		}
		if c.Deleted {
			continue
		}
		before = before.plus(Size{1, 1})
		if c.Wide {
			before.Units++
		}
		run, start := s.AtUnit(int(before.Units) - 1)
		if got, inside := s.CharAtUnit(run, int(before.Units)-1-start); got != c.Char || inside != c.Wide || s.At(int(before.Points)-1) != c.Char {
			t.Fatalf("the character that ends at %v is %d, not %d", before, got, c.Char)
		}
	}
}

// A history is a literal Fugue tree of single characters, numbered from 1.
type history []insertion

type insertion struct {
	left, right Char
	replica     int
	seen        map[Char]bool
}

func (h history) Origins(c Char) (left, right Char) { return h[c].left, Start }
func (h history) Saw(c, other Char) bool            { return h[c].seen[other] }
func (h history) Tie(c Char) Tie                    { return Tie{Replica: uint64(h[c].replica)} }

func (h history) Unseen(c Char) (from, to Char) {
	to = c
	for to > 1 && h[c].seen[to-1] {
		to--
	}
	from = to
	for !h[c].seen[from-1] {
		from--
	}
	return from, to
}

// walk returns the in-order walk, given the order of all but the newest character.
func (h history) walk(previous []Char) (order []Char) {
	parent := make([]Char, len(h))
	var sides [2]map[Char][]Char
	sides[0], sides[1] = map[Char][]Char{}, map[Char][]Char{}
	for c := Char(1); int(c) < len(h); c++ {
		side, up := 1, h[c].right
		for up != End && up != Start && up != h[c].left {
			up = parent[up]
		}
		if parent[c] = h[c].left; up == h[c].left {
			side, parent[c] = 0, h[c].right
		}
		sides[side][parent[c]] = append(sides[side][parent[c]], c)
	}
	previous = append(previous, End)
	var visit func(Char)
	visit = func(c Char) {
		for side := range sides {
			children := sides[side][c]
			slices.SortFunc(children, func(a, b Char) int {
				if h[a].right != h[b].right {
					return slices.Index(previous, h[b].right) - slices.Index(previous, h[a].right)
				}
				return h[a].replica - h[b].replica
			})
			for _, child := range children {
				visit(child)
			}
			if side == 0 {
				order = append(order, c)
			}
		}
	}
	visit(Start)
	return order
}

func TestMergeAndBuildGiveTheWalkOfTheFugueTree(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		s, h, order := newSequence(4, 4), history{{}}, []Char{Start}
		known := make([]map[Char]bool, 2+r.IntN(4))
		for i := range known {
			known[i] = map[Char]bool{Start: true}
		}
		b := NewBuilder()
		for range 50 {
			author := r.IntN(len(known))
			if r.IntN(3) == 0 {
				maps.Copy(known[author], known[r.IntN(len(known))])
			}
			view := append(slices.DeleteFunc(slices.Clone(order), func(c Char) bool { return !known[author][c] }), End)
			i := r.IntN(min(len(view)-1, 1+r.IntN(8)))
			h = append(h, insertion{view[i], view[i+1], author, maps.Clone(known[author])})
			known[author][s.Next()] = true
			s.Merge(view[i], 1, h)
			b.Insert(view[i], 1, Start+1)
			order = h.walk(order)
			if right := s.RightOrigin(s.Next()-1, h); right != view[i+1] {
				t.Fatalf("seed %d: the right origin is %d, not %d", seed, right, view[i+1])
			}
		}
		built := newSequence(4, 4)
		b.Build(built, h)
		for _, e := range h[built.Next():] {
			built.Merge(e.left, 1, h)
		}
		for _, s := range []*Sequence{s, built} {
			s.check(t)
			var got []Char
			for _, c := range s.cells() {
				got = append(got, c.Char)
			}
			if diff := cmp.Diff(order, got); diff != "" {
				t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
			}
		}
	}
}

func TestBuildEqualsEditingInTurn(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		s, b := newSequence(4, 4), NewBuilder()
		for range 1 + r.IntN(200) {
			c, n := Char(r.IntN(int(s.Next()))), int32(1+r.IntN(5)+maxRun*(r.IntN(50)/49))
			if c > 0 && r.IntN(3) == 0 {
				n = min(n, int32(s.Next()-c))
				s.Delete(c, int(n))
				b.Delete(c, n)
			} else {
				s.Insert(c, int(n))
				b.Insert(c, n, End)
			}
		}
		built := newSequence(4, 4)
		if b.Build(built, nil); !slices.Equal(built.cells(), s.cells()) {
			t.Fatalf("seed %d: building gave another sequence", seed)
		}
		built.check(t)
	}
}

func TestSiblingsFindTheOneBefore(t *testing.T) {
	var list siblings
	var sorted []Char
	for _, i := range rand.New(rand.NewPCG(1, 0)).Perm(10 * siblingsPerPage) {
		c := Char(i + 1)
		at, _ := slices.BinarySearch(sorted, c)
		grown, previous, ok := list.add(sibling{c, Tie{Replica: uint64(c)}})
		if ok != (at > 0) || ok && previous != sorted[at-1] {
			t.Fatalf("%d follows %d, %v", c, previous, ok)
		}
		list, sorted = grown, slices.Insert(sorted, at, c)
	}
}
