// Loro: a LoroText and a LoroMap, with each key's rule set by configTextStyle.
import { LoroDoc } from "loro-crdt";
import { Unsupported, fixedKeys, lineChange, lineKeys, ruleOf, serve, versionOf } from "./protocol.js";

function open(id, rules, file) {
  const doc = new LoroDoc();
  doc.setPeerId(id);
  doc.configDefaultTextStyle({ expand: "after" });
  const keys = [...fixedKeys, ...lineKeys, ...Object.keys(rules)];
  doc.configTextStyle(Object.fromEntries(keys.map((key) => [key, { expand: ruleOf(key, rules) }])));
  const text = doc.getText("text");
  const fields = doc.getMap("fields");

  // Loro holds an early update in memory, and tells the caller that it does.
  const pending = [];
  function take(bytes) {
    pending.push(...(doc.import(bytes).pending ?? []));
  }
  if (file) take(file);

  function format(edit) {
    const range = { start: edit.from, end: edit.to };
    if (lineKeys.includes(edit.key)) text.applyDelta(lineChange(text.toDelta(), edit));
    else if (range.start === range.end) throw new Unsupported("no marks on an empty range");
    else if (edit.op === "mark") text.mark(range, edit.key, edit.value);
    else text.unmark(range, edit.key);
  }

  return {
    insert: (edit) => text.insert(edit.at, edit.text),
    delete: ({ at, count }) => text.delete(at, count),
    replace: (edit) => text.splice(edit.at, edit.count, edit.text),
    mark: format,
    unmark: format,
    delta({ change }) {
      if (change.some((op) => typeof op.insert === "object")) throw new Unsupported("no embed edits");
      text.applyDelta(change);
    },
    field: ({ key, value }) => (value === null ? fields.delete(key) : fields.set(key, value)),

    text: () => text.toString(),
    record(edit) {
      const from = doc.oplogVersion();
      edit();
      doc.commit();
      return doc.export({ mode: "update", from });
    },
    apply: take,
    merge: take,
    read: () => ({ content: text.toDelta(), fields: fields.toJSON() }),
    save() {
      const version = doc.oplogVersion();
      if (pending.some(([peer, span]) => (version.get(peer) ?? 0) < span.end)) {
        throw new Unsupported("a snapshot leaves out pending updates");
      }
      return doc.export({ mode: "snapshot" });
    },
    close: () => [text, fields, doc].forEach((handle) => handle.free()),
  };
}

await serve(`Loro ${versionOf("loro-crdt")}`, open);
