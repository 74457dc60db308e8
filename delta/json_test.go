package delta_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/delta"
)

func fromJSON(t *testing.T, src string) delta.Delta {
	t.Helper()
	var d delta.Delta
	if err := d.UnmarshalJSON([]byte(src)); err != nil {
		t.Fatalf("%s: %v", src, err)
	}
	return d
}

var soundJSON = []string{
	`[]`,
	`[{"insert":"a\"\\\n\t\u0000🍎","attributes":{"bold":true,"comment:a":{"by":"editor"}}}]`,
	`[{"insert":{"image":"a.png"},"attributes":{"width":20}}]`,
	`[{"retain":2,"attributes":{"bold":null}},{"delete":1}]`,
	`[{"insert":"a"},{"retain":3}]`,
}

func TestJSONRoundTrips(t *testing.T) {
	for _, src := range soundJSON {
		for _, form := range []string{src, `{"ops": ` + src + "}\n"} {
			if got, err := fromJSON(t, form).MarshalJSON(); err != nil || string(got) != src {
				t.Errorf("%s: got %s, %v", form, got, err)
			}
		}
	}
}

// faultyJSON maps input to words that its error must hold.
var faultyJSON = map[string]string{
	`[{"insert":"a"}`:                        "ends early",
	`[] []`:                                  "text follows",
	`[,]`:                                    "at byte 2",
	`{"insert":"a"}`:                         "array of ops",
	`[{"insert":"a"},{}]`:                    "op 1",
	`[{"insert":"a","delete":1}]`:            "exactly one",
	`[{"insert":"a","formats":{}}]`:          `"formats"`,
	`[{"insert":7}]`:                         "must insert a string",
	`[{"insert":{"image":"a","video":"b"}}]`: "one named field",
	`[{"retain":-1}]`:                        "length -1",
	`[{"retain":1.5}]`:                       "length 1.5",
	`[{"delete":"1"}]`:                       `length "1"`,
	`[{"delete":1e99}]`:                      "whole number",
	`[{"insert":"a","attributes":[]}]`:       "not an object",
	`[{"insert":"a","attributes":{"":1}}]`:   "attribute name",
	`[{"insert":"\ud83c"}]`:                  "surrogate",
	"[{\"insert\":\"\xff\"}]":                "UTF-8",
}

func TestFaultyJSONNamesItsFaultAndChangesNothing(t *testing.T) {
	for src, want := range faultyJSON {
		d := delta.Delta{{Insert: "kept"}}
		err := d.UnmarshalJSON([]byte(src))
		if !errors.Is(err, delta.ErrInvalid) || !strings.Contains(err.Error(), want) || d.Text() != "kept" {
			t.Errorf("%q: got %v, %v; want an error with %q", src, d, err, want)
		}
	}
}

// FuzzJSON checks that whatever is accepted is written as JSON that reads back the same.
func FuzzJSON(f *testing.F) {
	for _, src := range soundJSON {
		f.Add([]byte(src))
	}
	for src := range faultyJSON {
		f.Add([]byte(src))
	}
	f.Add([]byte(`[{"insert":"","attributes":{"a":1}},{"retain":0},{"delete":1,"attributes":{"a":1e21}}]`))
	f.Fuzz(func(t *testing.T, src []byte) {
		var d delta.Delta
		if err := d.UnmarshalJSON(src); err != nil {
			if !errors.Is(err, delta.ErrInvalid) {
				t.Fatalf("got %v, want ErrInvalid", err)
			}
			return
		}
		written, err := d.MarshalJSON()
		if err != nil || !json.Valid(src) || !json.Valid(written) {
			t.Fatalf("accepted, and written as %s, %v", written, err)
		}
		if again := fromJSON(t, string(written)); !slices.Equal(again, d) {
			t.Fatalf("%v reads back as %v", d, again)
		}
	})
}
