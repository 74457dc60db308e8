package conformance

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/conformance/engine"
)

// A Report is what a run on one engine found.
type Report struct {
	Engine  string          `json:"engine"`
	Cases   Count           `json:"cases"`
	Tags    map[Tag]Count   `json:"tags"`   // cases, by their tag
	Checks  map[Check]Count `json:"checks"` // runs of each check, over all cases
	Results []Result        `json:"results"`
	// Shrunk is where the caller has put a case from [Runner.Shrink], if it has.
	Shrunk string `json:"shrunk,omitempty"`
}

// A Count is how many cases, or runs of a check, ended each way.
type Count struct {
	Passed      int `json:"passed"`
	Failed      int `json:"failed"`
	Unsupported int `json:"unsupported"`
}

func (c Count) plus(other Count) Count {
	return Count{c.Passed + other.Passed, c.Failed + other.Failed, c.Unsupported + other.Unsupported}
}

// A Status is how a case ended.
type Status string

// A case has failed if any run of any check has.
const (
	Passed      Status = "passed"
	Failed      Status = "failed"
	Unsupported Status = "unsupported"
)

// A Result is how one engine did on one case.
type Result struct {
	Case     Case            `json:"-"`
	Name     string          `json:"name"`
	Tag      Tag             `json:"tag,omitempty"`
	Status   Status          `json:"status"`
	Lacks    string          `json:"lacks,omitempty"` // why the case is unsupported
	Shown    []engine.State  `json:"-"`               // by the acting replica, after each step
	Got      engine.State    `json:"got"`             // given the updates in the order of their making
	Checks   map[Check]Count `json:"checks"`
	Failures []Failure       `json:"failures,omitempty"` // the first of each check
}

// A Failure is one run of a check that went wrong.
type Failure struct {
	Check Check `json:"check"`
	// Order lists the updates as they were delivered, by the steps that made
	// them. Steps count from 1, and 0 is the initial text.
	Order  []int        `json:"order"`
	Got    engine.State `json:"got"`
	Detail string       `json:"detail"` // the engine's error, or a difference
}

func newFailure(check Check, order []*update, want, got engine.State, err error) Failure {
	f := Failure{Check: check, Order: make([]int, len(order)), Got: got}
	for i, u := range order {
		f.Order[i] = u.step
	}
	if err != nil {
		f.Detail = err.Error()
	} else {
		f.Detail = "(-want +got)\n" + strings.TrimSpace(cmp.Diff(describe(want), describe(got)))
	}
	return f
}

// describe returns a line of text for each op and for the fields, since a
// difference between the structs themselves is mostly empty members.
func describe(s engine.State) []string {
	lines := []string{}
	for _, op := range s.Shortest().Content {
		line, _ := op.MarshalJSON() // it cannot fail
		lines = append(lines, string(line))
	}
	if !s.Fields.IsZero() {
		lines = append(lines, "fields "+s.Fields.String())
	}
	return lines
}

func (f Failure) String() string {
	if len(f.Order) == 0 {
		return fmt.Sprintf("%s: %s", f.Check, f.Detail)
	}
	return fmt.Sprintf("%s, in the order %v: %s", f.Check, f.Order, f.Detail)
}

func newReport(name string, results []Result) Report {
	r := Report{Engine: name, Tags: map[Tag]Count{}, Checks: map[Check]Count{}, Results: results}
	one := map[Status]Count{Passed: {Passed: 1}, Failed: {Failed: 1}, Unsupported: {Unsupported: 1}}
	for _, result := range results {
		r.Cases = r.Cases.plus(one[result.Status])
		if result.Tag != "" {
			r.Tags[result.Tag] = r.Tags[result.Tag].plus(one[result.Status])
		}
		for check, count := range result.Checks {
			r.Checks[check] = r.Checks[check].plus(count)
		}
	}
	return r
}

// Findings describes each failed case, and is empty if there is none.
func (r Report) Findings() string {
	var b strings.Builder
	for _, result := range r.Results {
		if result.Status == Failed {
			fmt.Fprintf(&b, "FAIL %s: %q\n", r.Engine, result.Name)
		}
		for _, failure := range result.Failures {
			fmt.Fprintf(&b, "    %s\n", strings.ReplaceAll(failure.String(), "\n", "\n    "))
		}
	}
	if r.Shrunk != "" {
		fmt.Fprintf(&b, "%s: the first failure, shrunk, is in %s\n", r.Engine, r.Shrunk)
	}
	return b.String()
}

// A row is one line of the table of counts.
type row struct {
	Label string
	Count
}

func (r Report) rows() []row {
	rows := []row{{"cases", r.Cases}}
	for _, tag := range tags {
		if count, ok := r.Tags[tag]; ok {
			rows = append(rows, row{"cases tagged " + string(tag), count})
		}
	}
	for _, check := range checks {
		rows = append(rows, row{string(check) + " checks", r.Checks[check]})
	}
	return rows
}

// WriteText writes the counts as a table.
func (r Report) WriteText(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s\tpassed\tfailed\tunsupported\n", r.Engine)
	for _, row := range r.rows() {
		fmt.Fprintf(table, "  %s\t%6d\t%6d\t%11d\n", row.Label, row.Passed, row.Failed, row.Unsupported)
	}
	return table.Flush()
}
