package encoding

import "encoding/binary"

// The numbers in a history vary in size at random. Each is split into a head,
// which is one byte, and a tail in another column. The two compress better apart
// than together, and can be written and read without a branch.
//
// A head holds the number's lowest bits, and above them the bytes in its tail:
// none, one, two, or as many as a varint takes.
const (
	headBits   = 6
	varintTail = 3
	maxShort   = 1<<(headBits+16) - 1 // the most that needs no varint
)

// A splitWriter writes split numbers.
type splitWriter struct{ heads, tails *column }

// whole returns a writer that puts each tail right after its head.
func (c *column) whole() splitWriter { return splitWriter{c, c} }

func (w splitWriter) number(n int64) {
	if n > maxShort {
		*w.heads = append(*w.heads, byte(varintTail<<headBits|n&(1<<headBits-1)))
		w.tails.number64(n >> headBits)
		return
	}
	*w.heads = append(*w.heads, headOf(n))
	*w.tails = appendTail(*w.tails, n)
}

// headOf returns the head of a short number.
func headOf(n int64) byte { return byte(shortSize(n)<<headBits) | byte(n)&(1<<headBits-1) }

// shortSize returns the bytes in the tail of a short number.
func shortSize(n int64) int {
	return int(uint32(1<<headBits-1-n)>>31 + uint32(1<<(headBits+8)-1-n)>>31)
}

func appendTail(tails []byte, n int64) []byte {
	return append(tails, byte(n>>headBits), byte(n>>(headBits+8)))[:len(tails)+shortSize(n)]
}

// A splitReader undoes a splitWriter.
type splitReader struct{ heads, tails *reader }

func (r *reader) whole() splitReader { return splitReader{r, r} }

// number reads a number that may be at most limit.
func (r splitReader) number(limit int64) int64 {
	head := r.heads.byte()
	n := int64(head)
	if !isShort(head) {
		n = r.tails.number64(limit>>headBits)<<headBits | n&(1<<headBits-1)
	} else if size := tailSize(head); size > 0 {
		tail := r.tails.take(size)
		n = join(head, []byte{tail[0], tail[size-1]})
	}
	if n > limit {
		r.heads.fail("a number is out of range")
		return 0
	}
	return n
}

func (r splitReader) skip(heads, tails int) {
	r.heads.at, r.tails.at = r.heads.at+heads, r.tails.at+tails
}

// isShort reports whether a number's tail is no varint.
func isShort(head byte) bool { return head < varintTail<<headBits }

func tailSize(head byte) int { return int(head) >> headBits }

// join returns a short number, given its head and the next two bytes of tails.
func join(head byte, tails []byte) int64 {
	return int64(head)&(1<<headBits-1) | int64(binary.LittleEndian.Uint16(tails))&tailMasks[tailSize(head)]<<headBits
}

var tailMasks = [4]int64{0, 0xff, 0xffff}
