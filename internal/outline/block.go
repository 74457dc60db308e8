package outline

import "iter"

// A Block is a node of the tree: a stretch of lines at some depth.
type Block struct {
	Kind  Kind
	Lines []Line
	depth int // of the containers around its children
}

// Container returns what the first line says of a Quote, an Item or a Footnote.
func (b Block) Container() Container { return b.Lines[0].path[b.depth-1] }

// Children iterates over the blocks directly inside b. A List holds Items.
func (b Block) Children() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for b.Kind >= Quote && len(b.Lines) > 0 {
			child := b.first()
			if !yield(child) {
				return
			}
			b.Lines = b.Lines[len(child.Lines):]
		}
	}
}

// Footnotes iterates over the definitions of footnotes in the root block.
func (b Block) Footnotes() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for i := range b.Lines {
			if l := &b.Lines[i]; l.shared == 0 && len(l.path) > 0 && l.path[0].Kind == Footnote {
				if !yield(Block{Lines: b.Lines[i:]}.first()) {
					return
				}
			}
		}
	}
}

// FirstKind returns the kind of a container's first child.
func (b Block) FirstKind() Kind {
	switch first := &b.Lines[0]; {
	case len(first.path) == b.depth:
		return first.Kind
	case first.path[b.depth].Kind == Item && b.Kind != List:
		return List
	default:
		return first.path[b.depth].Kind
	}
}

func (b Block) first() Block {
	child := Block{Kind: b.FirstKind(), depth: b.depth}
	if child.Kind >= Quote && child.Kind != List {
		child.depth++
	}
	n := 1
	for ; n < len(b.Lines); n++ {
		l := &b.Lines[n]
		if l.shared <= b.depth && (!l.joins || child.Kind == Item) {
			break
		}
	}
	child.Lines = b.Lines[:n]
	return child
}

// IsBlank reports whether b is one empty paragraph, or a container that holds
// nothing else.
func (b Block) IsBlank() bool {
	return len(b.Lines) == 1 && b.Lines[0].Kind == Paragraph && b.Lines[0].IsEmpty() && len(b.Lines[0].path) == b.depth
}

// List describes a List as a whole. Its items may disagree after a merge, or
// say nothing if Quill added them, so any one of them can make the list loose
// or give it a start.
func (b Block) List() Container {
	list := b.Lines[0].path[b.depth]
	for item := range b.Children() {
		c := item.Container()
		if list.Start == 1 {
			list.Start = c.Start
		}
		list.Loose = list.Loose || c.Loose || item.holdsParagraphs()
	}
	return list
}

// holdsParagraphs reports whether two paragraphs meet directly inside b.
func (b Block) holdsParagraphs() bool {
	after := false
	for child := range b.Children() {
		if after && child.Kind == Paragraph {
			return true
		}
		after = child.Kind == Paragraph
	}
	return false
}

// Rows groups the cells of a Table by row id, in order of first appearance,
// and returns the length of the longest row.
func (b Block) Rows() (rows [][]*Line, width int) {
	index := make(map[string]int)
	for i := range b.Lines {
		cell := &b.Lines[i]
		row, seen := index[cell.Row.String()]
		if !seen {
			row = len(rows)
			index[cell.Row.String()] = row
			rows = append(rows, make([]*Line, 0, min(width, 8)))
		}
		rows[row] = append(rows[row], cell)
		width = max(width, len(rows[row]))
	}
	return rows, width
}
