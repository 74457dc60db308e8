package text

import (
	"encoding/binary"
	"fmt"

	"github.com/descant-text/descant/internal/oplog"
)

// A Summary says what a replica holds, so that another can send it the rest.
// Unlike a [Version] it is of use to a replica that lacks some of it, and it
// shows a reused replica id. The zero Summary is that of an empty document.
type Summary struct {
	holdings []oplog.Holding // in order of replica
}

// Summary returns what d holds, not counting updates that wait.
func (d *Doc) Summary() Summary {
	d.settle()
	return Summary{d.log.Holdings()}
}

// MarshalBinary returns about 18 bytes for each replica that has edited.
func (s Summary) MarshalBinary() ([]byte, error) {
	b := make([]byte, 0, 20*len(s.holdings))
	for _, h := range s.holdings {
		b = binary.BigEndian.AppendUint64(appendID(b, h.Replica, h.Ops), h.Digest)
	}
	return b, nil
}

// MarshalText returns the binary form in URL-safe Base64, as JSON needs.
func (s Summary) MarshalText() ([]byte, error) {
	data, err := s.MarshalBinary()
	return textForm.AppendEncode(nil, data), err
}

// UnmarshalText reads what MarshalText wrote.
func (s *Summary) UnmarshalText(text []byte) error {
	data, err := textForm.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("%w: summary: %w", ErrDamaged, err)
	}
	return s.UnmarshalBinary(data)
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (s *Summary) UnmarshalBinary(data []byte) error {
	var holdings []oplog.Holding
	for len(data) > 0 {
		id, rest, ok := cutID(data)
		if n := len(holdings); !ok || len(rest) < 8 || n > 0 && holdings[n-1].Replica >= id.Replica {
			return fmt.Errorf("%w: entry %d of the summary is cut short or out of order", ErrDamaged, n)
		}
		holdings = append(holdings, oplog.Holding{Replica: id.Replica, Ops: id.Seq, Digest: binary.BigEndian.Uint64(rest)})
		data = rest[8:]
	}
	s.holdings = holdings
	return nil
}
