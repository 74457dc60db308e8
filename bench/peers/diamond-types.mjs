import { Doc, OpLog } from "diamond-types-node";

// diamond-types has no marks.
const doc = {
  name: "Doc",
  utf16: false,
  create: (id) => new Doc(`${id}`),
  free: (d) => d.free(),
  insert: (d, at, text) => d.ins(at, text),
  delete: (d, at, n) => d.del(at, n),
  batch: (_, edit) => edit(),
  update(d, edit) {
    const before = d.getLocalVersion();
    edit();
    return d.getPatchSince(before);
  },
  apply: (d, update) => d.mergeBytes(update),
  save: (d) => d.toBytes(),
  load: (file) => Doc.fromBytes(file, "reader"),
  text: (d) => d.get(),
};

// An OpLog only records operations, and works out the text when asked. It
// cannot show an edit as it arrives, so it serves the rows that read just once.
const opLog = {
  ...doc,
  name: "OpLog",
  serves: (row) => ["replay", "read", "apply", "write"].includes(row),
  create: (id) => new OpLog(`${id}`),
  apply: (d, update) => d.addFromBytes(update),
  load: (file) => OpLog.fromBytes(file, "reader"),
  text(d) {
    const branch = d.checkout();
    const text = branch.get();
    branch.free();
    return text;
  },
};

export const ways = [doc, opLog];
