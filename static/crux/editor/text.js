// Reading and changing the text of a textarea. Each change is one step of the browser's own undo.

const LETTER = /[\p{L}\p{N}]/u;

/** `execCommand` is deprecated, but nothing else changes a textarea and keeps its history. */
function typeIn(words) {
  // Chromium lays the page out again after each line of text, but takes HTML all at once.
  const html = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  if (words.includes("\n") && document.execCommand("insertHTML", false, html)) return true;
  return document.execCommand(words ? "insertText" : "delete", false, words);
}

export class EditedText {
  constructor(box) {
    this.box = box;
  }

  get value() {
    return this.box.value;
  }

  get selection() {
    return [this.box.selectionStart, this.box.selectionEnd];
  }

  get selected() {
    return this.value.slice(...this.selection);
  }

  select(start, end = start) {
    this.box.setSelectionRange(start, end);
  }

  /** The whole lines that the selection touches. */
  get lines() {
    const [start, end] = this.selection;
    const after = this.value.indexOf("\n", Math.max(start, end - 1));
    return [start && this.value.lastIndexOf("\n", start - 1) + 1, after < 0 ? this.value.length : after];
  }

  /** A stretch without the spaces at its ends, and with any word that it cuts made whole. */
  inWholeWords(start, end) {
    const { value } = this;
    const cuts = (at) => LETTER.test(value[at - 1] ?? "") && LETTER.test(value[at] ?? "");
    while (start < end && /\s/.test(value[start])) start += 1;
    while (start < end && /\s/.test(value[end - 1])) end -= 1;
    while (cuts(start)) start -= 1;
    while (cuts(end)) end += 1;
    return [start, end];
  }

  /** Afterwards the given part of the new words is selected, or else the caret follows them. */
  replace([start, end], words, from = words.length, to = from) {
    this.box.focus({ preventScroll: true });
    this.select(start, end);
    if (!typeIn(words)) {
      this.box.setRangeText(words, start, end);
      this.box.dispatchEvent(new Event("input", { bubbles: true }));
    }
    this.select(start + from, start + to);
  }

  /** Puts marks around the selection, or takes them off. */
  surround(opening, closing) {
    const [start, end] = this.selection;
    const [before, words, after] = [this.value.slice(0, start), this.selected, this.value.slice(end)];
    const isWithin = before.endsWith(opening) && after.startsWith(closing);
    if (isWithin) return this.replace([start - opening.length, end + closing.length], words, 0, words.length);
    const [, lead, inner, tail] = words.match(/^(\s*)(.*?)(\s*)$/s);
    const from = lead.length + opening.length;
    this.replace([start, end], lead + opening + inner + closing + tail, from, from + inner.length);
  }

  /** As a paragraph of its own. Unless a part of it is to be selected, the caret goes on to the next. */
  insertBlock(range, block, from = undefined, to = from) {
    const [before, after] = [this.value.slice(0, range[0]), this.value.slice(range[1])];
    const lacking = (breaks) => "\n".repeat(2 - breaks.length);
    const lead = before.trim() ? lacking(before.slice(-2).match(/\n*$/)[0]) : "";
    const words = lead + block + lacking(after.match(/^\n{0,2}/)[0]);
    if (from === undefined) this.replace(range, words, `${lead}${block}\n\n`.length);
    else this.replace(range, words, lead.length + from, lead.length + to);
  }

  /** Where a block can go without cutting a paragraph in two. */
  get endOfLine() {
    const [, end] = this.lines;
    return [end, end];
  }
}
