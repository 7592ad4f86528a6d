// Saves a turn's form as it is typed. What the server has not confirmed is also kept in this tab.

import { csrfToken } from "./controls.js";
import { reconcile } from "./regions.js";
import { fillIn } from "./typing.js";
import { tabStore } from "./store.js";
import { showTimes } from "./times.js";

const PAUSE = 500;
const LONGEST_WAIT = 3000;
const RETRY = 4000;
const ASKING = 1500;
const MOST_ASKINGS = 20;
const MOST_BYTES = 50_000_000;
const watched = new WeakSet();

class Draft {
  constructor(form) {
    this.form = form;
    this.address = form.dataset.draft;
    this.status = form.querySelector("[data-saved]");
    this.edits = 0;
    this.askedAgain = 0;
    // Values of citation rows that the server has yet to draw again.
    this.waiting = {};
    tabStore.set("tab", tabStore.get("tab") ?? String(Math.random()));
    form.elements._tab.value = tabStore.get("tab") ?? "";
    // What may be cited changes as others speak.
    form.parentElement.addEventListener("crux:added", ({ target }) => {
      if (target === form.parentElement && form.querySelector(".source .error")) this.later(0);
    });
    form.addEventListener("input", () => this.edited());
    form.addEventListener("crux:fill", ({ detail }) => this.fill(detail));
    form.addEventListener("submit", () => this.sent());
    this.restore();
  }

  values() {
    const values = { ...this.waiting, ...Object.fromEntries(new FormData(this.form)) };
    const typed = ([name]) => name === "_round" || !/^(_|csrfmiddlewaretoken$)/.test(name);
    return Object.fromEntries(Object.entries(values).filter(typed));
  }

  body() {
    const { _revision, _tab } = this.form.elements;
    const values = Object.entries({ ...this.values(), _revision: _revision.value, _tab: _tab.value });
    if (!this.uploading.length) return new URLSearchParams(values);
    const body = new FormData();
    for (const [name, value] of values) body.append(name, value);
    for (const input of this.uploading) body.append(input.name, input.files[0]);
    return body;
  }

  restore() {
    const kept = tabStore.get(this.address);
    if (!kept || kept._round !== this.form.elements._round.value) return;
    // A joint draft that has since been saved as a version is not unsent.
    if (Number(this.form.elements.edition?.dataset.own) > Number(kept.edition)) return tabStore.remove(this.address);
    const shown = this.values();
    if (Object.keys({ ...kept, ...shown }).every((name) => kept[name] === shown[name])) {
      return tabStore.remove(this.address);
    }
    fillIn(this.form, kept);
    const absent = Object.entries(kept).filter(([name]) => !this.form.elements.namedItem(name));
    this.waiting = Object.fromEntries(absent);
    this.edited();
  }

  /** The row that a value belongs in may not have been drawn yet. */
  fill(values) {
    for (const [name, value] of Object.entries(values)) {
      if (this.form.elements[name]) this.form.elements[name].value = value;
      else this.waiting[name] = value;
    }
    this.edited();
  }

  edited() {
    this.askedAgain = 0;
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
    this.uploading = [...this.form.querySelectorAll("[type=file]")].filter((input) => input.files.length);
    const huge = this.uploading.find((input) => input.files[0].size > MOST_BYTES);
    if (huge) {
      huge.value = "";
      return this.say("That file is over the limit of 50 MB, so it was not attached.", true);
    }
    if (this.uploading.length) this.say("Uploading…");
    this.saving = true;
    this.since = null;
    try {
      const response = await fetch(this.address, {
        method: "POST",
        headers: { "X-CSRFToken": csrfToken() },
        body: this.body(),
      });
      if (response.status === 400) return this.say("This is too long to save. Shorten it.", true);
      const reply = await response.json();
      if (response.status !== 401) for (const input of this.uploading) input.value = "";
      if (response.ok) return this.saved(reply, edits);
      if (reply.code === "already-submitted") tabStore.remove(this.address);
      this.say(`Not saved. ${reply.problem}`, true);
      if (reply.code === "stale-draft") this.offerToOverwrite();
      if (response.status === 401) this.later(RETRY);
    } catch {
      this.say("Not saved yet. It is kept in this tab, and Crux keeps trying.", true);
      this.later(RETRY);
    } finally {
      this.saving = false;
    }
  }

  offerToOverwrite() {
    const choices = {
      "Keep this one": () => {
        this.form.elements._revision.value = "";
        this.later(0);
      },
      "Load the other": () => {
        tabStore.remove(this.address);
        location.reload();
      },
    };
    for (const [textContent, onclick] of Object.entries(choices)) {
      const button = document.createElement("button");
      this.status.append(" ", Object.assign(button, { type: "button", className: "small", textContent, onclick }));
    }
  }

  saved(reply, edits) {
    this.form.elements._revision.value = reply.revision;
    reconcile(reply.regions);
    this.confirmed = edits;
    if (edits !== this.edits) {
      const drawn = Object.entries(this.waiting).filter(([name]) => this.form.elements[name]?.value === "");
      for (const [name, value] of drawn) this.form.elements[name].value = value;
      return;
    }
    this.waiting = {};
    // A look-up brings a study's design, and a paper's text the result of checking a quotation.
    if (this.form.querySelector("[data-awaited]") && this.askedAgain++ < MOST_ASKINGS) this.later(ASKING);
    tabStore.remove(this.address);
    this.say("");
    this.status.innerHTML = reply.saved;
    showTimes(this.status);
  }
}

export function keepDrafts(root) {
  // On the review page the server has all of it, so this tab's copy must not come back later.
  for (const form of root.querySelectorAll("form[data-settles]")) tabStore.remove(form.dataset.settles);
  for (const form of root.querySelectorAll("form[data-draft]")) {
    if (!watched.has(form)) new Draft(form);
    watched.add(form);
  }
}
