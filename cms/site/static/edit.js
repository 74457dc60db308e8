// Refreshes the preview while one types. The form works without this.

const { body } = document.querySelector("form.editor").elements;
const preview = document.getElementById("preview");
let latest;

body.addEventListener("input", () => {
  clearTimeout(latest);
  const timer = (latest = setTimeout(async () => {
    const response = await fetch("/preview", { method: "POST", body: new URLSearchParams({ body: body.value }) });
    const html = await response.text();
    if (response.ok && timer === latest) preview.innerHTML = html; // the server has sanitised it
  }, 150));
});
