// Pasting: formatted text becomes Markdown, an image a figure, and an address over words a link.

import Turndown from "../../vendor/turndown-7.2.5/turndown.browser.es.js";
import { addFigures, asFigure, upload } from "./figures.js";
import { asLink, asTable, isAddress, nextFootnote } from "./formats.js";
import { tidied } from "./tidying.js";

const FORMATTING = "strong, em, s, sup, sub, a, li, table, blockquote, h1, h2, h3, h4, h5, h6, img, ins, p ~ p";
const EMPHASIS = { STRONG: "**", EM: "*", S: "~~" };
const LETTER = /[\p{L}\p{N}]/u;
// A formula is left as it was typed, and so is a sign between letters, which Crux takes for no mark.
const SIGNS = /\$(?=\S)[^$]+(?<=\S)\$(?!\d)|(?<=[\p{L}\p{N}])[*_](?=[\p{L}\p{N}])|([*_`])/gu;
const MOST_IMAGES = 10;

const markdown = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", hr: "***", br: "" });
markdown.escape = (words) => words.replace(SIGNS, (found, sign) => (sign ? `\\${sign}` : found));
const rule = (filter, replacement) => markdown.addRule(String(filter), { filter, replacement });

rule(["strong", "em", "s"], (content, node) => {
  const own = node.textContent;
  // Marks within a word, as in *APOE*4, would be taken for signs. This unseen letter parts them.
  const joint = (outside, inside) => (LETTER.test(outside ?? "") && inside.trim() ? "&NoBreak;" : "");
  const [before, after] = [joint(node.previousSibling?.textContent.at(-1), own[0]), joint(node.nextSibling?.textContent[0], own.at(-1))];
  return before + EMPHASIS[node.nodeName] + content + EMPHASIS[node.nodeName] + after;
});
rule(["sup", "sub"], (_, { localName: tag, textContent }) => `<${tag}>${textContent.trim().replace(/[<>]/g, "")}</${tag}>`);
rule("a", (content, node) => (content.trim() ? asLink(content.trim(), node.getAttribute("href")) : ""));
rule("ins", (_, node) => node.textContent);
rule("img", (_, node) => `\n\n${node.dataset.figure}\n\n`);
rule("li", (content, node) => {
  const list = node.parentNode;
  const marker = list.nodeName === "OL" ? `${list.start + [...list.children].indexOf(node)}. ` : "- ";
  return `${marker}${content.trim().replace(/\n+/g, `\n${" ".repeat(marker.length)}`)}\n`;
});
rule("table", (content, table) => {
  const rows = [...table.rows].map(() => []);
  [...table.rows].forEach((row, top) => {
    for (const cell of row.cells) {
      const left = [...rows[top], undefined].indexOf(undefined);
      for (const spanned of rows.slice(top, top + Math.max(cell.rowSpan, 1))) {
        for (let across = 0; across < cell.colSpan; across += 1) spanned[left + across] = "";
      }
      rows[top][left] = markdown.turndown(cell);
    }
  });
  return rows.flat().length > 1 ? `\n\n${asTable(rows)}\n\n` : content;
});

export function takePastes(editor) {
  const { text, box, field } = editor;
  box.addEventListener("paste", (event) => {
    const { clipboardData: pasted } = event;
    const [html, plain] = [pasted.getData("text/html"), pasted.getData("text/plain").trim()];
    const page = html && tidied(html, nextFootnote(text.value));
    // Word sends a picture of the text along with it, so text comes first.
    if (pasted.files.length && field.dataset.figures && !(page && page.textContent.trim())) addFigures(editor, pasted.files);
    else if (isAddress(plain) && /^[^\n]+$/.test(text.selected) && !/:\/\//.test(text.selected)) text.replace(text.selection, asLink(text.selected, plain));
    else if (page && page.querySelector(FORMATTING)) pasteFormatted(editor, page);
    else return;
    event.preventDefault();
  });
}

async function pasteFormatted(editor, page) {
  const images = [...page.querySelectorAll("img")];
  if (images.length) editor.say("Pasting…");
  for (const [number, image] of images.entries()) {
    const file = editor.field.dataset.figures && number < MOST_IMAGES && !image.closest("li, td, th") && embedded(image);
    const { digest } = file ? await upload(editor, file) : {};
    if (digest) image.dataset.figure = asFigure(digest, image.alt);
    else image.remove();
  }
  const written = markdown.turndown(page).replace(/[ \t]+$/gm, "").replace(/\n{3,}/g, "\n\n");
  const { text } = editor;
  if (/\n|^(#|- |1\. |> |!\[)/.test(written)) text.insertBlock(text.selection, written);
  else if (written) text.replace(text.selection, written);
  const lost = images.filter((image) => !image.dataset.figure).length;
  const leftOut = `${lost === 1 ? "One image" : `${lost} images`} did not come with the text. Copy or save each by itself.`;
  editor.say(lost ? `Pasted. ${leftOut}` : "Pasted, with its formatting.");
}

/** An image that is somewhere else is never fetched. */
function embedded(image) {
  const [, type, encoded] = image.getAttribute("src")?.match(/^data:(image\/[\w+.-]+);base64,(.*)/s) ?? [];
  try {
    return type && new File([Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))], "pasted", { type });
  } catch {
    return null;
  }
}
