package conformance

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/baseline"
	"github.com/descant-text/descant/fugue"
)

// A Comparison is how Descant and other sequence algorithms did on the same scripts.
type Comparison []Measurement

// A Measurement is one algorithm's results.
type Measurement struct {
	Algorithm string `json:"algorithm"`
	Converges bool   `json:"converges"` // on all the interleaving trials
	// Interleaved counts the trials, of 20, in which two words typed at one
	// place came out mixed.
	Interleaved struct {
		Forwards       int `json:"forwards"`
		Backwards      int `json:"backwards"`
		AcrossReplicas int `json:"acrossReplicas"` // backwards, each letter on a new replica
	} `json:"interleaved"`
	// Nodes counts what is kept after five rounds of appending 200 characters
	// and deleting some of them.
	Nodes struct {
		EveryOther int `json:"everyOtherDeleted"`
		All        int `json:"allDeleted"`
	} `json:"nodes"`
	// IDBytes is the mean length of an identifier after 1,000 inserts.
	IDBytes struct {
		Append  float64 `json:"append"`
		Prepend float64 `json:"prepend"`
		Random  float64 `json:"random"`
	} `json:"idBytes"`
}

const (
	interleavingTrials = 20
	rounds, roundSize  = 5, 200
	inserts            = 1000
)

// Compare measures fractional indexing, Logoot, LSEQ, RGA, block-wise RGA, YATA
// and Descant.
func Compare(ctx context.Context) (Comparison, error) {
	var comparison Comparison
	for _, e := range append(baseline.Engines(), Descant{}) {
		m := Measurement{Algorithm: e.Name(), Converges: true}
		err := m.measureInterleaving(ctx, e)
		if err == nil {
			err = m.measureFootprint(e)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name(), err)
		}
		comparison = append(comparison, m)
	}
	return comparison, nil
}

var rivalWords = [2]string{"abcde", "VWXYZ"}

func (m *Measurement) measureInterleaving(ctx context.Context, e engine.Engine) error {
	for count, style := range map[*int]typing{
		&m.Interleaved.Forwards:       {},
		&m.Interleaved.Backwards:      {backwards: true},
		&m.Interleaved.AcrossReplicas: {backwards: true, relay: true},
	} {
		trials := make([]Case, interleavingTrials)
		for i := range trials {
			trials[i] = style.trial(uint64(i))
		}
		report, err := Runner{Engine: e, Orders: 12}.Run(ctx, trials)
		if err != nil {
			return err
		}
		m.Converges = m.Converges && report.Checks[Convergence].Failed+report.Checks[Authors].Failed == 0
		for _, result := range report.Results {
			if text := result.Got.Content.Text(); !strings.Contains(text, rivalWords[0]) || !strings.Contains(text, rivalWords[1]) {
				*count++
			}
		}
	}
	return nil
}

// A typing is a way to enter a word letter by letter.
type typing struct {
	backwards bool
	relay     bool // each letter is typed on a new replica, which has the earlier ones
}

// trial returns a case in which both rival words are typed at one place. The
// seed picks the replica ids.
func (t typing) trial(seed uint64) Case {
	c := Case{Initial: "()"}
	ids := rand.New(rand.NewPCG(seed, 0)).Perm(100)
	for _, word := range rivalWords {
		var replica uint64
		for i := range len(word) {
			if previous := replica; i == 0 || t.relay {
				replica, ids = uint64(ids[0]+1), ids[1:]
				c.Steps = append(c.Steps, Step{Replica: replica, Edit: engine.Edit{Op: Pull}, Peer: previous})
			}
			at, letter := 1+i, word[i]
			if t.backwards {
				at, letter = 1, word[len(word)-1-i]
			}
			c.Steps = append(c.Steps, Step{Replica: replica, Edit: engine.Edit{Op: engine.Insert, At: at, Text: string(letter)}})
		}
	}
	return c
}

