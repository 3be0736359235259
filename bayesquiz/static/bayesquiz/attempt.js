// Comforts for the problem page. Everything it does for a student also works without it.
"use strict";

// However the student came here, a reload returns to this problem.
history.replaceState(null, "", document.querySelector("[data-address]").dataset.address + location.hash);

// The server names the part of the page that needs the student next.
document.addEventListener("attend", ({ detail }) => {
  const part = document.getElementById(detail.id);
  if (!part) return;
  const toMend = part.querySelector(".cell:has(.mark:not(.correct, .partial)) input");
  (toMend ?? part.querySelector("input[type=text], input:checked, textarea") ?? part).focus({ preventScroll: true });
  const feedback = detail.id === "your-answer" && document.querySelector("#results .feedback");
  (feedback || part).scrollIntoView({ block: ["solution", "example"].includes(detail.id) ? "start" : "nearest" });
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
    const query = new URLSearchParams({ answer: text.slice(0, 300) });
    const said = await fetch(`${field.dataset.reading}?${query}`)
      .then((response) => (response.ok ? response.text() : ""), () => "");
    const line = document.getElementById(`${field.id}-reading`);
    if (line && field.value === text) line.textContent = said;
  }, 300);
});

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
        field.setRangeText(symbol, field.selectionStart, field.selectionEnd, "end");
        field.focus();
        field.dispatchEvent(new Event("input", { bubbles: true }));
      });
      keys.append(key);
    }
    entry.after(keys);
  }
}
addSymbolKeys();
document.addEventListener("htmx:afterSwap", addSymbolKeys);
