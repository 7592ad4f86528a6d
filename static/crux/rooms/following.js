// The socket sends shared regions and a step. When the step changes, the page fetches its own regions.

import { resetServerTime, noteServerTime, tick } from "./clock.js";
import { say } from "./saying.js";

const NO_ACCESS = 4404;
const LONGEST_RETRY = 4000;
// A card that can wait does so until nothing has been typed for this long.
const TYPING_PAUSE = 8000;
const TOKEN = /name="csrfmiddlewaretoken" value="\w+"/g;

// What each region was made from, before any script or typing changed it.
const sources = new Map();
const sourceOf = (region) => region.dataset.key ?? region.innerHTML.replace(TOKEN, "");

function replace(region, html) {
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  region.innerHTML = html;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  region.dispatchEvent(new Event("crux:added", { bubbles: true }));
  tick();
}

export function follow(main) {
  let socket;
  let shared = {};
  let typedAt = 0;
  let afterTyping;
  let [step, wanted] = [main.dataset.step, main.dataset.step];
  let [failures, isFetching, isStale] = [0, false, false];

  function showShared() {
    for (const region of main.querySelectorAll("[data-shared]")) {
      const html = shared[region.dataset.shared];
      if (html !== undefined && region.shown !== html) replace(region, (region.shown = html));
    }
  }

  function take(fresh) {
    for (const region of fresh.querySelectorAll("[data-region]")) {
      const [name, source] = [region.dataset.region, sourceOf(region)];
      const old = main.querySelector(`[data-region="${name}"]`);
      if (old && sources.get(name) !== source) {
        if ("canWait" in region.dataset && Date.now() - typedAt < TYPING_PAUSE) {
          clearTimeout(afterTyping);
          afterTyping = setTimeout(refresh, TYPING_PAUSE / 2);
          continue;
        }
        replace(old, region.innerHTML);
        for (const inner of region.querySelectorAll("[data-region]")) sources.set(inner.dataset.region, sourceOf(inner));
      }
      sources.set(name, source);
    }
    showShared();
  }

  async function refresh() {
    isStale = true;
    if (isFetching) return;
    isFetching = true;
    while (isStale) {
      isStale = false;
      const asked = wanted;
      try {
        const response = await fetch(location.href, { redirect: "manual" });
        if (response.status >= 500 || response.status === 429) throw new Error("Not now");
        if (!response.ok) return close();
        const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("content");
        noteServerTime(Number(fresh.dataset.now));
        step = asked;
        take(fresh);
      } catch {
        isStale = true;
        await new Promise((resolve) => setTimeout(resolve, 1000 + Math.random() * 1000));
      }
    }
    isFetching = false;
  }

  function close() {
    socket.onclose = null;
    socket.close();
    const heading = Object.assign(document.createElement("h1"), { textContent: "This room is no longer open to you." });
    main.replaceChildren(heading);
    document.title = "Closed · Crux";
    say("");
  }

  function connect() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    let isFirst = true;
    socket = new WebSocket(`${scheme}://${location.host}${main.dataset.socket}`);
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      (isFirst && failures ? resetServerTime : noteServerTime)(message.now);
      if (failures > 1) say("");
      [shared, wanted, failures, isFirst] = [message.regions, message.step, 0, false];
      showShared();
      if (wanted !== step) refresh();
    };
    socket.onclose = (event) => {
      if (event.code === NO_ACCESS) return close();
      failures += 1;
      if (failures === 2) say("No connection. Trying again.", "warn");
      // A socket that is refused is not told why, and the page is.
      if (failures === 3) refresh();
      // Spread out, so that a whole hall does not come back in the same instant.
      setTimeout(connect, Math.min(250 * 2 ** failures, LONGEST_RETRY) * (0.5 + Math.random() / 2));
    };
  }

  /** A phone that was locked may hold a socket that is dead, and does not know it. */
  function wake() {
    if (document.hidden || socket.readyState !== WebSocket.OPEN) return;
    socket.onclose = null;
    socket.close();
    failures = 1;
    connect();
  }

  for (const region of main.querySelectorAll("[data-region]")) sources.set(region.dataset.region, sourceOf(region));
  noteServerTime(Number(main.dataset.now));
  tick();
  setInterval(tick, 200);
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  main.addEventListener("input", () => (typedAt = Date.now()));
  main.addEventListener("submit", () => (typedAt = 0));
  main.addEventListener("crux:sent", refresh);
  connect();
}
