// Keeps an arena's page current. The socket only listens, and resumes from what the page shows.

import { reconcile } from "./regions.js";

const NO_ACCESS = 4404;
const LONGEST_RETRY = 5000;
const PAUSE_EACH = 10;
const LONGEST_PAUSE = 10000;

export function followArena(page) {
  const { address } = page.dataset;
  const badge = document.getElementById("connection");
  let { cursor, desk } = page.dataset;
  let failures = 0;
  let pushes = 0;
  let watching = 0;
  let fetching = false;
  let wanted = null;

  function show(text, tone) {
    Object.assign(badge, { textContent: text, className: `tag ${tone}`, hidden: false });
  }

  /** Fetch "desk" or "all", one request at a time. */
  async function refresh(part) {
    wanted = wanted === "all" ? wanted : part;
    if (fetching) return;
    fetching = true;
    while (wanted) {
      const only = wanted;
      const seen = pushes;
      wanted = null;
      try {
        const response = await fetch(`${address}refresh/?only=${only}`);
        if (response.status === 404) break;
        const update = await response.json();
        reconcile(update.regions);
        ({ cursor = cursor, desk } = update);
        showWaiting(update.waiting);
        // A push that overtook this reply has just been undone by it.
        if (only === "all" && seen !== pushes) wanted = "all";
      } catch {
        wanted = wanted === "all" ? wanted : only;
        await new Promise((resolve) => setTimeout(resolve, LONGEST_RETRY));
      }
    }
    fetching = false;
  }

  function receive(message) {
    watching = message.watching ?? watching;
    if (message.watching) show(`● Live · ${watching} watching`, "good");
    if (message.changed) refresh("all");
    if (!message.regions) return;
    pushes += 1;
    if (!reconcile(message.regions)) return refresh("all");
    cursor = message.cursor;
    if (message.desk !== desk && document.body.dataset.person) {
      // Spread out, so that a whole hall does not ask in the same instant.
      setTimeout(refresh, Math.random() * Math.min(watching * PAUSE_EACH, LONGEST_PAUSE), "desk");
    }
  }

  function connect() {
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    const socket = new WebSocket(`${scheme}://${location.host}${address}live/?cursor=${cursor}`);
    socket.onopen = () => {
      failures = 0;
      show("● Live", "good");
    };
    socket.onmessage = (event) => receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      if (event.code === NO_ACCESS) return show("Not live: you are signed out, or no longer seated", "bad");
      show("Reconnecting…", "warn");
      failures += 1;
      // Spread out, so that a whole hall does not come back in the same instant.
      setTimeout(connect, Math.min(250 * 2 ** failures, LONGEST_RETRY) * (0.5 + Math.random() / 2));
    };
  }

  connect();
}

function showWaiting(count) {
  const tag = document.getElementById("waiting");
  if (!tag || count === undefined) return;
  tag.textContent = count;
  tag.classList.toggle("bad", count > 0);
}
