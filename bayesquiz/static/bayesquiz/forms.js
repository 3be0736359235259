// What every form needs of the browser. The package `sending` is the server's half.
"use strict";

const forms = (() => {
  // A browser may refuse storage, as in an LMS's frame, and pages must go on working.
  const storage = (kind) => ({
    get(key) { try { return JSON.parse(window[kind].getItem(key)); } catch { return null; } },
    set(key, value) { try { window[kind].setItem(key, JSON.stringify(value)); } catch { /* not kept */ } },
  });
  const thisTab = storage("sessionStorage");

  // Scripts hold no words. The page has them, in its reader's language: see assets.html.
  const phrase = (name, values = {}) => document.querySelector("meta[name=phrases]")
    .getAttribute(`data-phrase-${name}`).replace(/\{(\w+)\}/g, (_, key) => values[key]);

  // Signing in on another tab changes the token, so add the cookie's at the last moment.
  const TOKEN = "csrfmiddlewaretoken";
  function addToken(fields) {
    const current = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
    if (current && fields.has(TOKEN)) fields.append(TOKEN, current);
    return fields;
  }
  document.addEventListener("formdata", ({ formData }) => addToken(formData));
  document.addEventListener("htmx:configRequest", ({ detail }) => addToken(detail.formData));

  // A quick reply can put something else under the second half of a double click, even on a new page.
  const DOUBLE_CLICK = { milliseconds: 500, pixels: 12 };
  document.addEventListener("click", (click) => {
    if (!click.detail) return; // from the keyboard
    const control = click.target.closest("a[href], button:not([type=button])");
    const at = performance.timeOrigin + click.timeStamp; // when it happened, however busy the phone
    const press = { at, x: click.clientX, y: click.clientY, isLink: control?.matches("a") };
    const last = thisTab.get("press");
    const isSecondHalf = last && Math.abs(press.at - last.at) < DOUBLE_CLICK.milliseconds
      && Math.hypot(press.x - last.x, press.y - last.y) < DOUBLE_CLICK.pixels;
    if (isSecondHalf && !(last.isLink && press.isLink)) { // leafing through pages is harmless
      click.preventDefault();
      click.stopPropagation();
    } else thisTab.set("press", control && press);
  }, true);
  document.addEventListener("input", () => thisTab.set("press", null), true);

  function say(words, { signIn, isOver = false } = {}) {
    const bar = document.getElementById("trouble")
      ?? document.querySelector("main").appendChild(Object.assign(document.createElement("div"), { id: "trouble" }));
    bar.setAttribute("role", "alert");
    bar.classList.toggle("over", isOver);
    bar.onclick = hush;
    bar.replaceChildren(words);
    if (signIn) bar.append(" ", signInLink(signIn));
  }
  const hush = () => document.getElementById("trouble")?.replaceChildren();
  const signInLink = (href) => Object.assign(document.createElement("a"), {
    href, target: "_blank", rel: "opener", textContent: phrase("sign-in"),
  });

  for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(failure, ({ detail: { xhr } }) => {
      const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
      const cause = explained ? xhr.responseText : phrase("unreachable");
      say(`${cause} ${phrase("not-updated")}`, { signIn: xhr.getResponseHeader("X-Sign-In") });
    });
  }
  document.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && hush());

  // The tab that was opened to sign in tells the one that is waiting, and gets out of its way.
  document.addEventListener("DOMContentLoaded", () => {
    if (!opener || !document.querySelector("[data-signed-in-again]")) return;
    opener.dispatchEvent(new Event("signed-in"));
    close();
  });
  addEventListener("signed-in", () => {
    const heading = document.querySelector("[data-once-signed-in]");
    if (!heading) return say(phrase("signed-in-again"), { isOver: true });
    for (const part of document.querySelectorAll("[data-until-signed-in]")) part.remove();
    heading.hidden = false;
    const again = document.querySelector("main button");
    again.classList.add("primary");
    again.focus();
  });

  // Switching language draws the page afresh, so what has been entered in it is carried over.
  const entries = () => [...document.querySelectorAll("main :is(input, textarea, select)[name]")]
    .filter(({ type }) => !["hidden", "password", "file"].includes(type));
  const isTicked = ({ type }) => type === "checkbox" || type === "radio";
  const keyOf = (field) => [field.form?.getAttribute("action"), field.id, field.name, isTicked(field) && field.value].join();
  function isChanged(field) {
    if (field.options) return field.selectedIndex !== Math.max(0, [...field.options].findIndex((option) => option.defaultSelected));
    return isTicked(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  }
  document.addEventListener("click", ({ target }) => {
    const form = target.closest("[data-keeps-typing] button")?.parentElement;
    if (!form) return;
    for (const name of ["form", "formaction"]) target.removeAttribute(name);
    form.removeAttribute("target");
    const { place } = form.elements;
    const changed = entries().filter(isChanged).map((field) => [keyOf(field), isTicked(field) ? field.checked : field.value]);
    thisTab.set("switched", { path: place.value.split(/[?#]/)[0], changed });
    place.value = place.value.split("#")[0] + location.hash;
  });
  addEventListener("load", () => {
    const left = thisTab.get("switched");
    if (!left) return;
    thisTab.set("switched", null);
    const changed = new Map(left.path === location.pathname ? left.changed : []);
    for (const field of entries().filter((each) => changed.has(keyOf(each)))) {
      field[isTicked(field) ? "checked" : "value"] = changed.get(keyOf(field));
      field.closest("details")?.setAttribute("open", "");
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
  });

  return { storage, phrase, addToken, signInLink };
})();
