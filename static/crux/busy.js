// A button or a download link with `data-busy` shows those words until its request is answered.

import { element } from "./element.js";
import { announce } from "./regions.js";

// Not every browser tells a page that its reader has stopped a request.
const LONGEST_WAIT = 60000;
const KEEP_FILE = 60000;

/** It is not disabled, which would lose the focus and leave its value out of the form. */
function showBusy(control) {
  const label = [...control.childNodes];
  control.replaceChildren(control.dataset.busy);
  control.ariaBusy = control.ariaDisabled = "true";
  announce(control.dataset.busy);
  return () => {
    control.replaceChildren(...label);
    control.ariaBusy = control.ariaDisabled = null;
  };
}

let sending = null;

function stopSending() {
  clearTimeout(sending?.timer);
  sending?.restore();
  sending = null;
}
window.addEventListener("pageshow", ({ persisted }) => persisted && stopSending());
window.navigation?.addEventListener("navigateerror", stopSending);

/** A live page can draw the button again meanwhile, so the button itself cannot be asked. */
export function isSending() {
  return sending !== null;
}

document.addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (defaultPrevented || !submitter?.dataset.busy) return;
  sending = { restore: showBusy(submitter), timer: setTimeout(stopSending, LONGEST_WAIT) };
});

async function download(address) {
  const response = await fetch(address);
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  // The server has a page that says why not.
  if (!response.ok || !name) return location.assign(address);
  const href = URL.createObjectURL(await response.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_FILE);
  announce(`${name} is ready.`);
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-busy]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (link.ariaBusy || event.detail > 1) return; // A small file arrives within a double click.
  link.parentElement.querySelector("[data-failure]")?.remove();
  const restore = showBusy(link);
  try {
    await download(link.href);
  } catch {
    const note = element("span", { className: "error", role: "alert" }, " That did not arrive. Try again.");
    note.dataset.failure = "";
    link.parentElement.append(note);
  } finally {
    restore();
  }
});
