// Sliders, and results that follow them, for the lessons, the calculator and the lab.
"use strict";

for (const button of document.querySelectorAll("[data-without-script]")) button.remove();

// The page says how its language writes 0.5%.
const [, DECIMAL_MARK, PERCENT_SIGN] = forms.phrase("half-percent").match(/0(.)5(.*)/);
const written = (number) => String(number).replace(".", DECIMAL_MARK);

// A slider only writes into its text field. The server reads the text, exactly.
function sliderPlace(text) {
  const [, numerator, percent, denominator] = text.replace(",", ".").match(/^\s*([\d.]+)\s*(%?)\s*(?:\/\s*([\d.]+))?\s*$/) ?? [];
  return (percent ? numerator : (100 * numerator) / (denominator ?? 1));
}
const WHOLE_PERCENTS = Array.from({ length: 99 }, (_, n) => n + 1);
const FINE_AT_THE_ENDS = [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, ...WHOLE_PERCENTS, 99.5, 99.8, 99.9, 99.95, 99.99, 100];
for (const field of document.querySelectorAll("[data-figure=probability], [data-figure=percent]")) {
  const plain = field.dataset.figure === "percent";
  const stops = plain ? WHOLE_PERCENTS : FINE_AT_THE_ENDS;
  const slider = Object.assign(document.createElement("input"), {
    type: "range", min: 0, max: stops.length - 1, ariaLabel: forms.phrase("slider", { label: field.labels[0].textContent }),
  });
  const follow = () => {
    const percent = (plain ? field.value : sliderPlace(field.value)) || field.dataset.start || 0;
    slider.value = Math.max(stops.findLastIndex((stop) => stop <= Number(percent) + 1e-9), 0);
    slider.ariaValueText = written(stops[slider.value]) + PERCENT_SIGN;
  };
  field.addEventListener("input", follow);
  slider.addEventListener("input", () => {
    field.value = written(stops[slider.value]) + (plain ? "" : PERCENT_SIGN);
    follow();
  });
  field.after(slider);
  follow();
}

document.addEventListener("input", ({ target }) => {
  const shown = document.getElementById(`${target.id}-shown`);
  if (shown) shown.textContent = written(target.value);
});

// The result follows a slider while it moves, and typing once it pauses. htmx's own throttle
// would drop the last move, and its delay waits for the drag to end.
const SLIDER_PACE = 150, TYPING_PAUSE = 200;
for (const form of document.querySelectorAll("form[hx-trigger=figures-changed]")) {
  let waiting = null;
  form.addEventListener("input", ({ target }) => {
    const sliding = target.type === "range";
    if (sliding && waiting) return;
    clearTimeout(waiting);
    waiting = setTimeout(() => {
      waiting = null;
      form.dispatchEvent(new Event("figures-changed"));
    }, sliding ? SLIDER_PACE : TYPING_PAUSE);
  });
}

let unfolded = new Map();
document.addEventListener("htmx:beforeSwap", () => {
  unfolded = new Map([...document.querySelectorAll("#live details")].map((part) => [part.id, part.open]));
});
document.addEventListener("htmx:afterSwap", ({ detail }) => {
  for (const part of document.querySelectorAll("#live details")) part.open = unfolded.get(part.id) ?? part.open;
  for (const field of document.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  document.getElementById("announcer").textContent = document.querySelector("#live .finding").textContent;
  if (document.querySelector("[data-shareable]")) history.replaceState(null, "", detail.xhr.responseURL);
});
