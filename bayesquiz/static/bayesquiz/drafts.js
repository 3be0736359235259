// Keeps what is typed or chosen on the problem page: in the browser, for reloads and other tabs,
// and in a timed set on the server too. Wherever two versions meet, the one typed later wins.
"use strict";

(() => {
  const { address, typedAt } = document.querySelector("[data-address]").dataset;
  const kept = forms.storage("localStorage");
  const KEY = "drafts";
  const KEPT_MILLISECONDS = 24 * 3600 * 1000;
  const RETRY_MILLISECONDS = 2000;
  const BETWEEN_SAVES_MILLISECONDS = 5000;
  const LAST_CALL_MILLISECONDS = 1000;
  const ANSWER = "answer";

  // Times are the server's, so that devices agree. Each reply shows how far its clock has got at least.
  const drawnAt = () => Date.parse(document.querySelector("[data-drawn-at]").dataset.drawnAt) + 1;
  const sinceReceived = performance.now() - (performance.getEntriesByType("navigation")[0]?.responseStart ?? 0);
  let ahead = drawnAt() - (Date.now() - sinceReceived);
  const now = () => Date.now() + ahead;
  const closesAt = drawnAt() + 1000 * (document.querySelector("[data-seconds]")?.dataset.seconds ?? 0);

  // A draft is one text: the answer itself or, for a form with boxes, their fields as a query.
  // The answer's draft has its working beside it, whichever of its two forms was typed in.
  const workingField = () => document.getElementById("working");
  const workingOf = (step) => (step === ANSWER && workingField()?.value) || "";
  const BOX = "cell-";
  const answerHasBoxes = Boolean(document.querySelector(`[name^="${BOX}"]`));
  const hasBoxes = (step) => step === ANSWER && answerHasBoxes;
  function fieldsIn({ step, text, working }) {
    const fields = new URLSearchParams(hasBoxes(step) ? text : { answer: text });
    if (working) fields.set("working", working);
    return fields;
  }
  function textOf(step, fields) {
    if (!hasBoxes(step)) return fields.get("answer");
    return String(new URLSearchParams([...fields].filter(([name]) => name.startsWith(BOX)).sort()));
  }

  // The last hint step asks for the answer itself, so two forms can stand for one step.
  function show(step, fields) {
    for (const field of document.querySelectorAll(`[data-step="${step}"] :is([name=answer], [name=working], [name^="${BOX}"])`)) {
      const text = fields.get(field.name) ?? "";
      if (field.type === "radio") field.checked = field.value === text;
      else if (field.value !== text) {
        field.value = text;
        unmark(field);
        if (text && field === workingField()) field.closest("details").open = true;
      }
    }
  }
  const unmark = (field) => document.getElementById(`${field.id}-verdict`)?.replaceChildren();

  const onPage = new Map(); // by step, the newest draft that this tab knows of
  const stored = () => (kept.get(KEY) ?? []).filter(({ at }) => now() - at < KEPT_MILLISECONDS);
  const storedForOthers = (step) => stored().filter((draft) => draft.address !== address || draft.step !== step);

  function note(step, text, pause) {
    const draft = { address, step, text, working: workingOf(step), at: Math.round(Math.max(now(), (onPage.get(step)?.at ?? 0) + 1)) };
    kept.set(KEY, [...storedForOthers(step), draft]);
    adopt(draft, pause);
  }

  function adopt(draft, pause = 0) {
    onPage.set(draft.step, draft);
    show(draft.step, fieldsIn(draft));
    if (draft.step === ANSWER) save(draft, pause);
  }

  function adoptNewer(pause) {
    for (const draft of stored()) {
      if (draft.address === address && draft.at > (onPage.get(draft.step)?.at ?? 0)) adopt(draft, pause);
    }
  }

  function report(words, signIn) {
    for (const state of document.querySelectorAll("[data-draft-state]")) {
      if (state.firstChild?.textContent === words) continue; // a link is not replaced under the finger
      state.replaceChildren(words);
      if (signIn) state.append(" ", forms.signInLink(signIn));
    }
  }

  // One request at a time, and only ever for the newest text.
  let queue = Promise.resolve();
  let waiting = null;
  let held = null; // the timer, while `waiting` has yet to join the queue
  let sentAt = 0;
  function save(draft, pause) {
    if (!document.querySelector("[data-drafts]")) return;
    waiting = draft;
    report(forms.phrase("saving"));
    enqueue(pause);
  }
  function enqueue(pause) {
    clearTimeout(held);
    held = pause > 0 ? setTimeout(enqueue, pause) : null;
    const draft = waiting;
    if (!held) queue = queue.then(() => send(draft));
  }
  // A whole class's keystrokes would swamp the server. Saves come closer as the end does.
  const untilNextSave = () => sentAt + Math.min(BETWEEN_SAVES_MILLISECONDS, (closesAt - LAST_CALL_MILLISECONDS - sentAt) / 2) - now();
  async function send(draft) {
    const form = document.querySelector("[data-drafts]");
    if (!draft || waiting !== draft || !form) return;
    sentAt = now();
    const body = forms.addToken(new URLSearchParams({
      ...Object.fromEntries(fieldsIn(draft)),
      typed_at: new Date(draft.at).toISOString(), csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value,
    }));
    const request = { method: "POST", body, keepalive: true, headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(10000) };
    const reply = await fetch(form.dataset.drafts, request).catch(() => ({ status: 0 }));
    const { status, headers } = reply;
    const newer = status === 200 && await reply.json().catch(() => null);
    if (waiting !== draft) return;
    if (status === 204 || newer) {
      if (newer) show(ANSWER, new URLSearchParams(newer.fields));
      waiting = null;
      return report(forms.phrase("saved"));
    }
    const signIn = headers?.get("X-Sign-In");
    if (signIn) report(forms.phrase("unsaved-signed-out"), signIn);
    else if (status === 0) report(forms.phrase("unsaved-offline"));
    else if (status >= 500) report(forms.phrase("unsaved-busy"));
    else return report(forms.phrase("unsaved-refused"));
    enqueue(RETRY_MILLISECONDS);
  }

  document.addEventListener("input", ({ target }) => {
    const step = target.form?.dataset.step;
    if (!step) return;
    unmark(target);
    note(step, textOf(step, new FormData(target.form)), target.type === "radio" ? 0 : untilNextSave());
  });

  // Turning to anything else, such as the next part or another language, saves first.
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => held && !target.closest("[data-step]") && enqueue());
  }

  // Neither leaving nor the end of the time may find the last keystrokes in the queue.
  const sendNow = () => send(waiting);
  addEventListener("pagehide", sendNow);
  document.addEventListener("visibilitychange", () => held && sendNow());
  const untilLastCall = closesAt - LAST_CALL_MILLISECONDS - now();
  if (untilLastCall > 0) setTimeout(sendNow, untilLastCall);

  // What has been sent is no longer a draft. What was typed while it was on its way is a newer one.
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful) return;
    ahead = Math.max(ahead, drawnAt() - Date.now());
    const { elt, formData } = detail.requestConfig;
    const draft = onPage.get(elt.dataset.step);
    const sentWorking = (formData.get("working") ?? "").replaceAll("\r\n", "\n");
    if (draft && draft.text === textOf(draft.step, formData) && (draft.working ?? "") === sentWorking) {
      kept.set(KEY, storedForOthers(draft.step));
      if (draft.step === ANSWER) waiting = null;
    } else if (draft?.text !== undefined) note(draft.step, draft.text);
    if (elt.dataset.step === ANSWER && !waiting) report("");
  });

  // The tab that is being typed in saves first. This one follows, in case that one is closed.
  addEventListener("storage", () => adoptNewer(RETRY_MILLISECONDS));
  addEventListener("pageshow", () => adoptNewer());
  onPage.set(ANSWER, { at: Date.parse(typedAt) });
  adoptNewer();
})();
