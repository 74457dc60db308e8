//go:build unix

package e2e

import (
	"flag"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/descant-text/descant/cms/internal/testenv"
)

var screenshots = flag.String("screenshots", "", "save pictures of the pages in `DIR`")

// TestBrowser runs each script in testdata against a new server, in Chromium.
func TestBrowser(t *testing.T) {
	chromium := testenv.Need(t, "DESCANT_CHROMIUM", "the path of Chromium")
	modules := testenv.Need(t, "DESCANT_NODE_MODULES", "a node_modules folder with quill and playwright-core")
	for _, script := range []string{"pages", "together", "random"} {
		t.Run(script, func(t *testing.T) {
			n := startNode(t, "--quill", filepath.Join(modules, "quill"))
			cmd := exec.CommandContext(t.Context(), "node", "testdata/"+script+".mjs", n.url(""), chromium, modules, *screenshots)
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		})
	}
}
