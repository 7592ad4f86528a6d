// Small comforts: copy buttons, sliders, and forms that are sent once.

import { isSending } from "./busy.js";
import { announce } from "./regions.js";

export function csrfToken() {
  return document.cookie.match(/(?:^|; )crux_csrf=([^;]+)/)?.[1];
}

export function enhance(root) {
  for (const control of root.querySelectorAll("[data-copy], [data-slides], [data-print], [data-scripted]")) control.hidden = false;
  for (const slider of root.querySelectorAll("[data-slides]")) {
    const typed = document.getElementById(slider.dataset.slides).value;
    if (typed) slider.value = typed;
  }
  for (const input of root.querySelectorAll("[data-own-zone]")) {
    input.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
  showWhatApplies(root);
}

// A setting that counts only with some choice is put away without it, unless it has a fault.
function showWhatApplies(root) {
  for (const input of root.querySelectorAll("[data-when]:not([aria-invalid])")) {
    input.closest(".field").hidden = input.form.elements[input.dataset.when].value !== input.dataset.is;
  }
}
document.addEventListener("change", ({ target }) => target.form && showWhatApplies(target.form));

document.addEventListener("input", ({ target }) => {
  if (target.dataset.slides) document.getElementById(target.dataset.slides).value = target.value;
  const slider = target.id && document.querySelector(`[data-slides="${target.id}"]`);
  if (slider && target.value) slider.value = target.value;
}, true);

// The server refuses this too, but only once the whole page is submitted.
document.addEventListener("input", ({ target }) => {
  const note = target.closest(".estimate")?.parentElement.querySelector("[data-disordered]");
  if (note) note.hidden = true;
});
document.addEventListener("focusout", ({ target }) => {
  const row = target.closest?.(".estimate");
  if (!row) return;
  const [lowest, best, highest] = [...row.querySelectorAll(".number")].map(({ value }) => (value.trim() ? Number(value) : NaN));
  row.parentElement.querySelector("[data-disordered]").hidden = !(lowest > best || best > highest);
});

// A second click while the first is on its way would do the thing twice, or undo its reply.
const SECOND_CLICK = 4000;
let sentAt = -Infinity;
window.addEventListener("pageshow", () => (sentAt = -Infinity));

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (isSending() || performance.now() - sentAt < SECOND_CLICK || (question && !confirm(question))) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  if (form.method === "post" && !form.matches("[hx-post], #library-panel *")) sentAt = performance.now();
  // Signing in again, in any tab, changes the token that this page was given.
  const token = form.elements.csrfmiddlewaretoken;
  if (token) token.value = csrfToken() ?? token.value;
}, true);

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.verb !== "get" && csrfToken()) detail.parameters.csrfmiddlewaretoken = csrfToken();
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ target }) => {
    if (target.matches("[hx-get]")) return; // It asks again by itself.
    const form = target.closest("form");
    if (!form) return announce("That did not reach Crux. Try again.");
    form.querySelector("[data-failure]")?.remove();
    const note = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    note.dataset.failure = "";
    note.textContent = "That did not reach Crux. Your text is still here: try again.";
    form.append(note);
  });
}
document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (!target.matches("[hx-get]")) target.closest("form")?.querySelector("[data-failure]")?.remove();
});

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-print]")) window.print();
  if (!target.matches("[data-copy]")) return;
  const input = target.previousElementSibling;
  input.select();
  // The clipboard interface exists only over HTTPS and on this machine.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  target.textContent = "Copied";
  announce("Copied.");
});

setTimeout(() => document.querySelector(".messages")?.classList.remove("messages"), 8000);

// A suggestion fills in the list that it was made for.
document.addEventListener("click", ({ target }) => {
  const list = target.dataset.chooses && target.form.elements[target.dataset.chooses];
  if (!list) return;
  if (![...list.options].some(({ value }) => value === target.value)) list.add(new Option(target.dataset.words, target.value));
  list.value = target.value;
  for (const button of target.closest(".suggested").querySelectorAll("button")) button.textContent = button === target ? "Linked" : "Link it";
  announce(`It will be linked to: ${target.dataset.words}`);
});

// A file that is dropped anywhere on such a form is chosen, where the browser would open it instead.
for (const kind of ["dragover", "drop"]) {
  document.addEventListener(kind, (event) => {
    const input = event.target.closest?.("[data-takes-drop]")?.querySelector("[type=file]");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (kind === "dragover") return;
    input.files = event.dataTransfer.files;
    announce(`${input.files[0].name} is chosen.`);
  });
}

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-ticks-all]")) return;
  for (const box of target.closest("section").querySelectorAll("[type=checkbox]")) box.checked = target.checked;
});
