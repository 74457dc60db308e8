package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

func TestHistoryCommands(t *testing.T) {
	doc, err := text.From(delta.Delta{{Insert: "Opens at 9.\n"}}, text.WithAuthor("writer"))
	if err != nil {
		t.Fatal(err)
	}
	first := doc.Version()
	noon := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	if _, err := doc.Submit(first, delta.Delta{{Insert: "Opens at 10.\n"}}, text.WithAuthor("editor"), text.WithTime(noon), text.WithMessage("Later\n\x1b[2J")); err != nil {
		t.Fatal(err)
	}
	file, err := doc.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	for name, data := range map[string][]byte{"a.descant": file, "b.md": []byte("Closes at 10.")} {
		if err := os.WriteFile(name, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	v1, v2 := first.String(), doc.Version().String()
	// The steps run in order: the later ones see the compacted file.
	for _, step := range []struct {
		args   string
		status int
		want   string
	}{
		{"log a.descant", exitDone, v1 + " - writer - " + v2 + ` 2027-01-02T12:00:00Z editor Later\n\x1b[2J`},
		{"blame a.descant", exitDone, `writer "Opens at " ` + v2 + ` 2027-01-02T12:00:00Z editor "10" ` + v1 + ` - writer ".\n"`},
		{"diff a.descant", exitDone, "<del>9</del><ins>10</ins>"},
		{"diff a.descant " + v2 + " " + v1 + " --to delta", exitDone, `[{"retain":9},{"insert":"9"},{"delete":2}]`},
		{"diff a.descant b.md", exitDone, "<del>Opens</del><ins>Closes</ins> at 10."},
		{"diff a.descant nonsense", exitFailed, "not a version"},
		{"diff b.md", exitFailed, "give two files"},
		{"log b.md", exitFailed, "not a Descant file"},
		{"compact a.descant --at " + v1 + " -o part.descant", exitDone, ""},
		{"diff part.descant " + v1, exitDone, "<del>9</del>"},
		{"compact a.descant", exitDone, ""},
		{"diff a.descant " + v1, exitFailed, "compacted"},
		{"convert a.descant", exitDone, "<p>Opens at 10.</p>"},
		{"--version", exitDone, "descant ("},
	} {
		var out strings.Builder
		status := run(t.Context(), strings.Fields(step.args), streams{nil, &out, &out})
		if got := strings.Join(strings.Fields(out.String()), " "); status != step.status || !strings.Contains(got, step.want) {
			t.Errorf("%s: status %d and %q; want status %d and %q", step.args, status, got, step.status, step.want)
		}
	}
}
