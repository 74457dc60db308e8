package render

import (
	"io"
	"strings"

	"github.com/descant-text/descant/delta"
	"github.com/descant-text/descant/internal/outline"
)

// Text writes the text of content, one line for each of its lines, without
// formatting or embeds. A hard break becomes a newline.
func Text(w io.Writer, content delta.Delta, _ ...Option) error {
	out := output{w: w}
	for _, line := range outline.Read(content).Lines {
		for op := range line.Ops() {
			if op.Attributes.Get("hard-break").IsSet() {
				op.Insert = strings.ReplaceAll(op.Insert, " ", "\n")
			}
			out.write(op.Insert)
		}
		out.write("\n")
		out.spill()
	}
	return out.flush()
}
