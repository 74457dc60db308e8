package text_test

import (
	"encoding/json"
	"fmt"
	"log"
	"time"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/marks"
	"github.com/descant-text/descant/text"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	writer := text.New()
	check(writer.Insert(0, "red fox"))
	editor := writer.Fork()

	check(writer.Mark(4, 7, "bold", true))
	check(editor.Insert(7, "es"))

	check(writer.Merge(editor))
	fmt.Println(writer.Delta())
	// Output: [{"insert":"red "},{"insert":"foxes","attributes":{"bold":true}}]
}

// Two replicas that have drifted apart catch up in one round trip.
func ExampleDoc_ChangesFor() {
	server, laptop := text.New(text.WithReplica(1)), text.New(text.WithReplica(2))
	check(server.Insert(0, "online "))
	check(laptop.Insert(0, "offline"))

	down, err := server.ChangesFor(laptop.Summary())
	check(err)
	up, err := laptop.ChangesFor(server.Summary())
	check(err)
	check(laptop.Apply(down))
	check(server.Apply(up))
	fmt.Println(server, "|", laptop)
	// Output: online offline | online offline
}

func ExampleLoad() {
	doc := text.New()
	check(doc.Insert(0, "Opens at 9."))
	check(doc.SetField("title", "Hours"))

	file, err := doc.MarshalBinary()
	check(err)
	content, err := text.Content(file) // to publish
	check(err)
	doc, err = text.Load(file) // to edit
	check(err)
	fmt.Println(content, doc.Fields())
	// Output: [{"insert":"Opens at 9."}] {"title":"Hours"}
}

func ExampleDoc_Observe() {
	doc := text.New()
	check(doc.Insert(0, "fox"))

	stop := doc.Observe(func(change delta.Delta) { fmt.Println(change) })
	defer stop()
	check(doc.Insert(3, "es"))
	// Output: [{"retain":3},{"insert":"es"}]
}

func ExampleWithRule() {
	doc := text.New(text.WithRule("mention", marks.None))
	check(doc.Insert(0, "@desk"))
	check(doc.Mark(0, 5, "mention", 42))
	check(doc.Insert(5, ", look"))
	fmt.Println(doc.Delta())
	// Output: [{"insert":"@desk","attributes":{"mention":42}},{"insert":", look"}]
}

// An editor with no replica of its own sends a change to the version that it has.
func ExampleDoc_ApplyDeltaAt() {
	doc := text.New()
	check(doc.Insert(0, "fox\n"))
	opened := doc.Version()
	check(doc.Insert(0, "red "))

	var change delta.Delta
	check(json.Unmarshal([]byte(`[{"retain":3},{"insert":"es"}]`), &change))
	catchUp, err := doc.ApplyDeltaAt(opened, change, text.WithAuthor("editor"))
	check(err)
	fmt.Print(catchUp, " ", doc)
	// Output: [{"insert":"red "}] red foxes
}

func ExampleDoc_History() {
	doc := text.New(text.WithAuthor("writer"))
	check(doc.Insert(0, "Opens at 9."))
	doc.Begin(text.WithAuthor("editor"), text.WithMessage("Later start"), text.WithTime(time.Now()))
	check(doc.Replace(9, 1, "10"))

	for _, change := range doc.History() {
		diff, err := doc.Diff(change.Parents, change.Version)
		check(err)
		fmt.Println(change.Author, diff)
	}
	for _, span := range doc.Blame() {
		fmt.Println(span.From, span.To, span.Author)
	}
	// Output:
	// writer [{"insert":"Opens at 9."}]
	// editor [{"retain":9},{"insert":"10"},{"delete":1}]
	// 0 9 writer
	// 9 11 editor
	// 11 12 writer
}

func ExampleDoc_UndoStack() {
	doc := text.New()
	undo := doc.UndoStack()
	check(doc.Insert(0, "fox"))
	check(doc.Mark(0, 3, "bold", true))
	_, err := undo.Undo()
	check(err)
	fmt.Println(doc.Delta())
	// Output: [{"insert":"fox"}]
}

func ExampleDoc_Resolve() {
	doc := text.New()
	check(doc.Insert(0, "Price is 40 euros"))
	position, err := doc.PositionBefore(9)
	check(err)
	check(doc.Replace(0, 5, "The fee"))
	at, gone, err := doc.Resolve(position)
	check(err)
	fmt.Println(at, gone)
	// Output: 11 false
}

func ExampleDoc_Compact() {
	doc := text.New()
	check(doc.Insert(0, "The password is swordfish."))
	check(doc.Replace(16, 9, "elsewhere"))
	laptop := doc.Fork()

	cut, err := doc.Stable(laptop.Version()) // one version for each other writer
	check(err)
	check(doc.Compact(cut))
	fmt.Println(doc, len(doc.History()))
	// Output: The password is elsewhere. 0
}
