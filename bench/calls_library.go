package main

import (
	"errors"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// libraryCalls each work on a document of their own, so none finds an answer cached.
var libraryCalls = []call{
	onDoc("from", func(a *article, _ *text.Doc) trial {
		return giving(func() (*text.Doc, error) { return text.From(a.final) }, holds(a.final))
	}),
	onDoc("marshal", func(a *article, doc *text.Doc) trial {
		return giving(doc.MarshalBinary, loadsAs(a.final))
	}),
	onDoc("load", func(a *article, _ *text.Doc) trial {
		return giving(func() (*text.Doc, error) { return text.Load(a.file) }, holds(a.final))
	}),
	onDoc("content", func(a *article, _ *text.Doc) trial {
		return giving(func() (delta.Delta, error) { return text.Content(a.file) }, equals(a.final))
	}),
	onDoc("delta-at", func(a *article, doc *text.Doc) trial {
		return giving(func() (delta.Delta, error) { return doc.DeltaAt(a.first) }, equals(a.imported))
	}),
	onDoc("submit", func(a *article, doc *text.Doc) trial {
		body, merged := a.revised()
		return giving(func() (text.Saved, error) { return doc.Submit(a.first, body) }, func(saved text.Saved) bool {
			return len(saved.Overlaps) == 0 && holds(merged)(doc)
		})
	}),
	onDoc("apply-delta-at", func(a *article, doc *text.Doc) trial {
		_, merged := a.revised()
		return changing(doc, merged, func() error {
			_, err := doc.ApplyDeltaAt(a.first, delta.Delta{{Insert: revisersWord}})
			return err
		})
	}),
	onDoc("diff-versions", func(a *article, doc *text.Doc) trial {
		return giving(func() (delta.Delta, error) { return doc.Diff(a.first, a.last) }, a.isEditorsChange)
	}),
	onDoc("diff-deltas", func(a *article, _ *text.Doc) trial {
		return giving(func() (delta.Delta, error) { return a.imported.Diff(a.final) }, a.isEditorsChange)
	}),
	onDoc("history", func(_ *article, doc *text.Doc) trial {
		return giving(func() ([]text.Change, error) { return doc.History(), nil }, func(changes []text.Change) bool {
			return len(changes) == 1+editors
		})
	}),
	onDoc("blame", func(_ *article, doc *text.Doc) trial {
		return giving(func() ([]text.Span, error) { return doc.Blame(), nil }, func(spans []text.Span) bool {
			edited := 0
			for _, span := range spans {
				if span.Author != "" {
					edited += span.To - span.From
				}
			}
			return edited == editors*len(editorsWord)
		})
	}),
	{name: "undo", prepare: func(a *article) (trial, error) {
		doc := a.doc.Fork()
		stack := doc.UndoStack()
		return changing(doc, a.final, func() error {
			_, err := stack.Undo()
			return err
		}), doc.Delete(100, 20)
	}},
	onDoc("restore", func(a *article, doc *text.Doc) trial {
		return changing(doc, a.imported, func() error { return doc.Restore(a.first) })
	}),
	onDoc("fork", func(a *article, doc *text.Doc) trial {
		return giving(func() (*text.Doc, error) { return doc.Fork(), nil }, holds(a.final))
	}),
	onDoc("fork-at", func(a *article, doc *text.Doc) trial {
		return giving(func() (*text.Doc, error) { return doc.ForkAt(a.first) }, holds(a.imported))
	}),
	{name: "merge", prepare: func(a *article) (trial, error) {
		doc := a.doc.Fork()
		other, err := a.revisersReplica()
		_, merged := a.revised()
		return changing(doc, merged, func() error { return doc.Merge(other) }), err
	}},
	onDoc("compact", func(a *article, doc *text.Doc) trial {
		return giving(func() (*text.Doc, error) { return doc, doc.Compact(a.last) }, a.isCompacted)
	}),
	onDoc("position", func(_ *article, doc *text.Doc) trial {
		middle := doc.Len() / 2
		return giving(func() (int, error) {
			position, err := doc.PositionBefore(middle)
			at, _, resolveErr := doc.Resolve(position)
			return at, errors.Join(err, resolveErr)
		}, func(at int) bool { return at == middle })
	}),
}

// onDoc returns a call on a fresh copy of the article.
func onDoc(name string, prepare func(*article, *text.Doc) trial) call {
	return call{name: name, prepare: func(a *article) (trial, error) { return prepare(a, a.doc.Fork()), nil }}
}

// changing returns a trial of work that must leave doc with the wanted content.
func changing(doc *text.Doc, want delta.Delta, work func() error) trial {
	return giving(func() (*text.Doc, error) { return doc, work() }, holds(want))
}

func equals(want delta.Delta) func(delta.Delta) bool {
	return func(got delta.Delta) bool { return slices.Equal(got, want) }
}

func holds(want delta.Delta) func(*text.Doc) bool {
	return func(doc *text.Doc) bool { return slices.Equal(doc.Delta(), want) }
}

func loadsAs(want delta.Delta) func([]byte) bool { return onceLoaded(holds(want)) }

func onceLoaded(right func(*text.Doc) bool) func([]byte) bool {
	return func(file []byte) bool {
		doc, err := text.Load(file)
		return err == nil && right(doc)
	}
}

func (a *article) isCompacted(doc *text.Doc) bool {
	_, err := doc.DeltaAt(a.first)
	return errors.Is(err, text.ErrCompacted) && holds(a.final)(doc)
}

func (a *article) isEditorsChange(change delta.Delta) bool {
	composed, err := a.imported.Compose(change)
	return err == nil && slices.Equal(composed, a.final)
}
