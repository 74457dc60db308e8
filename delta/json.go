package delta

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// MarshalJSON writes Quill's array of ops.
func (d Delta) MarshalJSON() ([]byte, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	return d.json(), nil
}

func (d Delta) json() []byte {
	const syntax = len(`{"insert":"\n","attributes":{}},`) // enough for most ops
	size := len("[]")
	for i := range d {
		size += syntax + len(d[i].Insert) + len(d[i].Embed.Value.json) + len(d[i].Attributes.packed)
	}
	b := append(make([]byte, 0, size), '[')
	for i := range d {
		b = d[i].appendJSON(appendComma(b))
	}
	return append(b, ']')
}

// MarshalJSON writes one of Quill's ops.
func (op Op) MarshalJSON() ([]byte, error) { return op.appendJSON(nil), nil }

func (op *Op) appendJSON(b []byte) []byte {
	switch {
	case op.IsEmbed():
		b = appendKey(append(b, `{"insert":{`...), op.Embed.Type)
		b = append(append(b, op.Embed.Value.String()...), '}')
	case op.Insert != "":
		b = appendQuoted(append(b, `{"insert":`...), op.Insert)
	case op.Delete != 0:
		b = strconv.AppendInt(append(b, `{"delete":`...), int64(op.Delete), 10)
	default:
		b = strconv.AppendInt(append(b, `{"retain":`...), int64(op.Retain), 10)
	}
	if !op.Attributes.IsZero() {
		b = op.Attributes.appendJSON(append(b, `,"attributes":`...))
	}
	return append(b, '}')
}

// MarshalJSON writes the set as an object.
func (a Attributes) MarshalJSON() ([]byte, error) { return a.appendJSON(nil), nil }

func (a Attributes) appendJSON(b []byte) []byte {
	b = append(b, '{')
	for key, value := range a.All() {
		b = append(appendKey(b, key), value.String()...)
	}
	return append(b, '}')
}

// appendComma separates a member from the one before it, if there is one.
func appendComma(b []byte) []byte {
	if last := b[len(b)-1]; last == '[' || last == '{' {
		return b
	}
	return append(b, ',')
}

func appendKey(b []byte, key string) []byte {
	return append(appendQuoted(appendComma(b), key), ':')
}

func needsEscape(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

func appendQuoted(b []byte, s string) []byte {
	b = append(b, '"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if !needsEscape(c) {
			continue
		}
		b = append(b, s[start:i]...)
		start = i + 1
		switch c {
		case '"', '\\':
			b = append(b, '\\', c)
		case '\n':
			b = append(b, `\n`...)
		case '\t':
			b = append(b, `\t`...)
		default:
			b = fmt.Appendf(b, `\u%04x`, c)
		}
	}
	return append(append(b, s[start:]...), '"')
}

// UnmarshalJSON reads an array of ops, or an object that holds one as "ops".
func (d *Delta) UnmarshalJSON(data []byte) error {
	var tree any
	if err := decodeJSON(data, &tree); err != nil {
		return err
	}
	if object, ok := tree.(map[string]any); ok {
		tree = object["ops"]
	}
	list, ok := tree.([]any)
	if !ok {
		return fmt.Errorf(`%w: a Delta is an array of ops, or an object with one as "ops"`, ErrInvalid)
	}
	parsed := make(Delta, len(list))
	for i, element := range list {
		var err error
		if parsed[i], err = opOfTree(element); err != nil {
			return fmt.Errorf("%w: op %d %w", ErrInvalid, i, err)
		}
	}
	if err := parsed.Check(); err != nil {
		return err
	}
	*d = slices.DeleteFunc(parsed, func(op Op) bool { return !op.IsInsert() && op.Retain+op.Delete == 0 })
	return nil
}

// UnmarshalJSON reads one of Quill's ops.
func (op *Op) UnmarshalJSON(data []byte) error {
	var d Delta
	err := d.UnmarshalJSON(slices.Concat([]byte("["), data, []byte("]")))
	if err == nil {
		*op = append(d, Op{})[0] // an empty op was left out
	}
	return err
}

