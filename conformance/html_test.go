package conformance_test

import (
	"strings"
	"testing"

	"github.com/descant-text/descant/conformance"
)

func TestPageShowsEditsAndResultsAsText(t *testing.T) {
	cases := mustParse(t, `[{
		"name": "<script>a</script>", "initial": "<img src=x>",
		"steps": [
			{"replica": 1, "op": "mark", "from": 0, "to": 11, "key": "link", "value": "javascript:\"><script>"},
			{"replica": 2, "op": "insert", "at": 11, "text": "!"}
		],
		"expect": [[{"insert": "hens", "attributes": {"bold": true}}]]
	}]`)
	reports := []conformance.Report{
		run(t, conformance.Runner{Engine: conformance.Descant{}}, cases),
		run(t, conformance.Runner{Engine: growingLinks{}}, cases),
	}
	var page strings.Builder
	if err := conformance.WriteHTML(&page, reports, conformance.Comparison{{Algorithm: "Logoot"}}); err != nil {
		t.Fatal(err)
	}
	for want, present := range map[string]bool{
		"2. Replica 2 inserts &#34;!&#34; at 11": true,
		`class="bold"`:                           true, // what was expected
		"<bdi>&lt;img src=x&gt;</bdi>":           true, // what one engine gave
		"<bdi>&lt;img src=x&gt;!</bdi>":          true, // and the other
		"<td>Logoot</td>":                        true,
		"<script":                                false,
		"<img":                                   false,
		`href="javascript`:                       false,
	} {
		if strings.Contains(page.String(), want) != present {
			t.Errorf("holds %s: %t, want %t", want, !present, present)
		}
	}

	reports[1] = run(t, conformance.Runner{Engine: conformance.Descant{}}, mustParse(t, plainCase))
	if err := conformance.WriteHTML(&page, reports, nil); err == nil {
		t.Error("reports on different cases were set side by side")
	}
}
