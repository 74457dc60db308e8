package oplog

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/descant-text/descant/fugue"
)

// Most runs are short, and moving this many bytes whatever their length is
// quicker than choosing how to move each.
const stride = 32

// Buffer returns an empty buffer with room to gather so many characters.
func (t *Text) Buffer(chars int) []byte {
	return make([]byte, 0, chars+min(3*chars, len(t.bytes)-t.chars)+stride)
}

// Gather appends the text of some runs.
func (t *Text) Gather(buf []byte, runs []fugue.Run) []byte {
	text := t.bytes[:cap(t.bytes)]
	for i := range runs {
		from, to := int(runs[i].First), int(runs[i].First)+int(runs[i].Len)
		if t.blocks != nil {
			from, to = t.offsets(from, to)
		}
		if to-from > stride || from+stride > len(text) || len(buf)+stride > cap(buf) {
			buf = append(buf, text[from:to]...)
			continue
		}
		moved := *(*[stride]byte)(text[from : from+stride])
		*(*[stride]byte)(buf[len(buf) : len(buf)+stride]) = moved
		buf = buf[:len(buf)+to-from]
	}
	return buf
}

// Scatter undoes Gather for a whole sequence: it replaces the text with two
// that are valid UTF-8 and in document order. It reports whether they fit.
func (t *Text) Scatter(seq *fugue.Sequence, visible, deleted string) bool {
	chars, size := int(seq.Next()), 1+len(visible)+len(deleted)
	if size < chars {
		return false
	}
	// Where a run goes depends on the bytes of those numbered before it. So ASCII
	// goes where its number says, and moves up once the rest is known.
	type wideRun struct {
		first, end fugue.Char
		text       string
	}
	var wide []wideRun
	all := make([]byte, size, size+size/16+stride)
	sources := [2]Cutter[string]{NewCutter(visible), NewCutter(deleted)}
	for b := range seq.Blocks() {
		for runs := b.Runs(); len(runs) > 0; runs = runs[1:] {
			runs = runs[scatterShort(all, runs[:len(runs)-1], &sources):]
			r := &runs[0]
			if text := sources[min(r.Deletes, 1)].Cut(int(r.Len)); len(text) == int(r.Len) {
				copy(all[r.First:], text)
			} else {
				wide = append(wide, wideRun{r.First, r.Last() + 1, text})
			}
		}
	}
	if !sources[0].Done() || !sources[1].Done() {
		return false
	}
	slices.SortFunc(wide, func(a, b wideRun) int { return cmp.Compare(b.first, a.first) })
	end := seq.Next()
	for _, w := range wide {
		size -= copy(all[size-int(end-w.end):size], all[w.end:end])
		size -= copy(all[size-len(w.text):size], w.text)
		end = w.first
	}
	t.reset(all, chars)
	return true
}

// scatterShort places runs while they are short and ASCII, and returns how many
// it placed. It adds two masked words to the zeros in all, whatever their length.
func scatterShort(all []byte, runs []fugue.Run, sources *[2]Cutter[string]) (n int) {
	for ; n < len(runs); n++ {
		r := &runs[n]
		from, size := &sources[uint32(-r.Deletes)>>31], uint(r.Len)
		if size >= uint(len(masks)) || from.at+16 > from.ascii || int(r.First)+16 > len(all) {
			break
		}
		text, into := from.text[from.at:from.at+16], all[r.First:int(r.First)+16]
		binary.LittleEndian.PutUint64(into, word(into)|word(text)&masks[size][0])
		binary.LittleEndian.PutUint64(into[8:], word(into[8:])|word(text[8:])&masks[size][1])
		from.at += int(size)
	}
	return n
}

// masks[n] picks the first n bytes of two words.
var masks = func() (masks [17][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()
