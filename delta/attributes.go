package delta

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"
)

// Attributes is an immutable set of named values: the formatting of a stretch
// of text or of a line. Equal sets compare equal with ==, and can be map keys.
// The zero Attributes is empty.
//
// In a change, a null value removes its attribute.
type Attributes struct {
	// packed holds each key and then its value, in key order, each behind its
	// length as a varint.
	packed string
}

// An Attribute is one member of [Attributes].
type Attribute struct {
	Key   string
	Value Value
}

// NewAttributes returns the set of the given attributes, which it may reorder.
// Of two with one key, the later counts.
func NewAttributes(list ...Attribute) Attributes {
	slices.SortStableFunc(list, func(a, b Attribute) int { return strings.Compare(a.Key, b.Key) })
	var buf [256]byte
	b := buf[:0]
	for i, attr := range list {
		if i+1 == len(list) || list[i+1].Key != attr.Key {
			b = pack(b, attr.Key, attr.Value)
		}
	}
	return Attributes{string(b)}
}

func pack(b []byte, key string, value Value) []byte {
	b = append(binary.AppendUvarint(b, uint64(len(key))), key...)
	return append(binary.AppendUvarint(b, uint64(len(value.json))), value.json...)
}

func unpack(packed string) (key string, value Value, rest string) {
	key, rest = unpackString(packed)
	value.json, rest = unpackString(rest)
	return key, value, rest
}

func unpackString(packed string) (s, rest string) {
	n := 0
	for i := 0; ; i++ {
		n |= int(packed[i]&0x7f) << (7 * i)
		if packed[i] < 0x80 {
			return packed[i+1 : i+1+n], packed[i+1+n:]
		}
	}
}

// IsZero reports whether the set is empty.
func (a Attributes) IsZero() bool { return a.packed == "" }

// All iterates over the attributes in key order.
func (a Attributes) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for packed := a.packed; packed != ""; {
			key, value, rest := unpack(packed)
			if !yield(key, value) {
				return
			}
			packed = rest
		}
	}
}

// cut splits the set around key, and returns the key's value if it is there.
func (a Attributes) cut(key string) (before string, value Value, after string, found bool) {
	for after = a.packed; after != ""; {
		k, v, rest := unpack(after)
		if k == key {
			return a.packed[:len(a.packed)-len(after)], v, rest, true
		}
		if k > key {
			break
		}
		after = rest
	}
	return a.packed[:len(a.packed)-len(after)], Value{}, after, false
}

// Get returns the value of key, or null if there is none.
func (a Attributes) Get(key string) Value {
	_, value, _, _ := a.cut(key)
	return value
}

// Lookup is like Get, but tells a null value from a missing one.
func (a Attributes) Lookup(key string) (value Value, found bool) {
	_, value, _, found = a.cut(key)
	return value, found
}

// With returns the set with key set to value.
func (a Attributes) With(key string, value Value) Attributes {
	before, old, after, found := a.cut(key)
	if found && old == value {
		return a
	}
	var buf [128]byte
	return Attributes{before + string(pack(buf[:0], key, value)) + after}
}

// Without returns the set with key left out.
func (a Attributes) Without(key string) Attributes {
	before, _, after, found := a.cut(key)
	if !found {
		return a
	}
	return Attributes{before + after}
}

// Filter returns the attributes for which keep returns true.
func (a Attributes) Filter(keep func(key string, value Value) bool) Attributes {
	var buf [256]byte
	b := buf[:0]
	for key, value := range a.All() {
		if keep(key, value) {
			b = pack(b, key, value)
		}
	}
	if len(b) == len(a.packed) {
		return a
	}
	return Attributes{string(b)}
}

// Apply returns the formatting that results from applying change to a. It
// holds no null or false value.
func (a Attributes) Apply(change Attributes) Attributes {
	return a.overlay(change).Filter(func(_ string, value Value) bool { return value.IsSet() })
}

// overlay returns the union of two sets, with the values of top prevailing.
func (a Attributes) overlay(top Attributes) Attributes {
	if top.IsZero() {
		return a
	}
	if a.IsZero() {
		return top
	}
	return combine(a, top, func(below, above Value, inTop bool) (Value, bool) {
		if inTop {
			return above, true
		}
		return below, true
	})
}

// Diff returns the change that takes a to target.
func (a Attributes) Diff(target Attributes) Attributes {
	if a == target {
		return Attributes{}
	}
	return combine(a, target, func(from, to Value, _ bool) (Value, bool) { return to, from != to })
}

// combine walks the keys of both sets in order, and keeps what choose returns.
func combine(a, b Attributes, choose func(fromA, fromB Value, inB bool) (Value, bool)) Attributes {
	var buf [256]byte
	out := buf[:0]
	for a.packed != "" || b.packed != "" {
		key := firstKey(a, b)
		var fromA, fromB Value
		fromA, a, _ = a.shift(key)
		fromB, rest, inB := b.shift(key)
		b = rest
		if value, keep := choose(fromA, fromB, inB); keep {
			out = pack(out, key, value)
		}
	}
	return Attributes{string(out)}
}

// firstKey returns the least key in two sets that are not both empty.
func firstKey(a, b Attributes) string {
	if a.IsZero() {
		a, b = b, a
	}
	key, _ := unpackString(a.packed)
	if !b.IsZero() {
		other, _ := unpackString(b.packed)
		key = min(key, other)
	}
	return key
}

// shift takes the first attribute off the set if it has the given key.
func (a Attributes) shift(key string) (value Value, rest Attributes, found bool) {
	if !a.IsZero() {
		if k, v, after := unpack(a.packed); k == key {
			return v, Attributes{after}, true
		}
	}
	return Value{}, a, false
}

// Equal reports whether a == other. It lets go-cmp compare Attributes.
func (a Attributes) Equal(other Attributes) bool { return a == other }

// String returns the set as a JSON object.
func (a Attributes) String() string { return string(a.appendJSON(nil)) }
