package text

// saveSettings holds the options that only Submit reads.
type saveSettings struct {
	expresses func(key string) bool // nil if the body can express everything
	overlaps  OverlapPolicy
}

// WithExpressible tells [Doc.Submit] which attribute keys and embed types the
// body's format can express. The others, such as comments in Markdown, are
// missing from the body through no choice of its author, and stay as they were.
//
// Two more keys are asked about: "layout" for alignment and indents outside
// tables and lists, and "row-id" for the ids of table rows.
func WithExpressible(expresses func(key string) bool) Option {
	return func(s *settings) { s.saving.expresses = expresses }
}

// An OverlapPolicy says what [Doc.Submit] does where a save and the changes
// made since its base overlap. Every policy reports the overlaps.
type OverlapPolicy uint8

// The policies.
const (
	KeepBoth    OverlapPolicy = iota // keep both versions, the document's first; the default
	KeepCurrent                      // keep the document's version
	KeepSaved                        // keep the save's version
	Refuse                           // change nothing, and return ErrOverlap
)

// WithOverlaps sets the policy of [Doc.Submit] for overlaps.
func WithOverlaps(policy OverlapPolicy) Option {
	return func(s *settings) { s.saving.overlaps = policy }
}
