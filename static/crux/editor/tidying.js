// Turns what Word and Google Docs put on the clipboard into plain HTML that says what it means.
// It is parsed into a document of its own, where nothing runs or loads, and never joins the page.

import { isAddress } from "./formats.js";

const UNWANTED = "script, noscript, template, iframe, object, embed, svg, video, audio, select, textarea, button, title, xml, annotation, del, [hidden], .MsoCommentReference";
const INLINE = "span, font, b, strong, i, em, u, s, strike, sup, sub, ins, o\\:p";
const HEADINGS = "h1, h2, h3, h4, h5, h6";
// From the innermost out: each tag, the elements that mean it, and the property that can say it too.
const FORMATS = [
  ["sup", "sup", "vertical-align", /^super/],
  ["sub", "sub", "vertical-align", /^sub/],
  ["s", "s, strike", "text-decoration", /line-through/],
  ["em", "i, em", "font-style", /italic|oblique/],
  ["strong", "b, strong", "font-weight", /bold|[6-9]00/],
];
// Word writes Greek as Latin letters in the Symbol font.
const LATIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´®»";
const SYMBOL = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×→≈";
const NOTE_MARK = /#(?:_ftn|_edn|ftnt|sd(?:foot|end)note)\d+(?:sym)?$/;
const NOTE_RETURN = /#(?:_ftnref|_ednref|ftnt_ref)\d+$|#sd(?:foot|end)note\d+anc$/;

/** The marks of footnotes, numbered from `firstNote`, are in <ins>, which is passed on as it stands. */
export function tidied(html, firstNote) {
  const { body } = new DOMParser().parseFromString(withoutStyles(html), "text/html");
  for (const one of all(body, "*")) if (one.matches(UNWANTED) || isUnseen(one)) one.remove();
  for (const heading of all(body, "p.MsoTitle, p[role=heading]")) heading.replaceWith(made(body, "h2", ...heading.childNodes));
  makeLists(body);
  const marks = takeFootnotes(body, firstNote);
  makeFormats(body);
  for (const [place, words] of marks) place.replaceWith(made(body, "ins", words));
  for (const link of all(body, "a")) keepIfAddress(link);
  return body;
}

const all = (root, selector) => [...root.querySelectorAll(selector)];

function made(near, tag, ...children) {
  const one = near.ownerDocument.createElement(tag);
  one.append(...children);
  return one;
}

/** The page's security policy holds even there, and would object to every style and handler. */
function withoutStyles(html) {
  const bare = html.replace(/<style\b[^]*?(<\/style>|$)/gi, "").replace(/<(base|link|meta)\b[^>]*>/gi, "");
  return bare.replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/(?<=\s)(style|on[a-z]+)(?=\s*=)/gi, "data-$1"));
}

function style(one, property) {
  return one.dataset?.style?.match(new RegExp(`(?:^|;)\\s*${property}\\s*:\\s*([^;]*)`, "i"))?.[1].trim();
}

function isUnseen(one) {
  return style(one, "display") === "none" || style(one, "mso-element") === "comment-list";
}

/** Word's lists are paragraphs, each with a typed marker and a level. */
function makeLists(body) {
  let [open, last] = [[], null];
  for (const paragraph of all(body, "p")) {
    const [, name, level] = style(paragraph, "mso-list")?.match(/(l\d+)\s+level(\d)/) ?? [];
    if (!level) continue;
    const marker = all(paragraph, "span").find((span) => style(span, "mso-list") === "Ignore");
    const typed = marker?.textContent.trim() ?? "";
    marker?.remove();
    const goesOn = paragraph.previousElementSibling === open[0] && (level > 1 || name === last);
    open = goesOn ? open.slice(0, level) : [];
    if (open.length < level && !(goesOn && open.at(-1).level === level)) {
      const list = Object.assign(made(body, /^\(?\w[\w.]*[.)]$|^\d/.test(typed) ? "ol" : "ul"), { level });
      if (/^\d+[.)]$/.test(typed)) list.start = parseInt(typed, 10);
      if (open.length) open.at(-1).lastElementChild.append(list);
      else paragraph.before(list);
      open.push(list);
    }
    if (open.length === 1) last = name;
    open.at(-1).append(made(body, "li", ...paragraph.childNodes));
    paragraph.remove();
  }
  // Google Docs puts an inner list beside its item.
  for (const inner of all(body, ":is(ul, ol) > li + :is(ul, ol)")) inner.previousElementSibling.append(inner);
}

