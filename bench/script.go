package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
)

// A kind of script serves a group of rows.
type kind string

const (
	plain      kind = "plain"      // a sequential trace
	concurrent kind = "concurrent" // a concurrent trace, through updates
	marked     kind = "marks"      // a sequential trace, with marks among its edits
	keystrokes kind = "keystrokes" // a sequential trace, with an update for each edit
)

// Longer traces are cut short for the scripts that take some peers minutes.
const (
	maxMarkedEdits = 140_000 // all of seph-blog1
	maxKeystrokes  = 30_000  // all of friendsforever_flat
)

// firstEdit is typed into a document that has just been loaded.
const firstEdit = "x"

// A script is work that every engine does alike. Positions count code points.
type script struct {
	Kind   kind
	Steps  []step
	Agents int
	Turns  []corpus.Turn

	trace   string
	patches []corpus.Patch // those among the steps
	text    string         // what it must end as
	cursor  int            // where the first edit after loading goes
	cells   []cell         // of a script with marks, the formatting that it must end with
}

// A step is a patch or, if it has a key, a mark on Length positions from At.
type step struct {
	corpus.Patch
	Length int
	Key    string
	Value  any // nil unmarks
}

func scriptsOf(trace corpus.Trace) []script {
	if trace.Concurrent() {
		return []script{{Kind: concurrent, Agents: trace.Agents, Turns: trace.Turns(), trace: trace.Name, text: trace.EndContent}}
	}
	patches := slices.DeleteFunc(trace.Patches(), func(p corpus.Patch) bool { return p.Delete == 0 && p.Insert == "" })
	sequential := func(kind kind, limit int) script {
		s := script{Kind: kind, trace: trace.Name, patches: patches, text: trace.EndContent}
		if limit < len(patches) {
			s.patches, s.text = patches[:limit], plainText(patches[:limit])
		}
		for _, p := range s.patches {
			s.Steps, s.cursor = append(s.Steps, step{Patch: p}), p.At
		}
		return s
	}
	withMarks := sequential(marked, maxMarkedEdits)
	withMarks.Steps = addMarks(withMarks.patches)
	withMarks.cells = cellsAfter(withMarks.Steps)
	return []script{sequential(plain, len(patches)), withMarks, sequential(keystrokes, maxKeystrokes)}
}

// addMarks follows every 20th patch with a bold, italic, link or comment on 3
// to 40 characters anywhere in the text. A quarter of them are unmarks. Each
// link has its own address, and each comment its own key.
func addMarks(patches []corpus.Patch) []step {
	random := rand.New(rand.NewPCG(1, 2))
	var steps []step
	size, comments := 0, 0
	for i, p := range patches {
		steps = append(steps, step{Patch: p})
		size += utf8.RuneCountInString(p.Insert) - p.Delete
		if (i+1)%20 != 0 || size < 3 {
			continue
		}
		mark := step{Length: min(3+random.IntN(38), size), Value: true}
		mark.At = random.IntN(size - mark.Length + 1)
		mark.Key = [...]string{"bold", "italic", "link", "comment"}[random.IntN(4)]
		switch {
		case random.IntN(4) == 0:
			mark.Value = nil
		case mark.Key == "link":
			mark.Value = fmt.Sprint("https://example.com/", i/20)
		case mark.Key == "comment":
			comments++
		}
		if mark.Key == "comment" {
			mark.Key = fmt.Sprint("comment:", comments)
		}
		steps = append(steps, mark)
	}
	return steps
}

// A cell is the formatting of one character.
type cell struct {
	// all is what Descant's rules give it.
	all delta.Attributes
	// stated is what marks and unmarks have said of this very character.
	// Engines differ on what typed text inherits, but must agree on this.
	stated delta.Attributes
}

// cellsAfter plays steps on a plain array.
func cellsAfter(steps []step) []cell {
	var g gapBuffer[cell]
	for _, s := range steps {
		if s.Key != "" {
			value, _ := delta.ValueOf(s.Value) // nil, true or an ASCII string
			change := delta.Attributes{}.With(s.Key, value)
			for i := range s.Length {
				c := g.at(s.At + i)
				*c = cell{c.all.Apply(change), c.stated.With(s.Key, value)}
			}
			continue
		}
		g.cut(s.At, s.Delete)
		var left, right delta.Attributes
		if s.At > 0 {
			left = g.at(s.At - 1).all
		}
		if s.At < g.len() {
			right = g.at(s.At).all
		}
		inherited := left.Filter(func(key string, value delta.Value) bool {
			return key == "bold" || key == "italic" || right.Get(key) == value
		})
		for range s.Insert {
			g.put(cell{all: inherited})
		}
	}
	return g.slice()
}

// check returns an error unless a result has the content that the script
// gives. If exact is set, that includes the formatting that typed text inherits.
func (s *script) check(r result, exact bool) error {
	want := s.text
	if r.Row == "edit" {
		runes := []rune(want)
		want = string(runes[:s.cursor]) + firstEdit + string(runes[s.cursor:])
	}
	if got := r.Content.Text(); got != want {
		return fmt.Errorf("wrong text: %d bytes that differ from the %d expected", len(got), len(want))
	}
	if s.Kind != marked {
		return nil
	}
	at := 0
	for _, op := range r.Content {
		for range op.Insert {
			want := op.Attributes.Apply(s.cells[at].stated)
			if exact {
				want = s.cells[at].all
			}
			if got := (delta.Attributes{}).Apply(op.Attributes); got != want {
				return fmt.Errorf("wrong formatting at %d: got %v, want %v", at, got, want)
			}
			at++
		}
	}
	return nil
}
