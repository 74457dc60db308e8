package delta_test

import (
	"errors"
	"math"
	"testing"

	"github.com/descant-text/descant/delta"
)

func TestValuesHaveOneSpelling(t *testing.T) {
	for src, want := range map[string]string{
		` null `:                       `null`,
		`1.0`:                          `1`,
		`1e2`:                          `100`,
		`-0`:                           `0`,
		`0.50`:                         `0.5`,
		`12345678901234567890123`:      `12345678901234567890123`,
		`"\u0041\/\ud83c\udf4e<"`:      `"A/🍎<"`,
		`"\r\u000a\\ud83c"`:            `"\u000d\n\\ud83c"`,
		`{"b": [1, {}, []], "a": "["}`: `{"a":"[","b":[1,{},[]]}`,
	} {
		got, err := delta.ParseValue(src)
		if again, _ := delta.ParseValue(want); err != nil || got.String() != want || got != again {
			t.Errorf("%s: got %v, %v; want %s", src, got, err, want)
		}
	}
}

func TestParseValueRefuses(t *testing.T) {
	for _, src := range []string{``, `01`, `"`, `"a"b"`, `1 2`, `tru`, `"\ud83c"`, `"\udf4e\ud83c"`, "\"\xff\"", "\"\n\""} {
		if got, err := delta.ParseValue(src); !errors.Is(err, delta.ErrInvalid) {
			t.Errorf("%q: got %v, %v; want ErrInvalid", src, got, err)
		}
	}
}

func TestValueOf(t *testing.T) {
	type size struct{ Width, Height float64 }
	if got, err := delta.ValueOf(size{1.5, 2}); err != nil || got.String() != `{"Height":2,"Width":1.5}` {
		t.Errorf("got %v, %v", got, err)
	}
	for _, v := range []any{"\xff", []string{"\xff"}, map[string]int{"\xff": 1}, &struct{ S string }{"\xff"}, math.NaN(), func() {}} {
		if got, err := delta.ValueOf(v); !errors.Is(err, delta.ErrInvalid) {
			t.Errorf("%#v: got %v, %v; want ErrInvalid", v, got, err)
		}
	}
}

func TestValuesGiveBackOnlyTheirOwnType(t *testing.T) {
	const awkward = "a\"\\\n\x00🍎"
	if got, ok := delta.String(awkward).Text(); !ok || got != awkward {
		t.Errorf("Text() = %q, %t; want %q", got, ok, awkward)
	}
	if got, ok := delta.Int(-7).Int(); !ok || got != -7 {
		t.Errorf("Int() = %d, %t; want -7", got, ok)
	}
	if _, ok := delta.Int(7).Text(); ok {
		t.Error("7 is a string")
	}
	if _, ok := delta.String("7").Int(); ok {
		t.Error(`"7" is an integer`)
	}
}
