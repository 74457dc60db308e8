package text

import (
	"reflect"
	"slices"
	"testing"
)

func TestEveryMethodSettlesTheBurst(t *testing.T) {
	typing := func() *Doc {
		d := New()
		for i, key := range []string{"a", "b", "c"} {
			if err := d.Insert(i, key); err != nil || i > 0 && d.caret == d.start {
				t.Fatalf("typing started no burst; error %v", err)
			}
		}
		return d
	}
	for method := range reflect.TypeFor[*Doc]().Methods() {
		if slices.Contains([]string{"Len", "Replica", "Insert"}, method.Name) {
			continue
		}
		var docs []*Doc
		var args []reflect.Value
		for in := range method.Type.Ins() {
			if in == reflect.TypeFor[*Doc]() {
				docs = append(docs, typing())
				args = append(args, reflect.ValueOf(docs[len(docs)-1]))
			} else {
				args = append(args, reflect.Zero(in))
			}
		}
		if method.Type.IsVariadic() {
			args = args[:len(args)-1]
		}
		method.Func.Call(args)
		if slices.ContainsFunc(docs, func(d *Doc) bool { return d.caret != d.start }) {
			t.Errorf("%s does not settle", method.Name)
		}
	}
}
