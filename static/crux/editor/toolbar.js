// The buttons and their shortcuts. Those with a `style` are carried out by <markdown-toolbar>, which
// also makes all of them one stop for the Tab key, with arrows between them.

import { element } from "../element.js";
import { icon } from "./elements.js";
import { addFigure } from "./figures.js";
import { cite, footnote, formula, link, stepOver, surround, table } from "./formats.js";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
const GROUPS = [
  [
    { name: "Bold", keys: "Mod+B", style: "bold", mark: "**", outline: "M6 4h5a3 3 0 0 1 0 6H6zm0 6h6a3 3 0 0 1 0 6H6z" },
    { name: "Italic", keys: "Mod+I", style: "italic", mark: "_", outline: "M8 4h7M5 16h7M12 4 8 16" },
    { name: "Superscript", keys: "Mod+.", run: surround("<sup>", "</sup>"), outline: "m3 8 7 8m0-8-7 8M13.5 4c1-2 4.5-1 3 1.5L13.5 8.5H17.5" },
    { name: "Subscript", keys: "Mod+,", run: surround("<sub>", "</sub>"), outline: "m3 5 7 8m0-8-7 8M13.5 13c1-2 4.5-1 3 1.5L13.5 17.5H17.5" },
    { name: "Link", keys: "Mod+K", run: link, outline: "m8 12 4-4M9 6l1.5-1.5a3.5 3.5 0 0 1 5 5L14 11m-3 3-1.5 1.5a3.5 3.5 0 0 1-5-5L6 9" },
  ],
  [
    { name: "Heading", keys: "Mod+Alt+3", style: "header-3", outline: "M5 4v12M15 4v12M5 10h10" },
    { name: "Bulleted list", keys: "Mod+Shift+8", style: "unordered-list", outline: "M8 5h9M8 10h9M8 15h9M3.5 5h.5M3.5 10h.5M3.5 15h.5" },
    { name: "Numbered list", keys: "Mod+Shift+7", style: "ordered-list", outline: "M9 6h8M9 14h8M3 4l1.5-1v5M2.5 12.5c1-2 4-.8 2.7 1.2L2.7 16.5H6" },
    { name: "Quotation", keys: "Mod+Shift+9", style: "quote", outline: "M8 10H4V5h4v5q0 4-3 5m11-5h-4V5h4v5q0 4-3 5" },
  ],
  [
    { name: "Table", keys: "Mod+Alt+G", run: table, outline: "M3 4h14v12H3zM3 8h14M3 12h14M8.5 4v12" },
    { name: "Footnote", keys: "Mod+Alt+F", run: footnote, outline: "M3 7h8M3 11h14M3 16h5M14 3.5l1.5-1V7.5" },
    { name: "Formula", keys: "Mod+Alt+E", run: formula, outline: "M15 6V4H5l5 6-5 6h10v-2" },
    { name: "Figure", keys: "Mod+Alt+P", run: addFigure, needs: "figures", outline: "M3 4h14v12H3zm0 10 4.5-5 4 4.5 2-2L17 15M13 7.5h.5" },
    { name: "Cite", keys: "Mod+Alt+R", run: cite, needs: "finder" },
  ],
];

export function toolbarFor(editor) {
  const toolbar = element("markdown-toolbar", { ariaLabel: "Formatting" });
  toolbar.setAttribute("for", editor.box.id);
  for (const group of GROUPS) {
    const offered = group.filter(({ needs }) => !needs || editor.field.dataset[needs]);
    toolbar.append(element("span", { className: "group" }, ...offered.map((tool) => buttonFor(editor, tool))));
  }
  // Until the toolbar has had the focus, the library leaves every button a stop for Tab.
  for (const button of toolbar.querySelectorAll("button")) button.tabIndex = -1;
  return toolbar;
}

function buttonFor(editor, tool) {
  const button = element("button", { type: "button", ariaLabel: tool.name }, tool.outline ? icon(tool.outline) : tool.name);
  button.dataset.mdButton = tool.style ?? "";
  addShortcut(editor, button, tool.name, tool.keys);
  button.addEventListener("click", (event) => (tool.run ? tool.run(editor) : prepare(editor.text, tool, event)));
  // So that a key reaches the library as a click, after `prepare`.
  button.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && event.stopPropagation());
  return button;
}

/** Left to itself, the library takes all between two spaces as the word, or the line, at the caret. */
function prepare(text, { mark, style }, event) {
  const [start, end] = text.selection;
  if (mark && stepOver(text, mark)) return event.stopPropagation();
  if (style.endsWith("-list")) return;
  const [from, to] = mark ? text.inWholeWords(start, end) : text.lines;
  if (mark && from === to) {
    event.stopPropagation();
    return text.surround(mark, mark);
  }
  if (!mark || start === end) text.select(from, to);
  // Or the next key would replace the line that was selected here.
  const collapse = () => text.select(text.lines[1]);
  if (!mark) event.currentTarget.closest(".tools").addEventListener("click", collapse, { once: true });
}

export function addShortcut(editor, button, name, keys) {
  const held = keys.replace("Mod", IS_APPLE ? "Meta" : "Control").split("+");
  const key = held.pop();
  button.ariaKeyShortcuts = [...held, key].join("+");
  const written = button.ariaKeyShortcuts.replace("Control", "Ctrl").replace("Meta", "⌘");
  button.title = `${name} (${IS_APPLE ? written.replace("Alt", "⌥") : written})`;
  const matches = (event) => {
    // Ctrl with Alt types a letter on many keyboards, and that must go on working.
    const byPlace = (event.shiftKey || event.metaKey) && event.code === (/\d/.test(key) ? `Digit${key}` : event.altKey && `Key${key}`);
    const isHeld = ["Control", "Meta", "Alt", "Shift"].every((one) => event.getModifierState(one) === held.includes(one));
    return isHeld && (byPlace || event.key.toUpperCase() === key);
  };
  editor.shortcuts.push({ button, matches });
}
