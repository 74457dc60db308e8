package text_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/descant-text/descant/text"
)

// The lengths of the magic numbers.
const fileMagic, updateMagic = 8, 1

var fuzzLimits = text.WithLimits(text.Limits{Size: 1 << 20, Waiting: 1 << 20})

// resealed repairs the checksum, so that a mutation reaches the decoder.
func resealed(data []byte) []byte {
	body := slices.Clone(data[:max(len(data)-crc32.Size, 0)])
	return binary.BigEndian.AppendUint32(body, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
}

// exercise checks that a document made from hostile input is a document like any other.
func exercise(t *testing.T, doc *text.Doc) {
	t.Helper()
	same(t, "reloaded", reload(doc).Delta(), doc.Delta())
	doc = reload(doc)
	same(t, "forked", doc.Fork().Delta(), doc.Delta())
	doc.Blame()
	for _, c := range doc.History() {
		if content, err := doc.DeltaAt(c.Version); !errors.Is(err, text.ErrCompacted) {
			same(t, "diff", composed(content, got(doc.Diff(c.Version, doc.Version()))), doc.Delta())
		}
	}
	a, b := doc.Fork(), doc.Fork()
	for at := range min(doc.Len()+1, 40) {
		do(a.Insert(2*at, "a"), b.Insert(2*at, "b"))
	}
	do(a.Merge(b), b.Merge(a))
	same(t, "converged", a.Delta(), b.Delta())
	do(a.Compact(a.Version()))
	same(t, "compacted", reload(a).Delta(), b.Delta())
}

// A column is as it stands in a file or an update.
type column struct {
	data   []byte
	packed uint64 // 1 or 0
}

// unwrap returns the columns of a file or an update. An edit has none.
func unwrap(data []byte, magic int) (columns []column) {
	for rest := data[magic+1 : len(data)-crc32.Size]; len(rest) > 0 && data[0] != 0xdd; {
		word, size := binary.Uvarint(rest)
		columns, rest = append(columns, column{rest[size:][:word/2], word % 2}), rest[size:][word/2:]
	}
	return columns
}

// fuzzColumns mutates one column of a seed at a time, since a change to raw
// bytes seldom leaves the lengths in the envelope right. A number past the
// last column stands for the raw bytes.
func fuzzColumns(f *testing.F, magic int, seeds [][]byte, try func(*testing.T, []byte)) {
	for seed, data := range seeds {
		f.Add(uint8(seed), uint8(255), data)
		for i, column := range unwrap(data, magic) {
			f.Add(uint8(seed), uint8(i), column.data)
		}
	}
	f.Fuzz(func(t *testing.T, seed, i uint8, mutated []byte) {
		data := seeds[int(seed)%len(seeds)]
		if columns := unwrap(data, magic); int(i) < len(columns) {
			columns[i].data, mutated = mutated, slices.Clone(data[:magic+1])
			for _, column := range columns {
				mutated = append(binary.AppendUvarint(mutated, uint64(2*len(column.data))+column.packed), column.data...)
			}
			mutated = append(mutated, make([]byte, crc32.Size)...)
		}
		try(t, resealed(mutated))
	})
}

// lengthy returns a fork with a change long enough for the tight loops, and
// text long enough to be packed.
func lengthy(doc *text.Doc) *text.Doc {
	doc = doc.Fork(text.WithReplica(4))
	do(doc.Insert(1, strings.Repeat("plain words, then é. ", 150)))
	for i := range 12 {
		do(doc.Insert(i*i*20, "ab"), doc.Delete(i*90+1, 1), doc.Delete(i*90, 1+i%3))
	}
	return doc
}

func FuzzLoad(f *testing.F) {
	whole, _ := sample(false)
	compacted, _ := sample(true)
	seeds := [][]byte{got(whole.MarshalBinary()), got(compacted.MarshalBinary()), got(lengthy(whole).MarshalBinary())}
	fuzzColumns(f, fileMagic, seeds, func(t *testing.T, file []byte) {
		content, contentErr := text.Content(file, fuzzLimits)
		do(content.CheckContent())
		if doc, err := text.Load(file, fuzzLimits); err == nil {
			do(contentErr)
			same(t, "content", content, doc.Delta())
			exercise(t, doc)
		}
	})
}

func FuzzApply(f *testing.F) {
	whole, next := sample(false)
	compacted, _ := sample(true)
	busy := whole.Fork(text.WithReplica(3))
	apply(busy, []edit{insert(2, "ab"), remove(5, 3), mark(1, 6, "bold", true), remove(9, 1), remove(8, 1), change(`[{"insert":{"x":1}},{"insert":"\n"}]`)})
	seeds := [][]byte{next, got(busy.ChangesSince(whole.Version())), got(busy.ChangesSince(text.Version{}))}
	seeds = append(seeds, got(lengthy(whole).ChangesSince(whole.Version())))
	seeds = append(seeds, apply(whole.Fork(text.WithReplica(5), text.WithAuthor("editor")), []edit{mark(1, 3, "link", "/")})...)
	fuzzColumns(f, updateMagic, seeds, func(t *testing.T, update []byte) {
		for _, doc := range []*text.Doc{whole.Fork(fuzzLimits), compacted.Fork(fuzzLimits)} {
			before := got(doc.MarshalBinary())
			if doc.Apply(update) == nil {
				exercise(t, doc)
			} else if !slices.Equal(got(doc.MarshalBinary()), before) {
				t.Fatal("a refused update changed the document")
			}
		}
	})
}

func FuzzTextForms(f *testing.F) {
	doc, _ := sample(true)
	f.Add(doc.Version().String())
	f.Add(got(doc.PositionAfter(3)).String())
	f.Add(string(got(doc.Summary().MarshalBinary())))
	f.Fuzz(func(t *testing.T, s string) {
		doc, _ := sample(true)
		if v, err := text.ParseVersion(s); err == nil {
			equal(t, "version", v.String(), s)
			if doc.Compact(v) == nil {
				exercise(t, doc)
			}
		}
		if p, err := text.ParsePosition(s); err == nil {
			if at, _, _ := doc.Resolve(p); at < 0 || at > doc.Len() || p.String() != s {
				t.Errorf("position %v resolves to %d", p, at)
			}
		}
		var summary text.Summary
		if summary.UnmarshalBinary([]byte(s)) == nil {
			if u, err := doc.ChangesFor(summary); err == nil {
				do(doc.Apply(u))
			}
		}
	})
}
