// Two editors make seeded random edits to a document with every kind of line,
// on lines that come and go. No edit may be refused, and they must agree.

import { agreement, finish, openEditor, put } from "./harness.mjs";

await put("mix", "text/markdown", `---
title: Mix
---

# Head 🍎

A *soft*
break, a note[^1], <kbd>raw</kbd> and ![a cat](data:image/png;base64,AAAA).

3. one
   - [x] two

> quoted 😀😃

***

\`\`\`go
code
\`\`\`

| a | b |
|---|--:|
| 1 | 2 |

[^1]: The note.
`);
const tabs = await Promise.all([openEditor("mix", "editor"), openEditor("mix", "reviewer")]);

async function edit(seed) {
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const pick = (...choices) => choices[below(choices.length)];
  for (let i = 0; i < 25; i++) {
    const whole = (at) => (/^[\uDC00-\uDFFF]/.test(quill.getText(at, 1)) ? at + 1 : at);
    const from = whole(below(quill.getLength()));
    const length = whole(Math.min(from + 1 + below(4), quill.getLength() - 1)) - from;
    pick(
      () => quill.insertText(from, pick("x", "two words", "😄"), "user"),
      () => quill.insertText(from, "\n", "user"),
      () => quill.deleteText(from, length, "user"),
      () => quill.formatText(from, length, ...pick(["bold", true], ["bold", false], ["link", "/a"], ["code", true]), "user"),
      () => quill.formatLine(from, 0, ...pick(["header", 2], ["list", "bullet"], ["code-block", true], ["code-block", false]), "user"),
    )();
    await new Promise((resolve) => setTimeout(resolve, below(6)));
  }
}

const first = Number(process.env.SEED ?? 1);
for (let round = first; round < first + 6; round++) {
  tabs[1].line.set(round % 3 === 2 ? "down" : "up");
  await Promise.all(tabs.map((tab, i) => tab.evaluate(edit, 7919 * round + i)));
  tabs[1].line.set("up");
  if (round % 2 === 0) await agreement("mix", ...tabs);
}
await finish();
