// One line at the foot of the page.

const SHOWN_FOR = 4000;
let timer;

/** Good news goes away by itself. */
export function say(words, tone = "good") {
  const line = Object.assign(document.createElement("p"), { className: `note ${tone}`, textContent: words });
  document.getElementById("said").replaceChildren(...(words ? [line] : []));
  clearTimeout(timer);
  if (tone !== "warn") timer = setTimeout(() => line.remove(), SHOWN_FOR * (tone === "bad" ? 2 : 1));
}
