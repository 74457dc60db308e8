package conformance

import (
	"iter"
	"maps"
	"slices"

	"github.com/descant-text/descant/conformance/engine"
)

// A Check is one property of an engine. Intent compares results with what the
// case expects; the others compare the engine with itself, so that one which
// settles on a wrong result can be told from one which does not settle.
type Check string

// The checks.
const (
	Intent        Check = "intent"        // each order gives an expected result
	Convergence   Check = "convergence"   // each order gives the same result
	Authors       Check = "authors"       // so does each author, given what it lacks
	Commutativity Check = "commutativity" // two concurrent updates can swap
	Idempotence   Check = "idempotence"   // an update or a file counts once
	Associativity Check = "associativity" // three files merge alike however grouped
	Duplicates    Check = "duplicates"    // updates may be repeated and held back
	Reload        Check = "reload"        // a save and load in mid-delivery loses nothing
)

var checks = []Check{Intent, Convergence, Authors, Commutativity, Idempotence, Associativity, Duplicates, Reload}

// samples bounds the runs of a check whose inputs are too many to try them all.
const samples = 24

func (t *trial) checkAll(want engine.State) {
	for order := range t.everyOrder() {
		got, err := t.read(nil, order)
		t.count(Intent, order, want, got, err)
		t.count(Convergence, order, t.Got, got, err)
	}
	t.checkSteps()
	t.checkAuthors()
	if len(t.updates) > 0 {
		t.checkCommutativity()
		t.checkIdempotence()
		t.checkAssociativity()
		t.checkDuplicates()
		t.checkReload()
	}
}

// everyOrder yields each order of the updates, or a sample if they are too many.
// The first is always the order in which they were made.
func (t *trial) everyOrder() iter.Seq[[]*update] {
	total := 1
	for n := 2; n <= len(t.updates) && total <= t.orders; n++ {
		total *= n
	}
	return func(yield func([]*update) bool) {
		for i := range min(total, t.orders) {
			var order []*update
			if i == 0 || total <= t.orders {
				order = t.nthOrder(i)
			} else {
				order = t.shuffled(t.updates)
			}
			if !yield(order) {
				return
			}
		}
	}
}

// nthOrder reads n in the factorial number system, each digit choosing a swap.
func (t *trial) nthOrder(n int) []*update {
	order := slices.Clone(t.updates)
	for i := 0; n > 0; i++ {
		left := len(order) - i
		order[i], order[i+n%left] = order[i+n%left], order[i]
		n /= left
	}
	return order
}

func (t *trial) shuffled(updates []*update) []*update {
	order := slices.Clone(updates)
	t.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// sample returns at most samples updates, in a random order.
func (t *trial) sample() []*update { return t.shuffled(t.updates)[:min(samples, len(t.updates))] }

// checkSteps compares what a replica showed after a step with what the step says.
func (t *trial) checkSteps() {
	for i, step := range t.Case.Steps {
		if step.Shows != nil {
			m := t.moments[i]
			t.count(Intent, m.held, engine.State{Content: *step.Shows}, engine.State{Content: m.Content}, nil)
		}
	}
}

// checkAuthors covers the local path, which a new replica never takes.
func (t *trial) checkAuthors() {
	for _, id := range slices.Sorted(maps.Keys(t.authors)) {
		a := t.authors[id]
		var got engine.State
		err := a.receive(t.shuffled(t.updates))
		if err == nil {
			got, err = a.Read()
		}
		t.count(Authors, a.held, t.Got, got, err)
	}
}

// checkCommutativity looks right after the pair, before later edits can cover a
// difference.
func (t *trial) checkCommutativity() {
	some := t.sample()
	for i, a := range some {
		for _, b := range some[:i] {
			if slices.Contains(a.past, b) || slices.Contains(b.past, a) {
				continue
			}
			base := slices.DeleteFunc(t.withPast(a, b), func(u *update) bool { return u == a || u == b })
			t.compare(Commutativity, slices.Concat(base, []*update{a, b}), slices.Concat(base, []*update{b, a}))
		}
	}
}

func (t *trial) checkIdempotence() {
	for _, u := range t.sample() {
		once := t.withPast(u)
		t.compare(Idempotence, once, slices.Concat(once, []*update{u}))
	}
	file, err := t.save(t.updates)
	if err == nil {
		file, err = t.save(t.updates, file)
	}
	t.countFile(Idempotence, t.updates, file, nil, err)
}

// compare counts whether two deliveries give the same result.
func (t *trial) compare(check Check, first, second []*update) {
	want, err := t.read(nil, first)
	if err != nil {
		t.count(check, first, want, want, err)
		return
	}
	got, err := t.read(nil, second)
	t.count(check, second, want, got, err)
}

// countFile counts whether a file, loaded and given more updates, has the whole
// result. err is from the making of the file.
func (t *trial) countFile(check Check, order []*update, file []byte, more []*update, err error) {
	var got engine.State
	if err == nil {
		got, err = t.read(file, more)
	}
	t.count(check, order, t.Got, got, err)
}

// checkAssociativity deals the updates out to three replicas, each of which
// also gets what its share depends on, and merges their files both ways.
func (t *trial) checkAssociativity() {
	order := t.shuffled(t.updates)
	n := len(order)
	a, b, c := t.withPast(order[:n/3]...), t.withPast(order[n/3:2*n/3]...), t.withPast(order[2*n/3:]...)
	var err error
	merge := func(updates []*update, files ...[]byte) (file []byte) {
		if err == nil {
			file, err = t.save(updates, files...)
		}
		return file
	}
	left := merge(nil, merge(a, merge(b)), merge(c))
	t.countFile(Associativity, slices.Concat(a, b, c), left, nil, err)
	right := merge(a, merge(b, merge(c)))
	t.countFile(Associativity, slices.Concat(a, b, c), right, nil, err)
}

// checkDuplicates holds each update in turn back until all others have come,
// about half of them twice.
func (t *trial) checkDuplicates() {
	for _, late := range t.sample() {
		others := slices.DeleteFunc(t.shuffled(t.updates), func(u *update) bool { return u == late })
		order := append(t.shuffled(slices.Concat(others, others[len(others)/2:])), late)
		got, err := t.read(nil, order)
		t.count(Duplicates, order, t.Got, got, err)
	}
}

// checkReload saves and loads just after each update in turn: once in the order
// of making, and once in an order that can leave updates waiting.
func (t *trial) checkReload() {
	for _, last := range t.sample() {
		for _, order := range [][]*update{t.updates, t.shuffled(t.updates)} {
			cut := slices.Index(order, last) + 1
			file, err := t.save(order[:cut])
			t.countFile(Reload, order, file, order[cut:], err)
		}
	}
}
