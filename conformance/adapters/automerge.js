// Automerge: a string with marks, and a map. Automerge models lines and embeds as
// block markers, not as Quill does, and has no Deltas, so those are unsupported.
import * as Automerge from "@automerge/automerge";
import { Unsupported, lineKeys, ruleOf, serve, versionOf } from "./protocol.js";

// Replicas must share the change that creates the string, or each would edit its own.
const schema = Automerge.save(Automerge.from({ text: "", fields: {} }));
const path = ["text"];

function open(id, rules, file) {
  let doc = Automerge.load(file ?? schema, { actor: id.toString(16).padStart(16, "0"), allowMissingChanges: true });

  const change = (edit) => (doc = Automerge.change(doc, edit));
  const take = (bytes) => (doc = Automerge.loadIncremental(doc, bytes));
  const splice = ({ at, count, text = "" }) => change((draft) => Automerge.splice(draft, path, at, count, text));

  function range({ from, to, key }, swap = {}) {
    if (lineKeys.includes(key)) throw new Unsupported("no attributes on newlines");
    const rule = ruleOf(key, rules);
    return { start: from, end: to, expand: swap[rule] ?? rule };
  }

  return {
    insert: splice,
    delete: splice,
    replace: splice,
    mark(edit) {
      if (typeof edit.value === "object") throw new Unsupported("no marks with structured values");
      change((draft) => Automerge.mark(draft, path, range(edit), edit.key, edit.value));
    },
    // As in Peritext, the removal of a mark that does not grow must itself grow.
    unmark: (edit) => change((draft) => Automerge.unmark(draft, path, range(edit, { none: "both", both: "none" }), edit.key)),
    field: ({ key, value }) =>
      change(({ fields }) => {
        if (value === null) delete fields[key];
        else fields[key] = value;
      }),

    text: () => doc.text,
    record(edit) {
      const heads = Automerge.getHeads(doc);
      edit();
      return Automerge.saveSince(doc, heads);
    },
    apply: take,
    merge: take,
    read: () => ({
      content: Automerge.spans(doc, path).map(({ value, marks }) => ({ insert: value, attributes: marks })),
      fields: doc.fields,
    }),
    save: () => Automerge.save(doc),
    close: () => Automerge.free(doc),
  };
}

await serve(`Automerge ${versionOf("@automerge/automerge")}`, open);
