package text

import (
	"maps"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/descant-text/descant/internal/oplog"
	"github.com/descant-text/descant/marks"
)

// An Option configures a new replica, or one call that records a change. Each
// call ignores the options that mean nothing to it: the author, time and message
// apply everywhere, rules and limits only to new replicas, and a replica id to
// those and to [Doc.ApplyDeltaAt].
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
