package main

// A row is one thing that is measured, on the scripts of some kinds.
type row struct {
	name, title string
	kinds       []kind
	show        func(float64) string

	// A row has at most one of these targets.
	ratio float64 // the best peer's figure over Descant's is at least this
	limit float64 // Descant's figure is at most this, on every trace
}

func (r row) String() string { return r.name }

var rows = []row{
	{name: "replay", title: "Replay local edits", kinds: []kind{plain}, show: showTime, ratio: 8},
	{name: "read", title: "File to current text", kinds: []kind{plain, concurrent}, show: showTime, ratio: 5},
	{name: "edit", title: "File to first edit", kinds: []kind{plain, concurrent}, show: showTime, ratio: 2},
	{name: "apply", title: "Apply a whole history", kinds: []kind{plain, concurrent}, show: showTime, ratio: 2},
	{name: "write", title: "Write the file", kinds: []kind{plain, concurrent}, show: showTime, ratio: 1},
	{name: "size", title: "File size, with history", kinds: []kind{plain, concurrent}, show: showSize, ratio: 1 / 0.8},
	{name: "marks-replay", title: "Replay with marks", kinds: []kind{marked}, show: showTime, ratio: 30},
	{name: "marks-read", title: "With marks: file to Delta", kinds: []kind{marked}, show: showTime, ratio: 20},
	{name: "marks-delta", title: "With marks: Delta when open", kinds: []kind{marked}, show: showTime, ratio: 5},
	{name: "marks-size", title: "With marks: file size", kinds: []kind{marked}, show: showSize, ratio: 1.5},
	{name: "keys", title: "One update per keystroke", kinds: []kind{keystrokes}, show: showTime, ratio: 8},
	{name: "keys-size", title: "Mean size of a keystroke", kinds: []kind{keystrokes}, show: showSize, limit: 40},
	{name: "sync", title: "Concurrent replay by updates", kinds: []kind{concurrent}, show: showTime},
	{name: "heap", title: "Live heap after replay", kinds: []kind{plain}, show: showSize, limit: 2e6},
}
