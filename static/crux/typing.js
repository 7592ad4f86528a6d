// A form with text in it survives a reload. A turn's form has a draft on the server instead.

import { tabStore } from "./store.js";

const TYPED = "[name]:not([type=hidden], [type=file], [type=password], button)";
const watched = new WeakSet();

const sharesName = (form, input) => input.type === "checkbox" && form.elements[input.name].length > 1;

export function fillIn(form, values) {
  for (const input of form.querySelectorAll(TYPED)) {
    if (input.type === "radio") input.checked = values[input.name] === input.value;
    else if (input.type === "checkbox") input.checked = sharesName(form, input) ? `${input.name}=${input.value}` in values : input.name in values;
    else if (input.name in values) input.value = values[input.name];
  }
}

function typedIn(form) {
  const given = (input) => input.checked || !["radio", "checkbox"].includes(input.type);
  const entry = (input) => [sharesName(form, input) ? `${input.name}=${input.value}` : input.name, input.value];
  return Object.fromEntries([...form.querySelectorAll(TYPED)].filter(given).map(entry));
}

export function keepTyping(root) {
  const forms = root.matches("form") ? [root] : root.querySelectorAll("form:not([data-draft])");
  for (const form of forms) {
    if (watched.has(form) || !form.querySelector("textarea:not([readonly])")) continue;
    watched.add(form);
    // One page can hold several forms, and an amendment is of one version.
    const key = [form.action, form.elements.request?.value, form.elements.version?.value, form.elements._round?.value].join(" ");
    const remember = () => tabStore.set(key, typedIn(form));
    if (form.querySelector("[role=alert], .errorlist")) remember(); // It came back refused.
    else if (tabStore.get(key)) fillIn(form, tabStore.get(key));
    form.addEventListener("input", remember);
    form.addEventListener("submit", () => tabStore.remove(key));
  }
}
