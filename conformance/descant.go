package conformance

import (
	"errors"
	"fmt"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/marks"
	"github.com/descant-text/descant/text"
)

// Descant is package text as an engine.
type Descant struct{}

// Name implements [engine.Engine].
func (Descant) Name() string { return "Descant" }

var descantRules = map[engine.Rule]marks.Rule{
	engine.After: marks.After, engine.Before: marks.Before, engine.Both: marks.Both, engine.None: marks.None,
}

// Open implements [engine.Engine].
func (Descant) Open(config engine.Config, file []byte) (engine.Replica, error) {
	options := []text.Option{text.WithReplica(config.ID)}
	for key, rule := range config.Rules {
		options = append(options, text.WithRule(key, descantRules[rule]))
	}
	if file == nil {
		return descantReplica{text.New(options...)}, nil
	}
	doc, err := text.Load(file, options...)
	return descantReplica{doc}, err
}

type descantReplica struct{ doc *text.Doc }

func (r descantReplica) Edit(e engine.Edit) ([]byte, error) {
	before := r.doc.Version()
	if err := r.edit(e); err != nil {
		return nil, err
	}
	return r.doc.ChangesSince(before)
}

func (r descantReplica) edit(e engine.Edit) error {
	switch e.Op {
	case engine.Insert:
		return r.doc.Insert(e.At, e.Text)
	case engine.Delete:
		return r.doc.Delete(e.At, e.Count)
	case engine.Replace:
		return r.doc.Replace(e.At, e.Count, e.Text)
	case engine.Mark:
		return r.doc.Mark(e.From, e.To, e.Key, e.Value)
	case engine.Unmark:
		return r.doc.Unmark(e.From, e.To, e.Key)
	case engine.Embed:
		return r.doc.InsertEmbed(e.At, e.Key, e.Value)
	case engine.Delta:
		return r.doc.ApplyDelta(e.Change)
	case engine.Field:
		return r.doc.SetField(e.Key, e.Value)
	}
	return fmt.Errorf("%w: %q", errors.ErrUnsupported, e.Op)
}

func (r descantReplica) Apply(update []byte) error { return r.doc.Apply(update) }

func (r descantReplica) Read() (engine.State, error) {
	return engine.State{Content: r.doc.Delta(), Fields: r.doc.Fields()}, nil
}

func (r descantReplica) Save() ([]byte, error) { return r.doc.MarshalBinary() }

func (r descantReplica) Merge(file []byte) error {
	other, err := text.Load(file)
	if err != nil {
		return err
	}
	return r.doc.Merge(other)
}

func (descantReplica) Close() {}
