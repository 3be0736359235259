// The scenario editor: labels that follow the hypotheses' names, notes beside fields, and a guard on unsaved work.
"use strict";

const editor = document.getElementById("editor");
let unsaved = "unsaved" in editor.dataset;

editor.addEventListener("input", ({ target }) => {
  unsaved = true;
  document.querySelector("[data-until-edited]")?.remove();
  const [, position] = target.name.match(/^hypotheses\.(\d)\.label$/) ?? [];
  const named = `[data-name-of="${position}"], [name="ask.under"] [value="${position}"]`;
  for (const name of editor.querySelectorAll(named)) name.textContent = target.value || forms.phrase("hypothesis", { number: Number(position) + 1 });
  for (const phrase of editor.querySelectorAll("[data-phrase]")) {
    if (phrase.dataset.phrase === target.name) phrase.textContent = target.value || phrase.dataset.example;
  }
});

// The examples are in the story's language, and only the server has them.
editor.elements.language.addEventListener("change", () => {
  editor.setAttribute("action", `${location.pathname}#id_language`);
  editor.requestSubmit();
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

// Notes come with the preview, and each goes under its field.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "live") return;
  for (const old of editor.querySelectorAll("[data-beside]")) old.remove();
  for (const note of target.querySelectorAll("[data-beside]")) document.getElementById(note.dataset.beside)?.parentElement.append(note);
});

// A list of fields is not rebuilt under the hands of whoever is typing in it, but once they leave.
let editedSinceSent = false, waitingList = null;
editor.addEventListener("input", () => { editedSinceSent = true; });
editor.addEventListener("htmx:beforeSend", () => { editedSinceSent = false; });
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  if (!detail.target.matches("#figures, #events")) return;
  const isInUse = detail.target.contains(document.activeElement);
  if (isInUse) waitingList = detail.target;
  detail.shouldSwap = !isInUse && !editedSinceSent;
});
editor.addEventListener("focusout", ({ relatedTarget }) => {
  if (!waitingList || waitingList.contains(relatedTarget)) return;
  waitingList = null;
  htmx.trigger(editor, "list-left");
});
