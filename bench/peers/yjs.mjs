import * as Y from "yjs";

const v1 = { event: "update", encode: Y.encodeStateAsUpdate, apply: Y.applyUpdate };
const v2 = { event: "updateV2", encode: Y.encodeStateAsUpdateV2, apply: Y.applyUpdateV2 };

// Yjs has no expand rules: typed text takes all the formatting on its left.
function way(name, { format, gc, oneTransaction, serves }) {
  function create() {
    const doc = new Y.Doc({ gc });
    return { doc, text: doc.getText("text") };
  }
  return {
    name,
    serves,
    utf16: true,
    create(id) {
      const d = create();
      d.doc.clientID = id;
      return d;
    },
    free: (d) => d.doc.destroy(),
    insert: (d, at, text) => d.text.insert(at, text),
    delete: (d, at, n) => d.text.delete(at, n),
    mark: (d, from, to, key, value) => d.text.format(from, to - from, { [key]: value }),
    batch: (d, edit) => (oneTransaction ? d.doc.transact(edit) : edit()),
    update(d, edit) {
      // Listening only now spares Yjs encoding the updates that it receives.
      let update;
      d.doc.once(format.event, (bytes) => (update = bytes));
      d.doc.transact(edit);
      return update;
    },
    apply: (d, update) => format.apply(d.doc, update),
    save: (d) => format.encode(d.doc),
    load(file) {
      const d = create();
      format.apply(d.doc, file);
      return d;
    },
    text: (d) => d.text.toString(),
    spans: (d) => d.text.toDelta(),
  };
}

const fastest = (row) => row !== "size" && !row.startsWith("marks");
const plain = way("V1", { format: v1, gc: true, serves: fastest });
const batched = way("V2, one transaction", { format: v2, gc: true, oneTransaction: true, serves: fastest });

// Only with garbage collection off does a file hold the full history. Marks
// take so long to replay that this document serves all their rows, but it is
// opened from a collected copy.
const whole = way("V2, no GC", { format: v2, gc: false, serves: (row) => !fastest(row) });
whole.lighten = (file) => ({ way: plain, file: plain.save(batched.load(file)) });

export const ways = [plain, batched, whole];
