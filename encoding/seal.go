package encoding

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
)

// A stored column is as it stands in an envelope.
type stored struct {
	data   []byte
	packed bool
}

// A sealer gathers the columns of an envelope, and compresses large ones on
// other cores while the caller prepares the next. Different columns may be
// added at the same time.
type sealer struct {
	columns [fileColumns]stored
	pending sync.WaitGroup
}

func (s *sealer) add(i int, column []byte) {
	c := &s.columns[i]
	if c.data = column; len(column) >= minBackground {
		s.pending.Go(func() { c.pack(0) })
	} else {
		c.pack(0)
	}
}

// pack compresses a column if that pays. Its front will be cheap to read alone.
func (c *stored) pack(front int) {
	if len(c.data) < minPacked {
		return
	}
	if packed := pack(c.data, front); len(packed) < len(c.data) {
		*c = stored{packed, true}
	}
}

// seal returns the envelope, and empties the sealer.
func (s *sealer) seal(magic string) []byte {
	s.pending.Wait()
	columns, size := s.columns[:], len(magic)+1+crc32.Size
	for len(columns) > 0 && len(columns[len(columns)-1].data) == 0 {
		columns = columns[:len(columns)-1]
	}
	for i := range columns {
		size += len(columns[i].data) + 1 + min(len(columns[i].data)/64, binary.MaxVarintLen32)
	}
	out := withPreamble(make([]byte, 0, size), magic)
	for i := range columns {
		c := &columns[i]
		out = append(binary.AppendUvarint(out, uint64(len(c.data)<<1|bit(c.packed, 1))), c.data...)
		*c = stored{}
	}
	return withChecksum(out)
}
