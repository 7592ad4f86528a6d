// Whatever is typed or chosen is kept, and whatever is sent is sent again until it arrives.
// The server takes the same answer, question, vote or line only once.

import { tabStore } from "../store.js";
import { say } from "./saying.js";

const PATIENCE = 15000;
const RETRY = 1500;
const OUTBOX = `outbox:${location.pathname}`;

const keyOf = (form) => `${location.pathname}:${form.dataset.keep}`;
const isKept = (input) => input.name && !["hidden", "submit", "button"].includes(input.type);
const isTick = (input) => ["radio", "checkbox"].includes(input.type);

function save(form) {
  const given = [...form.elements].filter((input) => isKept(input) && (!isTick(input) || input.checked));
  tabStore.set(keyOf(form), given.map((input) => [input.name, input.value]));
}

function restore(form) {
  const kept = tabStore.get(keyOf(form));
  for (const input of kept ? [...form.elements].filter(isKept) : []) {
    const values = kept.filter(([name]) => name === input.name).map(([, value]) => value);
    if (isTick(input)) input.checked = values.includes(input.value);
    else if (values.length && input.value !== values[0]) input.value = values[0];
    if (input.selectedIndex < 0) input.selectedIndex = 0;
  }
}

function showPage(form, number) {
  form.dataset.at = number;
  form.querySelectorAll("[data-page]").forEach((page, n) => (page.hidden = n !== number));
}

function turn(button) {
  const [form, by] = [button.form, Number(button.dataset.turn)];
  const lacking = button.closest("[data-page]").querySelector("input:invalid");
  if (lacking && by > 0) return lacking.reportValidity();
  showPage(form, Number(form.dataset.at) + by);
  form.querySelector("[data-page]:not([hidden]) h2").focus();
}

async function post(fields) {
  const body = new URLSearchParams(fields);
  // Signing in again changes the token, and an answer may have waited since before that.
  body.set("csrfmiddlewaretoken", document.querySelector("[name=csrfmiddlewaretoken]")?.value ?? body.get("csrfmiddlewaretoken"));
  const headers = { Accept: "application/json" };
  const response = await fetch(location.pathname, { method: "POST", body, headers, signal: AbortSignal.timeout(PATIENCE) });
  if (response.status >= 500 || response.status === 429) throw new Error("Not now");
  const { said } = await response.json().catch(() => ({ said: "That could not be sent. Open the page again." }));
  return { said, isDone: response.ok };
}

export function keepForms(main) {
  let isSending = false;

  function prepare() {
    for (const form of main.querySelectorAll("form[data-keep]")) restore(form);
    for (const form of main.querySelectorAll("form:has([data-page]):not([data-at])")) showPage(form, 0);
    for (const form of main.querySelectorAll("[data-voted]")) {
      const voted = form.dataset.voted.split(" ");
      for (const button of form.querySelectorAll("button")) button.setAttribute("aria-pressed", voted.includes(button.value));
    }
  }

  function arrived({ keep, isAnswer, fields }, { said, isDone }) {
    const form = main.querySelector(`form[data-keep="${keep}"]`);
    const sent = new URLSearchParams(fields);
    if (isAnswer && isDone && form) {
      say("");
      Object.assign(form.querySelector("[data-received]"), { hidden: false, textContent: said, role: "status" });
      return;
    }
    say(said, isDone ? "good" : "bad");
    if (isDone && form && form.elements.text?.value === sent.get("text")) {
      form.reset();
      tabStore.remove(keyOf(form));
    }
    if (isDone && sent.has("question")) {
      for (const list of main.querySelectorAll("[data-voted]")) list.dataset.voted += ` ${sent.get("question")}`;
      prepare();
    } else if (sent.get("do") !== "ask") main.dispatchEvent(new Event("crux:sent"));
  }

  /** In order, and one at a time, so that a changed answer is never overtaken by the first. */
  async function empty() {
    if (isSending) return;
    isSending = true;
    while (waiting.length) {
      try {
        const reply = await post(waiting[0].fields);
        arrived(waiting.shift(), reply);
        tabStore.set(OUTBOX, waiting);
      } catch {
        say("No connection. What you sent is kept, and will go as soon as it can.", "warn");
        await new Promise((resolve) => setTimeout(resolve, RETRY * (1 + Math.random())));
      }
    }
    isSending = false;
  }

  async function submit(event) {
    event.preventDefault();
    const form = event.target;
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
    const item = { keep: form.dataset.keep, isAnswer: "answers" in form.dataset, fields: [...new FormData(form, event.submitter)] };
    if ("once" in form.dataset) {
      // The chair's buttons are never sent again, since the moment for them may have passed.
      const lost = { said: "No connection. Look at the screen before you press again.", isDone: false };
      return arrived(item, await post(item.fields).catch(() => lost));
    }
    if (item.isAnswer) form.querySelector("[data-received]").hidden = true;
    waiting.push(item);
    tabStore.set(OUTBOX, waiting);
    empty();
  }

  const waiting = tabStore.get(OUTBOX) ?? [];
  main.addEventListener("submit", submit);
  main.addEventListener("crux:added", prepare);
  main.addEventListener("input", ({ target }) => target.form?.dataset.keep && save(target.form));
  // Not on a change, since tapping the same answer again must send it again.
  main.addEventListener("click", ({ target }) => target.type === "radio" && target.form.matches("[data-sends-on-tap]") && target.form.requestSubmit());
  main.addEventListener("click", ({ target }) => target.dataset.turn && turn(target));
  // After the sources of the regions have been noted.
  queueMicrotask(prepare);
  empty();
}
