// Package parse reads Markdown, HTML, Quill's JSON and plain text as content.
//
// The result is a [delta.Delta] of inserts that ends in a newline, and the same
// source always gives the same one. A byte-order mark, CRLF line endings and a
// missing final newline make no difference. docs/content.md lists the attributes.
//
// Nothing is sanitised here: package render does that, since content also
// arrives by other ways.
package parse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// ErrLimit reports input that is past one of the [Limits]. Other bad input
// gives an error that wraps [delta.ErrInvalid].
var ErrLimit = errors.New("limit exceeded")

// Limits bound what a parser accepts. A zero field takes its default.
type Limits struct {
	// Size is the most bytes of input. The default is 64 MiB.
	Size int
	// Nesting is how deep quotes, lists and footnotes may nest. The default is
	// 64, and the most is 250.
	Nesting int
	// Expansion is how many times its own size the input may grow, by repeating
	// link targets, unclosed elements or list levels, or by padding table rows.
	// Input under 64 KiB counts as that size. The default is 16.
	Expansion int
}

// An Option adjusts a parser.
type Option func(*Limits)

// WithLimits replaces the default limits.
func WithLimits(limits Limits) Option { return func(l *Limits) { *l = limits } }

func limitsOf(opts []Option) Limits {
	var l Limits
	for _, opt := range opts {
		opt(&l)
	}
	return Limits{cmp.Or(l.Size, 64<<20), min(cmp.Or(l.Nesting, 64), outline.MaxDepth), cmp.Or(l.Expansion, 16)}
}

func (l Limits) checkSize(src []byte) error {
	if len(src) > l.Size {
		return fmt.Errorf("%w: the input is larger than the size limit of %d bytes", ErrLimit, l.Size)
	}
	return nil
}

func (l Limits) nestingError() error {
	return fmt.Errorf("%w: quotes and lists are deeper than the nesting limit of %d", ErrLimit, l.Nesting)
}

// A budget is how many more bytes the input may grow by.
type budget int64

// What things count for against the expansion limit, in bytes.
const (
	cellCost    = 16 // a cell that pads a row
	elementCost = 16 // an unclosed element, in each block that it runs on into
	blankCost   = 4  // a blank line, for each block open around it
)

func (l Limits) budget(src []byte) budget {
	return budget(min(l.Expansion, 1<<20)) * budget(max(len(src), 64<<10))
}

// spend reports whether the budget covers n more bytes.
func (b *budget) spend(n int) bool {
	*b -= budget(n)
	return *b >= 0
}

func (l Limits) expansionError() error {
	return fmt.Errorf("%w: the input grows past the expansion limit of %d times its size, by repeating link targets, unclosed elements or list levels, or by padding table rows", ErrLimit, l.Expansion)
}

// decode returns src as UTF-8 with "\n" for line endings.
func decode(src []byte, limits Limits) ([]byte, error) {
	if err := limits.checkSize(src); err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), src)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", delta.ErrInvalid, err)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	for line, rest := 1, text; ; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == 0:
			return nil, fmt.Errorf("%w: line %d has a NUL byte, so this is binary data, or UTF-16 without a byte-order mark; save it as UTF-8", delta.ErrInvalid, line)
		case r == utf8.RuneError && size == 1:
			return nil, fmt.Errorf("%w: line %d has the byte 0x%02X, which is not valid UTF-8; save the text as UTF-8", delta.ErrInvalid, line, rest[0])
		case r == '\n':
			line++
		}
		rest = rest[size:]
	}
}

// roomFor returns room for the ops that a source is expected to give, which
// spares copying them as they grow. No source earns more than prose would need.
func roomFor(expected int, src []byte) delta.Delta {
	const bytesPerOp = 16
	return make(delta.Delta, 0, min(expected, len(src)/bytesPerOp))
}

// Text reads plain text, each line as a paragraph.
func Text(src []byte, opts ...Option) (delta.Delta, error) {
	text, err := decode(src, limitsOf(opts))
	if err != nil {
		return nil, err
	}
	return delta.Delta{{Insert: string(bytes.TrimSuffix(text, []byte("\n"))) + "\n"}}, nil
}

// Delta reads content in Quill's JSON: an array of inserts, or an object that
// holds one as "ops". Attributes and embeds are kept whether known or not.
func Delta(src []byte, opts ...Option) (delta.Delta, error) {
	text, err := decode(src, limitsOf(opts))
	if err != nil {
		return nil, err
	}
	var content delta.Delta
	if err := content.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	if err := content.CheckContent(); err != nil {
		return nil, err
	}
	var out delta.Builder
	out.Reset(content) // each op is read before one is written in its place
	ended := false
	for _, op := range content {
		op.Attributes = delta.Attributes{}.Apply(op.Attributes) // null and false mean not set
		out.Add(op)
		ended = op.Insert != "" && op.Insert[len(op.Insert)-1] == '\n'
	}
	if !ended {
		out.Insert("\n", delta.Attributes{})
	}
	return out.Delta(), nil
}
