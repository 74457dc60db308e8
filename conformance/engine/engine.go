// Package engine is what the conformance suite asks of a rich-text CRDT.
//
// Any method may return an error that wraps [errors.ErrUnsupported], and the
// suite then reports the case or check as unsupported, not as failed.
package engine

import (
	"slices"

	"github.com/descant-text/descant/delta"
)

// An Engine makes replicas. Different replicas may be used at the same time,
// each by one goroutine.
type Engine interface {
	// Name is how reports refer to the engine.
	Name() string
	// Open returns a replica with what a file holds, or an empty one if file is nil.
	Open(config Config, file []byte) (Replica, error)
}

// A Config sets up a replica.
type Config struct {
	ID    uint64
	Rules map[string]Rule // keys that do not follow their default rule
}

// A Rule says at which edges a mark takes in new text.
type Rule string

// The rules. Links, code and comments are None, and other keys After.
const (
	After  Rule = "after"
	Before Rule = "before"
	Both   Rule = "both"
	None   Rule = "none"
)

// A Replica is one copy of a document.
type Replica interface {
	// Edit makes a local edit, and returns an update that carries it alone.
	Edit(edit Edit) (update []byte, err error)
	// Apply takes an update, which may be early or repeated.
	Apply(update []byte) error
	// Read returns what the replica shows.
	Read() (State, error)
	// Save returns a file with all that the replica has been given.
	Save() (file []byte, err error)
	// Merge takes in a file that another replica saved.
	Merge(file []byte) error
	// Close says that the replica will not be used again.
	Close()
}

// An Op is a kind of edit.
type Op string

// The kinds of edit, each with the members of [Edit] that it uses.
const (
	Insert  Op = "insert"  // At, Text
	Delete  Op = "delete"  // At, Count
	Replace Op = "replace" // At, Count, Text
	Mark    Op = "mark"    // From, To, Key, Value
	Unmark  Op = "unmark"  // From, To, Key
	Embed   Op = "embed"   // At, Key (its type), Value
	Delta   Op = "delta"   // Change
	Field   Op = "field"   // Key, Value (null removes the field)
)

// An Edit is one thing that an author does. Positions count code points, except
// within Change, where they count UTF-16 units.
type Edit struct {
	Op        Op
	At, Count int
	From, To  int
	Text      string
	Key       string
	Value     delta.Value
	Change    delta.Delta
}

// A State is what a replica shows.
type State struct {
	Content delta.Delta      `json:"content"`
	Fields  delta.Attributes `json:"fields,omitzero"`
}

// Same reports whether two states look alike, however their text is cut into
// ops and whether or not they spell out attributes that are not set.
func (s State) Same(other State) bool {
	return s.Fields == other.Fields &&
		(slices.Equal(s.Content, other.Content) || slices.Equal(s.Shortest().Content, other.Shortest().Content))
}

// Shortest returns the state with like neighbours joined, and no attribute that
// is null or false.
func (s State) Shortest() State {
	var b delta.Builder
	for _, op := range s.Content {
		op.Attributes = delta.Attributes{}.Apply(op.Attributes)
		b.Add(op)
	}
	return State{b.Delta(), s.Fields}
}
