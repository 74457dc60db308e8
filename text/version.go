package text

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/descant-text/descant/internal/oplog"
)

// A Version names a revision of a document by its heads: the operations that
// no other in it has seen. Versions compare equal with ==, and the zero
// Version is the empty document.
type Version struct {
	heads string // the replica and sequence number of each, in order
}

// versionPrefix keeps the text of a version from being empty, and from starting
// with the hyphen of a command-line flag.
const versionPrefix = "v"

// maxSeq is far beyond any real count of operations, and far from overflow.
const maxSeq = 1 << 48

var textForm = base64.RawURLEncoding.Strict()

func appendID(b []byte, replica uint64, n int) []byte {
	return binary.AppendUvarint(binary.BigEndian.AppendUint64(b, replica), uint64(n))
}

// cutID undoes appendID.
func cutID(b []byte) (id oplog.ID, rest []byte, ok bool) {
	if len(b) < 9 {
		return id, nil, false
	}
	n, size := binary.Uvarint(b[8:])
	if size <= 0 || n > maxSeq {
		return id, nil, false
	}
	return oplog.ID{Replica: binary.BigEndian.Uint64(b), Seq: int(n)}, b[8+size:], true
}

func versionOf(heads []oplog.ID) Version {
	if len(heads) > 1 {
		slices.SortFunc(heads, oplog.ID.Compare)
	}
	b := make([]byte, 0, 32)
	for _, head := range heads {
		b = appendID(b, head.Replica, head.Seq)
	}
	return Version{string(b)}
}

func (v Version) ids() []oplog.ID { return v.appendIDs(make([]oplog.ID, 0, 2)) }

func (v Version) appendIDs(ids []oplog.ID) []oplog.ID {
	for rest := []byte(v.heads); len(rest) > 0; {
		id, after, ok := cutID(rest)
		if !ok {
			break
		}
		ids, rest = append(ids, id), after
	}
	return ids
}

// String returns the text form, which needs no escaping in a URL or a form. It
// takes about 14 characters for each concurrent edit that no later one has seen.
func (v Version) String() string {
	return versionPrefix + textForm.EncodeToString([]byte(v.heads))
}

// ParseVersion reads the text form of a version.
func ParseVersion(text string) (Version, error) {
	heads, _ := textForm.DecodeString(strings.TrimPrefix(text, versionPrefix)) // only what prints as the same text is valid
	v := versionOf(slices.Compact(Version{string(heads)}.ids()))
	if v.String() != text {
		return Version{}, fmt.Errorf("%w: %.40q is not a version", ErrInvalid, text)
	}
	return v, nil
}

// MarshalText returns the text form.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads the text form.
func (v *Version) UnmarshalText(text []byte) error {
	parsed, err := ParseVersion(string(text))
	if err == nil {
		*v = parsed
	}
	return err
}

// Equal reports whether v == other. It lets go-cmp compare Versions.
func (v Version) Equal(other Version) bool { return v == other }

// Version returns the current version.
func (d *Doc) Version() Version {
	d.settle()
	return versionOf(d.log.AppendHeads(make([]oplog.ID, 0, 4)))
}

// Has reports whether d holds every operation of v, or did before compaction.
func (d *Doc) Has(v Version) bool {
	d.settle()
	return !slices.ContainsFunc(v.ids(), func(head oplog.ID) bool { return head.Seq >= d.log.Count(head.Replica) })
}

// resolve returns the operations of v.
func (d *Doc) resolve(v Version) (oplog.Past, error) {
	past, err := d.log.Resolve(v.ids())
	if err != nil {
		return past, fmt.Errorf("version %.60s: %w", v, err)
	}
	return past, nil
}
