package reference

import (
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"slices"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/causal"
)

// Broken is the model with one fault, of a kind that real engines have had.
type Broken func(r *replica) engine.Replica

func (Broken) Name() string { return "Broken" }

func (b Broken) Open(config engine.Config, file []byte) (engine.Replica, error) {
	r := b(newReplica(config))
	return r, r.Apply(file)
}

var (
	IntegerIndexes Broken = func(r *replica) engine.Replica {
		return &indexSender{causal.New(r.config.ID, func(engine.Edit) {}), r.config}
	}

	EarlyDeleteDropped Broken = func(r *replica) engine.Replica { return deleteDropper{r} }

	RandomSiblingOrder = misreading(func(r *replica) []cell {
		random := rand.New(rand.NewPCG(r.config.ID, uint64(len(r.Played))))
		return fold(withSiblings(r, func(siblings []*node) {
			random.Shuffle(len(siblings), func(i, j int) { siblings[i], siblings[j] = siblings[j], siblings[i] })
		}), r.marks)
	})

	NoReplicaTieBreak = misreading(func(r *replica) []cell {
		arrival := arrivals(r)
		return fold(withSiblings(r, func(siblings []*node) {
			if !slices.ContainsFunc(siblings, func(n *node) bool { return n.Right != siblings[0].Right }) {
				slices.SortFunc(siblings, func(a, b *node) int { return cmp.Compare(arrival[a.id], arrival[b.id]) })
			}
		}), r.marks)
	})

	BreadthFirstRead = misreading(func(r *replica) []cell {
		queue := []*node{r.tree.root}
		for i := 0; i < len(queue); i++ {
			queue = slices.Concat(queue, queue[i].before, queue[i].after)
		}
		return fold(queue[1:], r.marks)
	})

	MarksByArrival = misreading(func(r *replica) []cell {
		arrival, marks := arrivals(r), slices.Clone(r.marks)
		for i := range marks {
			marks[i].ID.Time = arrival[marks[i].ID]
		}
		return fold(r.tree.walk(), marks)
	})

	MarksAsOffsets Broken = func(r *replica) engine.Replica { return offsetMarker{r} }

	LinksThatGrow Broken = func(r *replica) engine.Replica {
		r.config.Rules = map[string]engine.Rule{"link": engine.After}
		return r
	}
)

// misreading returns a model that holds the right operations and shows them wrongly.
func misreading(view func(*replica) []cell) Broken {
	return func(r *replica) engine.Replica { return misreader{r, view} }
}

type misreader struct {
	*replica
	wrongView func(*replica) []cell
}

func (m misreader) Read() (engine.State, error) { return m.state(m.wrongView(m.replica)), nil }

func withSiblings(r *replica, reorder func([]*node)) []*node {
	for _, n := range append(r.tree.walk(), r.tree.root) {
		reorder(n.before)
		reorder(n.after)
	}
	return r.tree.walk()
}

func arrivals(r *replica) map[stamp]int {
	arrival := map[stamp]int{}
	for _, change := range r.Played {
		for _, o := range change.Ops {
			arrival[o.ID] = len(arrival) + 1
		}
	}
	return arrival
}

// An indexSender sends edits as they were typed. It replays them in one order
// everywhere, so it always converges, but on positions that have since moved.
type indexSender struct {
	*causal.Log[engine.Edit]
	config engine.Config
}

func (s *indexSender) Edit(e engine.Edit) ([]byte, error) { return s.Record([]engine.Edit{e}) }

func (s *indexSender) Read() (engine.State, error) {
	depth := func(c causal.Change[engine.Edit]) (n int) {
		for _, count := range c.Seen {
			n += count
		}
		return n
	}
	r := newReplica(s.config)
	for _, change := range slices.SortedFunc(slices.Values(s.Played), func(a, b causal.Change[engine.Edit]) int {
		return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(a.Author, b.Author))
	}) {
		_, _ = r.Edit(change.Ops[0]) // one that no longer fits is skipped
	}
	return r.Read()
}

// A deleteDropper ignores a delete whose character it does not have yet.
type deleteDropper struct{ *replica }

func (d deleteDropper) Apply(update []byte) error {
	var changes []causal.Change[op]
	if json.Unmarshal(update, &changes) == nil && len(changes) == 1 && len(changes[0].Ops) > 0 {
		if target := changes[0].Ops[0].Delete; target != nil && d.tree.nodes[*target] == nil {
			return nil
		}
	}
	return d.replica.Apply(update)
}

// An offsetMarker merges text rightly, but holds each mark as the two offsets
// that its author gave, in the times of anchors that name no character.
type offsetMarker struct{ *replica }

func (m offsetMarker) Edit(e engine.Edit) ([]byte, error) {
	if e.Op != engine.Mark && e.Op != engine.Unmark {
		return m.replica.Edit(e)
	}
	held := mark{Start: anchor{Char: stamp{e.From, offsets}}, End: anchor{Char: stamp{e.To, offsets}}}
	held.Key, held.Value, m.draft = e.Key, e.Value, nil
	m.do(op{Mark: &held})
	return m.Record(m.draft)
}

const offsets = 1 << 40

func (m offsetMarker) Read() (engine.State, error) {
	cells, marks := m.view(), slices.Clone(m.marks)
	for i, o := range marks {
		if held := *o.Mark; held.Start.Char.Replica == offsets {
			held.Start.Char, held.End.Char = cellAt(cells, held.Start.Char.Time).id, cellAt(cells, held.End.Char.Time).id
			marks[i].Mark = &held
		}
	}
	return m.state(fold(m.tree.walk(), marks)), nil
}
