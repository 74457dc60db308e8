// Draws the other editors' cursors over Quill. It sets styles from script, so
// it needs no style sheet and passes a strict content security policy.

export class Cursors {
  #quill;
  #layer = box({ inset: 0, overflow: "hidden", pointerEvents: "none" });
  #cursors = new Map();
  #scheduled = false;

  constructor(quill) {
    this.#quill = quill;
    quill.container.append(this.#layer);
  }

  place(cursor) {
    this.#cursors.set(cursor.id, cursor);
    this.draw();
  }

  remove(id) {
    this.#cursors.delete(id);
    this.draw();
  }

  clear() {
    this.#cursors.clear();
    this.draw();
  }

  shift(change) {
    for (const cursor of this.#cursors.values()) {
      cursor.from = change.transformPosition(cursor.from);
      cursor.to = change.transformPosition(cursor.to);
    }
    this.draw();
  }

  draw() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#layer.replaceChildren(...[...this.#cursors.values()].flatMap((cursor) => this.#shapes(cursor)));
    });
  }

  #shapes({ id, author, from, to }) {
    const last = this.#quill.getLength() - 1;
    [from, to] = [Math.min(from, last), Math.min(to, last)];
    const background = `hsl(${id % 360} 65% 38%)`;
    const { left, top, height } = this.#quill.getBounds(to);
    const caret = box({ ...pixels({ left: left - 1, top, height, width: 2 }), background });
    const label = box({ bottom: "100%", padding: "0 4px", font: "11px/1.3 system-ui", whiteSpace: "nowrap", color: "white", background });
    caret.className = "descant-cursor";
    label.textContent = author;
    caret.append(label);
    return [...this.#selected(from, to).map((area) => box({ ...pixels(area), background, opacity: 0.15 })), caret];
  }

  #selected(from, to) {
    if (from >= to) return [];
    const point = (at) => {
      const [leaf, offset] = this.#quill.getLeaf(at);
      return leaf.position(offset, true);
    };
    const range = document.createRange();
    range.setStart(...point(from));
    range.setEnd(...point(to));
    const origin = this.#layer.getBoundingClientRect();
    return [...range.getClientRects()].map(({ left, top, width, height }) => ({ left: left - origin.left, top: top - origin.top, width, height }));
  }
}

function box(style) {
  const node = document.createElement("div");
  Object.assign(node.style, { position: "absolute" }, style);
  return node;
}

const pixels = (sizes) => Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, `${size}px`]));
