// The editor of an argument. What is typed in stays the form's own textarea, and so keeps the
// browser's undo, spelling check, dictation and screen reading.

import "../../vendor/markdown-toolbar-element-2.2.3/index.js";
import { element } from "../element.js";
import { takeFigures } from "./figures.js";
import { continueList } from "./formats.js";
import { highlight } from "./highlighting.js";
import { takePastes } from "./pasting.js";
import { PointBar } from "./points.js";
import { EditedText } from "./text.js";
import { toolbarFor } from "./toolbar.js";

const SAYING = 8000;
const started = new WeakSet();
const styled = new Promise((resolve) => {
  const href = new URL("editor.css", import.meta.url).href;
  document.head.append(element("link", { rel: "stylesheet", href, onload: resolve }));
});

export async function edit(field) {
  if (started.has(field)) return;
  started.add(field);
  await styled;
  new Editor(field);
}

class Editor {
  constructor(field) {
    this.field = field;
    this.box = field.querySelector("textarea");
    this.text = new EditedText(this.box);
    this.status = element("p", { className: "said", role: "status" });
    this.shortcuts = [];
    for (const plain of field.querySelectorAll("[data-plain]")) plain.remove();

    const tools = element("div", { className: "tools" }, toolbarFor(this));
    if (Number(field.dataset.points)) tools.append(new PointBar(this).element);
    this.box.before(tools);
    this.box.after(this.status);
    highlight(this.box);
    takePastes(this);
    if (field.dataset.figures) takeFigures(this);
    this.showPreview();
    this.box.addEventListener("keydown", (event) => this.pressed(event));
    // The caret and the selection stay in sight while a button is clicked.
    tools.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
    this.box.addEventListener("input", () => this.dropErrorOnceChecked(), { once: true });
    field.classList.add("ready");
  }

  say(words) {
    clearTimeout(this.timer);
    this.status.textContent = words;
    this.timer = setTimeout(() => (this.status.textContent = ""), SAYING);
  }

  /** What was wrong with the text that was sent gives way to what is wrong with it now. */
  dropErrorOnceChecked() {
    const drop = () => {
      document.getElementById(`${this.box.id}-notes`)?.querySelector(".error")?.remove();
      this.box.removeAttribute("aria-invalid");
    };
    this.field.addEventListener("crux:added", drop, { once: true });
  }

  pressed(event) {
    if (event.isComposing) return;
    this.status.textContent = "";
    const shortcut = this.shortcuts.find(({ matches }) => matches(event));
    const isEnter = event.key === "Enter" && !(event.shiftKey || event.ctrlKey || event.metaKey);
    if (!(shortcut || (isEnter && continueList(this.text)))) return;
    event.preventDefault();
    event.stopPropagation();
    shortcut?.button.click();
  }

  /** The server draws it whenever it saves the draft. It is no live region, so it is never read out. */
  showPreview() {
    const preview = this.field.querySelector("[data-preview]");
    if (!preview) return;
    preview.hidden = false;
    const button = element("button", { type: "button", className: "spreading", ariaPressed: "false" }, "Side by side");
    const writing = this.field.querySelector(".writing");
    const spread = (wanted) => {
      button.ariaPressed = String(this.field.classList.toggle("side-by-side", wanted));
      preview.open ||= wanted;
    };
    button.onclick = () => {
      spread(button.ariaPressed === "false");
      this.box.focus();
    };
    button.dataset.mdButton = "";
    this.field.querySelector("markdown-toolbar").append(button);
    this.field.addEventListener("keydown", ({ key }) => key === "Escape" && spread(false));
    // It covers the page, so it must not stay over whatever has the focus next.
    this.field.addEventListener("focusout", ({ relatedTarget: next }) => {
      if (next && !this.field.contains(next) && !next.closest("dialog")) spread(false);
    });
    writing.addEventListener("scroll", () => {
      const room = (pane) => pane.scrollHeight - pane.clientHeight;
      preview.scrollTop = (writing.scrollTop / room(writing)) * room(preview);
    });
  }
}
