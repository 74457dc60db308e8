package conformance_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/descant-text/descant/conformance"
)

// plainCase has only the fields that a case file has always had.
const plainCase = `[{
  "name": "bold grows at its end",
  "initial": "red fox",
  "steps": [
    {"replica": 1, "op": "mark", "from": 4, "to": 7, "key": "bold", "value": true},
    {"replica": 2, "op": "insert", "at": 7, "text": "es"},
    {"replica": 2, "op": "delete", "at": 0, "count": 4},
    {"replica": 1, "op": "pull", "peer": 2},
    {"replica": 1, "op": "unmark", "from": 0, "to": 1, "key": "bold"}
  ],
  "expect": [[{"insert": "f"}, {"insert": "oxes", "attributes": {"bold": true}}]]
}]`

func mustParse(t *testing.T, file string) []conformance.Case {
	t.Helper()
	cases, err := conformance.Parse("a.json", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestParseReadsFilesAsEditorsSaveThem(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(plainCase, ""), "\x00") + "\x00"
	for _, file := range []string{plainCase, "\ufeff" + plainCase, strings.ReplaceAll(plainCase, "\n", "\r\n"), utf16} {
		mustPass(t, run(t, conformance.Runner{Engine: conformance.Descant{}, Strict: true}, mustParse(t, file)))
	}
}

func TestParseNamesTheFileCaseAndField(t *testing.T) {
	const where = `a.json: case 1 "bold grows at its end": `
	for _, test := range []struct{ old, new, want string }{
		{`"at": 7, `, ``, where + `step 2: "at": is missing`},
		{`"at": 7`, `"at": null`, where + `step 2: "at": is missing`},
		{`"at": 7`, `"at": "7"`, where + `step 2: "at": needs a whole number, not "7"`},
		{`"at": 7`, `"at": 8`, where + `step 2: "at": 8 is out of range [0, 7]`},
		{`"at": 7`, `"at": 7, "count": 1`, where + `step 2: "count": is not a field here`},
		{`"count": 4`, `"count": -1`, where + `step 3: "count": -1 is out of range [0, 9]`},
		{`"to": 7`, `"to": 3`, where + `step 1: "to": 3 is out of range [4, 7]`},
		{`"value": true`, `"value": null`, where + `step 1: "value": is null`},
		{`"key": "bold",`, `"key": "",`, where + `step 1: "key": is empty`},
		{`"insert", "at"`, `"type", "at"`, where + `step 2: "op": "type" is none of`},
		{`"op": "pull", `, ``, where + `step 4: "op": is missing`},
		{`"peer": 2`, `"peer": -2`, where + `step 4: "peer": needs a whole number that is not negative`},
		{`"es"`, `"\ud83c"`, where + `step 2: "text": invalid content`},
		{`"es"`, "\"\xe9\"", where + `step 2: "text": invalid content`},
		{`"es"`, `"es", "refused": true`, where + `step 2: "refused": the edit was accepted`},
		{`"es"`, `"es", "shows": [{"retain": 1}]`, where + `step 2: "shows": invalid content`},
		{`"steps": [`, `"steps": [7, `, where + `step 1: is not an object`},
		{`"initial"`, `"start"`, where + `"start": is not a field here`},
		{`"initial"`, `"tag": "mine", "initial"`, where + `"tag": "mine" is none of`},
		{`"initial"`, `"rules": {"x": "up"}, "initial"`, where + `"rules": "up" for "x" is none of`},
		{`"initial"`, `"rules": {"list": "both"}, "initial"`, where + `"rules": "list" is an attribute of lines`},
		{`"expect"`, `"expected"`, where + `"expect": is missing`},
		{`[[{"insert": "f"}, {"insert": "oxes", "attributes": {"bold": true}}]]`, `[]`, where + `"expect": lists no result`},
		{`[[{"insert": "f"}, {"insert": "oxes", "attributes": {"bold": true}}]]`, `[{"insert": "f"}]`, where + `"expect": invalid content: a Delta is an array`},
		{`{"insert": "f"}`, `{"retain": 1}`, where + `"expect": result 1: invalid content`},
		{`"name": "bold grows at its end",`, ``, `a.json: case 1 "": "name": is missing`},
		{`"peer": 2}`, `"peer": 2,}`, `a.json: line 8: invalid character '}'`},
		{plainCase, `{}`, `a.json: a case file holds a JSON array`},
		{plainCase, ``, `a.json: line 1: unexpected end`},
	} {
		_, err := conformance.Parse("a.json", []byte(strings.Replace(plainCase, test.old, test.new, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("with %s for %s:\n got %v\nwant %s", test.new, test.old, err, test.want)
		}
	}
}

func TestLoadWalksFolders(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a.json": plainCase, "deep/b.JSON": plainCase, "notes.txt": "?", "._a.json": "?", ".git/c.json": "?", "none/empty.json": "[]",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	if cases, err := conformance.Load(dir); len(cases) != 2 || err != nil {
		t.Errorf("got %d cases and %v, want 2", len(cases), err)
	}
	for path, want := range map[string]error{"none": conformance.ErrNoCases, "none/empty.json": conformance.ErrNoCases, "absent": os.ErrNotExist} {
		if _, err := conformance.Load(filepath.Join(dir, path)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

// Whatever Parse accepts survives being written and read again, and converges.
func FuzzParse(f *testing.F) {
	f.Add([]byte(plainCase))
	for seed := range uint64(20) {
		c, err := conformance.Random(seed, 5)
		file, marshalErr := json.Marshal([]conformance.Case{c})
		if err := errors.Join(err, marshalErr); err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		cases, err := conformance.Parse("a.json", file)
		if err != nil || len(cases) == 0 {
			return
		}
		written, err := json.Marshal(cases)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(cases, mustParse(t, string(written))); diff != "" {
			t.Error(diff)
		}
		report := run(t, conformance.Runner{Engine: conformance.Descant{}, Orders: 2}, cases)
		for check, count := range report.Checks {
			if check != conformance.Intent && count.Failed > 0 {
				t.Fatal(report.Findings())
			}
		}
	})
}
