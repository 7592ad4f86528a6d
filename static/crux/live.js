// Keeps an arena's page current. The socket only listens, and resumes from what the page shows.

import { reconcile, shown } from "./regions.js";
import { LONGEST_RETRY, listen } from "./socket.js";

const PAUSE_EACH = 10;
const LONGEST_PAUSE = 10000;

/** Parts of a page that fetch themselves listen for this. */
function sayChanged() {
  document.body.dispatchEvent(new Event("crux:changed"));
}

/** For another page of the arena, which has no regions. */
export function followChanges(address, cursor) {
  function received(message) {
    cursor = message.cursor ?? cursor;
    if (message.changed || message.regions) sayChanged();
  }
  listen(address, { cursor: () => cursor, received });
}

export function followArena(page) {
  const { address, extent } = page.dataset;
  const badge = document.getElementById("connection");
  let { cursor, own } = page.dataset;
  let pushes = 0;
  let watching = 0;
  let fetching = false;
  let wanted = null;
  // A reply left out a block that the page no longer has.
  let inDoubt = false;

  function show(text, tone) {
    Object.assign(badge, { textContent: text, className: `tag ${tone}`, hidden: false });
  }

  /** Fetch "own" or "all", one request at a time. */
  async function refresh(part) {
    wanted = wanted === "all" ? wanted : part;
    if (fetching) return;
    fetching = true;
    while (wanted) {
      const only = wanted;
      const seen = pushes;
      wanted = null;
      try {
        const query = new URLSearchParams({ ...(inDoubt ? {} : shown(page)), only });
        const response = await fetch(`${address}refresh/?${query}`);
        if ([403, 404].includes(response.status)) break;
        const update = await response.json();
        inDoubt = !reconcile(update.regions);
        ({ cursor = cursor, own } = update);
        showWaiting(update.waiting);
        // A push that overtook this reply has just been undone by it.
        if (inDoubt || (only === "all" && seen !== pushes)) wanted = "all";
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
    if (message.changed || message.regions) sayChanged();
    if (message.changed) refresh("all");
    if (!message.regions) return;
    pushes += 1;
    if (!reconcile(message.regions)) return refresh("all");
    cursor = message.cursor;
    // Only someone with a view of their own is told whether their forms may have changed.
    if ("forms" in message) {
      if (message.forms || message.own !== own) refresh("own");
    } else if (message.own !== own && document.body.dataset.person) {
      // Spread out, so that a large audience does not ask in the same instant.
      setTimeout(refresh, Math.random() * Math.min(watching * PAUSE_EACH, LONGEST_PAUSE), "own");
    }
  }

  listen(address, {
    cursor: () => cursor,
    extent,
    opened: () => show("● Live", "good"),
    received: receive,
    dropped: () => show("Reconnecting…", "warn"),
  });
}

function showWaiting(count) {
  const tag = document.getElementById("waiting");
  if (!tag || count === undefined) return;
  tag.textContent = count;
  tag.classList.toggle("bad", count > 0);
}
