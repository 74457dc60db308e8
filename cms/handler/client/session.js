// The editor's end of the protocol. What the user sees is always
//
//   content at version ∘ sent ∘ unsent

export class Session {
  #Delta;
  #url;
  #editor;
  #socket;
  #name = crypto.getRandomValues(new Uint32Array(4)).join("-");
  #id; // of our own cursor
  #version = null; // until the content arrives
  #sent = null; // the one edit that awaits its ack
  #unsent = null;
  #online = false;
  #ended = false;
  #failures = 0;
  #pointing = false; // the selection has yet to be sent
  #backlog = null; // the messages held back, while paused

  constructor(Delta, url, editor) {
    this.#Delta = Delta;
    this.#url = new URL(url, location.href);
    this.#url.protocol = this.#url.protocol.replace("http", "ws");
    this.#editor = editor;
    this.#open();
  }

  /** Whether the server has every edit. */
  get settled() {
    return !this.#sent && !this.#unsent;
  }

  edit(change) {
    this.#unsent = this.#unsent?.compose(change) ?? change;
    this.point();
  }

  point() {
    this.#pointing = true;
    // Quill moves the selection just after it reports an edit.
    setTimeout(() => this.#advance());
  }

  pause() {
    this.#backlog ??= [];
  }

  resume() {
    const backlog = this.#backlog ?? [];
    this.#backlog = null;
    backlog.forEach((handle) => handle());
    this.#advance();
  }

  close() {
    this.#ended = true;
    this.#socket.close();
  }

  #open() {
    if (this.#ended) return;
    this.#url.searchParams.set("session", this.#name);
    if (this.#version) this.#url.searchParams.set("since", this.#version);
    const inOrder = (handle) => (event) => (this.#backlog ? this.#backlog.push(() => handle(event)) : handle(event));
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = inOrder((event) => this.#receive(JSON.parse(event.data)));
    this.#socket.onclose = inOrder(() => this.#reconnect());
  }

  #reconnect() {
    this.#online = false;
    if (this.#ended) return;
    this.#editor.status("offline");
    const delay = Math.min(200 * 2 ** this.#failures++, 5000);
    setTimeout(() => this.#open(), delay * (0.5 + Math.random() / 2));
  }

  #receive(message) {
    if (this.#ended) return;
    this.#editor.flush();
    switch (message.type) {
      case "welcome":
        this.#id = message.id;
        this.#pointing = true;
        // The edit may have been committed and only its ack lost. Sent again
        // unchanged, it counts once.
        if (this.#sent) this.#send({ type: "edit", delta: this.#sent.ops });
        return;
      case "ack":
        this.#sent = null;
        this.#catchUp(message);
        break;
      case "change":
        // While an edit is out, its ack will bring this change too.
        if (!this.#sent) this.#catchUp(message);
        this.#showCursors(message);
        break;
      case "leave":
        this.#editor.leave(message.id);
        break;
      case "error":
        if (message.problem.status >= 500) return; // worth another try
        this.close();
        this.#editor.status("failed", message.problem);
        return;
    }
    this.#advance();
  }

  #catchUp({ version, delta }) {
    let change = new this.#Delta(delta ?? []);
    if (this.#unsent) {
      // Our side wins ties: its formatting is the later, and its text carries on what we sent.
      [change, this.#unsent] = [this.#unsent.transform(change, true), change.transform(this.#unsent, false)];
    }
    this.#version = version;
    this.#online = true;
    this.#failures = 0;
    if (change.ops.length > 0) this.#editor.change(change);
  }

  // With an edit out, a cursor may be off by what its ack brings, until it next moves.
  #showCursors({ cursors = [] }) {
    const here = (at) => [this.#sent, this.#unsent].reduce((at, edit) => edit?.transformPosition(at, true) ?? at, at);
    for (const { id, author, index, length } of cursors) {
      if (id !== this.#id) this.#editor.cursor({ id, author, from: here(index), to: here(index + length) });
    }
  }

  // Sends whatever can be sent now.
  #advance() {
    if (!this.#online || this.#ended || this.#backlog) return;
    if (this.#unsent && !this.#sent) {
      [this.#sent, this.#unsent] = [this.#unsent, null];
      this.#send({ type: "edit", delta: this.#sent.ops });
    }
    // Reading the selection can make Quill report an edit.
    const selection = this.#pointing && this.settled && this.#editor.selection();
    if (selection && this.settled) {
      this.#pointing = false;
      this.#send({ type: "cursor", index: selection.index, length: selection.length });
    }
    this.#editor.status(this.settled ? "saved" : "saving");
  }

  #send(message) {
    this.#socket.send(JSON.stringify({ ...message, version: this.#version }));
  }
}
