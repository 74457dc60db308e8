package conformance_test

import (
	"context"
	"fmt"
	"log"

	"github.com/descant-text/descant/conformance"
)

func ExampleRunner() {
	cases, err := conformance.Parse("links.json", []byte(`[{
		"name": "a link does not grow",
		"initial": "fox",
		"steps": [
			{"replica": 1, "op": "mark", "from": 0, "to": 3, "key": "link", "value": "/fox"},
			{"replica": 2, "op": "insert", "at": 3, "text": " den"}
		],
		"expect": [[{"insert": "fox", "attributes": {"link": "/fox"}}, {"insert": " den"}]]
	}]`))
	if err != nil {
		log.Fatal(err)
	}
	report, err := conformance.Runner{Engine: conformance.Descant{}}.Run(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("cases: %+v\norders: %+v\n", report.Cases, report.Checks[conformance.Intent])
	// Output:
	// cases: {Passed:1 Failed:0 Unsupported:0}
	// orders: {Passed:6 Failed:0 Unsupported:0}
}

func ExampleLoad() {
	cases, err := conformance.Load()
	if err != nil {
		log.Fatal(err)
	}
	report, err := conformance.Runner{Engine: conformance.Descant{}}.Run(context.Background(), cases)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report.Findings())
	fmt.Println(report.Cases.Failed, "failed")
	// Output: 0 failed
}
