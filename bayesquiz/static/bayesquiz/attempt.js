// Comforts for the problem page. Everything it does for a student also works without it.
"use strict";

// However the student came here, a reload returns to this problem.
history.replaceState(null, "", document.querySelector("[data-address]").dataset.address + location.hash);

// Without scripts the steps' fields belong to the answer's form, so that a new page loses nothing.
// Here the page stays, so each goes back to its own form, where Enter checks that step.
for (const control of document.querySelectorAll("[data-joined]")) {
  control.removeAttribute("form");
  if (control.matches("button")) Object.assign(control, { name: "", formNoValidate: false });
  else Object.assign(control, { name: "answer", required: true });
}
for (const field of document.querySelectorAll("#step-answer input[name=answer]")) {
  const { value } = document.getElementById("your-answer")?.elements.answer ?? field;
  if (field.type === "radio") field.checked = field.value === value;
  else field.value = value;
}

// The server names the part of the page that needs the student next.
document.addEventListener("attend", ({ detail }) => {
  const part = document.getElementById(detail.id);
  if (!part) return;
  const handedBack = detail.id === "your-answer" && document.querySelector("#results > .bare") && document.getElementById("working");
  if (handedBack) handedBack.closest("details").open = true;
  const toMend = handedBack || part.querySelector(".cell:has(.mark:not(.correct, .partial)) input");
  (toMend ?? part.querySelector("input[type=text], input:checked, textarea#answer") ?? part).focus({ preventScroll: true });
  const feedback = detail.id === "your-answer" && document.querySelector("#results .feedback");
  (feedback || part).scrollIntoView({ block: ["solution", "example"].includes(detail.id) ? "start" : "nearest" });
  // Marked working can be taller than the screen, and the verdict is at its top.
  if (feedback || detail.id === "results") document.querySelector("#results > .feedback > p")?.scrollIntoView({ block: "nearest" });
});

// In a tree or a table, Enter goes on to the next box, and from the last to the button that sends them.
document.addEventListener("keydown", (press) => {
  if (press.key !== "Enter" || !press.target.matches("input.box")) return;
  press.preventDefault();
  const stops = [...press.target.form.querySelectorAll("input.box, button.primary")];
  stops[stops.indexOf(press.target) + 1].focus();
});

let typingPause;
document.addEventListener("input", ({ target: field }) => {
  if (!field.dataset.reading) return;
  clearTimeout(typingPause);
  typingPause = setTimeout(async () => {
    const text = field.value;
    const query = new URLSearchParams({ answer: text.slice(0, 300), language: field.dataset.language });
    const said = await fetch(`${field.dataset.reading}?${query}`)
      .then((response) => (response.ok ? response.text() : ""), () => "");
    const line = document.getElementById(`${field.id}-reading`);
    if (line && field.value === text) line.textContent = said;
  }, 300);
});

function insert(field, text) {
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.focus();
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const keys of document.querySelectorAll(".working-keys")) {
  const field = document.getElementById("working");
  keys.hidden = false;
  field.setSelectionRange(field.value.length, field.value.length);
  keys.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the keyboard up
  keys.addEventListener("click", ({ target }) => {
    const text = target.closest("[data-inserts]")?.dataset.inserts;
    if (!text) return;
    const before = field.value.slice(0, field.selectionStart);
    const runsOn = /[\p{L}\p{N}]$/u.test(before) && /^\p{L}/u.test(text);
    insert(field, runsOn ? ` ${text}` : /(^|\s)$/.test(before) ? text.trimStart() : text);
  });
}

// Phones keep these symbols a page or two away from the digits.
const SYMBOLS = { "/": "slash", "%": "percent", "×": "times", "+": "plus", "(": "open", ")": "close" };
function addSymbolKeys() {
  if (!matchMedia("(pointer: coarse)").matches) return;
  for (const entry of document.querySelectorAll(":is(.entry, form .blanks):not(:has(+ .keys))")) {
    let field = entry.querySelector("input");
    entry.addEventListener("focusin", ({ target }) => { if (target.matches("input")) field = target; });
    const keys = Object.assign(document.createElement("div"), { className: "keys" });
    for (const [symbol, name] of Object.entries(SYMBOLS)) {
      const key = Object.assign(document.createElement("button"), { type: "button", textContent: symbol, ariaLabel: forms.phrase(`type-${name}`) });
      key.addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the keyboard up
      key.addEventListener("click", () => {
        if (!field.isConnected) field = entry.querySelector("input");
        insert(field, symbol);
      });
      keys.append(key);
    }
    entry.after(keys);
  }
}
addSymbolKeys();
document.addEventListener("htmx:afterSwap", addSymbolKeys);
