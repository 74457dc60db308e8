//go:build unix

package conformance_test

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/descant-text/descant/conformance"
)

func TestAProcessThatMisbehavesStopsTheRun(t *testing.T) {
	const hello = `read line; echo '{"name": "x"}'; `
	for _, test := range []struct {
		script, want string
		timeout      time.Duration
	}{
		{`exit 3`, "exited", time.Minute},
		{hello + `read line`, "exited", time.Minute},
		{hello + `read line; echo starting up; cat`, `"starting up", which is not a reply`, time.Minute},
		{`exec sleep 60`, "no answer in 50ms", 50 * time.Millisecond},
	} {
		process, err := conformance.Start(t.Context(), exec.Command("sh", "-c", test.script), test.timeout)
		if err == nil {
			_, err = conformance.Runner{Engine: process}.Run(t.Context(), mustParse(t, plainCase))
			err = errors.Join(err, process.Close())
		}
		if !errors.Is(err, conformance.ErrEngineStopped) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.script, err, test.want)
		}
	}
}

func TestAdapters(t *testing.T) {
	if _, err := os.Stat("adapters/node_modules"); err != nil {
		const advice = "the adapters need Node.js 20 and their packages: npm ci --prefix conformance/adapters"
		if os.Getenv("DESCANT_NO_SKIP") != "" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	const passed, failed, lacks = conformance.Passed, conformance.Failed, conformance.Unsupported
	statuses := map[string][3]conformance.Status{ // Yjs, Loro, Automerge
		"bold against an overlapping link":                   {passed, passed, passed},
		"bold against overlapping bold":                      {failed, passed, passed},
		"typing at the end of bold text":                     {passed, passed, passed},
		"typing at the end of a link":                        {passed, passed, passed},
		"typing at the start of a mark that grows both ways": {lacks, passed, passed},
		"removing one of two overlapping comments":           {passed, passed, passed},
		"a delete may arrive before its insert":              {passed, passed, passed},
		"a word put in front of one's own new word":          {passed, passed, failed},
		"two authors replace the same word":                  {passed, passed, passed},
		"an emoji takes one position":                        {passed, passed, passed},
		"a Delta counts an emoji as two units":               {passed, passed, lacks},
		"a new line type replaces the old":                   {passed, passed, lacks},
		"two images at one place":                            {passed, lacks, lacks},
		"a field is removed":                                 {passed, passed, passed},
	}
	cases := slices.DeleteFunc(builtinCases(t), func(c conformance.Case) bool { return statuses[c.Name][0] == "" })
	if len(cases) != len(statuses) {
		t.Fatalf("found %d of %d cases", len(cases), len(statuses))
	}
	for i, adapter := range []string{"yjs", "loro", "automerge"} {
		t.Run(adapter, func(t *testing.T) {
			cmd := exec.Command("node", "adapters/"+adapter+".js")
			cmd.Stderr = t.Output()
			process, err := conformance.Start(t.Context(), cmd, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range run(t, conformance.Runner{Engine: process}, cases).Results {
				// The engines converge on these cases, so any other failure is the adapter's.
				unsound := slices.ContainsFunc(result.Failures, func(f conformance.Failure) bool { return f.Check != conformance.Intent })
				if want := statuses[result.Name][i]; result.Status != want || unsound {
					t.Errorf("%s: %s, want %s: %s%v", result.Name, result.Status, want, result.Lacks, result.Failures)
				}
			}
			if err := process.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}
