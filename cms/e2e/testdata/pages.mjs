// Two people use the Markdown form, and then the history.

import assert from "node:assert/strict";
import { finish, get, openEditor, openTab, picture, select } from "./harness.mjs";

const draft = `# Spring fair

The gates open at 9, and the band plays until dusk.

## Tickets

- Adults: 10 euros
- Children: free

> Bring boots. The lower field is muddy.
`;

async function save(tab, body, message) {
  await tab.getByLabel("Markdown").fill(body);
  await tab.getByLabel("What did you change?").fill(message);
  await Promise.all([tab.waitForEvent("load"), tab.getByRole("button", { name: "Save" }).click()]);
}

const a = await openTab("/", "editor");
await a.getByLabel("Name of a new document").fill("spring-fair");
await a.getByRole("button", { name: "Create" }).click();
await a.getByLabel("Markdown").fill(draft);
await a.locator("#preview h1", { hasText: "Spring fair" }).waitFor();
await save(a, draft, "First draft");

const b = await openTab("/edit/spring-fair", "reviewer");
await save(a, draft.replace("at 9", "at 10").replace("10 euros", "12 euros"), "Open later, charge more");
await save(b, draft.replace("free", "**free**").replace("10 euros", "15 euros").replace("muddy", "wet"), "Raise the price");
assert.deepEqual(await b.getByRole("alert").getByRole("cell").allInnerTexts(), ["10", "12", "15"]);
assert.match(await b.getByLabel("Markdown").inputValue(), /at 10[^]*12 15 euros[^]*\*\*free\*\*/);
await picture(b, "edit");

const live = await Promise.all([openEditor("spring-fair", "editor"), openEditor("spring-fair", "reviewer")]);
await select(live[1], "the band plays");
await live[0].locator(".descant-cursor").waitFor();
await picture(live[0], "live");

await a.getByRole("link", { name: "History" }).click();
await a.getByRole("link", { name: "Raise the price" }).first().click();
await a.getByRole("link", { name: "Open later" }).click();
await a.locator("article del", { hasText: "9" }).waitFor();
await picture(a, "history");
await a.getByRole("link", { name: "First draft" }).click();
await a.locator("article ins", { hasText: "Spring fair" }).waitFor();
await a.getByRole("button", { name: "Restore" }).click();
await live[0].getByText("at 9,").waitFor();
assert.equal((await get("spring-fair", "text/markdown")).body, draft);

await a.getByRole("link", { name: "Descant" }).click();
await a.getByRole("link", { name: "spring-fair" }).waitFor();
await picture(a, "list");
await finish();
