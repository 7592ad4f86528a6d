// What has been typed but not yet saved. It stays in this tab, under this person's name.

const prefix = `crux:${document.body.dataset.person}:`;

function safely(use) {
  try {
    return use();
  } catch {
    return null; // Storage is full or switched off. Drafts still save to the server.
  }
}

export const tabStore = {
  get: (key) => safely(() => JSON.parse(sessionStorage.getItem(prefix + key))),
  set: (key, value) => safely(() => sessionStorage.setItem(prefix + key, JSON.stringify(value))),
  remove: (key) => safely(() => sessionStorage.removeItem(prefix + key)),
};