func opOfTree(tree any) (op Op, err error) {
	object, _ := tree.(map[string]any)
	actions := 0
	for field, value := range object {
		actions++
		switch field {
		case "insert":
			op.Insert, op.Embed, err = insertOfTree(value)
		case "retain":
			op.Retain, err = lengthOfTree(value)
		case "delete":
			op.Delete, err = lengthOfTree(value)
		case "attributes":
			op.Attributes, err = attributesOfTree(value)
			actions--
		default:
			err = fmt.Errorf("has the unknown field %q", field)
		}
		if err != nil {
			return Op{}, err
		}
	}
	if actions != 1 {
		return Op{}, errors.New("must be an object with exactly one of insert, retain and delete")
	}
	return op, nil
}

func insertOfTree(tree any) (string, Embed, error) {
	if text, ok := tree.(string); ok {
		return text, Embed{}, nil
	}
	object, _ := tree.(map[string]any)
	for kind, value := range object {
		if len(object) == 1 && kind != "" {
			v, err := valueOfTree(value)
			return "", Embed{kind, v}, err
		}
	}
	return "", Embed{}, errors.New("must insert a string, or an embed: an object with one named field")
}

func lengthOfTree(tree any) (int, error) {
	number, _ := tree.(json.Number)
	f, err := number.Float64()
	if err != nil || f != math.Trunc(f) || f < 0 || f > maxLength {
		return 0, fmt.Errorf("has the length %.40s, which is not a whole number in [0, %d]", appendCanonical(nil, tree), maxLength)
	}
	return int(f), nil
}

func attributesOfTree(tree any) (Attributes, error) {
	object, ok := tree.(map[string]any)
	if !ok && tree != nil {
		return Attributes{}, errors.New("has attributes that are not an object")
	}
	list := make([]Attribute, 0, 8)
	for key, value := range object {
		v, err := valueOfTree(value)
		if err != nil {
			return Attributes{}, err
		}
		list = append(list, Attribute{key, v})
	}
	return NewAttributes(list...), nil
}

// UnmarshalJSON reads the set from an object.
func (a *Attributes) UnmarshalJSON(data []byte) error {
	var tree any
	if err := decodeJSON(data, &tree); err != nil {
		return err
	}
	parsed, err := attributesOfTree(tree)
	if err != nil {
		return fmt.Errorf("%w: JSON %w", ErrInvalid, err)
	}
	*a = parsed
	return nil
}

// decodeJSON is json.Unmarshal, but it keeps the digits of numbers and refuses
// text that Unmarshal would silently turn into U+FFFD.
func decodeJSON(data []byte, tree *any) error {
	if !utf8.Valid(data) {
		return fmt.Errorf("%w: JSON is not valid UTF-8", ErrInvalid)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(tree); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("%w: JSON at byte %d: %w", ErrInvalid, syntax.Offset, err)
		}
		return fmt.Errorf("%w: JSON ends early", ErrInvalid)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: text follows the JSON value", ErrInvalid)
	}
	return checkSurrogates(data)
}

// checkSurrogates looks through well-formed JSON for half of a surrogate pair.
func checkSurrogates(data []byte) error {
	for rest := data; ; {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			return nil
		}
		first, after := cutEscape(rest[i:])
		if utf16.IsSurrogate(first) {
			var second rune
			if second, after = cutEscape(after); utf16.DecodeRune(first, second) == utf8.RuneError {
				return fmt.Errorf(`%w: JSON at byte %d: \u%04x is half of a surrogate pair`, ErrInvalid, len(data)-len(rest)+i, first)
			}
		}
		rest = after
	}
}

// cutEscape removes a leading escape, and returns its unit if it is a \u one.
func cutEscape(data []byte) (unit rune, rest []byte) {
	switch {
	case data[0] != '\\':
		return 0, data
	case data[1] != 'u':
		return 0, data[2:]
	}
	n, _ := strconv.ParseUint(string(data[2:6]), 16, 16) // the decoder has checked the digits
	return rune(n), data[6:]
}
