// Package docs holds the manual. Its tests keep the manual true to the code.
package docs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// files returns the contents of the module's files with an extension, by path.
func files(t *testing.T, extension string) map[string]string {
	t.Helper()
	contents := map[string]string{}
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules" || entry.Name() == "testdata" || entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case filepath.Ext(path) != extension:
			return nil
		}
		data, err := os.ReadFile(path)
		contents[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func TestGoExamplesAreExcerptsOfCompiledCode(t *testing.T) {
	var code strings.Builder
	for _, source := range files(t, ".go") {
		code.WriteString(squeeze(source) + "\n")
	}
	examples := 0
	for path, page := range files(t, ".md") {
		for _, block := range regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(page, -1) {
			if examples++; !strings.Contains(code.String(), squeeze(block[1])) {
				t.Errorf("%s: no Go file holds this example:\n%s", path, block[1])
			}
		}
	}
	if examples == 0 {
		t.Error("found no examples")
	}
}

func TestLinksBetweenPagesResolve(t *testing.T) {
	for path, page := range files(t, ".md") {
		page = regexp.MustCompile("(?s)```.*?```|`[^`]*`").ReplaceAllString(page, "")
		for _, link := range regexp.MustCompile(`\]\(([\w.][\w./-]*)[#)]`).FindAllStringSubmatch(page, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
