package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/text"
)

// mergeFiles runs the command in a new folder that holds the given files.
func mergeFiles(t *testing.T, files map[string]string, args string) (status int, stdout, stderr string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, data := range files {
		if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out, errs strings.Builder
	status = run(t.Context(), strings.Fields("merge "+args), streams{strings.NewReader("Price: 10 each"), &out, &errs})
	return status, out.String(), errs.String()
}

func TestMergeExample(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"base.md", "ours.md", "theirs.md"} {
		data, err := os.ReadFile(filepath.Join("..", "..", "examples", name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	status, out, errs := mergeFiles(t, files, "--base base.md ours.md theirs.md")
	if status != exitDone || errs != "" {
		t.Errorf("status %d, standard error %q", status, errs)
	}
	for _, want := range []string{
		"on <em>Saturday</em> at 9,",
		"<strong>free</strong> for anyone who lives or works in the town.</p>\n<p>Bring each tool back clean within a week.</p>",
		"<li>A sewing machine</li>\n</ul>\n<h2>",
		`<a href="/volunteer">volunteers</a> for the desk and the repair bench.`,
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestMerge(t *testing.T) {
	original, err := text.From(delta.Delta{{Insert: "red fox\n"}})
	if err != nil {
		t.Fatal(err)
	}
	replica := func(at int, word string) string {
		doc := original.Fork()
		if err := doc.Insert(at, word); err != nil {
			t.Fatal(err)
		}
		file, err := doc.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		return string(file)
	}
	files := map[string]string{
		"base.md": "Price: 10", "12.md": "Price: 12", "20.html": "<p>Price: 20</p>", "title.md": "# Sale\n\nPrice: 10",
		"comment.json": `[{"insert":"Price","attributes":{"comment:a":true}},{"insert":": 10\n"}]`,
		"a.descant":    replica(0, "big "), "b.descant": replica(7, "es"), "damaged.descant": "no",
	}
	const listing = "\n  base:   \"10\"\n  ours:   \"12\"\n  theirs: \"20\"\n"
	for _, c := range []struct {
		args      string
		status    int
		out, errs string
	}{
		{"--base base.md 12.md 20.html", exitFindings, "<p>Price: 12 20</p>\n", listing},
		{"--base base.md 12.md 20.html --overlaps ours", exitFindings, "<p>Price: 12</p>\n", listing},
		{"--base base.md 12.md 20.html --overlaps theirs", exitFindings, "<p>Price: 20</p>\n", listing},
		{"--base base.md 12.md 20.html --overlaps refuse", exitFindings, "", listing},
		{"--base base.md 12.md title.md --overlaps refuse --to text", exitDone, "Sale\nPrice: 12\n", ""},
		{"--base base.md 12.md 20.html title.md --to markdown", exitFindings, "# Sale\n\nPrice: 12 20\n", `20.html: overlap in paragraph 2, which starts "Price: 12 20"`},
		{"--base base.md 12.md - --from markdown", exitDone, "<p>Price: 12 each</p>\n", ""},
		{"--base comment.json 12.md base.md --to delta", exitDone, `[{"insert":"Price","attributes":{"comment:a":true}},{"insert":": 12\n"}]` + "\n", ""},
		{"a.descant b.descant", exitDone, "<p>big red foxes</p>\n", ""},
		{"--base a.descant a.descant b.descant", exitDone, "<p>red foxes</p>\n", ""},

		{"12.md 20.html", exitFailed, "", "--base"},
		{"--base base.md 12.md", exitFailed, "", "two files"},
		{"--base - - 12.md --from markdown", exitFailed, "", "standard input"},
		{"--base base.md 12.md absent.md", exitFailed, "", "absent.md"},
		{"a.descant damaged.descant", exitFailed, "", "damaged.descant"},
	} {
		t.Run(c.args, func(t *testing.T) {
			status, out, errs := mergeFiles(t, files, c.args)
			if status != c.status || out != c.out || !strings.Contains(errs, c.errs) || c.errs == "" && errs != "" {
				t.Errorf("got status %d, output %q and errors %q\nwant %d, %q and %q", status, out, errs, c.status, c.out, c.errs)
			}
		})
	}
}

func TestMergeWritesItsFileDespiteOverlaps(t *testing.T) {
	files := map[string]string{"base.md": "Price: 10", "ours.md": "Price: 12", "theirs.md": "Price: 20"}
	status, out, _ := mergeFiles(t, files, "--base base.md ours.md theirs.md -o ours.md")
	if merged, err := os.ReadFile("ours.md"); status != exitFindings || out != "" || string(merged) != "Price: 12 20\n" {
		t.Errorf("status %d, output %q, file %q, error %v", status, out, merged, err)
	}
}
