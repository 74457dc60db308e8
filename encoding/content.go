package encoding

import (
	"unicode/utf8"

	"github.com/descant-text/descant/delta"
)

const deltaOpSize = 80

// encodeContent returns the length and formatting of each op, after the size of
// their text, and the keys and values. Attribute sets and their members are
// spelled out once, and afterwards named by number, from 1.
func encodeContent(content delta.Delta, size int) (formats, values column) {
	sets := map[delta.Attributes]int{{}: 1}
	members := map[delta.Attribute]int{}
	var list []delta.Attribute
	formats.number(size)
	formats.number(len(content))
	for _, op := range content {
		if formats.number(len(op.Insert)); op.IsEmbed() {
			values.pair(op.Embed.Type, op.Embed.Value)
		}
		set := sets[op.Attributes]
		if formats.number(set); set != 0 {
			continue
		}
		sets[op.Attributes], list = len(sets)+1, list[:0]
		for key, value := range op.Attributes.All() {
			list = append(list, delta.Attribute{Key: key, Value: value})
		}
		formats.number(len(list))
		for _, attr := range list {
			member := members[attr]
			if formats.number(member); member == 0 {
				members[attr] = len(members) + 1
				values.pair(attr.Key, attr.Value)
			}
		}
	}
	return formats, values
}

// A contentReader undoes encodeContent.
type contentReader struct {
	formats, values *reader
	sets            []delta.Attributes
	members, list   []delta.Attribute
}

func decodeContent(text string, formats, values *reader) delta.Delta {
	d, r := formats.decoding, contentReader{formats: formats, values: values, sets: []delta.Attributes{{}}}
	n := r.formats.count(deltaOpSize)
	if n > len(text) {
		d.fail("the text is shorter than its ops")
		return nil
	}
	content := make(delta.Delta, n)
	for i := 0; i < n && d.err == nil; i++ {
		op := &content[i]
		if op.Insert = text[:r.formats.number(len(text))]; op.Insert == "" {
			op.Embed.Type, op.Embed.Value = r.values.pair()
		}
		size := len(op.Text())
		if size > len(text) || op.Insert == "" && text[:size] != delta.EmbedText || size < len(text) && !utf8.RuneStart(text[size]) {
			d.fail("an op does not fit the text")
			break
		}
		text, op.Attributes = text[size:], r.set()
	}
	if text != "" {
		d.fail("the text is longer than its ops")
	}
	d.finish(formats, values)
	return content
}

func (r *contentReader) set() delta.Attributes {
	if set := r.formats.number(len(r.sets)); set > 0 {
		return r.sets[set-1]
	}
	r.list = r.list[:0]
	for range r.formats.number(r.formats.left()) {
		member := r.formats.number(len(r.members))
		if member == 0 {
			key, value := r.values.pair()
			r.members = append(r.members, delta.Attribute{Key: key, Value: value})
			member = len(r.members)
		}
		attr := r.members[member-1]
		if r.formats.charge(len(attr.Key) + len(attr.Value.String())); r.formats.err != nil {
			return delta.Attributes{}
		}
		r.list = append(r.list, attr)
	}
	r.sets = append(r.sets, delta.NewAttributes(r.list...))
	return r.sets[len(r.sets)-1]
}
