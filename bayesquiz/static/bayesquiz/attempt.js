// Comforts for the problem page. Everything it does for a student also works without it.
"use strict";

const trouble = document.getElementById("trouble");

// However the student came here, a reload returns to this problem.
history.replaceState(null, "", document.querySelector("[data-address]").dataset.address + location.hash);

// Signing in on another tab changes the token, so take it from the cookie at the last moment.
function currentToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
}
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (currentToken()) detail.parameters.csrfmiddlewaretoken = currentToken();
});
document.addEventListener("submit", ({ target }) => {
  if (currentToken()) target.elements.csrfmiddlewaretoken.value = currentToken();
}, true);

function offerSignIn(place, href) {
  if (!href || !place) return null;
  place.append(" ");
  return place.appendChild(Object.assign(document.createElement("a"), { href, textContent: "Sign in and carry on" }));
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const { xhr } = detail;
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const cause = explained ? xhr.responseText : "The server could not be reached. Check your connection and try again.";
  trouble.textContent = xhr.status === 200 ? "" : `${cause} What you typed is still on this page.`;
  offerSignIn(trouble, xhr.getResponseHeader("X-Sign-In"))?.focus();
});
trouble.addEventListener("click", () => { trouble.textContent = ""; });

// The server names the part of the page that needs the student next.
document.addEventListener("attend", ({ detail }) => {
  const part = document.getElementById(detail.id);
  if (!part) return;
  (part.querySelector("input[type=text], input:checked") ?? part).focus({ preventScroll: true });
  const feedback = detail.id === "your-answer" && document.querySelector("#results .feedback");
  (feedback || part).scrollIntoView({ block: ["solution", "example"].includes(detail.id) ? "start" : "nearest" });
});

// A reply can move another button under the second half of a double click.
let lastClick = { timeStamp: -Infinity };
document.addEventListener("click", (click) => {
  if (!click.detail || !click.target.closest("button")) return; // from the keyboard, or harmless
  const sameSpot = Math.hypot(click.clientX - lastClick.clientX, click.clientY - lastClick.clientY) < 12;
  if (sameSpot && click.timeStamp - lastClick.timeStamp < 500 && click.target !== lastClick.target) {
    click.preventDefault();
    click.stopPropagation();
  } else lastClick = click;
}, true);

// Half-typed text outlasts a look at a lesson, or a reload.
const draftKey = (field) => `draft:${location.pathname}:${field.id}`;
for (const field of document.querySelectorAll("[data-reading]")) {
  field.value = sessionStorage.getItem(draftKey(field)) ?? field.value;
}

let typingPause;
document.addEventListener("input", ({ target: field }) => {
  if (!field.dataset.reading) return;
  sessionStorage.setItem(draftKey(field), field.value);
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

// In a timed set, each keystroke is saved, in order, so that the last one is there at the end.
let draftsSent = Promise.resolve();
function saveDraft(field) {
  const typed = field.value;
  const say = (words) => document.getElementById("draft-state")?.replaceChildren(words);
  say("Saving…");
  draftsSent = draftsSent.then(async () => {
    const overtaken = () => field.value !== typed || !field.isConnected || (field.type === "radio" && !field.checked);
    if (overtaken()) return;
    const body = new URLSearchParams({ answer: typed, csrfmiddlewaretoken: currentToken() });
    const { status, headers } = await fetch(field.form.dataset.drafts, { method: "POST", body, keepalive: true, headers: { "HX-Request": "true" } })
      .catch(() => ({ status: 0 }));
    if (overtaken()) return;
    const signIn = headers?.get("X-Sign-In");
    const cause = signIn ? "You are not signed in." : status === 503 ? "The site cannot save just now, and is being asked again." : "Check your connection.";
    say(status === 204 ? "Draft saved." : `This draft is NOT saved. ${cause}`);
    offerSignIn(document.getElementById("draft-state"), signIn);
    if (status === 0 || status >= 500) setTimeout(() => overtaken() || saveDraft(field), 2000);
  });
}
document.addEventListener("input", ({ target }) => target.form?.dataset.drafts && saveDraft(target));
for (const field of document.querySelectorAll("[data-drafts] [data-reading]")) {
  if (field.value !== field.defaultValue) saveDraft(field); // restored above, and new to the server
}

// Phones keep these symbols a page or two away from the digits.
const SYMBOLS = { "/": "slash", "%": "per cent", "×": "times", "+": "plus", "(": "open bracket", ")": "close bracket" };
function addSymbolKeys() {
  if (!matchMedia("(pointer: coarse)").matches) return;
  for (const entry of document.querySelectorAll(".entry:not(:has(+ .keys))")) {
    const keys = Object.assign(document.createElement("div"), { className: "keys" });
    for (const [symbol, name] of Object.entries(SYMBOLS)) {
      const key = Object.assign(document.createElement("button"), { type: "button", textContent: symbol, ariaLabel: `Type ${name}` });
      key.addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the keyboard up
      key.addEventListener("click", () => {
        const field = entry.querySelector("input");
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
