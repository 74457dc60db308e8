package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
)

// once is a budget that allows one round.
const once = budget(0)

func TestDescantPassesEveryRow(t *testing.T) {
	patches := scattered(600, 0)
	for i := 9; i < len(patches); i += 3 {
		patches[i].Delete, patches[i].At = 1, patches[i].At/2
		patches[i].Insert += "z"
	}
	table := comparison{rows: rows, engines: engines[:1], figures: map[place]figure{}}
	for _, trace := range []corpus.Trace{
		{Name: "alone", EndContent: plainText(patches), Txns: []corpus.Txn{{Patches: patches}}},
		{Name: "together", EndContent: "abc", Agents: 2, Txns: []corpus.Txn{
			{Agent: 0, Patches: []corpus.Patch{{Insert: "b"}}},
			{Agent: 0, Parents: []int{0}, Patches: []corpus.Patch{{Insert: "a"}}},
			{Agent: 1, Parents: []int{0}, Patches: []corpus.Patch{{At: 1, Insert: "c"}}},
		}},
	} {
		if err := table.measure(trace, once); err != nil {
			t.Error(err)
		}
	}
	for _, r := range rows {
		if len(table.summarise(r).own) != len(r.kinds) {
			t.Errorf("row %s lacks a figure", r)
		}
	}
}

func TestCheckRefusesWrongContent(t *testing.T) {
	s := script{Kind: marked, text: "abc", cells: cellsAfter([]step{
		{Patch: corpus.Patch{Insert: "ab"}},
		{Patch: corpus.Patch{At: 1}, Length: 1, Key: "bold", Value: true},
		{Patch: corpus.Patch{At: 2, Insert: "c"}},
	})}
	for _, test := range []struct {
		content         string
		asPeer, asExact bool
	}{
		{`[{"insert":"a"},{"insert":"bc","attributes":{"bold":true}}]`, true, true},
		{`[{"insert":"a"},{"insert":"b","attributes":{"bold":true}},{"insert":"c"}]`, true, false},
		{`[{"insert":"abc"}]`, false, false},
		{`[{"insert":"a"},{"insert":"b","attributes":{"bold":true}}]`, false, false},
	} {
		var content delta.Delta
		if err := json.Unmarshal([]byte(test.content), &content); err != nil {
			t.Fatal(err)
		}
		asPeer, asExact := s.check(result{Content: content}, false), s.check(result{Content: content}, true)
		if (asPeer == nil) != test.asPeer || (asExact == nil) != test.asExact {
			t.Errorf("%s: as a peer's got %v, as Descant's got %v", test.content, asPeer, asExact)
		}
	}
}

func TestRatioIsToTheBestPeerOnEachTrace(t *testing.T) {
	table := comparison{rows: rows[:1], engines: engines, traces: []string{"a", "b"}, figures: map[place]figure{
		{"replay", "a", descant}:      {value: 1},
		{"replay", "a", "loro"}:       {value: 2},
		{"replay", "a", "yjs"}:        {value: 50},
		{"replay", "a", "gap-buffer"}: {value: 0.1},
		{"replay", "b", descant}:      {value: 4},
		{"replay", "b", "loro"}:       {value: 90},
		{"replay", "b", "yjs"}:        {value: 32},
	}}
	var out bytes.Buffer
	table.print(&out)
	if want := "| Replay local edits | 2 s | 8 s, loro or yjs | 4× | 2× | 8× | **no** |"; !strings.Contains(out.String(), want) {
		t.Errorf("no line %q in\n%s", want, &out)
	}
	if err := xml.Unmarshal(table.chart(), new(struct{})); err != nil {
		t.Errorf("the chart is not XML: %v", err)
	}
}

func TestWorkloadsPassTheirChecks(t *testing.T) {
	if err := (&growthCommand{Scale: 0.001}).Run(io.Discard, once); err != nil {
		t.Error(err)
	}
}

func TestLibraryCallsPassTheirChecks(t *testing.T) {
	a, err := newArticle(2_000)
	if err != nil {
		t.Fatal(err)
	}
	for _, call := range append(formatCalls(), libraryCalls...) {
		if _, err := once.cost(func() (trial, error) { return call.prepare(a) }); err != nil {
			t.Errorf("%s: %v", call, err)
		}
	}
}
