// Countdowns go by the server's clock, so that every screen agrees whatever its own says.

const NEARLY_UP = 15;
let ahead;

/** A message takes time to come, so the one that shows the server furthest ahead is the truest. */
export function noteServerTime(seconds) {
  ahead = Math.max(ahead ?? -Infinity, seconds - Date.now() / 1000);
}

/** After a sleep, the device may have set its clock. */
export function resetServerTime(seconds) {
  ahead = undefined;
  noteServerTime(seconds);
}

export function tick() {
  for (const shown of document.querySelectorAll("[data-ends]")) {
    const now = Number(shown.dataset.paused) || Date.now() / 1000 + ahead;
    const left = Math.max(0, Math.ceil(shown.dataset.ends - now));
    const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (shown.textContent !== text) shown.textContent = text;
    shown.classList.toggle("is-nearly-up", left <= NEARLY_UP);
  }
}
