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
	{"replicas-at-one-spot", 1_000, replicasAtOneSpot},
	{"replicas-in-sequence", 1_000, replicasInSequence},
	{"syncing-every-edit", 2_000, syncingEveryEdit},
	{"updates-in-reverse", 2_000, updatesInReverse},
	{"offline-branches", 10_000, offlineBranches},
	{"prepending-in-turns", 1_000, prependingInTurns},
	{"edits-in-a-paste", 1_000, editsInAPaste},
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

func receiving(doc *text.Doc, updates [][]byte, want string) trial {
	return ending(want, func() error {
		for _, update := range updates {
			if err := doc.Apply(update); err != nil {
				return err
			}
		}
		return nil
	}, doc)
}

// replicasAtOneSpot merges n concurrent inserts, which arrive in no order.
func replicasAtOneSpot(n int) (trial, error) {
	doc := text.New()
	err := doc.Insert(0, "[]")
	updates := make([][]byte, n)
	for i, place := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		if err == nil {
			updates[place], err = replay.Update(doc.Fork(text.WithReplica(uint64(i)+1)), corpus.Patch{At: 1, Insert: letter(i)})
		}
	}
	return receiving(doc, updates, "["+letters(n)+"]"), err
}

// replicasInSequence records each edit under a new replica id, as a backend
// does for its requests, and relays it to a second document.
func replicasInSequence(n int) (trial, error) {
	doc, mirror := text.New(), text.New()
	return ending(letters(n), func() error {
		end := 0
		for i := range n {
			base := doc.Version()
			change := delta.Delta{{Retain: end}, {Insert: letter(i)}}
			end += delta.Units(letter(i))
			_, editErr := doc.ApplyDeltaAt(base, change, text.WithReplica(rand.Uint64()))
			update, err := doc.ChangesSince(base)
			if err := errors.Join(editErr, err, mirror.Apply(update)); err != nil {
				return err
			}
		}
		return nil
	}, doc, mirror), nil
}

// sides returns two replicas of a document that is a single "|".
func sides() (left, right *text.Doc, err error) {
	left = text.New()
	err = left.Insert(0, "|")
	return left, left.Fork(), err
}

// exchange syncs two replicas by their summaries.
func exchange(a, b *text.Doc) error {
	forA, errA := b.ChangesFor(a.Summary())
	forB, errB := a.ChangesFor(b.Summary())
	return errors.Join(errA, errB, a.Apply(forA), b.Apply(forB))
}

// syncingEveryEdit has two authors each type a letter at once, and then sync.
func syncingEveryEdit(n int) (trial, error) {
	left, right, err := sides()
	return ending(letters(n)+"|"+letters(n), func() error {
		for i := range n {
			if err := errors.Join(left.Insert(i, letter(i)), right.Insert(right.Len(), letter(i)), exchange(left, right)); err != nil {
				return err
			}
		}
		return nil
	}, left, right), err
}

func updatesInReverse(n int) (t trial, err error) {
	author, patches := text.New(), scattered(n, 0)
	updates := make([][]byte, n)
	for i := 0; i < n && err == nil; i++ {
		updates[n-1-i], err = replay.Update(author, patches[i])
	}
	return receiving(text.New(), updates, plainText(patches)), err
}

// offlineBranches merges two branches of n scattered inserts each.
func offlineBranches(n int) (trial, error) {
	left, right, err := sides()
	patches := scattered(n, 0)
	half := plainText(patches)
	err = errors.Join(err, replay.Patches(left, patches...))
	for i := range patches {
		patches[i].At++
	}
	err = errors.Join(err, replay.Patches(right, patches...))
	return ending(half+"|"+half, func() error { return exchange(left, right) }, left, right), err
}

// prependingInTurns has two authors who never sync each type backwards at the
// start, and a third get their updates alternately.
func prependingInTurns(n int) (trial, error) {
	authors := [...]*text.Doc{text.New(text.WithReplica(1)), text.New(text.WithReplica(2))}
	updates := make([][]byte, 2*n)
	var err error
	for i := 0; i < len(updates) && err == nil; i++ {
		updates[i], err = replay.Update(authors[i%2], corpus.Patch{Insert: letter(n - 1 - i/2)})
	}
	return receiving(text.New(), updates, letters(n)+letters(n)), err
}
