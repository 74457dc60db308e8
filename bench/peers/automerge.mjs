import * as Automerge from "@automerge/automerge";

// Edits go straight to the WebAssembly document, which is what Automerge.splice
// and Automerge.mark call, less their proxies and their rebuilding of the string.
function open(doc) {
  const handle = Automerge.getBackend(doc);
  return { handle, text: handle.get("_root", "text") };
}

const actor = (id) => id.toString(16).padStart(2, "0");
const textOf = (d) => (d.text ??= d.handle.get("_root", "text") ?? d.handle.putObject("_root", "text", ""));
const expand = (key) => (key === "bold" || key === "italic" ? "after" : "none");

const backend = {
  name: "backend",
  utf16: true,
  create: (id) => open(Automerge.init(actor(id))),
  // Replicas must share the change that makes the text object.
  replicas(n) {
    const origin = Automerge.save(Automerge.from({ text: "" }, actor(0)));
    return Array.from({ length: n }, (_, i) => open(Automerge.load(origin, actor(i + 1))));
  },
  free: (d) => d.handle.free(),
  insert: (d, at, text) => d.handle.splice(textOf(d), at, 0, text),
  delete: (d, at, n) => d.handle.splice(textOf(d), at, n, ""),
  mark(d, start, end, key, value) {
    const range = { start, end, expand: expand(key) };
    if (value === null) d.handle.unmark(textOf(d), range, key);
    else d.handle.mark(textOf(d), range, key, value);
  },
  batch: (d, edit) => (edit(), d.handle.commit()),
  update: (d, edit) => (backend.batch(d, edit), d.handle.getLastLocalChange()),
  apply: (d, update) => d.handle.loadIncremental(update),
  applyAll: (d, updates) => d.handle.applyChanges(updates),
  save: (d) => d.handle.save(),
  load: (file) => open(Automerge.load(file)),
  text: (d) => d.handle.text(textOf(d)),
  spans: (d) => d.handle.spans(textOf(d)),
  toDelta: (spans) => spans.map(({ value, marks }) => ({ insert: value, attributes: marks })),
};

export const ways = [backend];
