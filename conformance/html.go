package conformance

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/delta"
)

//go:embed report.html
var pageSource string

// WriteHTML writes one self-contained page about runs of the same cases on one
// or more engines, and about a comparison unless that is nil.
func WriteHTML(w io.Writer, reports []Report, comparison Comparison) error {
	page, err := template.New("report").Funcs(template.FuncMap{"pieces": pieces, "action": action}).Parse(pageSource)
	if err != nil {
		return err
	}
	data := struct {
		Reports    []Report
		Counts     [][]row     // for each label, a row from each report
		Cases      []caseEntry // in the order of the run
		Comparison [][]string
		Legend     string
	}{Reports: reports, Legend: comparisonLegend}
	for _, report := range reports {
		if !slices.EqualFunc(report.Results, reports[0].Results, func(a, b Result) bool { return a.Name == b.Name }) {
			return fmt.Errorf("%s and %s did not run the same cases", reports[0].Engine, report.Engine)
		}
		data.Counts = addColumn(data.Counts, report.rows())
	}
	var results [][]Result
	for _, report := range reports {
		results = addColumn(results, report.Results)
	}
	for i, row := range results {
		data.Cases = append(data.Cases, caseEntry{row[0].Case, i + 1, row})
	}
	if comparison != nil {
		data.Comparison = comparison.table()
	}
	return page.Execute(w, data)
}

func addColumn[T any](table [][]T, column []T) [][]T {
	if table == nil {
		table = make([][]T, len(column))
	}
	for i := range table {
		table[i] = append(table[i], column[i])
	}
	return table
}

// A caseEntry is a case and each engine's result.
type caseEntry struct {
	Case
	Number  int
	Results []Result
}

// Edits lists the steps, each with its outcome on the first engine to get that far.
func (c caseEntry) Edits() (edits []editEntry) {
	for i, step := range c.Steps {
		entry := editEntry{Step: step, Number: i + 1}
		if j := slices.IndexFunc(c.Results, func(r Result) bool { return i < len(r.Shown) }); j >= 0 {
			entry.After = &c.Results[j].Shown[i]
		}
		edits = append(edits, entry)
	}
	return edits
}

type editEntry struct {
	Step
	Number int
	After  *engine.State
}

// action says what a step does.
func action(s Step) string {
	return map[engine.Op]string{
		engine.Insert:  fmt.Sprintf("inserts %q at %d", s.Text, s.At),
		engine.Delete:  fmt.Sprintf("deletes %d at %d", s.Count, s.At),
		engine.Replace: fmt.Sprintf("replaces %d at %d with %q", s.Count, s.At, s.Text),
		engine.Mark:    fmt.Sprintf("marks [%d, %d) %s: %s", s.From, s.To, s.Key, s.Value),
		engine.Unmark:  fmt.Sprintf("unmarks %s on [%d, %d)", s.Key, s.From, s.To),
		engine.Embed:   fmt.Sprintf("embeds %s %s at %d", s.Key, s.Value, s.At),
		engine.Delta:   fmt.Sprintf("applies %s", s.Change),
		engine.Field:   fmt.Sprintf("sets the field %s to %s", s.Key, s.Value),
		Pull:           fmt.Sprintf("pulls from replica %d", s.Peer),
	}[s.Op]
}

// A piece is a stretch of content as the page shows it. Package render will not
// do here: it hides what a reader should not see, and a report must show it all.
type piece struct {
	Text    string
	Classes string // the keys that the style sheet can show
	Label   string // the others, spelled out
	Title   string
	EndLine bool
}

var styledKeys = []string{"bold", "italic", "underline", "strike", "code"}

func pieces(content delta.Delta) (list []piece) {
	for _, op := range content {
		p := piece{Title: op.Attributes.String()}
		var classes, labels []string
		for key, value := range op.Attributes.All() {
			switch {
			case !value.IsSet():
			case value != delta.Bool(true):
				labels = append(labels, key+" "+strings.Trim(value.String(), `"`))
			case slices.Contains(styledKeys, key):
				classes = append(classes, key)
			default:
				labels = append(labels, key)
			}
		}
		if op.Attributes.Get("link").IsSet() {
			classes = append(classes, "link")
		} else if labels != nil {
			classes = append(classes, "marked")
		}
		p.Classes, p.Label = strings.Join(classes, " "), strings.Join(labels, ", ")
		text := op.Insert
		if op.IsEmbed() {
			text = fmt.Sprintf("⟦%s %s⟧", op.Embed.Type, op.Embed.Value)
		}
		for line := range strings.Lines(text) {
			p.Text, p.EndLine = strings.CutSuffix(line, "\n")
			list = append(list, p)
		}
	}
	return list
}
