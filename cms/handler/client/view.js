// Quill drops attributes that it does not know, throws on unknown embeds and
// rewrites carriage returns. So the document is kept here, whole, and Quill is
// given a likeness of it in which every position is the same. Only the user's
// changes go back, never Quill's content.

const PLACEHOLDER = "descant-embed";

export class View {
  #quill;
  #Delta;
  #content;
  #listener;
  #applying = false;

  /** onEdit is called with each change made through Quill, as a change to the document. */
  constructor(quill, onEdit) {
    this.#quill = quill;
    this.#Delta = quill.constructor.import("delta");
    this.#content = new this.#Delta();
    registerPlaceholder(quill.constructor);
    quill.setContents([], "silent");
    quill.history.options.userOnly = true; // undo must leave the others' edits alone
    quill.history.clear();
    this.#listener = (change) => {
      if (!this.#applying) onEdit(this.#edit(change));
    };
    quill.on("text-change", this.#listener);
  }

  close() {
    this.#quill.off("text-change", this.#listener);
  }

  /** Makes Quill report what has been typed and not yet noticed. */
  flush() {
    this.#quill.update("user");
  }

  /** Shows a change made elsewhere. */
  apply(change) {
    this.#content = this.#content.compose(change);
    this.#update(new this.#Delta(change.ops.map((op) => this.#likeness(op))));
    if (!isTyping(change)) this.#mend();
  }

  #update(change) {
    this.#applying = true;
    try {
      this.#quill.updateContents(change, "api");
    } finally {
      this.#applying = false;
    }
  }

  // Undoes whatever Quill made of a change beyond what it said.
  #mend() {
    const wanted = this.#wanted();
    const shown = this.#quill.getContents();
    // The text is put right by hand: Delta's diff overflows its stack on half an emoji.
    const [has, needs] = [shown, wanted].map((content) => plainText(content, "\0"));
    const shorter = Math.min(has.length, needs.length);
    let head = has === needs ? shorter : 0;
    let tail = 0;
    while (head < shorter && has[head] === needs[head]) head++;
    while (head + tail < shorter && has.at(-1 - tail) === needs.at(-1 - tail)) tail++;
    const text = new this.#Delta().retain(head).concat(wanted.slice(head, needs.length - tail)).delete(has.length - head - tail).chop();
    const drift = text.compose(shown.compose(text).diff(wanted));
    if (drift.ops.length > 0) this.#update(drift);
  }

  // Returns the likeness of the whole document.
  #wanted() {
    const wanted = new this.#Delta();
    this.#content.eachLine((line, attributes) => {
      for (const op of line.ops) {
        // A code block holds nothing but plain text.
        const shown = this.#likeness(op);
        wanted.push(attributes["code-block"] ? { insert: isText(op) ? shown.insert : "\uFFFC" } : shown);
      }
      wanted.push(this.#likeness({ insert: "\n", attributes }));
    });
    return wanted.ops.length > 0 ? wanted : wanted.insert("\n");
  }

  #likeness(op) {
    const shown = withAttributes(op, (key) => this.#knows(key));
    if (shown.attributes?.["code-block"] === true) shown.attributes["code-block"] = "plain";
    if (isText(op)) {
      shown.insert = op.insert.replaceAll("\r", "\u240D").replaceAll("\uFEFF", "\u200B"); // Quill's own caret is a U+FEFF
    } else if (op.insert && !(typeof op.insert.image === "string" && this.#quill.scroll.query("image"))) {
      shown.insert = { [PLACEHOLDER]: op.insert };
    }
    return shown;
  }

  #knows(key) {
    if (["alt", "width", "height"].includes(key)) return true; // of an image
    const { Scope, LeafBlot, ContainerBlot } = this.#quill.constructor.import("parchment");
    const format = this.#quill.scroll.query(key, Scope.ANY);
    if (!format || ["block", "inline", "scroll"].includes(key)) return false;
    return !(format.prototype instanceof LeafBlot || format.prototype instanceof ContainerBlot);
  }

  // Turns a change to the likeness into one to the document, and makes it.
  #edit(shown) {
    let change = this.#restore(shown);
    const last = this.#content.ops.at(-1);
    // Quill always has a final newline. The document gets one with the first edit.
    const ending = new this.#Delta();
    if (!(last && isText(last) && last.insert.endsWith("\n"))) ending.retain(this.#content.length()).insert("\n");
    const before = this.#content.compose(ending);
    change = wholeCharacters(this.#Delta, before, this.#inherit(before, change));
    this.#content = before.compose(change);
    if (!isTyping(change)) queueMicrotask(() => this.#mend());
    return ending.compose(change);
  }

  #restore(shown) {
    // Making a code block sweeps out embeds, which the user did not ask for.
    const formatsOnly = shown.ops.some((op) => op.retain && op.attributes?.["code-block"]) && !shown.ops.some((op) => op.insert);
    const change = new this.#Delta();
    for (const op of shown.ops) {
      const real = withAttributes(op, (key) => key !== "code-token");
      if (["plain", "true"].includes(real.attributes?.["code-block"])) real.attributes["code-block"] = true;
      if (op.insert?.[PLACEHOLDER]) real.insert = op.insert[PLACEHOLDER];
      change.push(op.delete && formatsOnly ? { retain: op.delete } : real);
    }
    return change;
  }

  // Gives new text the hidden attributes of what surrounds it, such as a comment.
  #inherit(before, change) {
    const hiddenAt = (at) => withAttributes(before.slice(at, at + 1).ops[0] ?? {}, (key) => !this.#knows(key)).attributes ?? {};
    const text = plainText(before);
    const result = new this.#Delta();
    let at = 0;
    for (const op of change.ops) {
      let hidden = {};
      if (op.insert === "\n") {
        hidden = hiddenAt(text.indexOf("\n", at));
        SINGLE_LINE_KEYS.forEach((key) => delete hidden[key]);
      } else if (isText(op) && !op.insert.includes("\n") && at > 0 && text[at] !== "\n") {
        const right = hiddenAt(at);
        const shared = ([key, value]) => JSON.stringify(right[key]) === JSON.stringify(value);
        hidden = Object.fromEntries(Object.entries(hiddenAt(at - 1)).filter(shared));
      }
      if (LINE_TYPES.some((key) => op.attributes?.[key])) {
        // A line has one type. Quill cannot clear one that it does not know, or has yet to hear of.
        LINE_TYPES.forEach((key) => (op.retain ? (hidden[key] = null) : delete hidden[key]));
      }
      result.push(withAttributes({ ...op, attributes: { ...hidden, ...op.attributes } }, () => true));
      at += op.retain ?? op.delete ?? 0;
    }
    return result;
  }
}

