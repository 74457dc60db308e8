// Package delta is the plain rich-text value that the rest of Descant passes
// around: Quill's Delta.
//
// A Delta made of inserts alone is content. One that also retains and deletes
// is a change, to be read from the start of some content:
//
//	content  [insert "red fox\n"]
//	change   [retain 4, retain 3 {bold}, insert "es"]
//	composed [insert "red ", insert "fox" {bold}, insert "es\n"]
//
// Lengths count UTF-16 code units, as Quill does, and an embed counts as one.
// The newline that ends a line carries that line's attributes.
package delta

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

var (
	// ErrInvalid reports a malformed Delta, value or text.
	ErrInvalid = errors.New("invalid content")
	// ErrSplitsCharacter reports a position between the two UTF-16 units of one character.
	ErrSplitsCharacter = errors.New("position inside a surrogate pair")
)

// EmbedText stands for an embed in plain text, so that positions agree.
const EmbedText = "\uFFFC"

// A Delta is rich-text content, or a change to it. It marshals as Quill's
// array of ops. No function in this module alters a Delta that it is given.
type Delta []Op

// An Op is one step of a Delta. Exactly one of Insert, Embed, Retain and
// Delete is set. Ops compare equal with ==.
type Op struct {
	Insert     string
	Embed      Embed
	Retain     int
	Delete     int
	Attributes Attributes
}

// An Embed is content that is not text, such as {"image": "cat.png"}.
type Embed struct {
	Type  string
	Value Value
}

// IsEmbed reports whether op inserts an embed.
func (op Op) IsEmbed() bool { return op.Embed.Type != "" }

// IsInsert reports whether op inserts text or an embed.
func (op Op) IsInsert() bool { return op.Insert != "" || op.IsEmbed() }

// Text returns the text that op inserts, which for an embed is [EmbedText].
func (op Op) Text() string { return op.text() }

// text is Text for a loop over all ops, in which copying each would be most of the work.
func (op *Op) text() string {
	if op.Embed.Type != "" {
		return EmbedText
	}
	return op.Insert
}

// Len returns the number of UTF-16 units that op inserts, retains or deletes.
func (op Op) Len() int {
	if op.IsEmbed() {
		return 1
	}
	return Units(op.Insert) + op.Retain + op.Delete
}

// Units returns the length of valid UTF-8 text in UTF-16 units.
func Units(text string) int {
	n := 0
	for i := range len(text) {
		n += int(unitsOfByte[text[i]>>4])
	}
	return n
}

// unitsOfByte gives the units that a UTF-8 byte begins, by its top four bits.
var unitsOfByte = [16]uint8{1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 2}

// Len returns the sum of the lengths of the ops.
func (d Delta) Len() int {
	n := 0
	for _, op := range d {
		n += op.Len()
	}
	return n
}

// Text returns the inserted text without its formatting.
func (d Delta) Text() string {
	if len(d) == 1 {
		return d[0].Text()
	}
	size := 0
	for i := range d {
		size += len(d[i].text())
	}
	var b strings.Builder
	b.Grow(size)
	for i := range d {
		b.WriteString(d[i].text())
	}
	return b.String()
}

// String returns d as JSON.
func (d Delta) String() string { return string(d.json()) }

// Check returns an error that wraps [ErrInvalid] if an op is malformed.
func (d Delta) Check() error {
	for i := range d {
		if fault := d[i].fault(); fault != "" {
			return fmt.Errorf("%w: op %d %s", ErrInvalid, i, fault)
		}
	}
	return nil
}

// CheckContent is like Check, and also refuses retains and deletes.
func (d Delta) CheckContent() error {
	for i := range d {
		if d[i].Retain != 0 || d[i].Delete != 0 {
			return fmt.Errorf("%w: op %d retains or deletes, but a document holds only inserts", ErrInvalid, i)
		}
	}
	return d.Check()
}

// maxLength keeps sums of lengths far from overflow.
const maxLength = 1<<31 - 1

func (op *Op) fault() string {
	isText, isEmbed := op.Insert != "", op.Embed.Type != ""
	retains, deletes := op.Retain != 0, op.Delete != 0
	switch {
	case isText && isEmbed, retains && deletes, (isText || isEmbed) && (retains || deletes):
		return "has more than one of insert, retain and delete"
	case min(op.Retain, op.Delete) < 0 || max(op.Retain, op.Delete) > maxLength:
		return fmt.Sprintf("has length %d, outside [0, %d]", op.Retain+op.Delete, maxLength)
	case !isEmbed && !op.Embed.Value.IsNull():
		return "has an embed with no type"
	case !utf8.ValidString(op.Insert) || isEmbed && !utf8.ValidString(op.Embed.Type):
		return "is not valid UTF-8"
	}
	for key := range op.Attributes.All() {
		if key == "" || !utf8.ValidString(key) {
			return fmt.Sprintf("has the attribute name %q, which is empty or not valid UTF-8", key)
		}
	}
	return ""
}
