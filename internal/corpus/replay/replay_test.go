package replay_test

import (
	"errors"
	"testing"

	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/internal/corpus/replay"
	"github.com/descant-text/descant/text"
)

func TestEveryTraceReachesItsEndContent(t *testing.T) {
	for _, trace := range corpus.Traces(t) {
		t.Run(trace.Name, func(t *testing.T) {
			replicas, err := play(trace)
			if err != nil {
				t.Fatal(err)
			}
			for agent, doc := range replicas {
				if doc.String() != trace.EndContent || len(doc.Missing()) > 0 {
					t.Fatalf("replica %d differs from the end content, and lacks %v", agent, doc.Missing())
				}
				file, err := doc.MarshalBinary()
				if err != nil {
					t.Fatal(err)
				}
				loaded, err := text.Load(file)
				if err != nil {
					t.Fatal(err)
				}
				if loaded.String() != trace.EndContent || loaded.Version() != doc.Version() {
					t.Errorf("replica %d changed in a save and load", agent)
				}
			}
		})
	}
}

func TestACompactedTraceIsAtMostTwiceAFreshImport(t *testing.T) {
	for _, trace := range corpus.Traces(t) {
		replicas, err := play(trace)
		if err != nil {
			t.Fatal(err)
		}
		doc := replicas[0]
		fresh, err := text.From(doc.Delta())
		if err := errors.Join(err, doc.Compact(doc.Version())); err != nil {
			t.Fatal(err)
		}
		compacted, compactedErr := doc.MarshalBinary()
		imported, importedErr := fresh.MarshalBinary()
		loaded, err := text.Load(compacted)
		if err := errors.Join(compactedErr, importedErr, err); err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %d bytes compacted, %d imported", trace.Name, len(compacted), len(imported))
		if len(compacted) > 2*len(imported) || loaded.String() != trace.EndContent {
			t.Errorf("%s is too large when compacted, or has changed", trace.Name)
		}
	}
}

func play(trace corpus.Trace) ([]*text.Doc, error) {
	if trace.Concurrent() {
		return replay.Turns(trace.Agents, trace.Turns())
	}
	doc := text.New()
	return []*text.Doc{doc}, replay.Patches(doc, trace.Patches()...)
}
