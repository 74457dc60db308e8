package conformance

import (
	"context"
	"slices"

	"github.com/descant-text/descant/conformance/internal/reference"
)

// Shrink takes a case from [Random] that the engine fails, and cuts it down for
// as long as the engine still disagrees with the reference model.
func (r Runner) Shrink(ctx context.Context, c Case) (Case, error) {
	for shrunk := true; shrunk; {
		shrunk = false
		for _, smaller := range c.reductions() {
			h, err := play(reference.Engine{}, smaller)
			if err == nil {
				smaller, err = smaller.expecting(h)
			}
			if err != nil {
				continue // a later step needed what was cut
			}
			result, err := r.run(ctx, smaller)
			if err != nil {
				return c, err
			}
			if shrunk = result.Status == Failed; shrunk {
				c = smaller
				break
			}
		}
	}
	return c, nil
}

// reductions returns cases that are each smaller in one way, the boldest first.
func (c Case) reductions() (smaller []Case) {
	with := func(i, j int, steps ...Step) {
		reduced := c
		reduced.Steps = slices.Concat(c.Steps[:i], steps, c.Steps[j:])
		smaller = append(smaller, reduced)
	}
	for size := len(c.Steps); size > 0; size /= 2 {
		for end := len(c.Steps); end >= size; end -= size {
			with(end-size, end)
		}
	}
	for i, step := range c.Steps {
		for _, simpler := range step.reductions() {
			with(i, i+1, simpler)
		}
	}
	for _, initial := range shorter(c.Initial) {
		reduced := c
		reduced.Initial = initial
		smaller = append(smaller, reduced)
	}
	if c.Rules != nil {
		c.Rules = nil
		smaller = append(smaller, c)
	}
	return smaller
}

func (s Step) reductions() (simpler []Step) {
	for _, n := range []*int{&s.At, &s.Count, &s.From, &s.To} {
		if *n > 0 {
			*n--
			simpler = append(simpler, s)
			*n++
		}
	}
	for _, text := range shorter(s.Text) {
		reduced := s
		reduced.Text = text
		simpler = append(simpler, reduced)
	}
	for i := range s.Change {
		reduced := s
		reduced.Change = slices.Concat(s.Change[:i], s.Change[i+1:])
		simpler = append(simpler, reduced)
	}
	return simpler
}

// shorter returns text without each of its code points in turn.
func shorter(text string) (texts []string) {
	runes := []rune(text)
	for i := range runes {
		texts = append(texts, string(runes[:i])+string(runes[i+1:]))
	}
	return texts
}
