package text

import (
	"errors"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/encoding"
	"github.com/descant-text/descant/internal/oplog"
)

// The errors that calls wrap, to be told apart with [errors.Is].
var (
	// ErrOutOfRange reports a position or length that does not fit the document.
	ErrOutOfRange = errors.New("position out of range")
	// ErrSplitsCharacter reports a Delta that points between the two UTF-16
	// units of one character.
	ErrSplitsCharacter = delta.ErrSplitsCharacter
	// ErrInvalid reports malformed text, keys, values, Deltas, versions or positions.
	ErrInvalid = delta.ErrInvalid
	// ErrDamaged reports a file, update or summary that no replica would write.
	ErrDamaged = oplog.ErrDamaged
	// ErrNewerFormat reports a file or update from a later release.
	ErrNewerFormat = encoding.ErrNewerFormat
	// ErrLimit reports input past one of the [Limits].
	ErrLimit = oplog.ErrLimit
	// ErrReplicaReused reports that two replicas made different edits under one id.
	ErrReplicaReused = oplog.ErrReplicaReused
	// ErrUnknownVersion reports a version or position with operations that the
	// document does not hold.
	ErrUnknownVersion = oplog.ErrUnknownVersion
	// ErrCompacted reports a version or update that needs history which
	// [Doc.Compact] has dropped.
	ErrCompacted = oplog.ErrCompacted
)
