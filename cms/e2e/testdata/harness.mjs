// What the browser scripts share. browser_test.go passes the arguments.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const [root, chromium, modules, screenshots] = process.argv.slice(2);
const playwright = createRequire(import.meta.url)(`${modules}/playwright-core`);
const browser = await playwright.chromium.launch({ executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] });
const complaints = [];

/** Opens a page whose traffic passes a line that can be cut. */
export async function openTab(path, author) {
  const line = await openLine();
  const context = await browser.newContext({ viewport: { width: 1120, height: 700 }, permissions: ["clipboard-read", "clipboard-write"] });
  await context.addCookies([{ name: "descant-author", value: author, url: line.url }]);
  const page = await context.newPage();
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()));
  await page.goto(line.url + path);
  return Object.assign(page, { line });
}

// A line relays to the server. While "mute" it loses the answers, and while "down" everything.
async function openLine() {
  const sockets = new Set();
  let state = "up";
  const relay = net.createServer((near) => {
    if (state === "down") return near.destroy();
    const far = net.connect(new URL(root).port, "127.0.0.1");
    near.pipe(far);
    far.on("data", (data) => state === "up" && near.write(data));
    for (const socket of [near, far]) {
      sockets.add(socket.setNoDelay().on("error", () => {}).on("close", () => [near, far].forEach((end) => end.destroy())));
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${relay.address().port}`,
    set(next) {
      if ((state = next) === "down") sockets.forEach((socket) => socket.destroy());
    },
  };
}

export async function openEditor(id, author) {
  const tab = await openTab(`/live/${id}`, author);
  await reaches(tab, "saved");
  await tab.evaluate(() => void (window.quill = Quill.find(document.getElementById("editor"))));
  return tab;
}

export const reaches = (tab, state) => tab.locator(`#status[data-state="${state}"]`).waitFor();

export const contents = (tab) => tab.evaluate(() => quill.getContents().ops);

/** Selects the given words, or with an offset puts the cursor that far into them. */
export const select = (tab, words, offset) =>
  tab.evaluate(([words, offset]) => {
    const text = quill.getContents().ops.map(({ insert }) => (typeof insert === "string" ? insert : "\uFFFC")).join("");
    quill.setSelection(text.indexOf(words) + (offset ?? 0), offset === undefined ? words.length : 0, "user");
  }, [words, offset]);

export async function get(id, accept) {
  const response = await fetch(`${root}/docs/${id}`, { headers: { accept } });
  return { body: await response.text(), version: JSON.parse(response.headers.get("etag")) };
}

export async function put(path, type, body) {
  const response = await fetch(`${root}/docs/${path}`, { method: "PUT", headers: { "content-type": type }, body });
  assert.ok(response.ok, await response.clone().text());
  return (await response.json()).version;
}

/** Repeats assertions until they hold, and at last lets them fail. */
export async function eventually(assertions) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(50)) {
    if (await assertions().then(() => true, () => false)) return;
  }
  await assertions();
}

/** Waits until the tabs show just what one that is opened now does, and returns the server's content. */
export async function agreement(id, ...tabs) {
  await eventually(async () => {
    for (const tab of tabs) assert.equal(await tab.locator("#status").textContent(), "Saved");
  });
  const fresh = await openEditor(id, "reader");
  await eventually(async () => {
    for (const tab of tabs) assert.deepEqual(await contents(tab), await contents(fresh));
  });
  const stored = JSON.parse((await get(id, "application/json")).body);
  const text = (ops) => ops.map(({ insert }) => (typeof insert === "string" ? insert.replaceAll("\r", "\u240D") : "\uFFFC")).join("");
  assert.equal(text(await contents(fresh)), text(stored).replace(/(?<!\n)$/, "\n"));
  await fresh.close();
  return stored;
}

export async function picture(tab, name) {
  if (screenshots) await tab.screenshot({ path: `${screenshots}/${name}.png` });
}

export async function finish() {
  await browser.close();
  assert.deepEqual(complaints, []);
  process.exit(0);
}
