package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// runSuite runs the command in the current folder.
func runSuite(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), append([]string{"conformance"}, args...), streams{strings.NewReader(""), &out, &errs})
	return status, out.String(), errs.String()
}

// inCaseFolder moves to a new folder with a case that passes, one that fails
// and one that is malformed.
func inCaseFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	const file = `[{"name": "plural", "initial": "fox", "steps": [{"replica": 1, "op": "insert", "at": 3, "text": "es"}], "expect": [[{"insert": "foxes"}]]}]`
	for name, data := range map[string]string{
		"good.json":  file,
		"wrong.json": strings.Replace(file, `[[`, `[[{"insert": "hens"}], [`, 1),
		"bad.json":   strings.Replace(file, `3`, `4`, 1),
		"empty.json": `[]`,
	} {
		if err := os.WriteFile(name, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestConformanceStatus(t *testing.T) {
	inCaseFolder(t)
	for _, test := range []struct {
		args           string
		status         int
		stdout, stderr string
	}{
		{"", exitDone, "cases tagged peritext", ""},
		{"good.json", exitDone, "reload checks", ""},
		{"--random 2 --seed 12", exitDone, "reload checks", ""},
		{"good.json wrong.json", exitFindings, "reload checks", "FAIL Descant: \"plural\"\n    intent, in the order [0 1]"},
		{".", exitFailed, "", `bad.json: case 1 "plural": step 1: "at": 4 is out of range [0, 3]`},
		{"empty.json", exitFailed, "", "empty.json: no cases found"},
		{"--random 0", exitFailed, "", "no cases found"},
		{"--random 1 good.json", exitFailed, "", "give it no files"},
	} {
		status, stdout, stderr := runSuite(t, strings.Fields(test.args)...)
		if status != test.status || !strings.Contains(stdout, test.stdout) || !strings.Contains(stderr, test.stderr) || test.stderr == "" && stderr != "" {
			t.Errorf("%q: status %d\n%s%s", test.args, status, stdout, stderr)
		}
	}
}

func TestConformanceWritesJSONAndAPageDespiteFailures(t *testing.T) {
	inCaseFolder(t)
	status, stdout, _ := runSuite(t, "good.json", "wrong.json", "--json", "--report", "report.html")
	var results suiteResults
	if err := json.Unmarshal([]byte(stdout), &results); err != nil {
		t.Fatal(err)
	}
	if cases := results.Reports[0].Cases; status != exitFindings || cases.Passed != 1 || cases.Failed != 1 {
		t.Errorf("status %d, cases %+v", status, cases)
	}
	if page, err := os.ReadFile("report.html"); err != nil || !strings.Contains(string(page), "hens") {
		t.Errorf("the page lacks the expected text: %v", err)
	}
}

func TestConformanceOnAnotherEngine(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the engines are shell scripts")
	}
	inCaseFolder(t)
	always := func(reply string) string {
		return `read line; echo '{"name": "Script"}'; while read line; do echo '` + reply + `'; done`
	}
	foxes := always(`{"data": "AA==", "content": [{"insert": "fox"}, {"insert": "es", "attributes": {"bold": null}}]}`)
	for _, test := range []struct {
		engine, input string
		status        int
		stderr        string
	}{
		{foxes, "wrong.json", exitDone, ""}, // any result that the case lists will do
		{foxes, "--random=1", exitFindings, "the first failure, shrunk, is in "},
		{always(`{"error": "out of ink"}`), "good.json", exitFindings, "out of ink"},
		{always(`{"unsupported": "text"}`), "good.json", exitFindings, "Script supports none of the cases"},
		{"echo no such module >&2", "good.json", exitFailed, "no such module"},
	} {
		status, _, stderr := runSuite(t, test.input, "--engine", test.engine)
		if status != test.status || !strings.Contains(stderr, test.stderr) {
			t.Errorf("%s: status %d\n%s", test.engine, status, stderr)
		}
	}
	shrunk, _ := filepath.Glob("failure-*.json")
	if len(shrunk) != 1 {
		t.Fatalf("case files: %q", shrunk)
	}
	if status, _, stderr := runSuite(t, shrunk[0]); status != exitDone {
		t.Errorf("Descant fails the shrunk case: %s", stderr)
	}
}
