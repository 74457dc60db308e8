package parse_test

import (
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
)

type parser func([]byte, ...parse.Option) (delta.Delta, error)

func read(t testing.TB, p parser, source string) delta.Delta {
	t.Helper()
	content, err := p([]byte(source))
	if err != nil {
		t.Fatalf("%.200q: %v", source, err)
	}
	return content
}

// brief spells content compactly: ⟨text key key=value⟩ for an op that has
// attributes, and ¶ for a newline.
func brief(content delta.Delta) string {
	var b strings.Builder
	for _, op := range content {
		text := strings.ReplaceAll(op.Insert, "\n", "¶")
		if op.IsEmbed() {
			value, _ := op.Embed.Value.Text()
			text = op.Embed.Type + ":" + value
		}
		for key, value := range op.Attributes.All() {
			if text += " " + key; value != delta.Bool(true) && key != "table" {
				text += "=" + strings.Trim(value.String(), `"`)
			}
		}
		if op.IsEmbed() || !op.Attributes.IsZero() {
			text = "⟨" + text + "⟩"
		}
		b.WriteString(text)
	}
	return b.String()
}

type row struct{ name, source, want string }

func checkRows(t *testing.T, p parser, rows []row) {
	t.Helper()
	for _, r := range rows {
		if got := brief(read(t, p, r.source)); got != r.want {
			t.Errorf("%s: %q\n got %s\nwant %s", r.name, r.source, got, r.want)
		}
	}
}
