// Shows points and formatting while they are typed. The textarea's own letters are clear, and a
// coloured copy lies exactly beneath them. So nothing here may change a letter's width.

import { element } from "../element.js";
import { FIGURE, POINT } from "./marks.js";

const span = (className, ...children) => element("span", { className }, ...children);
const sign = (words) => span("sign", words);
const between = (className) => (_, opening, words, closing) => [sign(opening), span(className, ...inline(words)), sign(closing)];
const whole = (className) => (words) => [span(className, words)];

// Whichever starts first is taken.
const INLINE = [
  [/`[^`]*`/, whole("formula")],
  [POINT, (_, words, kind) => [span("point", sign("=="), ...inline(words), sign("==")), span("kind", kind ? `{${kind}}` : "")]],
  [/(?<!\\)\$(?=\S)[^$]{1,300}(?<=\S)\$(?!\d)/, whole("formula")],
  [/(?<!\\)(\*\*)(?=\S)(.{1,600}?)(?<=\S)(\*\*)/, between("bold")],
  [/(?<![\w\\])([*_])(?=[^\s*_])(.{1,600}?)(?<=\S)(\1)(?!\w)/, between("italic")],
  [/(<su[bp]>)([^<>]{0,200})(<\/su[bp]>)/, between("")],
  [/\[\^[^\s\]]{1,40}\]:?/, whole("reference")],
  [/(\[)([^[\]]{1,300})(\]\((?:https?|mailto):[^\s)]*\))/, between("reference")],
  [/\b(?:PMID:? ?\d+|(?:doi: ?)?10\.\d{4,9}\/[^\s=]*[^\s=.,;)]|NCT\d{8})/i, whole("reference")],
  [/&NoBreak;|\|/, whole("sign")],
].map(([pattern, draw]) => ({ pattern: new RegExp(pattern, `${pattern.flags}g`), draw }));

function inline(words) {
  const found = INLINE.flatMap(({ pattern, draw }) => [...words.matchAll(pattern)].map((match) => ({ match, draw })));
  const parts = [];
  let at = 0;
  for (const { match, draw } of found.sort((one, other) => one.match.index - other.match.index)) {
    if (match.index < at) continue;
    parts.push(words.slice(at, match.index), ...draw(...match));
    at = match.index + match[0].length;
  }
  return [...parts, words.slice(at)];
}

function drawn(line, isCode) {
  if (isCode) return element("div", { className: "formula" }, line);
  if (FIGURE.test(line)) return element("div", { className: "placed" }, line);
  const [start] = line.match(/^(?:#+ | *(?:[-*+>]|\d+[.)]) |\|[ :|-]+$)?/);
  return element("div", { className: start.startsWith("#") ? "bold" : "" }, sign(start), ...inline(line.slice(start.length)));
}

/** Each line, after a digit that says whether it is in a block of code or a formula. */
function linesOf(prose) {
  let fence = null;
  return prose.split("\n").map((line) => {
    const [mark] = line.match(/^```|^\$\$\s*$/) ?? [];
    const isCode = Boolean(fence || mark);
    if (mark) fence = fence ? (fence === mark[0] ? null : fence) : mark[0];
    return `${Number(isCode)}${line}`;
  });
}

export function highlight(box) {
  const copy = element("div", { className: "copied", ariaHidden: "true" });
  box.before(copy);
  let shown = [];

  /** Only the lines between the first and the last that changed. */
  function redraw() {
    const lines = linesOf(box.value);
    const most = Math.min(lines.length, shown.length);
    let [first, last] = [0, 0];
    while (first < most && lines[first] === shown[first]) first += 1;
    while (last < most - first && lines.at(-1 - last) === shown.at(-1 - last)) last += 1;
    for (const old of [...copy.children].slice(first, shown.length - last)) old.remove();
    const next = copy.children[first] ?? null;
    for (const line of lines.slice(first, lines.length - last)) copy.insertBefore(drawn(line.slice(1), line[0] === "1"), next);
    shown = lines;
  }

  redraw();
  box.addEventListener("input", redraw);
}
