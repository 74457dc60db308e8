// What the adapters share: the JSON-lines protocol of docs/conformance.md, and
// the conversions from a case's positions and keys to a JavaScript editor's.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** Thrown for something that the engine does not offer. */
export class Unsupported extends Error {}

/** Returns the installed version of a package. */
export function versionOf(name) {
  return JSON.parse(readFileSync(new URL(`node_modules/${name}/package.json`, import.meta.url))).version;
}

/**
 * Answers requests until standard input ends. `open(id, rules, file)` returns a
 * replica with a method for each kind of edit that it supports, and with `text`,
 * `record`, `apply`, `read`, `save`, `merge` and `close`.
 */
export async function serve(name, open) {
  const replicas = new Map();

  function answer({ call, doc, replica: id, rules = {}, edit, data }) {
    const replica = replicas.get(doc);
    const bytes = data === undefined ? undefined : Buffer.from(data, "base64");
    switch (call) {
      case "hello":
        return { name };
      case "open":
        replicas.set(doc, open(id, rules, bytes));
        return {};
      case "edit":
        if (!replica[edit.op]) throw new Unsupported(`no ${edit.op} edits`);
        return withData(replica.record(() => replica[edit.op](inUnits(edit, replica.text()))));
      case "read":
        return replica.read();
      case "save":
        return withData(replica.save());
      case "apply":
      case "merge":
        replica[call](bytes);
        return {};
      case "close":
        replica.close();
        replicas.delete(doc);
        return {};
      default:
        throw new Unsupported(`no ${call} call`);
    }
  }

  for await (const line of createInterface({ input: process.stdin })) {
    let reply;
    try {
      reply = answer(JSON.parse(line));
    } catch (error) {
      reply = error instanceof Unsupported ? { unsupported: error.message } : { error: String(error) };
    }
    // A lone surrogate is a wrong result to report, not a reason to stop the run.
    console.log(JSON.stringify(reply, (_, value) => (typeof value === "string" ? value.toWellFormed() : value)));
  }
}

function withData(bytes) {
  return { data: Buffer.from(bytes).toString("base64") };
}

/** Turns an edit's code points into the UTF-16 units that all three engines count. */
function inUnits(edit, text) {
  const points = [...text];
  const units = (n) => points.slice(0, n).join("").length;
  const { at = 0, count = 0, from = 0, to = 0 } = edit;
  return { ...edit, at: units(at), count: units(at + count) - units(at), from: units(from), to: units(to) };
}

const lineTypes = ["header", "list", "blockquote", "code-block", "table"];
export const lineKeys = [...lineTypes, "align", "direction", "indent"];
export const fixedKeys = ["link", "code", "comment"];

/** Returns "after", "before", "both" or "none". */
export function ruleOf(key, rules) {
  const family = key.split(":")[0];
  if (Object.hasOwn(rules, key)) return rules[key];
  if (Object.hasOwn(rules, family)) return rules[family];
  return fixedKeys.includes(family) || lineKeys.includes(key) ? "none" : "after";
}

/**
 * Returns the Delta that Quill would send to set or clear a line key on the lines
 * that a range touches. A new type of line clears the old one.
 */
export function lineChange(content, { from, to, key, value = null }) {
  const chars = charsOf(content);
  const change = [];
  let done = 0;
  for (let at = from; at < chars.length; at++) {
    if (chars[at].text !== "\n") continue;
    const replaced = value && lineTypes.includes(key) ? lineTypes.filter((type) => type in chars[at].attributes) : [];
    const attributes = { ...Object.fromEntries(replaced.map((type) => [type, null])), [key]: value };
    if (at > done) change.push({ retain: at - done });
    change.push({ retain: 1, attributes });
    done = at + 1;
    if (done >= to) return change;
  }
  if (done < chars.length) throw new Unsupported("a line with no newline has no attributes");
  return change;
}

/** Returns an entry for each UTF-16 unit of a Delta. */
export function charsOf(content) {
  return content.flatMap(({ insert, attributes = {} }) =>
    (typeof insert === "string" ? insert : "\uFFFC").split("").map((text) => ({ text, attributes })),
  );
}
