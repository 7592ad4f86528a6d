// The editor's icons, labelled inputs and dialogs.

import { element } from "../element.js";

const SVG = "http://www.w3.org/2000/svg";

/** From the outline of a drawing that is 20 units square. */
export function icon(outline) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.ariaHidden = "true";
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

export function labelled(label, input, help = "") {
  input.id = `asked-${label.toLowerCase().replace(/\W+/g, "-")}`;
  input.setAttribute("aria-describedby", `${input.id}-help`);
  const note = element("div", { className: "help", id: `${input.id}-help` }, help);
  return element("div", { className: "field" }, element("label", { htmlFor: input.id }, label), input, note);
}

/**
 * Asks in a dialog, and resolves to whether it was confirmed. `fault` may give an input and what is
 * wrong with it. The dialog stands outside the turn's form, whose draft would otherwise take it in.
 */
export function ask(text, { title, parts, confirm, fault }) {
  const { selection } = text;
  const error = element("p", { className: "error", role: "alert" });
  const cancel = element("button", { type: "button", className: "end", onclick: () => dialog.close() }, "Cancel");
  const buttons = element("div", { className: "row after" }, cancel, element("button", { className: "primary" }, confirm));
  const form = element("form", { method: "dialog", noValidate: true }, element("h2", {}, title), ...parts, error, buttons);
  const dialog = element("dialog", { className: "card asking", ariaLabel: title }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    form.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    const [input, words] = (await fault()) ?? [];
    if (!input) return dialog.close("confirmed");
    error.textContent = words;
    input.ariaInvalid = "true";
    input.focus();
  });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      text.select(...selection); // Chromium gives the focus back with the caret at the start.
      resolve(dialog.returnValue === "confirmed");
    });
  });
}
