package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/reference"
	"github.com/descant-text/descant/delta"
)

// Random returns a history with a given number of updates, the initial text
// among them, on two to four replicas. What it expects after each step and at
// the end comes from a slow reference model of Descant's merge rules.
func Random(seed uint64, updates int) (Case, error) {
	g := generator{Rand: rand.New(rand.NewPCG(seed, uint64(updates)))}
	// A few keys and ops to a history make its edits collide.
	g.keys, g.ops = some(g.Rand, randomKeys), some(g.Rand, randomOps)
	c := Case{Name: fmt.Sprintf("random %d", seed), Rules: randomRules, Initial: g.text() + g.text() + g.text()}
	h, err := play(reference.Engine{}, c)
	for replicas := 2 + g.Uint64N(3); err == nil && len(h.updates) < updates; {
		step := Step{Replica: g.Uint64N(replicas)}
		if g.IntN(4) == 0 {
			step.Op, step.Peer = Pull, (step.Replica+1+g.Uint64N(replicas-1))%replicas
		} else {
			step.Edit = g.edit(c.shownBy(step.Replica, h))
		}
		c.Steps = append(c.Steps, step)
		err = h.take(step)
	}
	if err != nil {
		return Case{}, fmt.Errorf("%s: %w", c.Name, err)
	}
	return c.expecting(h)
}

// shownBy returns the text that a replica has after the steps so far.
func (c Case) shownBy(replica uint64, h *history) []rune {
	for i, step := range slices.Backward(c.Steps) {
		if step.Replica == replica {
			return []rune(h.moments[i].Content.Text())
		}
	}
	return []rune(c.Initial)
}

// expecting returns the case, made to expect what a playing of it gave.
func (c Case) expecting(h *history) (Case, error) {
	c.Steps = slices.Clone(c.Steps)
	for i := range c.Steps {
		c.Steps[i].Shows = &h.moments[i].Content
	}
	final, err := h.read(nil, h.updates)
	c.Expect, c.Fields = []delta.Delta{final.Content}, nil
	if !final.Fields.IsZero() {
		c.Fields = []delta.Attributes{final.Fields}
	}
	return c, err
}

var (
	randomRules = map[string]engine.Rule{"lead": engine.Before, "halo": engine.Both}
	randomKeys  = []string{"bold", "color", "link", "comment:a", "comment:b", "lead", "halo", "header", "list", "align"}
	randomOps   = []engine.Op{
		engine.Insert, engine.Insert, engine.Insert, engine.Delete, engine.Delete, engine.Replace,
		engine.Mark, engine.Mark, engine.Mark, engine.Unmark, engine.Delta, engine.Delta, engine.Embed, engine.Field,
	}
	randomRunes  = []rune("abcdefghijk \u00e9\u0301\U0001F34E\n\n\n\n")
	randomValues = []delta.Value{delta.Bool(true), delta.Bool(true), delta.Int(2), delta.String("x"), delta.Bool(false)}
)

type generator struct {
	*rand.Rand
	keys []string
	ops  []engine.Op
}

func one[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func some[T any](random *rand.Rand, list []T) []T {
	chosen := make([]T, 2+random.IntN(len(list)))
	for i := range chosen {
		chosen[i] = one(random, list)
	}
	return chosen
}

func (g generator) text() string {
	text := make([]rune, 1+g.IntN(3))
	for i := range text {
		text[i] = one(g.Rand, randomRunes)
	}
	return string(text)
}

func (g generator) edit(shown []rune) engine.Edit {
	from := g.IntN(len(shown) + 1)
	n := min(1+g.IntN(5), len(shown)-from)
	key, value := one(g.Rand, g.keys), one(g.Rand, randomValues)
	switch op := one(g.Rand, g.ops); op {
	case engine.Delete:
		return engine.Edit{Op: op, At: from, Count: n}
	case engine.Replace:
		return engine.Edit{Op: op, At: from, Count: n, Text: g.text()}
	case engine.Mark:
		return engine.Edit{Op: op, From: from, To: from + n, Key: key, Value: value}
	case engine.Unmark:
		return engine.Edit{Op: op, From: from, To: from + n, Key: key}
	case engine.Embed:
		return engine.Edit{Op: op, At: from, Key: "image", Value: delta.String(g.text())}
	case engine.Field:
		return engine.Edit{Op: op, Key: one(g.Rand, []string{"title", "slug"}), Value: g.valueOrNull()}
	case engine.Delta:
		return engine.Edit{Op: op, Change: g.change(shown)}
	}
	return engine.Edit{Op: engine.Insert, At: from, Text: g.text()}
}

func (g generator) valueOrNull() delta.Value {
	if g.IntN(4) == 0 {
		return delta.Value{}
	}
	return one(g.Rand, randomValues)
}

func (g generator) change(shown []rune) delta.Delta {
	var b delta.Builder
	for range 1 + g.IntN(6) {
		var format delta.Attributes
		for range g.IntN(3) {
			format = format.With(one(g.Rand, g.keys), g.valueOrNull())
		}
		n := min(1+g.IntN(4), len(shown))
		units := delta.Units(string(shown[:n]))
		switch g.IntN(9) {
		case 0:
			b.Add(delta.Op{Embed: delta.Embed{Type: "image", Value: delta.String(g.text())}, Attributes: format})
			continue
		case 1, 2, 3:
			b.Insert(g.text(), format)
			continue
		case 4, 5:
			b.Delete(units)
		case 6:
			b.Retain(units, format)
		default:
			b.Retain(units, delta.Attributes{})
		}
		shown = shown[n:]
	}
	return b.Delta()
}
