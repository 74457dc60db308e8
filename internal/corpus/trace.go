package corpus

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Trace is a recorded editing session that starts from an empty document.
type Trace struct {
	Name       string `json:"-"`
	EndContent string
	Agents     int `json:"numAgents"` // how many people typed; zero in a sequential trace
	Txns       []Txn
}

// A Txn is a group of patches that one person made at once. In a sequential
// trace it applies after the one before it.
type Txn struct {
	Agent   int
	Parents []int // in a concurrent trace, it applies to the merge of these Txns
	Patches []Patch
}

// A Patch deletes at a position and then inserts there. It counts code points.
type Patch struct {
	At, Delete int
	Insert     string
}

// UnmarshalJSON reads the published form, [position, deleted, inserted].
func (p *Patch) UnmarshalJSON(src []byte) error {
	return json.Unmarshal(src, &[3]any{&p.At, &p.Delete, &p.Insert})
}

// Concurrent reports whether the trace records who typed what, and on which version.
func (t Trace) Concurrent() bool { return t.Agents > 0 }

// Patches returns the patches of a sequential trace in the order that they apply.
func (t Trace) Patches() []Patch {
	patches := make([]Patch, 0, len(t.Txns))
	for _, txn := range t.Txns {
		patches = append(patches, txn.Patches...)
	}
	return patches
}

const traceSuffix = ".json.gz"

// ReadTraces returns the traces with the given names, or all if none is given.
func ReadTraces(names ...string) ([]Trace, error) {
	if len(names) == 0 {
		names = []string{"*"}
	}
	var traces []Trace
	for _, name := range names {
		paths, err := Find("traces/" + name + traceSuffix)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			trace, err := readTrace(path)
			if err != nil {
				return nil, err
			}
			traces = append(traces, trace)
		}
	}
	return traces, nil
}

// Traces is [ReadTraces] for tests.
func Traces(tb testing.TB, names ...string) []Trace {
	tb.Helper()
	traces, err := ReadTraces(names...)
	check(tb, err)
	return traces
}

func readTrace(path string) (Trace, error) {
	values, err := decodeGzip[struct {
		Trace
		StartContent string
	}](path)
	if err != nil {
		return Trace{}, err
	}
	if len(values) != 1 {
		return Trace{}, fmt.Errorf("%s: %d JSON values, want one trace", path, len(values))
	}
	trace := values[0].Trace
	trace.Name = strings.TrimSuffix(filepath.Base(path), traceSuffix)
	if start := values[0].StartContent; start != "" {
		trace.Txns = slices.Insert(trace.Txns, 0, Txn{Patches: []Patch{{Insert: start}}})
	}
	return trace, nil
}
