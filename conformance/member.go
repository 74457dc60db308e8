package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/descant-text/descant/delta"
)

// A member is one name in a JSON object. Struct tags will not do for cases: which
// members a step needs depends on its op, and a missing "at" must not mean 0.
type member struct {
	name     string
	target   any // a pointer
	required bool
}

const required, optional = true, false

func marshalMembers(members []member) ([]byte, error) {
	object := []byte{'{'}
	for _, m := range members {
		if !m.required && reflect.ValueOf(m.target).Elem().IsZero() {
			continue
		}
		value, err := json.Marshal(m.target)
		if err != nil {
			return nil, err
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = fmt.Appendf(object, "%q:%s", m.name, value)
	}
	return append(object, '}'), nil
}

// unmarshalMembers reads an object that has the listed members and no others.
// It asks for the list again after each, since one may decide which follow.
func unmarshalMembers(data []byte, list func() ([]member, error)) error {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(data, &object); err != nil || object == nil {
		return errors.New("is not an object")
	}
	members, err := list()
	for i := 0; i < len(members); i++ {
		m := members[i]
		if err := m.read(object[m.name]); err != nil {
			return fmt.Errorf("%q: %w", m.name, err)
		}
		delete(object, m.name)
		members, err = list()
	}
	if err == nil && len(object) > 0 {
		err = fmt.Errorf("%q: is not a field here", slices.Min(slices.Collect(maps.Keys(object))))
	}
	return err
}

func (m member) read(raw json.RawMessage) error {
	_, nullable := m.target.(*delta.Value)
	if raw == nil || string(raw) == "null" && !nullable {
		if m.required {
			return errors.New("is missing")
		}
		return nil
	}
	if raw[0] == '"' {
		// encoding/json would turn half of a surrogate pair into U+FFFD.
		if _, err := delta.ParseValue(string(raw)); err != nil {
			return err
		}
	}
	err := json.Unmarshal(raw, m.target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("needs %s, not %.40s", kindNames[mismatch.Type.Kind()], raw)
	}
	return err
}

var kindNames = map[reflect.Kind]string{
	reflect.Bool:   "true or false",
	reflect.Int:    "a whole number",
	reflect.Uint64: "a whole number that is not negative",
	reflect.String: "a string",
	reflect.Slice:  "an array",
	reflect.Map:    "an object",
}
