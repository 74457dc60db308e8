package text

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/oplog"
)

// Limits bounds what a document accepts. A zero field means its default.
type Limits struct {
	// Size bounds the history of a document, in estimated bytes of memory, and
	// with it what an update may decompress to. A file may decompress to twice
	// that. [Doc.Size] is never less than the estimate.
	// The default is 256 MiB, and the most is 512 MiB.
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
	return Limits{min(cmp.Or(l.Size, 256<<20), 512<<20), min(cmp.Or(l.Waiting, 128<<20), 512<<20), cmp.Or(l.Value, 16<<20)}
}

func (l Limits) decoding() encoding.Limits { return encoding.Limits(l) }

// file returns the limits on reading a file. Sizes are estimates, and a file's
// differs from its document's; twice the limit admits any that was written under it.
func (l Limits) file() encoding.Limits {
	return encoding.Limits{Size: 2 * l.Size, Waiting: 2 * l.Waiting, Value: l.Value}
}

func (l Limits) checkMeta(meta *oplog.Meta) error {
	if meta == nil {
		return nil
	}
	if !oplog.IsStorable(meta.Time) {
		return fmt.Errorf("%w: the time is in the year %d, outside 0 to 9999", ErrInvalid, meta.Time.Year())
	}
	return l.checkValue(meta.Author, meta.Message)
}

// checkValues does for changes from another Doc what decoding does for updates.
func (l Limits) checkValues(changes []oplog.Change) (err error) {
	for i := range changes {
		err = cmp.Or(err, l.checkMeta(changes[i].Meta))
		for _, p := range changes[i].Payloads {
			err = cmp.Or(err, l.checkValue(p.Key, p.Value.String()))
		}
	}
	return err
}

func (l Limits) checkSize(size int) error {
	if size > l.Size {
		return fmt.Errorf("%w: the document would be larger than Limits.Size, %d bytes", ErrLimit, l.Size)
	}
	return nil
}

func (l Limits) tooMuchWaiting() error {
	return fmt.Errorf("%w: more than Limits.Waiting, %d bytes, would wait for earlier updates", ErrLimit, l.Waiting)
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