const LINE_TYPES = ["header", "list", "blockquote", "code-block", "table", "thematic-break", "html-block", "front-matter"];

// When a line is split, these hidden attributes do not go to both halves.
const SINGLE_LINE_KEYS = ["thematic-break", "restart", "code-empty"];

const isText = (op) => typeof op.insert === "string";

// Quill takes plain words as they come, which spares most keystrokes a pass over the document.
const isTyping = (change) => change.ops.every((op) => !op.attributes && (op.retain || (isText(op) && !/[\n\r\uFEFF\uFFFD]/.test(op.insert))));

const plainText = (content, embed = "\uFFFC") => content.ops.map((op) => (isText(op) ? op.insert : embed)).join("");

// Returns a copy of op with only some of its attributes.
function withAttributes({ attributes = {}, ...op }, keep) {
  const kept = Object.entries(attributes).filter(([key]) => keep(key));
  return kept.length > 0 ? { ...op, attributes: Object.fromEntries(kept) } : op;
}

// Quill finds changes by comparing UTF-16 units, so one that swaps two emoji may
// keep half of the first. This returns a change that cuts no character.
function wholeCharacters(Delta, before, change) {
  const text = plainText(before);
  const cuts = (at) => at > 0 && text.codePointAt(at - 1) > 0xffff;
  let end = 0;
  const sound = change.ops.map((op) => !cuts((end += op.retain ?? op.delete ?? 0)) && (!isText(op) || op.insert.isWellFormed()));
  if (sound.every(Boolean)) return change;

  let start = change.ops[0].attributes ? 0 : (change.ops[0].retain ?? 0);
  if (cuts(start)) start--;
  if (cuts(end)) end++;
  const replacement = before.compose(change).slice(start, end + change.changeLength());
  const mended = plainText(replacement).toWellFormed();
  const whole = new Delta().retain(start);
  let from = 0;
  let to = 0;
  for (const op of replacement.ops) {
    // A pair that straddles two ops goes with the first.
    to += isText(op) ? op.insert.length : 1;
    const until = mended.codePointAt(to - 1) > 0xffff ? to + 1 : to;
    whole.insert(isText(op) ? mended.slice(from, until) : op.insert, op.attributes);
    from = until;
  }
  return whole.delete(end - start);
}

// The placeholder carries the real embed, so cut, paste and undo keep it.
function registerPlaceholder(Quill) {
  if (Quill.imports[`formats/${PLACEHOLDER}`]) return;
  class Placeholder extends Quill.import("blots/embed") {
    static blotName = PLACEHOLDER;
    static className = PLACEHOLDER;
    static tagName = "span";

    static create(embed) {
      const node = super.create();
      node.dataset.embed = node.title = JSON.stringify(embed);
      node.textContent = `[${Object.keys(embed)[0]}]`;
      return node;
    }

    static value(node) {
      return JSON.parse(node.dataset.embed);
    }
  }
  Quill.register(Placeholder);
}
