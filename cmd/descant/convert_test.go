package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func convert(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, err bytes.Buffer
	status = run(t.Context(), append([]string{"convert"}, args...), streams{strings.NewReader(stdin), &out, &err})
	return out.String(), err.String(), status
}

func TestConvertThroughEveryFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = "# Plan\n\nBring **boots**.\n"
	from := []string{"-", "--from", "markdown"}
	for _, file := range []string{"a.descant", "b.descant", "c.html", "d.json", "e.md", "e.md"} {
		if _, stderr, status := convert(t, source, append(from, "-o", file)...); status != exitDone {
			t.Fatalf("to %s: status %d: %s", file, status, stderr)
		}
		from = []string{file}
	}
	for to, want := range map[string]string{"markdown": source, "text": "Plan\nBring boots.\n", "": "<h1>Plan</h1>\n<p>Bring <strong>boots</strong>.</p>\n"} {
		if got, _, _ := convert(t, "", "e.md", "--to="+to); got != want {
			t.Errorf("to %q: got %q, want %q", to, got, want)
		}
	}
}

func TestConvertNamesWhatMarkdownLoses(t *testing.T) {
	stdout, stderr, status := convert(t, `<span style="color:red">a</span>`, "-", "--from", "html", "--to", "markdown")
	if stdout != "a\n" || !strings.Contains(stderr, "color") || status != exitDone {
		t.Errorf("got %q, %q, status %d", stdout, stderr, status)
	}
}

func TestFailedConversionKeepsTheOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("out.html", []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	for cause, args := range map[string]string{
		"give --from":          "- -o out.html",
		"give --to":            "- --from text -o out.pdf",
		`unknown format "rtf"`: "- --from rtf -o out.html",
		"missing.md":           "missing.md -o out.html",
		"not valid UTF-8":      "- --from markdown -o out.html",
		"standard input":       "- --from descant -o out.html",
		"--max-size":           "- --from text --max-size 2 -o out.html",
	} {
		if _, stderr, status := convert(t, "caf\xe9", strings.Fields(args)...); status != exitFailed || !strings.Contains(stderr, cause) {
			t.Errorf("%s: status %d, %q; want a mention of %q", args, status, stderr, cause)
		}
	}
	if got, err := os.ReadFile("out.html"); string(got) != "old" {
		t.Errorf("the output is now %q, %v", got, err)
	}
}
