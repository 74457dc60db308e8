import { LoroDoc } from "loro-crdt";

// Looking up the text on every edit would cross into WebAssembly twice.
const open = (doc) => ({ doc, text: doc.getText("text") });

const snapshot = {
  name: "snapshot",
  utf16: true,
  create(id) {
    const doc = new LoroDoc();
    doc.setPeerId(id);
    const [grows, stays] = [{ expand: "after" }, { expand: "none" }];
    doc.configTextStyle({ bold: grows, italic: grows, link: stays, comment: stays });
    return open(doc);
  },
  free: (d) => (d.text.free(), d.doc.free()),
  insert: (d, at, text) => d.text.insert(at, text),
  delete: (d, at, n) => d.text.delete(at, n),
  mark: (d, start, end, key, value) =>
    value === null ? d.text.unmark({ start, end }, key) : d.text.mark({ start, end }, key, value),
  batch: (d, edit) => (edit(), d.doc.commit()),
  update(d, edit) {
    const from = d.doc.oplogVersion();
    edit();
    const update = d.doc.export({ mode: "update", from });
    from.free();
    return update;
  },
  apply: (d, update) => d.doc.import(update),
  save: (d) => d.doc.export({ mode: "snapshot" }),
  load: (file) => open(LoroDoc.fromSnapshot(file)),
  text: (d) => d.text.toString(),
  spans: (d) => d.text.toDelta(),
};

// A file of updates has no copy of the state: it can be smaller, and opens slower.
const updates = {
  ...snapshot,
  name: "updates",
  serves: (row) => ["write", "size", "apply", "marks-size"].includes(row),
  save: (d) => d.doc.export({ mode: "update" }),
  load(file) {
    const doc = new LoroDoc();
    doc.import(file);
    return open(doc);
  },
};

// A subscription hands over each commit's update, with no version to pass.
const subscribed = {
  ...snapshot,
  name: "subscription",
  serves: (row) => ["keys", "keys-size", "sync"].includes(row),
  create(id) {
    const d = snapshot.create(id);
    d.stop = d.doc.subscribeLocalUpdates((update) => (d.update = update));
    return d;
  },
  free: (d) => (d.stop?.(), snapshot.free(d)),
  update: (d, edit) => (snapshot.batch(d, edit), d.update),
};

const batched = {
  ...subscribed,
  name: "importBatch",
  serves: (row) => row === "sync",
  applyAll: (d, updates) => d.doc.importBatch(updates),
};

// A snapshot is no update, so it does not compete in applying one.
export const ways = [{ ...snapshot, serves: (row) => row !== "apply" }, updates, subscribed, batched];
