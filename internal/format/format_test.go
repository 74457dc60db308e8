package format_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/format"
	"github.com/descant-text/descant/text"
)

func TestLookUp(t *testing.T) {
	for _, f := range []format.Format{format.HTML, format.Markdown, format.Delta, format.Text} {
		byName, _ := format.ByName(string(f))
		if byType, _ := format.ByMediaType(f.MediaType()); byName != f || byType != f {
			t.Errorf("%s: got %q by name and %q by media type", f, byName, byType)
		}
	}
	if f, _ := format.ByExtension(".MD"); f != format.Markdown {
		t.Errorf(".MD: got %q", f)
	}
	if f, ok := format.ByMediaType("image/png"); ok {
		t.Errorf("image/png: got %q", f)
	}
}

// A body that is rendered and saved as it is must change nothing, whatever
// the format leaves out.
func TestUnchangedSaveIsNoEdit(t *testing.T) {
	content, err := format.Markdown.Parse([]byte("---\ntitle: a\n---\n\nWrapped\ntext[^n] and [a link](</a b> \"t\").\n\n" +
		"3. one\n\n4. two\n   ```go linenos\n   code\n   ```\n\n| a | b |\n| :-: | - |\n| ![c](d) | e |\n\n---\n\n[^n]: Note.\n"))
	if err != nil {
		t.Fatal(err)
	}
	var more delta.Delta
	if err := more.UnmarshalJSON([]byte(`[{"insert":"red  ","attributes":{"color":"red","comment:1":"why?"}},{"insert":{"poll":7}},
		{"insert":"end"},{"insert":"\n","attributes":{"align":"center","indent":1,"callout":true}}]`)); err != nil {
		t.Fatal(err)
	}
	content = slices.Insert(content, len(content)-2, more...) // ahead of the footnote
	for _, f := range []format.Format{format.HTML, format.Markdown, format.Delta} {
		doc, err := text.From(content)
		if err != nil {
			t.Fatal(err)
		}
		before := doc.Version()
		var body bytes.Buffer
		if err := f.Render(&body, doc.Delta()); err != nil {
			t.Fatal(err)
		}
		saved, err := f.Parse(body.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		if _, err := doc.Submit(before, saved, text.WithExpressible(f.Expresses)); err != nil {
			t.Fatal(err)
		}
		if change, err := doc.Diff(before, doc.Version()); err != nil || len(change) > 0 {
			t.Errorf("%s: the save changed %v, %v", f, change, err)
		}
	}
}
