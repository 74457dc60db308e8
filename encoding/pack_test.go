package encoding

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func TestAColumnUnpacksToExactlyItsSize(t *testing.T) {
	// It is longer than the window, and as repetitive as can be.
	column := make([]byte, 3*window+1)
	for _, front := range []int{0, 1, window + 5, len(column)} {
		packed := pack(column, front)
		_, n := binary.Uvarint(packed)
		frame := packed[n:]
		if len(column)/maxRatio > len(frame) {
			t.Errorf("front %d: a frame of %d bytes would be refused as too short", front, len(frame))
		}
		for size, all := range map[int]bool{front / 2: false, len(column): true} {
			if got, err := unpack(frame, size, all); err != nil || !bytes.Equal(got, column[:size]) {
				t.Errorf("front %d: unpacking %d bytes gave %d, and error %v", front, size, len(got), err)
			}
		}
		for _, size := range []int{len(column) - 1, len(column) + 1} {
			if _, err := unpack(frame, size, true); err == nil {
				t.Errorf("front %d: the frame passed for %d bytes", front, size)
			}
		}
	}
}

func TestAFrameCannotClaimALargerWindow(t *testing.T) {
	const magic, block = "\x28\xb5\x2f\xfd", "\x09\x00\x00x"
	for header, sound := range map[string]bool{
		"\x00\x50":             true,  // a window of 1 MiB
		"\x00\x98":             false, // of 512 MiB
		"\xa0\x00\x00\x00\x20": false, // a single segment of as much
	} {
		if _, err := unpack([]byte(magic+header+block), 1, false); (err == nil) != sound {
			t.Errorf("header % x: error %v", header, err)
		}
	}
}
