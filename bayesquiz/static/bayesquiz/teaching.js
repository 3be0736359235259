// Small comforts for the teacher's pages.
"use strict";

for (const select of document.querySelectorAll("[data-browser-zone]:not([aria-invalid])")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (!select.querySelector("[selected]") && [...select.options].some((option) => option.value === zone)) select.value = zone;
}
for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}
for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.hidden = false;
  all.addEventListener("change", () => {
    for (const box of all.closest("table").querySelectorAll("[name=member]")) box.checked = all.checked;
  });
}
