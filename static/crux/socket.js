// A page's socket on its arena. It comes back when it drops, and clears the page when access ends.

const NO_ACCESS = 4404;
export const LONGEST_RETRY = 5000;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Everything of the arena's goes, the title and any form included. Drafts stay with their author. */
function clear(reason) {
  const heading = element("h1", { tabIndex: -1 }, "This page is closed");
  const why = element("p", { className: "prose" }, reason);
  why.setAttribute("role", "alert");
  const home = element("a", { className: "button", href: "/" }, "Home");
  const again = element("a", { className: "button", href: location.pathname }, "Open it again");
  const main = document.getElementById("content");
  main.className = "narrow";
  main.replaceChildren(heading, why, element("p", { className: "row" }, home, again));
  document.getElementById("announcer").replaceChildren();
  document.title = "Closed · Crux";
  heading.focus();
}

/** `extent` is how far the viewer saw when the page was drawn. Left out, the server says. */
export function listen(address, { cursor, extent, opened, received, dropped }) {
  let socket;
  let failures = 0;
  let closed = false;

  function close(reason) {
    closed = true;
    socket.close();
    clear(reason);
  }

  async function whyClosed() {
    const query = new URLSearchParams({ only: "access", extent: extent ?? "" });
    const response = await fetch(`${address}refresh/?${query}`);
    return (await response.json()).closed;
  }

  async function check() {
    const reason = await whyClosed().catch(() => "");
    if (reason) close(reason);
  }

  async function changed(now) {
    if (extent !== undefined && extent !== now) {
      const reason = await whyClosed().catch(() => "What you may see here has changed.");
      if (reason) close(reason);
    }
    extent = now;
  }

  function connect() {
    if (closed) return;
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    socket = new WebSocket(`${scheme}://${location.host}${address}live/?cursor=${cursor()}`);
    socket.onopen = () => {
      if (failures) check();
      failures = 0;
      opened?.();
    };
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if ("extent" in message) changed(message.extent);
      else if (!closed) received?.(message);
    };
    socket.onclose = (event) => {
      if (closed) return;
      if (event.code === NO_ACCESS) close("This is no longer open to you.");
      // A socket that is refused is not told why, and access may have ended while it was down.
      check();
      if (closed) return;
      dropped?.();
      failures += 1;
      // Spread out, so that a whole hall does not come back in the same instant.
      setTimeout(connect, Math.min(250 * 2 ** failures, LONGEST_RETRY) * (0.5 + Math.random() / 2));
    };
  }

  connect();
}
