import { connect } from "/client/live.js";

const editor = document.getElementById("editor");
const status = document.getElementById("status");
const toolbar = [
  [{ header: [1, 2, 3, false] }],
  ["bold", "italic", "underline", "strike", "code", "link"],
  [{ list: "bullet" }, { list: "ordered" }, "blockquote", "code-block"],
  ["clean"],
];
const labels = { saved: "Saved", saving: "Saving…", offline: "Offline: keep typing, it will be sent" };

connect(new Quill(editor, { theme: "snow", modules: { toolbar, table: true } }), editor.dataset.url, {
  onStatus(state, problem) {
    status.dataset.state = state;
    status.textContent = labels[state] ?? `Stopped: ${problem.detail}. Copy any unsaved text before you reload.`;
  },
});
