// Finds points and sentences, as arena/base/point_marks.py does.

const CODE = /^```[^]*?^```|`[^`\n]*`/;
export const POINT = /(?<![\p{L}\p{N}_=\\])==(?![\s=])(?<words>(?:[^=\n]|=(?!=))+)(?<!\s)==(?![\p{L}\p{N}_=])(?:\{(?<kind>[\w -]{1,60})\})?/u;
export const FIGURE = /^\s*!\[.*\]\(figure:/;
const CODE_OR_POINT = new RegExp(`${CODE.source}|${POINT.source}`, "gmu");
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|cf|al|Fig|Dr|no|approx))[.!?…]["'”’)\]*_]{0,3}(?:\[\^\w+\])*(?= +[^a-z ])/g;
const LINE_START = /^\s*(?:(?:[-*+>•]|#+|\d+[.)]|\[\^\S+\]:) +)*/;

export function pointsIn(prose) {
  return [...prose.matchAll(CODE_OR_POINT)]
    .filter(({ groups }) => groups.words)
    .map(({ 0: whole, index, groups }) => ({ start: index, end: index + whole.length, words: groups.words, kind: groups.kind?.toLowerCase() ?? "" }));
}

/** The point that holds the caret, or that the selection overlaps. */
export function pointAt(prose, start, end) {
  const touches = (point) => (start === end ? point.start <= start && start <= point.end : point.start < end && start < point.end);
  return pointsIn(prose).find(touches);
}

export function asPoint(words, kind = "") {
  return `==${words}==${kind && `{${kind}}`}`;
}

/** Where the words of a line start, after the marks of a list, a heading or a quotation. */
export function firstWord(prose, [start, end]) {
  return start + prose.slice(start, end).match(LINE_START)[0].length;
}

/** It stops at a point, and at the side of a table's cell. */
export function sentenceAt(prose, line, caret) {
  const words = prose.slice(...line);
  const within = ({ 0: found, index }) => [line[0] + index, line[0] + index + found.length];
  const gaps = [
    ...[...words.matchAll(SENTENCE_END)].map(within).map(([, end]) => [end, end + 1]),
    ...(words.startsWith("|") ? [...words.matchAll(/(?<!\\)\|/g)].map(within) : []),
    ...pointsIn(prose).map(({ start, end }) => [start, end]),
  ];
  // After a full stop and a space, the sentence that was just written is meant.
  if (!prose.slice(caret, line[1]).trim()) caret = line[0] + words.trimEnd().length;
  let start = Math.max(firstWord(prose, line), ...gaps.map(([, end]) => end).filter((end) => end <= caret));
  let end = Math.min(line[1], ...gaps.map(([from]) => from).filter((from) => from >= caret));
  // Its full stop stays outside, to follow its sources. So does emphasis that runs on beyond it.
  start += prose.slice(start, end).match(/^[\s.,;:]*/)[0].length;
  const sentence = prose.slice(start, end).trimEnd();
  const isOdd = (run) => sentence.split(run).length === 2;
  const [opening, closing] = [sentence.match(/^[*_]*/)[0], sentence.slice(-3).match(/[*_]*$/)[0]];
  const kept = sentence.slice(0, closing && isOdd(closing) ? -closing.length : undefined).replace(/(?<!\.)\.$/, "");
  end = start + kept.length;
  return [start + (opening && isOdd(opening) ? opening.length : 0), end];
}
