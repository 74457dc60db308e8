package corpus

import "slices"

// A Turn is what one person's replica does next: it receives the updates that
// earlier turns made, and then applies patches, which make this turn's update.
type Turn struct {
	Agent   int
	Receive []int // indexes of turns, in causal order
	Patches []Patch
}

// Turns schedules a concurrent trace, so that each Txn meets exactly the text
// that its author saw. A last turn for each agent brings what it still lacks.
// Every update thus reaches every other agent exactly once.
func (t Trace) Turns() []Turn {
	turns := make([]Turn, 0, len(t.Txns)+t.Agents)
	held := make([][]bool, t.Agents)
	for agent := range held {
		held[agent] = make([]bool, len(t.Txns))
	}
	all := make([]int, len(t.Txns))
	for i, txn := range t.Txns {
		turns = append(turns, Turn{txn.Agent, t.fetch(txn.Parents, held[txn.Agent]), txn.Patches})
		held[txn.Agent][i], all[i] = true, i
	}
	for agent := range held {
		turns = append(turns, Turn{Agent: agent, Receive: t.fetch(all, held[agent])})
	}
	return turns
}

// fetch returns those of heads and their ancestors that are not held, and marks them held.
func (t Trace) fetch(heads []int, held []bool) []int {
	var fetched []int
	for stack := slices.Clone(heads); len(stack) > 0; {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !held[i] {
			held[i] = true
			fetched = append(fetched, i)
			stack = append(stack, t.Txns[i].Parents...)
		}
	}
	slices.Sort(fetched)
	return fetched
}
