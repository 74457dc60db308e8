package corpus

import (
	"errors"
	"slices"
	"testing"
)

func TestFindExplainsMissingData(t *testing.T) {
	t.Setenv("DESCANT_DATA", "")
	if _, err := ReadTraces(); !errors.Is(err, ErrNoData) {
		t.Errorf("with no folder named: got %v, want ErrNoData", err)
	}
	t.Setenv("DESCANT_DATA", t.TempDir())
	if _, err := ReadTraces(); err == nil || errors.Is(err, ErrNoData) {
		t.Errorf("with an empty folder: got %v, want an error that tests do not skip on", err)
	}
}

func TestPatchesGiveEndContent(t *testing.T) {
	trace := Traces(t, "sveltecomponent")[0]
	var text []rune
	for _, p := range trace.Patches() {
		text = slices.Replace(text, p.At, p.At+p.Delete, []rune(p.Insert)...)
	}
	if len(text) == 0 || string(text) != trace.EndContent {
		t.Errorf("patches give %d code points that differ from the end content", len(text))
	}
}

func TestRecordsAreWhole(t *testing.T) {
	for _, m := range Merges(t) {
		if m.Name == "" || m.Ours == m.Base || m.Theirs == m.Base {
			t.Errorf("merge %q lacks a name or a changed side", m.Name)
		}
	}
	for _, a := range Articles(t) {
		if len(a.Markdown) == 0 {
			t.Errorf("article %s is empty", a.Name)
		}
	}
	for i, e := range CommonMark(t) {
		if e.Number != i+1 || e.Markdown == "" || e.Section == "" {
			t.Errorf("example %d was read as %+v", i+1, e)
		}
	}
}

func TestTurnsDeliverEachUpdateOnce(t *testing.T) {
	trace := Trace{Agents: 3, Txns: []Txn{
		{Agent: 0},
		{Agent: 1, Parents: []int{0}},
		{Agent: 0, Parents: []int{0}},
		{Agent: 2, Parents: []int{2, 1}},
		{Agent: 0, Parents: []int{3}},
	}}
	want := [][]int{nil, {0}, nil, {0, 1, 2}, {1, 3}, nil, {2, 3, 4}, {4}}
	got := trace.Turns()
	if !slices.EqualFunc(got, want, func(turn Turn, receive []int) bool { return slices.Equal(turn.Receive, receive) }) {
		t.Errorf("got turns %v, want them to receive %v", got, want)
	}
}
