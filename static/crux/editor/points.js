// Marking a point and choosing its kind, with the count and the guiding questions that follow from them.

import { element } from "../element.js";
import { FIGURE, asPoint, firstWord, pointAt, pointsIn, sentenceAt } from "./marks.js";
import { addShortcut } from "./toolbar.js";

const NAME = "Mark as a point";

export class PointBar {
  constructor(editor) {
    const { field, box } = editor;
    Object.assign(this, { editor, text: editor.text, most: Number(field.dataset.points) });
    this.button = element("button", { type: "button", className: "marking", onclick: () => this.toggle() }, NAME);
    this.kinds = Object.assign(field.querySelector("[data-kinds]"), { hidden: false });
    this.count = element("span", { className: "count" });
    this.element = element("div", { className: "points" }, this.button, this.kinds, this.count);
    // On a Mac, ⌘M puts the window away.
    addShortcut(editor, this.button, NAME, "Control+M");
    field.querySelector(".help").append("Mark each sentence that you stand on as a point (Ctrl+M), for others to answer.");

    for (const change of ["input", "selectionchange", "keyup", "pointerup"]) box.addEventListener(change, () => this.show());
    this.kinds.addEventListener("pointerdown", () => (this.byPointer = true));
    this.kinds.addEventListener("keydown", () => (this.byPointer = false));
    this.kinds.addEventListener("change", () => this.setKind(this.kinds.value));
    this.show();
  }

  get current() {
    return pointAt(this.text.value, ...this.text.selection);
  }

  toggle() {
    const { text, editor, current } = this;
    if (current) {
      text.replace([current.start, current.end], current.words);
      editor.say("That is no longer a point.");
    } else {
      text.box.focus({ preventScroll: true });
      editor.say(this.mark() ?? `Marked, which makes ${this.counted}. Choose its kind beside the button, if it has one.`);
    }
    this.show();
  }

  /** Returns why not, if it cannot. */
  mark() {
    const { text } = this;
    const [from, to] = text.selection;
    const stretch = from === to ? sentenceAt(text.value, text.lines, from) : [Math.max(from, firstWord(text.value, text.lines)), to];
    const [start, end] = text.inWholeWords(...stretch);
    const words = text.value.slice(start, end);
    const marked = text.value.slice(0, start) + asPoint(words) + text.value.slice(end);
    if (!words) return "Write a sentence first, and then mark it.";
    if (words.includes("\n")) return "A point lies within one paragraph. Select less.";
    if (FIGURE.test(text.value.slice(...text.lines))) return "A figure cannot be a point. Make the point in the text.";
    if (pointsIn(text.value).length >= this.most) return `You have marked all ${this.most} points. Unmark one first.`;
    if (pointAt(marked, start + 2, start + 2)?.words !== words) return "That cannot be a point, as it is code or has == in it.";
    text.replace([start, end], asPoint(words));
  }

  setKind(kind) {
    const { start, end, words } = this.current;
    this.text.replace([start, end], asPoint(words, kind));
    // Arrow keys change the choice at each step, so the focus stays for the next.
    if (!this.byPointer) this.kinds.focus();
  }

  get counted() {
    return `${pointsIn(this.text.value).length} of ${this.most}`;
  }

  show() {
    const { current } = this;
    const points = pointsIn(this.text.value);
    this.button.ariaPressed = String(Boolean(current));
    this.kinds.disabled = !current;
    this.kinds.value = current?.kind ?? "";
    this.count.replaceChildren(this.counted, element("span", {}, " points"));
    this.count.classList.toggle("error", points.length > this.most);
    for (const hint of this.editor.field.querySelectorAll("[data-kind]")) {
      const isMade = hint.classList.toggle("made", points.some(({ kind }) => kind === hint.dataset.kind));
      hint.querySelector("[data-made]").textContent = isMade ? " (you have such a point)" : "";
    }
  }
}
