// The panel in which sources are found and read, beside whatever is being written.

import { csrfToken } from "../controls.js";
import { element } from "../element.js";
import { announce } from "../regions.js";

const content = element("div");
const back = element("button", { type: "button", className: "link", onclick: goBack }, "← Back");
const closing = element("button", { type: "button", className: "small end", onclick: close }, "Close");
const bar = element("nav", { className: "row", ariaLabel: "Panel" }, back, closing);
export const panel = element("aside", { id: "library-panel", ariaLabel: "Evidence" }, bar, content);
// What was shown before, as it was left.
const earlier = [];
let opener = null;
let latest = 0;

export async function open(address, from, request = {}) {
  const mine = ++latest;
  const isInside = panel.contains(from);
  const early = !isInside && new URL(address, location).href.endsWith("/find/") ? startTyping(from) : null;
  panel.ariaBusy = "true";
  try {
    const response = await fetch(address, { ...request, headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() ?? "" } });
    const page = element("template", { innerHTML: await response.text() }).content;
    if (mine !== latest) return;
    show(page.querySelector("#finder, #reader") ?? failure(page), isInside);
  } catch {
    show(failure(), isInside);
  } finally {
    panel.ariaBusy = null;
  }
  if (!isInside) attach(from);
  window.htmx.process(content);
  content.dispatchEvent(new Event("crux:added", { bubbles: true }));
  panel.scrollTop = 0;
  const words = content.querySelector("[data-first]");
  (words ?? content.querySelector("h1"))?.focus({ preventScroll: true });
  if (words && early?.value) {
    words.value = early.value;
    words.dispatchEvent(new Event("input", { bubbles: true }));
  }
  // A quotation that was not found has its differences at the top.
  if (!content.querySelector(".nearest")) content.querySelector("#passage")?.scrollIntoView();
  content.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
}

function attach(from) {
  opener = from;
  if (panel.isConnected) return;
  document.body.append(panel);
  from.scrollIntoView({ block: "nearest" }); // The page has just become narrower.
}

/** A search box stands in at once, or what is typed next would go into the argument. */
function startTyping(from) {
  const words = element("input", { type: "search", name: "q", className: "words", ariaLabel: "Search the library" });
  show(element("form", { className: "sought", action: "" }, words), false);
  attach(from);
  words.focus();
  return words;
}

/** A whole page comes instead when it is refused, or its reader has been signed out. */
function failure(page) {
  const title = page?.querySelector("main h1")?.textContent ?? "That did not reach Crux";
  const words = page?.querySelector("main h1 + p")?.textContent ?? "Nothing that you have written is lost.";
  return element("div", {}, element("h1", { tabIndex: -1 }, title), element("p", { role: "alert" }, words));
}

function show(next, isInside) {
  if (isInside) earlier.push([[...content.childNodes], panel.scrollTop]);
  else earlier.length = 0;
  back.hidden = !earlier.length;
  content.replaceChildren(next);
}

function goBack() {
  const [nodes, top] = earlier.pop();
  content.replaceChildren(...nodes);
  back.hidden = !earlier.length;
  content.querySelector("h1")?.focus({ preventScroll: true });
  panel.scrollTop = top;
  // Whatever was still coming stopped being asked for when it left the page.
  const waiting = content.querySelector("[hx-trigger^=every]");
  if (waiting) window.htmx.ajax("get", waiting.getAttribute("hx-get").replace(/&state=\w+/, ""), { source: waiting });
}

export function close() {
  latest += 1;
  panel.remove();
  opener?.focus();
}

panel.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || (event.target.type === "search" && event.target.value)) return;
  event.stopPropagation();
  close();
});

panel.addEventListener("click", (event) => {
  const part = event.target.closest("a[href^='#']");
  if (!part) return;
  event.preventDefault();
  content.querySelector(part.getAttribute("href"))?.scrollIntoView();
});

panel.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.matches(".citing, [hx-post]")) return;
  event.preventDefault();
  if (!form.getAttribute("action")) return; // The finder has yet to come.
  const body = new FormData(form, event.submitter);
  if (form.querySelector("[type=file]")) announce("Reading the PDF…");
  if (form.method === "post") open(form.getAttribute("action"), form, { method: "POST", body });
  else open(`${form.getAttribute("action")}?${new URLSearchParams(body)}`, form);
});
