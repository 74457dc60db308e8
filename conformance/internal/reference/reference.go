// Package reference is Descant's merge rules written as plainly as possible,
// for the real engine to be checked against. It is slow on purpose.
//
// It builds the FugueMax tree with one node for each character and walks it
// for every read, and it folds every mark over every character. With the engine
// it shares only package delta: the value types and the names of line keys.
package reference

import (
	"cmp"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/causal"
	"github.com/descant-text/descant/delta"
)

// Engine is the model as an [engine.Engine].
type Engine struct{}

// Name implements [engine.Engine].
func (Engine) Name() string { return "Reference" }

// Open implements [engine.Engine].
func (Engine) Open(config engine.Config, file []byte) (engine.Replica, error) {
	r := newReplica(config)
	return r, r.Apply(file)
}

// A stamp names an operation, and orders it against others on the same key.
// Times start at 1: the zero stamp stands for an end of the document.
type stamp struct {
	Time    int
	Replica uint64
}

func (s stamp) compare(other stamp) int {
	return cmp.Or(cmp.Compare(s.Time, other.Time), cmp.Compare(s.Replica, other.Replica))
}

// An op takes one Lamport tick. Exactly one of its pointers is set.
type op struct {
	ID     stamp
	Insert *insert          `json:",omitempty"`
	Delete *stamp           `json:",omitempty"`
	Mark   *mark            `json:",omitempty"`
	Field  *delta.Attribute `json:",omitempty"`
}

type replica struct {
	*causal.Log[op]
	config engine.Config
	clock  int
	tree   *tree
	marks  []op
	fields []op
	draft  []op // of the edit under way
}

func newReplica(config engine.Config) *replica {
	r := &replica{config: config, tree: newTree()}
	r.Log = causal.New(config.ID, r.play)
	return r
}

func (r *replica) play(o op) {
	r.clock = max(r.clock, o.ID.Time)
	switch {
	case o.Insert != nil:
		r.tree.add(o.ID, *o.Insert)
	case o.Delete != nil:
		r.tree.nodes[*o.Delete].deleted = true
	case o.Mark != nil:
		r.marks = append(r.marks, o)
	default:
		r.fields = append(r.fields, o)
	}
}

// do stamps a local operation and plays it.
func (r *replica) do(o op) stamp {
	o.ID = stamp{r.clock + 1, r.config.ID}
	r.play(o)
	r.draft = append(r.draft, o)
	return o.ID
}

func (r *replica) Read() (engine.State, error) { return r.state(r.view()), nil }

// view returns the visible characters with their formatting.
func (r *replica) view() []cell { return fold(r.tree.walk(), r.marks) }

func (r *replica) state(cells []cell) engine.State {
	var content delta.Builder
	for _, c := range cells {
		content.Add(c.op())
	}
	var fields delta.Attributes
	latest := map[string]stamp{}
	for _, o := range r.fields {
		if o.ID.compare(latest[o.Field.Key]) > 0 {
			latest[o.Field.Key] = o.ID
			fields = fields.With(o.Field.Key, o.Field.Value)
		}
	}
	return engine.State{
		Content: content.Delta(),
		Fields:  fields.Filter(func(_ string, v delta.Value) bool { return !v.IsNull() }),
	}
}
