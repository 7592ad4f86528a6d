// Saves a turn's form as it is typed. What the server has not confirmed is also kept in this tab.

import { csrfToken } from "./controls.js";
import { reconcile } from "./regions.js";
import { tabStore } from "./store.js";
import { showTimes } from "./times.js";

const PAUSE = 500;
const LONGEST_WAIT = 3000;
const RETRY = 4000;
const watched = new WeakSet();

class Draft {
  constructor(form) {
    this.form = form;
    this.address = form.dataset.draft;
    this.status = form.querySelector("[data-saved]");
    this.edits = 0;
    // Values of citation rows that the server has yet to draw again.
    this.waiting = {};
    form.addEventListener("input", () => this.edited());
    form.addEventListener("submit", () => this.sent());
    this.restore();
  }

  values() {
    const values = { ...this.waiting, ...Object.fromEntries(new FormData(this.form)) };
    delete values.csrfmiddlewaretoken;
    return values;
  }

  restore() {
    const kept = tabStore.get(this.address);
    if (!kept || kept._round !== this.form.elements._round.value) return;
    const shown = this.values();
    if (Object.keys({ ...kept, ...shown }).every((name) => kept[name] === shown[name])) {
      return tabStore.remove(this.address);
    }
    for (const input of this.form.querySelectorAll("[name]:not([type=hidden], button)")) {
      if (input.type === "radio") input.checked = kept[input.name] === input.value;
      else if (input.type === "checkbox") input.checked = input.name in kept;
      else if (input.name in kept) input.value = kept[input.name];
    }
    const absent = Object.entries(kept).filter(([name]) => !this.form.elements.namedItem(name));
    this.waiting = Object.fromEntries(absent);
    this.edited();
  }

  edited() {
    this.edits += 1;
    this.form.dataset.touched = "";
    tabStore.set(this.address, this.values());
    this.say("Saving…");
    this.since ??= Date.now();
    this.later(Date.now() - this.since > LONGEST_WAIT ? 0 : PAUSE);
  }

  /** The server keeps whatever is posted to it, and takes over from here. */
  sent() {
    clearTimeout(this.timer);
    if (this.confirmed === this.edits) tabStore.remove(this.address);
  }

  later(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  say(text, failed = false) {
    this.status.textContent = text;
    this.status.classList.toggle("error", failed);
  }

  async save() {
    if (this.saving) return this.later(PAUSE);
    const edits = this.edits;
    this.saving = true;
    this.since = null;
    try {
      const response = await fetch(this.address, {
        method: "POST",
        headers: { "X-CSRFToken": csrfToken() },
        body: new URLSearchParams(this.values()),
      });
      if (response.status === 400) return this.say("This is too long to save. Shorten it.", true);
      const reply = await response.json();
      if (response.ok) return this.saved(reply, edits);
      if (reply.code === "already-submitted") tabStore.remove(this.address);
      this.say(`Not saved. ${reply.problem}`, true);
      if (response.status === 401) this.later(RETRY);
    } catch {
      this.say("Not saved yet. It is kept in this tab, and Crux keeps trying.", true);
      this.later(RETRY);
    } finally {
      this.saving = false;
    }
  }

  saved(reply, edits) {
    reconcile(reply.regions);
    this.waiting = {};
    this.confirmed = edits;
    if (edits !== this.edits) return;
    tabStore.remove(this.address);
    this.say("");
    this.status.innerHTML = reply.saved;
    showTimes(this.status);
  }
}

export function keepDrafts(root) {
  for (const form of root.querySelectorAll("form[data-draft]")) {
    if (!watched.has(form)) new Draft(form);
    watched.add(form);
  }
}
