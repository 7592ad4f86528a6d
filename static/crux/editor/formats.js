// What the toolbar's buttons do to the text, where the toolbar's library does not.

import { openBeside } from "../literature/citing.js";
import { element } from "../element.js";
import { ask, labelled } from "./elements.js";

const TABLE = "| Heading | Heading |\n| --- | --- |\n|  |  |\n|  |  |";
const ITEM = /^( *)(?:([-*+>])|(\d{1,3})([.)])) +/;

/** Typing on after a marked word steps out of its marks. Returns whether it did. */
export function stepOver(text, closing) {
  const [start, end] = text.selection;
  const endsHere = start === end && text.value.startsWith(closing, end) && /[^\s*_>$]/.test(text.value[start - 1] ?? "");
  if (!endsHere) return false;
  text.box.focus();
  text.select(end + closing.length);
  return true;
}

export function surround(opening, closing) {
  return ({ text }) => stepOver(text, closing) || text.surround(opening, closing);
}

export function formula({ text }) {
  const [start, end] = text.lines;
  if (start === end) text.insertBlock(text.lines, "$$\n\n$$", 3);
  else surround("$", "$")({ text });
}

/** Selected lines become its rows, if tabs or commas divide them. */
export function table({ text }) {
  const rows = text.selected.trim().split("\n").map((row) => row.split(text.selected.includes("\t") ? "\t" : ","));
  if (rows.length > 1 && rows.every((row) => row.length > 1)) text.insertBlock(text.selection, asTable(rows));
  else text.insertBlock(text.endOfLine, TABLE, 2, 9);
}

export function asTable(rows) {
  const columns = Array.from({ length: Math.max(...rows.map((row) => row.length)) }, (_, column) => column);
  const cell = (words = "") => words.trim().replace(/\s*\n\s*/g, " ").replaceAll("|", "\\|");
  const [head, ...body] = rows.map((row) => `| ${columns.map((column) => cell(row[column])).join(" | ")} |`);
  return [head, `|${" --- |".repeat(columns.length)}`, ...body].join("\n");
}

export function nextFootnote(prose) {
  return Math.max(0, ...[...prose.matchAll(/\[\^(\d{1,4})\]/g)].map((found) => Number(found[1]))) + 1;
}

/** The mark goes at the caret, and the caret goes to its note at the end. */
export function footnote({ text }) {
  const [, at] = text.selection;
  const mark = `[^${nextFootnote(text.value)}]`;
  text.replace([at, text.value.length], `${mark}${text.value.slice(at).trimEnd()}\n\n${mark}: `);
}

export async function link({ text }) {
  const range = text.inWholeWords(...text.selection);
  const words = element("input", { value: text.value.slice(...range).replace(/\s+/g, " ") });
  const address = element("input", { type: "url", placeholder: "https://", autofocus: true });
  const whole = () => address.value.trim().replace(/^(?=[\w-]+(\.[\w-]+)+(\/|$))/, "https://");
  const parts = [labelled("Address", address), labelled("Words", words, "With none, the address itself is shown.")];
  const fault = () => (isAddress(whole()) ? null : [address, "Give an address that starts with https://, http:// or mailto:."]);
  if (await ask(text, { title: "Add a link", parts, confirm: "Add the link", fault })) text.replace(range, asLink(words.value.trim(), whole()));
}

export function isAddress(words) {
  return /^(https?:\/\/|mailto:)\S+$/i.test(words);
}

export function asLink(words, address) {
  if (!words || words === address) return address;
  return `[${words}](${address.replace(/[()<>]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`)})`;
}

/** A point's source goes straight after it, where it counts as that point's own. */
export function cite({ field, box }) {
  openBeside(field.dataset.finder, box);
}

/** Enter starts the next item of a list, or ends the list after an empty one. Returns whether it did. */
export function continueList(text) {
  const line = text.value.slice(...text.lines);
  const [marker, indent, sign, number, stop] = line.match(ITEM) ?? [];
  if (!marker || text.selected || text.selection[0] < text.lines[0] + marker.length) return false;
  if (line === marker) text.replace(text.lines, "\n");
  else text.replace(text.selection, `\n${indent}${sign ?? Number(number) + 1 + stop} `);
  return true;
}
