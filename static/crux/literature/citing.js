// Opens sources beside the text, and puts what is cited into the box that was being written in.

import { announce } from "../regions.js";
import { close, open, panel } from "./panel.js";

const BOXES = "[data-editor] textarea, #reply-text";
const IDENTIFIER = /^(?:(?:PMID:? ?|PMC|NCT)\d+|\d{5,9}|\S*10\.\d{4,9}\/\S+)$/i;
const LONGEST_QUOTATION = 2000;
let box = null;

document.addEventListener("focusin", ({ target }) => target.matches(BOXES) && (box = target));

/** The box nearest to what was pressed, or else the one that was last written in. */
function boxFor(from) {
  const near = from.closest("#thread, .thread, form[data-draft]");
  if (near?.contains(box)) return box;
  return near?.querySelector(BOXES) ?? near?.querySelector(".listed-sources textarea") ?? (box?.isConnected ? box : null);
}

export function openBeside(address, from) {
  if (!panel.contains(from)) box = boxFor(from);
  panel.toggleAttribute("data-box", Boolean(box));
  return open(address, from);
}

/** The marked point or the sentence that this source is cited for, or else the one at the caret. */
function pointFor(link) {
  const text = boxFor(link)?.value ?? "";
  const number = new URL(link.href).searchParams.get("ref").split(":").slice(1).join(":");
  const at = text.toLowerCase().indexOf(number.toLowerCase());
  const before = text.slice(0, at < 0 ? boxFor(link)?.selectionEnd : at).replace(/(?:PMID|doi)[:\s]*$/i, "");
  const sentence = before.trim().split(/(?<=[.!?])\s+(?=\S{2})|\n/).at(-1);
  return sentence.replace(/==(?:\{[^}]*\})?/g, "").slice(-600);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-reader], a[data-source]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // On the finder's or the reader's own page there is nothing to stand beside.
  if (link.closest("#finder, #reader") && !panel.contains(link)) return;
  event.preventDefault();
  const arena = location.pathname.match(/^\/arenas\/\d+\//)?.[0] ?? "/evidence/";
  const about = "aboutPoint" in link.dataset ? `&${new URLSearchParams({ about: pointFor(link) })}` : "";
  const { source } = link.dataset;
  openBeside(source ? `${arena}read/?${new URLSearchParams({ ref: source })}` : link.getAttribute("href") + about, link);
});

async function insert(words) {
  const [{ pointAt }, { EditedText }] = await Promise.all([import("../editor/marks.js"), import("../editor/text.js")]);
  const text = new EditedText(box);
  if (box.closest(".listed-sources")) return text.replace([text.value.length, text.value.length], `${text.value.trim() ? "\n" : ""}${words}`);
  const at = pointAt(text.value, ...text.selection)?.end ?? text.inWholeWords(...text.selection)[1];
  const lead = /[^\s(]/.test(text.value[at - 1] ?? "") ? " " : "";
  const tail = /[\p{L}\p{N}=]/u.test(text.value[at] ?? "") ? " " : "";
  text.replace([at, at], lead + words + tail);
}

/** A source in a turn has one quotation of its own. Any other, and a reply's, goes in the text. */
async function cite({ dataset: { label, row }, elements: { quote, locator } }) {
  const own = box.form.elements[`${row}-quote`];
  const takesIt = row && box.form.dataset.draft && ["", quote.value].includes(own?.value.trim() ?? "");
  if (!quote.value) return insert(label);
  if (!takesIt) {
    const words = quote.value.replace(/[“”]/g, "'").replace(/[*_`$^]|~(?=~)/g, "\\$&");
    return insert(`“${words}” ${label}${locator.value ? ` (${locator.value})` : ""}`);
  }
  if (!own) await insert(label);
  own?.closest("details").setAttribute("open", "");
  const detail = { [`${row}-quote`]: quote.value, [`${row}-locator`]: locator.value };
  box.form.dispatchEvent(new CustomEvent("crux:fill", { detail }));
}

// Whoever knows the identifier types it and presses Enter. This comes before the panel would search.
panel.addEventListener("submit", (event) => {
  const typed = event.target.matches(".sought") && event.target.elements.q?.value.trim();
  if (!(box && typed && IDENTIFIER.test(typed))) return;
  event.preventDefault();
  close();
  insert(typed.replace(/^(?=\d+$)/, "PMID:"));
}, true);

panel.addEventListener("submit", async (event) => {
  const form = event.target;
  // A reply's box is drawn again when its point is.
  if (box?.id && !box.isConnected) box = document.getElementById(box.id);
  if (!form.matches(".citing") || !box) return;
  event.preventDefault();
  await cite(form);
  announce(`${form.dataset.label} is cited.`);
  if (form.matches(".of-a-selection")) form.hidden = true;
  else form.querySelector("button").textContent = "✓ Cited";
  if (panel.offsetWidth >= document.documentElement.clientWidth) close(); // It covers the text.
});

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  const elementOf = (node) => (node instanceof Element ? node : node?.parentElement);
  const start = elementOf(range?.startContainer)?.closest(".paper [data-place]");
  const offer = start?.closest("#reader").querySelector(".of-a-selection");
  const words = String(selection).trim().replace(/\s+/g, " ");
  for (const other of document.querySelectorAll(".of-a-selection")) other.hidden ||= !other.contains(document.activeElement);
  if (!offer || !words.includes(" ")) return;
  const isTooLong = words.length > LONGEST_QUOTATION;
  Object.assign(offer.querySelector("button"), { disabled: isTooLong, textContent: isTooLong ? "Too long to quote" : "Quote this" });
  offer.elements.quote.value = words;
  offer.elements.locator.value = start.dataset.place;
  const { left, bottom } = range.getBoundingClientRect();
  Object.assign(offer.style, { left: `${Math.min(left, innerWidth - 160)}px`, top: `${Math.min(bottom + 6, innerHeight - 40)}px` });
  offer.hidden = false;
});

// Pressing it must not clear the selection before the click arrives.
document.addEventListener("pointerdown", (event) => event.target.closest(".of-a-selection") && event.preventDefault());
