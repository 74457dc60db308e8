package text

import (
	"fmt"
	"maps"
	"slices"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/oplog"
)

// SetField sets a value on the document as a whole, such as its title. Of
// concurrent values one wins. A nil value removes the field.
func (d *Doc) SetField(key string, value any) error {
	d.settle()
	v, err := d.limits.pair(key, value)
	if err == nil {
		d.newDraft().Field(key, v)
		err = d.commit(false)
	}
	if err != nil {
		return fmt.Errorf("set field %q: %w", key, err)
	}
	return nil
}

// Fields returns the values set on the document as a whole.
func (d *Doc) Fields() delta.Attributes {
	d.settle()
	return d.present().fieldValues(d.fieldKeys())
}

// A fieldWrite numbers a write among the log's, and the winner of its key so far.
type fieldWrite struct{ write, winner int }

func (s *state) fieldKeys() []string { return slices.Sorted(maps.Keys(s.fields)) }

// addField plays the log's write with the given number.
func (s *state) addField(write int) {
	if s.fields == nil {
		s.fields = map[string][]fieldWrite{}
	}
	key, winner := s.log.Fields()[write].Key, write
	if earlier := s.fields[key]; len(earlier) > 0 {
		winner = s.laterField(write, earlier[len(earlier)-1].winner)
	}
	s.fields[key] = append(s.fields[key], fieldWrite{write, winner})
}

// laterField returns the write that prevails, of one and another or -1.
func (s *state) laterField(a, b int) int {
	if writes := s.log.Fields(); b >= 0 && writes[b].Stamp.After(writes[a].Stamp) {
		return b
	}
	return a
}

// field returns the winning write to a key, or nil.
func (v *view) field(key string) *oplog.Write {
	winner := -1
	for _, w := range slices.Backward(v.fields[key]) {
		op := v.log.Fields()[w.write].Op
		if op < v.past.Floor() {
			return &v.log.Fields()[v.laterField(w.winner, winner)]
		}
		if v.log.Has(v.past, op) {
			winner = v.laterField(w.write, winner)
		}
	}
	if winner < 0 {
		return nil
	}
	return &v.log.Fields()[winner]
}

// fieldValues returns those of the given fields that are set.
func (v *view) fieldValues(keys []string) delta.Attributes {
	var list []delta.Attribute
	for _, key := range keys {
		if w := v.field(key); w != nil && !w.Value.IsNull() {
			list = append(list, delta.Attribute{Key: key, Value: w.Value})
		}
	}
	return delta.NewAttributes(list...)
}

func (d *Doc) draftFields(change delta.Attributes) {
	for key, value := range change.All() {
		d.draft.Field(key, value)
	}
}
