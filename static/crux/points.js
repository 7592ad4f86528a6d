// Opens a point's replies beside the text, answers a selected sentence, and shows implied beliefs.

const panel = () => document.getElementById("thread");
let opener = null;

async function open(address, from) {
  if (!panel().contains(from)) {
    opener = from;
    // Away from the transcript there is no margin to stand in.
    panel().classList.toggle("floating", !from.closest(".with-margin"));
  }
  await window.htmx.ajax("get", address, { target: panel(), source: panel() });
}

function close() {
  panel().replaceChildren();
  highlight();
  (opener?.matches("a, button") ? opener : opener?.querySelector("a"))?.focus({ preventScroll: true });
}

function highlight() {
  const shown = panel()?.querySelector("[data-shows]")?.dataset.shows;
  for (const point of document.querySelectorAll(".marked[data-point]")) point.classList.toggle("open", point.id === shown);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (!panel() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (target.closest("[data-close]")) return close();
  const point = target.closest("[data-point]");
  const link = target.closest("a");
  // A citation inside a point is still a link, and dragging over one is still a selection.
  if (!point || (link && link !== point && !link.matches(".label")) || (!link && String(getSelection()))) return;
  event.preventDefault();
  open((link ?? point.querySelector("a")).getAttribute("href"), point);
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && panel()?.contains(target)) close();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== panel()) return;
  highlight();
  (target.querySelector("[role=alert] ~ form textarea") ?? target.querySelector("h2")).focus({ preventScroll: true });
  target.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
});
document.addEventListener("crux:added", highlight);

const offer = Object.assign(document.createElement("button"), { type: "button", className: "small primary answer-selection" });
offer.textContent = "Respond to this";
// Pressing it must not clear the selection before the click arrives.
offer.addEventListener("pointerdown", (event) => event.preventDefault());

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const words = String(selection).trim();
  const prose = selection.anchorNode?.parentElement?.closest(".turn > .prose");
  const link = prose?.parentElement.querySelector("[data-sentences]");
  if (!link?.checkVisibility() || !panel() || !/\s/.test(words)) return offer.remove();
  const { left, bottom } = selection.getRangeAt(0).getBoundingClientRect();
  Object.assign(offer.style, { left: `${left + scrollX}px`, top: `${bottom + scrollY + 6}px` });
  offer.onclick = () => {
    selection.removeAllRanges();
    open(`${link.getAttribute("href")}?${new URLSearchParams({ words: words.slice(0, 600) })}`, link);
  };
  document.body.append(offer);
});

function showBelief(rating) {
  const typed = [...rating.querySelectorAll(".number")].map(({ value }) => Number.parseFloat(value));
  if (!typed.every((percent) => percent >= 0 && percent <= 100)) return;
  const [likely, ifTrue, ifFalse] = typed;
  const belief = Math.round((likely * ifTrue + (100 - likely) * ifFalse) / 100);
  rating.querySelector("output").textContent = `That puts the claim at ${belief}% today.`;
}

document.addEventListener("input", ({ target }) => {
  const rating = target.closest("[data-implies]");
  if (rating) showBelief(rating);
});
