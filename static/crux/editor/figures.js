// Adding a figure: from the toolbar, from the clipboard, or by dropping a file on the text.

import { csrfToken } from "../controls.js";
import { element } from "../element.js";
import { ask, labelled } from "./elements.js";

const MOST_BYTES = 10_000_000;

/** Resolves to the figure's `digest` and `address`, or to a `problem`. */
export async function upload({ field }, file) {
  if (file.size > MOST_BYTES) return { problem: `This image is over a figure’s limit of ${MOST_BYTES / 1e6} MB.` };
  const body = new FormData();
  body.append("file", file);
  try {
    const response = await fetch(field.dataset.figures, { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body });
    return await response.json();
  } catch {
    return { problem: "The image did not reach Crux. Choose it again." };
  }
}

export function asFigure(digest, alt, caption = "") {
  const line = (words) => words.trim().replace(/\s+/g, " ");
  return `![${line(alt)}](figure:${digest}${line(caption) && ` "${line(caption)}"`})`;
}

export async function addFigure(editor, given = null) {
  const image = element("input", { type: "file", accept: "image/png,image/jpeg,image/gif,image/webp,image/tiff,image/bmp" });
  const alt = element("input", { maxLength: 500, autofocus: Boolean(given), ariaRequired: "true" });
  const caption = element("input", { maxLength: 1000 });
  const shown = element("div", { className: "chosen", role: "status" });
  let sent = Promise.resolve({ problem: "Choose an image." });

  async function send(file) {
    shown.replaceChildren(element("p", { className: "muted" }, "Uploading…"));
    const sending = (sent = upload(editor, file));
    const { address, problem } = await sending;
    if (sent !== sending) return;
    shown.replaceChildren(problem ? element("p", { className: "error" }, problem) : element("img", { src: address, alt: "Uploaded" }));
  }

  async function fault() {
    const { problem } = await sent;
    if (problem) shown.replaceChildren();
    if (problem) return [image, problem];
    return alt.value.trim() ? null : [alt, "Say what the image shows. Readers who cannot see it need this."];
  }

  image.onchange = () => image.files.length && send(image.files[0]);
  if (given) {
    const chosen = new DataTransfer();
    chosen.items.add(given);
    image.files = chosen.files;
    send(given);
  }
  const parts = [
    labelled("Image", image, "PNG, JPEG, GIF, WebP, TIFF or BMP. Readers get its pixels, and none of its properties."),
    shown,
    labelled("Alt text", alt, "What it shows, for readers who cannot see it."),
    labelled("Caption", caption, "It stands beneath the image, and can cite a source."),
  ];
  if (!(await ask(editor.text, { title: "Add a figure", parts, confirm: "Add the figure", fault }))) return;
  editor.text.insertBlock(editor.text.endOfLine, asFigure((await sent).digest, alt.value, caption.value));
  editor.say("The figure is added. Its line can be edited or moved like any other.");
}

export async function addFigures(editor, files) {
  for (const file of [...files]) await addFigure(editor, file);
}

export function takeFigures(editor) {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  editor.field.addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
  editor.field.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    addFigures(editor, event.dataTransfer.files);
  });
}
