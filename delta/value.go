package delta

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Value is an immutable JSON value. It is held in one canonical spelling, so
// equal values compare equal with ==. The zero Value is null.
type Value struct {
	json string // empty for null
}

// Bool returns b as a Value.
func Bool(b bool) Value { return Value{strconv.FormatBool(b)} }

// Int returns n as a Value.
func Int(n int) Value { return Value{strconv.Itoa(n)} }

// String returns s as a Value, with U+FFFD in place of invalid UTF-8.
// [ValueOf] refuses such a string instead.
func String(s string) Value {
	var buf [128]byte
	return Value{string(appendQuoted(buf[:0], strings.ToValidUTF8(s, "\uFFFD")))}
}

// ValueOf converts anything that encoding/json can marshal.
func ValueOf(v any) (Value, error) {
	switch v := v.(type) {
	case Value:
		return v, nil
	case bool:
		return Bool(v), nil
	case string:
		if !utf8.ValidString(v) {
			return Value{}, fmt.Errorf("%w: value %q is not valid UTF-8", ErrInvalid, v)
		}
		return String(v), nil
	}
	data, err := json.Marshal(v)
	if err != nil {
		return Value{}, fmt.Errorf("%w: value is not JSON: %w", ErrInvalid, err)
	}
	// Marshal writes this escape only for bytes that it could not encode.
	if bytes.Contains(data, []byte(`\ufffd`)) && holdsInvalidUTF8(reflect.ValueOf(v)) {
		return Value{}, fmt.Errorf("%w: value holds a string that is not valid UTF-8", ErrInvalid)
	}
	return ParseValue(string(data))
}

func holdsInvalidUTF8(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String:
		return !utf8.ValidString(v.String())
	case reflect.Interface, reflect.Pointer:
		return holdsInvalidUTF8(v.Elem())
	case reflect.Map, reflect.Slice, reflect.Array:
		for key, element := range v.Seq2() {
			if holdsInvalidUTF8(key) || holdsInvalidUTF8(element) {
				return true
			}
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" && holdsInvalidUTF8(value) {
				return true
			}
		}
	}
	return false
}

// ParseValue reads one JSON value.
func ParseValue(text string) (Value, error) {
	if text == "true" || isPlainString(text) || isPlainInteger(text) {
		return Value{text}, nil
	}
	var tree any
	if err := decodeJSON([]byte(text), &tree); err != nil {
		return Value{}, err
	}
	value, err := valueOfTree(tree)
	if err != nil {
		return Value{}, fmt.Errorf("%w: JSON %w", ErrInvalid, err)
	}
	return value, nil
}

// isPlainString reports whether text is a JSON string with no escapes.
func isPlainString(text string) bool {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return false
	}
	for i := 1; i < len(text)-1; i++ {
		if needsEscape(text[i]) {
			return false
		}
	}
	return utf8.ValidString(text)
}

func isPlainInteger(text string) bool {
	return text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
}

// maxDepth keeps a value well within what JSON decoders will read.
const maxDepth = 100

// valueOfTree converts what decodeJSON produced.
func valueOfTree(tree any) (Value, error) {
	switch tree := tree.(type) {
	case nil:
		return Value{}, nil
	case bool:
		return Bool(tree), nil
	}
	if depth(tree) > maxDepth {
		return Value{}, fmt.Errorf("has a value nested deeper than the limit of %d", maxDepth)
	}
	return Value{string(appendCanonical(nil, tree))}, nil
}

func depth(tree any) (deepest int) {
	switch tree := tree.(type) {
	case []any:
		for _, element := range tree {
			deepest = max(deepest, depth(element))
		}
	case map[string]any:
		for _, element := range tree {
			deepest = max(deepest, depth(element))
		}
	default:
		return 0
	}
	return deepest + 1
}

// appendCanonical writes the canonical spelling: no white space, sorted keys
// and the fewest escapes. Replica ids are hashed from it, so it must not vary
// with the Go release, as the output of encoding/json has.
func appendCanonical(b []byte, tree any) []byte {
	switch tree := tree.(type) {
	case bool:
		return strconv.AppendBool(b, tree)
	case string:
		return appendQuoted(b, tree)
	case json.Number:
		return appendNumber(b, tree)
	case []any:
		b = append(b, '[')
		for _, element := range tree {
			b = appendCanonical(appendComma(b), element)
		}
		return append(b, ']')
	case map[string]any:
		b = append(b, '{')
		for _, key := range slices.Sorted(maps.Keys(tree)) {
			b = appendCanonical(appendKey(b, key), tree[key])
		}
		return append(b, '}')
	}
	return append(b, "null"...)
}

// appendNumber keeps the digits of an integer, which may be an id too large
// for a float, and gives any other number its shortest form.
func appendNumber(b []byte, n json.Number) []byte {
	f, err := n.Float64()
	switch {
	case err == nil && f == 0:
		return append(b, '0')
	case err != nil || !strings.ContainsAny(string(n), ".eE"):
		return append(b, n...)
	case math.Abs(f) >= 1e-6 && math.Abs(f) < 1e21:
		return strconv.AppendFloat(b, f, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, f, 'e', -1, 64)
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.json == "" }

// IsSet reports whether v turns an attribute on: it is neither null nor false.
func (v Value) IsSet() bool { return v.json != "" && v.json != "false" }

// Text returns the string that v holds, if it is one.
func (v Value) Text() (s string, ok bool) {
	if !strings.HasPrefix(v.json, `"`) {
		return "", false
	}
	if !strings.Contains(v.json, `\`) {
		return v.json[1 : len(v.json)-1], true
	}
	var unescaped string
	err := v.Decode(&unescaped)
	return unescaped, err == nil
}

// Int returns the integer that v holds, if it is one.
func (v Value) Int() (n int, ok bool) {
	if v.json == "" || v.json[0] != '-' && (v.json[0] < '0' || v.json[0] > '9') {
		return 0, false
	}
	n, err := strconv.Atoi(v.json)
	if err != nil {
		return 0, false
	}
	return n, true
}

// Decode stores v in the value that target points to, as json.Unmarshal does.
func (v Value) Decode(target any) error { return json.Unmarshal([]byte(v.String()), target) }

// Equal reports whether v == other. It lets go-cmp compare Values.
func (v Value) Equal(other Value) bool { return v == other }

// String returns v as JSON.
func (v Value) String() string {
	if v.json == "" {
		return "null"
	}
	return v.json
}

// MarshalJSON implements [json.Marshaler].
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Value) UnmarshalJSON(data []byte) error {
	parsed, err := ParseValue(string(data))
	if err == nil {
		*v = parsed
	}
	return err
}
