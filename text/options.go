package text

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// An Option configures a new replica, or one call that records a change.
type Option func(*settings)

type settings struct {
	replica uint64
	meta    oplog.Meta
	rules   marks.Rules
	limits  Limits
	saving  saveSettings
}

func defaults() settings { return settings{replica: rand.Uint64(), limits: Limits{}.orDefault()} }

func (s settings) with(options []Option) settings {
	for _, option := range options {
		option(&s)
	}
	return s
}

// offshoot returns the settings of a fork, or of a change made on someone
// else's behalf: the same rules and limits, but another replica and author.
func (s settings) offshoot(options []Option) settings {
	s.replica, s.meta = rand.Uint64(), oplog.Meta{}
	return s.with(options)
}

// WithReplica fixes the replica id, which is otherwise random. No two replicas
// may edit under one id. Of two concurrent inserts at one place, the one with
// the lower id goes first.
func WithReplica(id uint64) Option { return func(s *settings) { s.replica = id } }

// WithAuthor names the author of the changes recorded.
func WithAuthor(name string) Option { return func(s *settings) { s.meta.Author = label(name) } }

// WithMessage describes the changes recorded.
func WithMessage(message string) Option {
	return func(s *settings) { s.meta.Message = label(message) }
}

// label makes a caller's string fit to be stored.
func label(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// WithTime dates the changes recorded. A document never reads a clock.
func WithTime(t time.Time) Option { return func(s *settings) { s.meta.Time = t.UTC() } }

// WithRule registers how marks with a key grow. It also covers the keys that
// start with it and a colon. Replicas with different rules still converge.
func WithRule(key string, rule marks.Rule) Option {
	return func(s *settings) {
		rules := marks.Rules{}
		maps.Copy(rules, s.rules)
		rules[key], s.rules = rule, rules
	}
}

// Limits bounds what a document accepts. A zero field means its default.
type Limits struct {
	// Size bounds the history of a document, in bytes of memory as [Doc.Size]
	// estimates them, and with it what a file or update may decompress to.
	// The default is 256 MiB, and the most is 1 GiB.
	Size int
	// Waiting bounds the updates that wait for earlier ones, in the same way.
	// The default is 128 MiB.
	Waiting int
	// Value bounds the bytes of one key, JSON value, author or message.
	// The default is 16 MiB.
	Value int
}

// WithLimits replaces the default limits.
func WithLimits(limits Limits) Option { return func(s *settings) { s.limits = limits.orDefault() } }

func (l Limits) orDefault() Limits {
	return Limits{min(cmp.Or(l.Size, 256<<20), 1<<30), cmp.Or(l.Waiting, 128<<20), cmp.Or(l.Value, 16<<20)}
}

func (l Limits) decoding() encoding.Limits { return encoding.Limits(l) }

func (l Limits) checkSize(size int) error {
	if size > l.Size {
		return fmt.Errorf("%w: the document would be larger than Limits.Size, %d bytes", ErrLimit, l.Size)
	}
	return nil
}

func (l Limits) checkValue(strings ...string) error {
	for _, s := range strings {
		if len(s) > l.Value {
			return fmt.Errorf("%w: a value of %d bytes is larger than Limits.Value, %d", ErrLimit, len(s), l.Value)
		}
	}
	return nil
}

// pair checks a caller's key and converts its value.
func (l Limits) pair(key string, value any) (delta.Value, error) {
	if key == "" || !utf8.ValidString(key) {
		return delta.Value{}, fmt.Errorf("%w: the key %q is empty or not valid UTF-8", ErrInvalid, key)
	}
	v, err := delta.ValueOf(value)
	if err != nil {
		return delta.Value{}, err
	}
	return v, l.checkValue(key, v.String())
}
