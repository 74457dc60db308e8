// Package replay plays recorded editing sessions on documents. It stands apart
// from package corpus so that the tests inside package text can import that.
package replay

import (
	"fmt"

	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/text"
)

// Patches applies patches to a document, in order.
func Patches(doc *text.Doc, patches ...corpus.Patch) error {
	for _, p := range patches {
		if p.Delete > 0 {
			if err := doc.Delete(p.At, p.Delete); err != nil {
				return err
			}
		}
		if p.Insert != "" {
			if err := doc.Insert(p.At, p.Insert); err != nil {
				return err
			}
		}
	}
	return nil
}

// Turns plays a concurrent trace on one replica for each agent, and returns
// the replicas. They learn of each other's edits only through encoded updates.
func Turns(agents int, turns []corpus.Turn) ([]*text.Doc, error) {
	replicas := make([]*text.Doc, agents)
	for agent := range replicas {
		replicas[agent] = text.New(text.WithReplica(uint64(agent) + 1))
	}
	updates := make([][]byte, len(turns))
	for i, turn := range turns {
		var err error
		if updates[i], err = take(replicas[turn.Agent], turn, updates); err != nil {
			return nil, fmt.Errorf("turn %d: %w", i, err)
		}
	}
	return replicas, nil
}

func take(doc *text.Doc, turn corpus.Turn, updates [][]byte) (update []byte, err error) {
	for _, earlier := range turn.Receive {
		if err := doc.Apply(updates[earlier]); err != nil {
			return nil, err
		}
	}
	return Update(doc, turn.Patches...)
}

// Update applies patches to a document, and returns an update of them alone.
func Update(doc *text.Doc, patches ...corpus.Patch) ([]byte, error) {
	before := doc.Version()
	if err := Patches(doc, patches...); err != nil {
		return nil, err
	}
	return doc.ChangesSince(before)
}
