// The scenario editor: labels that follow the hypotheses' names, and a guard on unsaved work.
"use strict";

const editor = document.getElementById("editor");
let unsaved = "unsaved" in editor.dataset;

editor.addEventListener("input", ({ target }) => {
  unsaved = true;
  document.querySelector("[data-until-edited]")?.remove();
  const [, position] = target.name.match(/^hypotheses\.(\d)\.label$/) ?? [];
  const named = `[data-name-of="${position}"], [name="ask.under"] [value="${position}"]`;
  for (const name of editor.querySelectorAll(named)) name.textContent = target.value || forms.phrase("hypothesis", { number: Number(position) + 1 });
});
document.addEventListener("submit", () => { unsaved = false; });
addEventListener("beforeunload", (event) => { if (unsaved) event.preventDefault(); });

// A field that is merely still empty is not marked.
function markFault() {
  const field = document.getElementById(document.querySelector("[data-fault]")?.dataset.fault);
  if (field?.value) field.setAttribute("aria-invalid", "true");
}
document.addEventListener("htmx:afterSettle", markFault);
markFault();
