package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/internal/corpus/replay"
	"github.com/descant-text/descant/text"
)

// A workload is a pattern of use whose cost should grow in step with n.
type workload struct {
	name    string
	size    int // the smaller n
	prepare func(n int) (trial, error)
}

func (w workload) String() string { return w.name }

var workloads = []workload{
	{"typing-backwards", 10_000, typingBackwards},
	{"random-inserts", 10_000, randomInserts},
	{"toggling-bold", 5_000, togglingBold},
	{"scattered-comments", 2_000, scatteredComments},
	{"resolved-comments", 1_000, resolvedComments},
	{"replicas-at-one-spot", 1_000, replicasAtOneSpot},
	{"replicas-in-sequence", 1_000, replicasInSequence},
	{"syncing-every-edit", 2_000, syncingEveryEdit},
	{"updates-in-reverse", 2_000, updatesInReverse},
	{"offline-branches", 10_000, offlineBranches},
	{"prepending-in-turns", 1_000, prependingInTurns},
	{"edits-in-a-paste", 1_000, editsInAPaste},
	{"relaying-branches", 3_000, relayingBranches},
	{"typing-past-a-gap", 1_000, typingPastAGap},
	{"typing-a-list", 1_000, typingAList},
	{"undoing-replacements", 2_000, undoingReplacements},
}

// alphabet has characters of one to four bytes.
var alphabet = strings.Split("abcdefghijklmnopqrstuvw é語🙂", "")

func letter(i int) string { return alphabet[i%len(alphabet)] }

func letters(n int) string {
	return strings.Repeat(strings.Join(alphabet, ""), n/len(alphabet)) + strings.Join(alphabet[:n%len(alphabet)], "")
}

// scattered returns n inserts of one letter, anywhere in a text of a given size.
func scattered(n, size int) []corpus.Patch {
	random := rand.New(rand.NewPCG(uint64(n), uint64(size)))
	patches := make([]corpus.Patch, n)
	for i := range patches {
		patches[i] = corpus.Patch{At: random.IntN(size + i + 1), Insert: letter(i)}
	}
	return patches
}

// ending returns a trial that does work and then reads the documents, which
// must each hold the wanted text.
func ending(want string, work func() error, docs ...*text.Doc) trial {
	got := make([]string, len(docs))
	return trial{
		work: func() error {
			err := work()
			for i, doc := range docs {
				got[i] = doc.String()
			}
			return err
		},
		check: func() error {
			return expect(!slices.ContainsFunc(got, func(s string) bool { return s != want }), "the text")
		},
	}
}

func expect(ok bool, what string) error {
	if !ok {
		return fmt.Errorf("%s is wrong", what)
	}
	return nil
}

func editing(patches []corpus.Patch) (trial, error) {
	doc := text.New()
	return ending(plainText(patches), func() error { return replay.Patches(doc, patches...) }, doc), nil
}

func typingBackwards(n int) (trial, error) {
	patches := make([]corpus.Patch, n)
	for i := range patches {
		patches[i].Insert = letter(i)
	}
	return editing(patches)
}

func randomInserts(n int) (trial, error) { return editing(scattered(n, 0)) }

// editsInAPaste pastes n kilobytes, and makes n edits inside them.
func editsInAPaste(n int) (trial, error) {
	size := n * 1000 * len(alphabet) / len(letters(len(alphabet)))
	edits := scattered(n, size-n-1)
	// The gap buffer that checks the result would move megabytes for each of
	// these, so they go left to right in ten sweeps.
	for sweep := range slices.Chunk(edits, n/10) {
		slices.SortFunc(sweep, func(a, b corpus.Patch) int { return a.At - b.At })
	}
	for i := 0; i < n; i += 2 {
		edits[i].Delete = 1
	}
	return editing(append([]corpus.Patch{{Insert: letters(size)}}, edits...))
}

// marking types some letters, marks them, and reads the Delta.
func marking(size int, marks []step) (trial, error) {
	s := script{Kind: marked, text: letters(size)}
	s.Steps = append([]step{{Patch: corpus.Patch{Insert: s.text}}}, marks...)
	var content delta.Delta
	return trial{
		work: func() error {
			doc := text.New()
			err := playSteps(doc, s.Steps)
			content = doc.Delta()
			return err
		},
		check: func() error {
			s.cells = cellsAfter(s.Steps)
			return s.check(result{Content: content}, true)
		},
	}, nil
}

func togglingBold(n int) (trial, error) {
	marks := make([]step, n)
	for i := range marks {
		marks[i] = step{Patch: corpus.Patch{At: 10}, Length: 20, Key: "bold"}
		if (n-i)%2 == 1 {
			marks[i].Value = true
		}
	}
	return marking(40, marks)
}

func scatteredComments(n int) (trial, error) {
	random := rand.New(rand.NewPCG(1, 2))
	marks := make([]step, n)
	for i := range marks {
		marks[i] = step{Length: 3 + random.IntN(38), Key: fmt.Sprint("comment:", i), Value: true}
		marks[i].At = random.IntN(50*n - 40)
	}
	return marking(50*n, marks)
}

// resolvedComments comments on each of n phrases, and then removes each comment
// from the whole document.
func resolvedComments(n int) (trial, error) {
	const phrase = 10
	doc := text.New()
	return ending(letters(phrase*n), func() error {
		err := doc.Insert(0, letters(phrase*n))
		for i := 0; i < n && err == nil; i++ {
			err = doc.Mark(phrase*i, phrase*(i+1), fmt.Sprint("comment:", i), true)
		}
		for i := 0; i < n && err == nil; i++ {
			err = doc.Unmark(0, doc.Len(), fmt.Sprint("comment:", i))
		}
		content := doc.Delta()
		return errors.Join(err, expect(len(content) == 1 && content[0].Attributes.IsZero(), "the formatting"))
	}, doc), nil
}

// typingAList adds n items as an editor with no replica does.
func typingAList(n int) (trial, error) {
	doc, bullet := text.New(), delta.Attributes{}.With("list", delta.String("bullet"))
	return ending(strings.Repeat("item\n", n), func() (err error) {
		for i := 0; i < n && err == nil; i++ {
			change := delta.Delta{{Retain: doc.Len()}, {Insert: "item"}, {Insert: "\n", Attributes: bullet}}
			_, err = doc.ApplyDeltaAt(doc.Version(), change, text.WithReplica(1))
		}
		return err
	}, doc), nil
}

// undoingReplacements replaces n words one by one, and takes each back.
func undoingReplacements(n int) (trial, error) {
	const phrase = "the colour red, "
	doc := text.New()
	err := doc.Insert(0, strings.Repeat(phrase, n))
	stack := doc.UndoStack()
	return ending(doc.String(), func() (err error) {
		for i := 0; i < n && err == nil; i++ {
			err = doc.Replace(i*len(phrase)+len("the "), len("colour"), "shades")
		}
		for more := true; more && err == nil; {
			more, err = stack.Undo()
		}
		return err
	}, doc), err
}
