package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/descant-text/descant/conformance/engine"
	"github.com/descant-text/descant/conformance/internal/reference"
	"github.com/descant-text/descant/delta"
)

// A Case is a short history of edits, and what it must merge to.
type Case struct {
	Name    string
	Intent  string // what the authors meant, which the case protects
	Tag     Tag
	Rules   map[string]engine.Rule
	Initial string // typed by replica 0; every other replica starts from it
	Steps   []Step
	// Expect and Fields list the allowed final contents and fields, Descant's
	// first. With no Fields, none may be set.
	Expect []delta.Delta
	Fields []delta.Attributes
}

// A Tag says who asks for the result of a case. A case may have none.
type Tag string

// The tags.
const (
	TagPeritext Tag = "peritext" // the paper on merging formatting
	TagFugue    Tag = "fugue"    // the paper on ordering text
	TagDescant  Tag = "descant"  // Descant's own rules, where the papers are silent
)

var tags = []Tag{TagPeritext, TagFugue, TagDescant}

// Pull is the step in which a replica gets the updates that Peer has and it lacks.
const Pull engine.Op = "pull"

// A Step is one replica's edit, or a [Pull].
type Step struct {
	Replica uint64
	engine.Edit
	Peer    uint64
	Refused bool         // the edit is bad: it must fail and change nothing
	Shows   *delta.Delta // if not nil, the replica's content after the step
}

func (c *Case) members(steps any) []member {
	return []member{
		{"name", &c.Name, required}, {"intent", &c.Intent, optional}, {"tag", &c.Tag, optional},
		{"rules", &c.Rules, optional}, {"initial", &c.Initial, optional}, {"steps", steps, optional},
		{"expect", &c.Expect, required}, {"fields", &c.Fields, optional},
	}
}

// MarshalJSON writes the case as in a case file.
func (c Case) MarshalJSON() ([]byte, error) { return marshalMembers(c.members(&c.Steps)) }

// UnmarshalJSON reads and checks a case. Its error names the member at fault.
func (c *Case) UnmarshalJSON(data []byte) error {
	var steps []json.RawMessage
	if err := unmarshalMembers(data, func() ([]member, error) { return c.members(&steps), nil }); err != nil {
		return err
	}
	c.Steps = make([]Step, len(steps))
	for i, step := range steps {
		if err := c.Steps[i].UnmarshalJSON(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return c.check()
}

func (c *Case) check() error {
	switch {
	case c.Name == "":
		return errors.New(`"name": is empty`)
	case c.Tag != "" && !slices.Contains(tags, c.Tag):
		return fmt.Errorf(`"tag": %q is none of %q`, c.Tag, tags)
	case len(c.Expect) == 0:
		return errors.New(`"expect": lists no result`)
	}
	for key, rule := range c.Rules {
		if !slices.Contains(rules, rule) {
			return fmt.Errorf(`"rules": %q for %q is none of %q`, rule, key, rules)
		}
		if delta.IsLineKey(key) {
			return fmt.Errorf(`"rules": %q is an attribute of lines, which never grows`, key)
		}
	}
	for i, content := range c.Expect {
		if err := content.CheckContent(); err != nil {
			return fmt.Errorf(`"expect": result %d: %w`, i+1, err)
		}
	}
	for i, step := range c.Steps {
		if step.Shows != nil {
			if err := step.Shows.CheckContent(); err != nil {
				return fmt.Errorf(`step %d: "shows": %w`, i+1, err)
			}
		}
	}
	// Only playing the steps tells whether their positions exist.
	_, err := play(reference.Engine{}, *c)
	return err
}

var rules = []engine.Rule{engine.After, engine.Before, engine.Both, engine.None}

// editMembers returns the members that a kind of edit has, "op" first.
func editMembers(e *engine.Edit) ([]member, bool) {
	op, at, count := member{"op", &e.Op, required}, member{"at", &e.At, required}, member{"count", &e.Count, required}
	from, to, text := member{"from", &e.From, required}, member{"to", &e.To, required}, member{"text", &e.Text, required}
	key, value := member{"key", &e.Key, required}, member{"value", &e.Value, required}
	members, ok := map[engine.Op][]member{
		engine.Insert:  {at, text},
		engine.Delete:  {at, count},
		engine.Replace: {at, count, text},
		engine.Mark:    {from, to, key, value},
		engine.Unmark:  {from, to, key},
		engine.Embed:   {at, key, value},
		engine.Delta:   {{"change", &e.Change, required}},
		engine.Field:   {key, value},
	}[e.Op]
	return append([]member{op}, members...), ok
}

func (s *Step) members() ([]member, error) {
	members, known := editMembers(&s.Edit)
	members = append([]member{{"replica", &s.Replica, required}}, members...)
	switch {
	case s.Op == Pull:
		members = append(members, member{"peer", &s.Peer, required})
	case known:
		members = append(members, member{"refused", &s.Refused, optional})
	default:
		return members, fmt.Errorf(`"op": %q is none of insert, delete, replace, mark, unmark, embed, delta, field and pull`, s.Op)
	}
	return append(members, member{"shows", &s.Shows, optional}), nil
}

// MarshalJSON writes the step as in a case file.
func (s Step) MarshalJSON() ([]byte, error) {
	members, err := s.members()
	if err != nil {
		return nil, err
	}
	return marshalMembers(members)
}

// UnmarshalJSON reads a step. Its error names the member at fault.
func (s *Step) UnmarshalJSON(data []byte) error { return unmarshalMembers(data, s.members) }
