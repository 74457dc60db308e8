package parse_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/parse"
)

var formats = []struct {
	name   string
	parse  parser
	source string
}{
	{"Markdown", parse.Markdown, "---\ntitle: é\n---\n\n# a\n\nb  \nc\n\n```\nd\n"},
	{"HTML", parse.HTML, "<p>é\nb</p>\n<pre>c\nd</pre>\n"},
	{"Delta", parse.Delta, "{\"ops\": [\n{\"insert\": \"é\\n\"}\n]}\n"},
	{"Text", parse.Text, "é\n\nb\n"},
}

func TestWaysOfSavingMakeNoDifference(t *testing.T) {
	for _, f := range formats {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(f.source)
		if err != nil {
			t.Fatal(err)
		}
		want := read(t, f.parse, f.source)
		for way, source := range map[string]string{
			"byte-order mark": "\uFEFF" + f.source, "UTF-16": utf16, "no final newline": strings.TrimSuffix(f.source, "\n"),
			"CRLF": strings.ReplaceAll(f.source, "\n", "\r\n"), "CR": strings.ReplaceAll(f.source, "\n", "\r"),
		} {
			if got := read(t, f.parse, source); !slices.Equal(got, want) {
				t.Errorf("%s with %s:\n got %v\nwant %v", f.name, way, got, want)
			}
		}
	}
}

func checkError(t *testing.T, err, kind error, cause string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q that mentions %q", err, kind, cause)
	}
}

func TestBytesThatAreNotText(t *testing.T) {
	for _, f := range formats {
		for source, cause := range map[string]string{
			"a\ncaf\xe9": "line 2 has the byte 0xE9", "\uFEFF\xff": "not valid UTF-8", "a\x00b\x00": "NUL",
		} {
			_, err := f.parse([]byte(source))
			checkError(t, err, delta.ErrInvalid, cause)
		}
	}
}

func TestDelta(t *testing.T) {
	checkRows(t, parse.Delta, []row{
		{"empty", "[]", "¶"},
		{"unknown parts", `[{"insert":{"poll":"a"},"attributes":{"x":1,"bold":false}}]`, "⟨poll:a x=1⟩¶"},
	})
	_, err := parse.Delta([]byte(`[{"retain":1}]`))
	checkError(t, err, delta.ErrInvalid, "only inserts")
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("x", 20_000)
	for _, c := range []struct {
		parse         parser
		source, cause string
		enough        parse.Limits
	}{
		{parse.Markdown, strings.Repeat(">", 65) + "a", "nesting limit of 64", parse.Limits{Nesting: 65}},
		{parse.Markdown, strings.Repeat("- ", 65) + "a", "nesting limit of 64", parse.Limits{Nesting: 65}},
		{parse.HTML, strings.Repeat("<ul><li>", 65) + "a", "nesting limit of 64", parse.Limits{Nesting: 65}},
		{parse.Markdown, "[a]: " + long + "\n\n" + strings.Repeat("[a] ", 100), "expansion limit", parse.Limits{Expansion: 100}},
		{parse.Markdown, strings.Repeat("|a", 300) + "\n" + strings.Repeat("|-", 300) + strings.Repeat("\nb", 300), "expansion limit", parse.Limits{Expansion: 100}},
		{parse.HTML, "<a href=" + long + ">" + strings.Repeat("a<b>b</b>", 100), "expansion limit", parse.Limits{Expansion: 100}},
		{parse.Markdown, strings.Repeat("- ", 60) + "a" + strings.Repeat("\n", 3000), "expansion limit", parse.Limits{Expansion: 100}},
		{parse.HTML, "<p>" + strings.Repeat("<font a><font b><font c><font d><big><small><big a>", 3) + strings.Repeat("<p>a", 4000), "expansion limit", parse.Limits{Expansion: 100}},
		{parse.HTML, "<table>" + strings.Repeat("<tr><td colspan=1000>", 100), "expansion limit", parse.Limits{Expansion: 100}},
	} {
		_, err := c.parse([]byte(c.source))
		checkError(t, err, parse.ErrLimit, c.cause)
		if _, err := c.parse([]byte(c.source), parse.WithLimits(c.enough)); err != nil {
			t.Errorf("%.40q with %+v: %v", c.source, c.enough, err)
		}
	}
	_, err := parse.HTML([]byte(strings.Repeat("<b>", 600)))
	checkError(t, err, parse.ErrLimit, "nesting")
	for _, f := range formats {
		_, err := f.parse([]byte(f.source), parse.WithLimits(parse.Limits{Size: len(f.source) - 1}))
		checkError(t, err, parse.ErrLimit, "size limit")
	}
}

func ExampleMarkdown() {
	content, err := parse.Markdown([]byte("# Plan\n\nBring **boots**."))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, op := range content {
		fmt.Printf("%q %v\n", op.Insert, op.Attributes)
	}
	// Output:
	// "Plan" {}
	// "\n" {"header":1}
	// "Bring " {}
	// "boots" {"bold":true}
	// ".\n" {}
}
