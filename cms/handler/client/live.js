// Live editing for a stock Quill 2. The browser holds no CRDT: it sends one
// Delta at a time and transforms the answer over what was typed since.
//
//   import { connect } from "/cms/client/live.js";
//   connect(quill, "/cms/docs/intro/live", { onStatus: console.log });
//
//   Quill ⇄ View (what Quill can show) ⇄ Session (the protocol) ⇄ server

import { Cursors } from "./cursors.js";
import { Session } from "./session.js";
import { View } from "./view.js";

/**
 * Binds a Quill to a document. onStatus is called with "saved", "saving" or
 * "offline", or with "failed" and the server's problem, after which the editor
 * keeps its text and is read-only. Call close on the result to disconnect.
 */
export function connect(quill, url, { onStatus = () => {} } = {}) {
  const Delta = quill.constructor.import("delta");
  const cursors = new Cursors(quill);
  const view = new View(quill, (change) => {
    cursors.shift(change);
    session.edit(change);
  });
  const session = new Session(Delta, url, {
    selection: () => quill.getSelection(),
    flush: () => view.flush(),
    change(change) {
      view.apply(change);
      cursors.shift(change);
    },
    cursor: (cursor) => cursors.place(cursor),
    leave: (id) => cursors.remove(id),
    status(status, problem) {
      if (status === "saved" && !quill.isEnabled()) quill.enable();
      if (status === "failed") quill.disable();
      if (status === "offline" || status === "failed") cursors.clear();
      onStatus(status, problem);
    },
  });

  const listening = new AbortController();
  const on = (target, type, listener) => target.addEventListener(type, listener, { signal: listening.signal });
  const point = () => session.point();
  quill.disable(); // until the content arrives
  quill.on("selection-change", point);
  // To touch the text under an input method would abort the word being composed.
  on(quill.root, "compositionstart", () => session.pause());
  on(quill.root, "compositionend", () => setTimeout(() => session.resume()));
  on(window, "resize", () => cursors.draw());
  on(quill.root, "scroll", () => cursors.draw());
  on(window, "beforeunload", (event) => {
    if (!session.settled) event.preventDefault();
  });

  return {
    close() {
      listening.abort();
      quill.off("selection-change", point);
      session.close();
      view.close();
      cursors.clear();
    },
  };
}
