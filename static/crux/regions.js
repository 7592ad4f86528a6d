// Brings a region's blocks in line with the server's, touching only those that changed.

// They go in an address, which a proxy limits.
const MOST_TAGS = 300;
const INPUTS = "input:not([type=hidden]), select, textarea";

export function announce(text) {
  const line = Object.assign(document.createElement("p"), { textContent: text });
  document.getElementById("announcer").append(line);
  setTimeout(() => line.remove(), 5000);
}

function parsed(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

function spoken(root) {
  return [...root.querySelectorAll("[data-announce]")].map((part) => part.dataset.announce);
}

function twin(input, root) {
  return [...root.querySelectorAll(INPUTS)].find((other) =>
    input.id ? other.id === input.id : other.name === input.name && other.form?.action === input.form?.action && (input.type !== "radio" || other.value === input.value),
  );
}

/** Replace an element's content, keeping open folds, typed values, focus and caret. */
function refill(element, content) {
  const inputs = [...element.querySelectorAll(INPUTS)];
  const folds = [...element.querySelectorAll("details[id][open]")];
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const caret = [focused?.selectionStart, focused?.selectionEnd];
  // Matched while they are still in the page, where an input knows its form.
  const holder = document.createElement("div");
  holder.append(content);
  for (const unloaded of holder.querySelectorAll("select[hx-get]")) {
    const loaded = inputs.find((input) => input.id === unloaded.id && input.options.length);
    if (loaded) unloaded.replaceWith(loaded.cloneNode(true));
  }
  const twins = new Map(inputs.map((input) => [input, twin(input, holder)]));
  element.replaceChildren(...holder.childNodes);
  for (const fold of folds) document.getElementById(fold.id)?.setAttribute("open", "");
  for (const [old, fresh] of twins) {
    if (["checkbox", "radio"].includes(fresh?.type)) fresh.checked = old.checked;
    else if (fresh && (old.value || !("suggested" in fresh.dataset))) fresh.value = old.value;
  }
  const successor = twins.get(focused) ?? (focused?.id && document.getElementById(focused.id));
  if (!successor) return;
  successor.focus({ preventScroll: true });
  if (typeof caret[0] === "number") successor.setSelectionRange(...caret);
}

function update(element, block) {
  const before = spoken(element);
  const content = parsed(block.html);
  const shape = (revision) => revision?.split("-")[0];
  if (block.keep && shape(element.dataset.revision) !== shape(block.revision)) {
    element.replaceChildren(content); // Another form, which the draft fills in.
  } else if (block.keep) {
    for (const part of content.querySelectorAll("[data-part]")) {
      const fragment = new DocumentFragment();
      fragment.append(...part.childNodes);
      refill(document.getElementById(part.id), fragment);
    }
  } else {
    refill(element, content);
  }
  Object.assign(element.dataset, { revision: block.revision, tag: block.tag });
  element.toggleAttribute("data-keep", block.keep);
  window.htmx?.process(element);
  element.dispatchEvent(new Event("crux:added", { bubbles: true }));
  for (const text of spoken(element)) if (!before.includes(text)) announce(text);
}

/** A form that has been typed in stays, even when its turn has gone. */
function retire(element) {
  const written = [...element.querySelectorAll("textarea")].some((input) => input.value);
  if (!("keep" in element.dataset && written && element.querySelector("[data-touched]"))) {
    element.remove();
    return;
  }
  element.querySelector("[data-closed]").hidden = false;
  Object.assign(element.dataset, { revision: "", tag: "retired" });
}

/** The tags of the blocks that each region shows, so that the server can leave those out. */
export function shown(page) {
  const regions = [...page.querySelectorAll(".region:not(.region .region)")];
  const tags = (region) => [...region.children].slice(-MOST_TAGS).map((block) => block.dataset.tag);
  return Object.fromEntries(regions.map((region) => [region.id, tags(region).join(".")]));
}

/** Returns false if a block was left out that this page does not have. */
export function reconcile(regions) {
  let complete = true;
  for (const [name, blocks] of Object.entries(regions)) {
    const region = document.getElementById(name);
    if (!region) continue;
    const wanted = new Set(blocks.map((block) => block.id));
    for (const child of [...region.children]) if (!wanted.has(child.id)) retire(child);
    let previous = null;
    for (const block of blocks) {
      let element = document.getElementById(block.id);
      const changed = element?.dataset.revision !== block.revision;
      if (changed && block.html === undefined) {
        complete = false;
        continue;
      }
      const isNew = !element;
      element ??= Object.assign(document.createElement("div"), { id: block.id, className: "arrived" });
      // Questions change places as they get votes. A form stays put, or it would lose the focus.
      const isMisplaced = element.previousElementSibling !== previous && !block.keep;
      if (isNew || isMisplaced) {
        if (previous) previous.after(element);
        else region.prepend(element);
      }
      if (changed) update(element, block);
      previous = element;
    }
  }
  return complete;
}
