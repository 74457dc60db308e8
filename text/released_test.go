package text_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/descant-text/descant/text"
)

var release = flag.String("write-fixtures", "", "write this release's files to a new folder of this name in testdata/released")

// account spells out all that a file holds, and what an update then does to it.
func account(file, next []byte) string {
	doc := got(text.Load(file))
	var b strings.Builder
	fmt.Fprintln(&b, "content", got(text.Content(file)))
	fmt.Fprintln(&b, "state", doc.Version(), doc.Fields(), doc.Missing())
	fmt.Fprintf(&b, "summary %x\n", got(doc.Summary().MarshalBinary()))
	for _, c := range doc.History() {
		content, _ := doc.DeltaAt(c.Version) // a change that lacks the cut has none
		fmt.Fprintln(&b, "change", c, content)
	}
	do(doc.Apply(next))
	fmt.Fprintln(&b, "updated", doc.Version(), doc.Delta())
	// Ids hashed from operations must not change either, or imports would double.
	fmt.Fprintln(&b, "imported", got(text.From(doc.Delta())).Version())
	return strings.ReplaceAll(b.String(), strings.Repeat("la ", 100), "(100 × la)")
}

func writeFixtures(dir string) {
	do(os.Mkdir(dir, 0o755))
	for name, compact := range map[string]bool{"whole": false, "compacted": true} {
		doc, next := sample(compact)
		doc = doc.Fork(text.WithReplica(3), text.WithAuthor("editor"), text.WithMessage("long enough to compress"), text.WithTime(time.Unix(1.8e9, 5)))
		do(doc.ApplyDelta(ops(`[{"insert":{"image":"b.png"}},{"insert":"`+strings.Repeat("la ", 1400)+`\n"}]`)), doc.Delete(9, 1), doc.Delete(8, 1))
		file := got(doc.MarshalBinary())
		for extension, data := range map[string][]byte{".descant": file, ".update": next, ".txt": []byte(account(file, next))} {
			do(os.WriteFile(filepath.Join(dir, name+extension), data, 0o644))
		}
	}
}

func TestFilesOfEveryReleaseOpenWhole(t *testing.T) {
	if *release != "" {
		writeFixtures(filepath.Join("testdata", "released", *release))
	}
	paths := got(filepath.Glob("testdata/released/*/*.descant"))
	if len(paths) == 0 {
		t.Fatal("found no files")
	}
	for _, path := range paths {
		read := func(extension string) []byte {
			return got(os.ReadFile(strings.TrimSuffix(path, ".descant") + extension))
		}
		equal(t, path, account(read(".descant"), read(".update")), string(read(".txt")))
	}
}