/** Leaves an empty link in the place of each mark, and gives what is to stand there. */
function takeFootnotes(body, next) {
  const links = all(body, "a[href]");
  const id = (link) => link.getAttribute("href").split("#")[1].replace(/_?ref|sym$|anc$/, "");
  const returns = links.filter((link) => NOTE_RETURN.test(link.getAttribute("href")));
  const marks = [];
  for (const mark of links.filter((link) => NOTE_MARK.test(link.getAttribute("href")))) {
    const note = returns.find((link) => id(link) === id(mark));
    if (!note) continue;
    marks.push([mark, `[^${next}]`], [note, `[^${next}]:`]);
    mark.replaceChildren();
    note.replaceChildren();
    next += 1;
  }
  if (marks.length) all(body, "hr").at(-1)?.remove();
  return marks;
}

/** Each stretch of text is wrapped in just the formats that it is shown in. */
function makeFormats(body) {
  const walker = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  const stretches = [];
  while (walker.nextNode()) stretches.push(walker.currentNode);
  for (const stretch of stretches) {
    const around = [];
    for (let one = stretch.parentElement; one !== body; one = one.parentElement) around.push(one);
    stretch.data = stretch.data.replaceAll("\u00a0", " ");
    if (/^["']?Symbol\b/i.test(around.map((one) => style(one, "font-family")).find(Boolean) ?? "")) stretch.data = fromSymbol(stretch.data);
    if (stretch.parentElement.closest("pre, code") || stretch.parentElement.matches("table, tbody, thead, tr, ul, ol")) continue;
    let wrapped = stretch;
    for (const tag of formatsOf(around)) {
      const wrapper = Object.assign(made(body, tag), { isMade: true });
      wrapped.replaceWith(wrapper);
      wrapper.append(wrapped);
      wrapped = wrapper;
    }
  }
  for (const one of all(body, INLINE)) if (!one.isMade) one.replaceWith(...one.childNodes);
  for (const one of all(body, INLINE)) {
    if (one.previousSibling?.nodeName !== one.nodeName) continue;
    one.previousSibling.append(...one.childNodes);
    one.remove();
  }
}

/** The nearest element that says anything decides: Google Docs wraps all in a <b> that is not bold. */
function formatsOf(around) {
  const holds = ([, elements, property, wanted]) => {
    const decider = around.find((one) => (one.matches(elements) || style(one, property)) && !isBaseline(one, property));
    return decider && (style(decider, property) ? wanted.test(style(decider, property)) : true);
  };
  const isHeading = around.some((one) => one.matches(HEADINGS) || one.rowIndex === 0);
  return FORMATS.filter(holds).map(([tag]) => tag).filter((tag) => !(isHeading && tag === "strong"));
}

/** That is its parent's baseline, so it undoes nothing. */
function isBaseline(one, property) {
  return style(one, property) === "baseline" && !one.matches("sup, sub");
}

function fromSymbol(words) {
  const plain = words.replace(/[\uf020-\uf0ff]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) - 0xf000));
  return [...plain].map((letter) => SYMBOL[LATIN.indexOf(letter)] ?? letter).join("");
}

function keepIfAddress(link) {
  const given = link.getAttribute("href")?.trim().replaceAll(" ", "%20") ?? "";
  const address = given.startsWith("https://www.google.com/url?") ? (new URL(given).searchParams.get("q") ?? given) : given;
  if (isAddress(address)) link.setAttribute("href", address);
  else link.replaceWith(...link.childNodes);
}
