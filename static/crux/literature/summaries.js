// Shows a source's abstract while its citation is pointed at, or has the focus.

import { element } from "../element.js";

const DELAY = 250;
const KEPT_FOR = 30_000;
const summary = element("div", { id: "source-summary", className: "card", role: "tooltip" });
const fetched = new Map();
let timer = null;
let chip = null;

function summaryOf(ref) {
  if (!fetched.has(ref)) {
    const asked = fetch(`/evidence/summary/?${new URLSearchParams({ ref })}`);
    fetched.set(ref, asked.then((response) => (response.ok ? response.text() : "")).catch(() => ""));
    setTimeout(() => fetched.delete(ref), KEPT_FOR);
  }
  return fetched.get(ref);
}

async function show(link) {
  hide();
  chip = link;
  const html = await summaryOf(link.dataset.source);
  if (chip !== link || !html || !link.isConnected) return;
  summary.innerHTML = html;
  (document.querySelector("main") ?? document.body).append(summary);
  link.setAttribute("aria-describedby", summary.id);
  const { left, top, bottom } = link.getBoundingClientRect();
  const fitsBelow = bottom + summary.offsetHeight + 8 < innerHeight || top < summary.offsetHeight;
  const x = Math.max(8, Math.min(left, document.documentElement.clientWidth - summary.offsetWidth - 8));
  Object.assign(summary.style, { left: `${x + scrollX}px`, top: `${scrollY + (fitsBelow ? bottom + 4 : top - summary.offsetHeight - 4)}px` });
}

function hide() {
  clearTimeout(timer);
  chip?.removeAttribute("aria-describedby");
  chip = null;
  summary.remove();
}

/** The pointer may cross from the citation to its summary, to scroll that. */
function follow(target, delay) {
  clearTimeout(timer);
  const link = target.closest?.("a[data-source]");
  if (link && link !== chip) timer = setTimeout(() => show(link), delay);
  else if (!link && chip && !summary.contains(target)) timer = setTimeout(hide, delay);
}

document.addEventListener("pointerover", ({ target, pointerType }) => pointerType === "mouse" && follow(target, DELAY));
document.addEventListener("focusin", ({ target }) => (target.matches(":focus-visible") ? follow(target, 0) : null));
document.addEventListener("click", ({ target }) => summary.contains(target) || hide());
document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
