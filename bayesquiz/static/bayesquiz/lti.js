// The pages that an LMS shows in a frame.
"use strict";

document.querySelector("[data-send-at-once]")?.submit();

// Canvas forgets a click after five minutes. Before then, the frame takes up the launch itself.
const WAIT_MS = 2 * 60 * 1000;
const link = document.querySelector("a[data-once]");
const waiting = link && setTimeout(() => {
  try {
    sessionStorage.frameSecret ??= crypto.randomUUID();
  } catch {
    return; // This browser gives frames no storage, so the link stays as it is.
  }
  location.replace(`${link.href}&frame_secret=${sessionStorage.frameSecret}`);
}, WAIT_MS);
const secret = document.querySelector("[name=frame_secret]");
if (secret) secret.value = sessionStorage.frameSecret;

// An LMS may answer each launch only once, so a second click would fail.
document.querySelector("[data-once]")?.addEventListener("click", (event) => {
  clearTimeout(waiting);
  event.target.hidden = true;
  document.querySelector("[data-afterwards]").hidden = false;
});

for (const button of document.querySelectorAll("[data-close-registration]")) {
  button.hidden = false;
  button.addEventListener("click", () => (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*"));
}
