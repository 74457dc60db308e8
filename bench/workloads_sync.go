package main

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/corpus"
	"github.com/descant-text/descant/internal/corpus/replay"
	"github.com/descant-text/descant/text"
)

// inTurns has some authors who never sync take turns to make n patches, and
// returns an update of each.
func inTurns(authors, n int, patch func(i int) corpus.Patch) (updates [][]byte, err error) {
	docs := make([]*text.Doc, authors)
	for i := range docs {
		docs[i] = text.New(text.WithReplica(uint64(i) + 1))
	}
	updates = make([][]byte, n)
	for i := 0; i < n && err == nil; i++ {
		updates[i], err = replay.Update(docs[i%authors], patch(i))
	}
	return updates, err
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

func updatesInReverse(n int) (trial, error) {
	patches := scattered(n, 0)
	updates, err := inTurns(1, n, func(i int) corpus.Patch { return patches[i] })
	slices.Reverse(updates)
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
	updates, err := inTurns(2, 2*n, func(i int) corpus.Patch { return corpus.Patch{Insert: letter(n - 1 - i/2)} })
	return receiving(text.New(), updates, letters(n)+letters(n)), err
}

// relayingBranches has a hub pass on each key of two authors who hear nothing back.
func relayingBranches(n int) (trial, error) {
	updates, err := inTurns(2, 2*n, func(i int) corpus.Patch { return corpus.Patch{At: i / 2, Insert: letter(i / 2)} })
	hub, mirror := text.New(), text.New()
	return ending(letters(n)+letters(n), func() error {
		for _, update := range updates {
			base, applyErr := hub.Version(), hub.Apply(update)
			relayed, err := hub.ChangesSince(base)
			if err := errors.Join(applyErr, err, mirror.Apply(relayed)); err != nil {
				return err
			}
		}
		return nil
	}, mirror), err
}

// typingPastAGap delivers the first key last, and asks after each what is missing.
func typingPastAGap(n int) (trial, error) {
	updates, err := inTurns(1, n, func(i int) corpus.Patch { return corpus.Patch{At: i, Insert: letter(i)} })
	doc := text.New()
	return ending(letters(n), func() error {
		for _, update := range updates[1:] {
			if err := errors.Join(doc.Apply(update), expect(len(doc.Missing()) == 1, "what is missing")); err != nil {
				return err
			}
		}
		return doc.Apply(updates[0])
	}, doc), err
}
