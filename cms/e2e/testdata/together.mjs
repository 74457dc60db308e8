// Two people edit at once with keyboard and clipboard, one loses the network,
// and a save arrives meanwhile.

import assert from "node:assert/strict";
import { agreement, eventually, finish, get, openEditor, put, reaches, select } from "./harness.mjs";

const comment = { "comment:a": "sure?" };
const poll = { insert: { poll: { id: 7 } } };
await put("fair", "application/json", JSON.stringify([
  { insert: "Fair" }, { insert: "\n", attributes: { header: 1 } },
  { insert: "Opens at 9.\nEntry is " }, { insert: "quite free", attributes: comment },
  { insert: ". Vote: " }, poll, { insert: "\nOld\rmac 😀\nBring boots.\n" },
]));
const [a, b] = await Promise.all([openEditor("fair", "editor"), openEditor("fair", "reviewer")]);

async function paste(tab, text) {
  await tab.evaluate((text) => navigator.clipboard.writeText(text), text);
  await tab.keyboard.press("Control+v");
}

await Promise.all([
  (async () => {
    await select(a, "Fair", 4);
    await a.keyboard.type(" day\nAll welcome ", { delay: 5 });
    await paste(a, "🎉👩‍👩‍👧");
    await select(a, "Opens");
    await a.keyboard.press("Control+b");
  })(),
  (async () => {
    await select(b, "quite free", 6);
    await b.keyboard.type("truly ", { delay: 5 });
    await select(b, "boots.", 6);
    await b.keyboard.type("\nAnd a hat", { delay: 5 });
    await select(b, "😀");
    await b.keyboard.insertText("😃"); // the two share their first UTF-16 unit
  })(),
]);
await agreement("fair", a, b);
await a.locator(".descant-cursor", { hasText: "reviewer" }).waitFor();

// The server commits an edit whose ack is lost, and then the line goes down.
const stale = await get("fair", "text/markdown");
await select(b, "a hat", 5);
b.line.set("mute");
await b.keyboard.type("!");
await eventually(async () => assert.match((await get("fair", "text/plain")).body, /hat!/));
b.line.set("down");
await reaches(b, "offline");
await b.keyboard.type(" Offline ");
await paste(b, "🍎");
await select(b, "boots");
await b.keyboard.press("Control+i");
await select(a, "Bring", 5);
await a.keyboard.type(" dry");
await put(`fair?base=${stale.version}`, "text/markdown", stale.body.replace("at 9", "at 10"));
await a.getByText("at 10").waitFor();
b.line.set("up");

assert.deepEqual(await agreement("fair", a, b), [
  { insert: "Fair day" }, { insert: "\n", attributes: { header: 1 } },
  { insert: "All welcome 🎉👩‍👩‍👧\n" }, { insert: "Opens", attributes: { bold: true } },
  { insert: " at 10.\nEntry is " }, { insert: "quite truly free", attributes: comment },
  { insert: ". Vote: " }, poll, { insert: "\nOld\rmac 😃\nBring dry " },
  { insert: "boots", attributes: { italic: true } }, { insert: ".\nAnd a hat! Offline 🍎\n" },
]);

// Neither a code block nor an undone deletion loses what Quill cannot show.
const before = await agreement("fair", a);
await select(a, "Vote", 0);
await a.locator("button.ql-code-block").click();
await agreement("fair", a, b);
await a.locator("button.ql-code-block").click();
assert.deepEqual(await agreement("fair", a, b), before);
await a.evaluate(() => quill.history.cutoff());
await select(a, "\uFFFC");
await a.keyboard.press("Backspace");
await a.keyboard.press("Control+z");
assert.deepEqual(await agreement("fair", a, b), before);

await finish();
