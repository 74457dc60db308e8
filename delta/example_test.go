package delta_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/descant-text/descant/delta"
)

func ExampleDelta_Compose() {
	bold := delta.Attributes{}.With("bold", delta.Bool(true))
	content := delta.Delta{{Insert: "red fox\n"}}
	change := delta.Delta{{Retain: 4}, {Retain: 3, Attributes: bold}, {Insert: "es"}}

	composed, err := content.Compose(change)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(composed)
	// Output: [{"insert":"red "},{"insert":"fox","attributes":{"bold":true}},{"insert":"es\n"}]
}

func ExampleDelta_UnmarshalJSON() {
	var content delta.Delta
	err := json.Unmarshal([]byte(`{"ops": [{"insert": "Ripe 🍎"}, {"insert": "\n", "attributes": {"header": 1}}]}`), &content)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q has %d units, and header %v\n", content.Text(), content.Len(), content[1].Attributes.Get("header"))
	// Output: "Ripe 🍎\n" has 8 units, and header 1
}

func ExampleBuilder() {
	var b delta.Builder
	b.Retain(4, delta.Attributes{})
	b.Delete(3)
	b.Insert("wo", delta.Attributes{})
	b.Insert("lf", delta.Attributes{})
	b.Retain(1, delta.Attributes{})
	fmt.Println(b.Delta())
	// Output: [{"retain":4},{"insert":"wolf"},{"delete":3}]
}

func ExampleAttributes_Diff() {
	before := delta.Attributes{}.With("bold", delta.Bool(true)).With("link", delta.String("/a"))
	after := before.Without("bold").With("link", delta.String("/b"))
	change := before.Diff(after)
	fmt.Println(change, before.Apply(change) == after)
	// Output: {"bold":null,"link":"/b"} true
}
