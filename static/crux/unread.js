// Shows what has been added to a debate since this browser last showed it to this person.
// Only what the page holds is compared, so it says nothing of what they may not read.

import { lastingStore } from "./store.js";

const TURNS = "#transcript > [id^='c-']:not(:has([data-own-answer]))";
const REPLIES = "#transcript .reply[id]";
const MOST_LINKS = 5;

const counted = (number, one, many) => number && `${number} ${number === 1 ? one : many}`;

export function showUnread(page) {
  const key = `read:${page.dataset.address}`;
  const note = document.getElementById("unread");
  const everything = () => [...page.querySelectorAll(`${TURNS}, ${REPLIES}`)];
  const isOver = () => Boolean(page.querySelector("#gist .gist"));
  const before = lastingStore.get(key);
  const read = new Set(before?.read ?? everything().map(({ id }) => id));

  function save() {
    for (const name of lastingStore.get(key)?.read ?? []) read.add(name); // From another tab.
    lastingStore.set(key, { read: [...read], over: isOver() });
  }

  // It is read once it has been well inside the window.
  const watcher = new IntersectionObserver((changes) => {
    for (const { isIntersecting, target } of changes) if (isIntersecting) read.add(target.id);
    save();
  }, { rootMargin: "-10% 0px" });

  const missed = new Set(everything().map(({ id }) => id).filter((name) => !read.has(name)));

  function mark() {
    for (const element of everything()) {
      if (!read.has(element.id)) watcher.observe(element);
      if (!missed.has(element.id) || element.querySelector("h2, b").nextElementSibling?.matches(".new")) continue;
      element.classList.add("unread");
      element.closest("details")?.setAttribute("open", "");
      const tag = Object.assign(document.createElement("span"), { className: "tag new on-screen", textContent: "New" });
      element.querySelector("h2, b").after(" ", tag);
    }
  }

  function link(element) {
    const item = document.createElement("li");
    const anchor = Object.assign(document.createElement("a"), { href: `#${element.id}` });
    anchor.textContent = element.matches(REPLIES) ? element.querySelector("b").textContent : element.querySelector("[data-title]").dataset.title;
    item.append(anchor);
    return item;
  }

  const fresh = everything().filter((element) => missed.has(element.id));
  const replies = fresh.filter((element) => element.matches(REPLIES)).length;
  const news = [
    counted(fresh.length - replies, "answer", "answers"),
    counted(replies, "reply", "replies"),
    before && !before.over && isOver() && "the outcome",
  ].filter(Boolean);
  note.querySelector("[data-news]").textContent = new Intl.ListFormat("en-GB").format(news);
  note.querySelector("ul").replaceChildren(...fresh.slice(0, MOST_LINKS).map(link));
  note.hidden = !news.length;
  note.querySelector("button").addEventListener("click", () => {
    for (const name of missed) read.add(name);
    missed.clear();
    for (const tag of page.querySelectorAll(".unread .new")) tag.remove();
    for (const element of page.querySelectorAll(".unread")) element.classList.remove("unread");
    note.hidden = true;
    save();
  });

  // A reply that is shown beside the text, as one's own is on sending it, is read there.
  function readBeside() {
    const shown = document.querySelectorAll("#thread [data-reads]");
    for (const { dataset } of shown) read.add(dataset.reads);
    if (shown.length) save();
  }

  mark();
  save();
  document.addEventListener("htmx:afterSettle", readBeside);
  document.addEventListener("crux:added", readBeside);
  page.addEventListener("crux:added", mark);
}
