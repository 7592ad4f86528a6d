// What the browser keeps for this person.

const prefix = `crux:${document.body.dataset.person}:`;

function safely(use) {
  try {
    return use();
  } catch {
    return null; // Storage is full or switched off. Drafts still save to the server.
  }
}

function store(name) {
  return {
    get: (key) => safely(() => JSON.parse(window[name].getItem(prefix + key))),
    set: (key, value) => safely(() => window[name].setItem(prefix + key, JSON.stringify(value))),
    remove: (key) => safely(() => window[name].removeItem(prefix + key)),
  };
}

/** For what has been typed but not yet saved, which stays in this tab. */
export const tabStore = store("sessionStorage");
/** It outlasts signing out, so it takes nobody's words. */
export const lastingStore = store("localStorage");
