// Yjs: a Y.Text and a Y.Map. Yjs has no expand rules and leaves the formatting of
// typed text to the editor, so this adapter passes the attributes that Quill would.
import * as Y from "yjs";
import { Unsupported, charsOf, lineChange, lineKeys, ruleOf, serve, versionOf } from "./protocol.js";

function open(id, rules, file) {
  if (Object.values(rules).some((rule) => rule === "before" || rule === "both")) {
    throw new Unsupported("no marks that grow backwards");
  }
  const doc = new Y.Doc();
  doc.clientID = id;
  const text = doc.getText("text");
  const fields = doc.getMap("fields");
  if (file) Y.applyUpdate(doc, file);

  // Yjs may tidy formatting when an update arrives. That travels with the next edit.
  const unsent = [];
  doc.on("update", (update, _origin, _doc, transaction) => transaction.local && unsent.push(update));

  /** The formatting of text typed between the characters at two positions. */
  function between(left, right) {
    const chars = charsOf(text.toDelta());
    const continues = ([key, value]) =>
      !lineKeys.includes(key) && (ruleOf(key, rules) === "after" || chars[right]?.attributes[key] === value);
    return Object.fromEntries(Object.entries(chars[left]?.attributes ?? {}).filter(continues));
  }

  function format(edit) {
    if (lineKeys.includes(edit.key)) text.applyDelta(lineChange(text.toDelta(), edit));
    else text.format(edit.from, edit.to - edit.from, { [edit.key]: edit.value ?? null });
  }

  return {
    insert: (edit) => text.insert(edit.at, edit.text, between(edit.at - 1, edit.at)),
    delete: ({ at, count }) => text.delete(at, count),
    replace(edit) {
      text.insert(edit.at, edit.text, between(edit.count ? edit.at : edit.at - 1, edit.at));
      text.delete(edit.at + edit.text.length, edit.count);
    },
    mark: format,
    unmark: format,
    embed: ({ at, key, value }) => text.insertEmbed(at, { [key]: value }, between(at - 1, at)),
    delta: ({ change }) => text.applyDelta(change),
    field: ({ key, value }) => (value === null ? fields.delete(key) : fields.set(key, value)),

    text: () => charsOf(text.toDelta()).map((char) => char.text).join(""),
    record(edit) {
      doc.transact(edit);
      return Y.mergeUpdates(unsent.splice(0));
    },
    apply: (update) => Y.applyUpdate(doc, update),
    merge: (other) => Y.applyUpdate(doc, other),
    read: () => ({ content: text.toDelta(), fields: fields.toJSON() }),
    save: () => Y.encodeStateAsUpdate(doc),
    close: () => doc.destroy(),
  };
}

await serve(`Yjs ${versionOf("yjs")}`, open);