func (m *Measurement) measureFootprint(e engine.Engine) (err error) {
	measure := func(script []engine.Edit) (nodes int, meanIDBytes float64) {
		var idBytes int
		if err == nil {
			nodes, idBytes, err = footprint(e, script)
		}
		return nodes, float64(idBytes) / inserts
	}
	random := rand.New(rand.NewPCG(1, 0))
	m.Nodes.EveryOther, _ = measure(churn(2))
	m.Nodes.All, _ = measure(churn(1))
	_, m.IDBytes.Append = measure(keystrokes(func(length int) int { return length }))
	_, m.IDBytes.Prepend = measure(keystrokes(func(int) int { return 0 }))
	_, m.IDBytes.Random = measure(keystrokes(func(length int) int { return random.IntN(length + 1) }))
	return err
}

// churn appends text in rounds, and deletes every nth character of each.
func churn(nth int) (script []engine.Edit) {
	for round := range rounds {
		start := round * (roundSize - roundSize/nth)
		script = append(script, engine.Edit{Op: engine.Insert, At: start, Text: strings.Repeat("x", roundSize)})
		for i := range roundSize / nth {
			script = append(script, engine.Edit{Op: engine.Delete, At: start + i*(nth-1), Count: 1})
		}
	}
	return script
}

func keystrokes(position func(length int) int) (script []engine.Edit) {
	for length := range inserts {
		script = append(script, engine.Edit{Op: engine.Insert, At: position(length), Text: "x"})
	}
	return script
}

const scriptReplica = 1

func footprint(e engine.Engine, script []engine.Edit) (nodes, idBytes int, err error) {
	if e == (Descant{}) {
		nodes, idBytes = descantFootprint(script)
		return nodes, idBytes, nil
	}
	replica, err := e.Open(engine.Config{ID: scriptReplica}, nil)
	for i := 0; err == nil && i < len(script); i++ {
		_, err = replica.Edit(script[i])
	}
	if err != nil {
		return 0, 0, err
	}
	nodes, idBytes = replica.(baseline.Measured).Footprint()
	return nodes, idBytes, nil
}

// descantFootprint plays a script on the sequence that a Doc keeps to itself.
// A character's identifier is its replica and its number there.
func descantFootprint(script []engine.Edit) (nodes, idBytes int) {
	seq := fugue.New()
	for _, edit := range script {
		switch {
		case edit.Op == engine.Delete:
			seq.Delete(seq.At(edit.At), edit.Count)
		case edit.At == 0:
			seq.Insert(fugue.Start, len(edit.Text))
		default:
			seq.Insert(seq.At(edit.At-1), len(edit.Text))
		}
	}
	for at := range int(seq.Size().Points) {
		idBytes += baseline.Size(scriptReplica, uint64(seq.At(at)))
	}
	runs := slices.DeleteFunc(slices.Collect(seq.Runs(fugue.Start)), func(r fugue.Run) bool {
		return r.First == fugue.Start || r.First == fugue.End
	})
	return len(runs), idBytes
}

// table returns a heading row and a row for each algorithm.
func (c Comparison) table() [][]string {
	rows := [][]string{{"Algorithm", "Converges", "Forwards", "Backwards", "Across replicas", "Half deleted", "All deleted", "Append", "Prepend", "Random"}}
	for _, m := range c {
		row := []string{m.Algorithm, map[bool]string{true: "yes", false: "no"}[m.Converges]}
		for _, n := range []int{m.Interleaved.Forwards, m.Interleaved.Backwards, m.Interleaved.AcrossReplicas} {
			row = append(row, fmt.Sprintf("%d of %d", n, interleavingTrials))
		}
		row = append(row, fmt.Sprint(m.Nodes.EveryOther), fmt.Sprint(m.Nodes.All))
		for _, mean := range []float64{m.IDBytes.Append, m.IDBytes.Prepend, m.IDBytes.Random} {
			row = append(row, fmt.Sprintf("%.1f", mean))
		}
		rows = append(rows, row)
	}
	return rows
}

const comparisonLegend = `Forwards, backwards, across replicas: trials in which two words typed at one place interleave.
Half deleted, all deleted: nodes kept after five rounds of appending 200 characters and deleting.
Append, prepend, random: mean bytes in an identifier after 1,000 inserts.`

// WriteText writes the comparison as a table.
func (c Comparison) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range c.table() {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	fmt.Fprintf(table, "\n%s\n", comparisonLegend)
	return table.Flush()
}
