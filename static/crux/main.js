// Everything works without these scripts. They add live updates, saved drafts, local times and the editor.

import { enhance } from "./controls.js";
import { keepDrafts } from "./drafts.js";
import "./literature/citing.js";
import "./literature/summaries.js";
import { followArena, followChanges } from "./live.js";
import "./points.js";
import { listen } from "./socket.js";
import { showTimes } from "./times.js";
import { keepTyping } from "./typing.js";
import { showUnread } from "./unread.js";

function prepare(root) {
  showTimes(root);
  enhance(root);
  keepDrafts(root);
  keepTyping(root);
  for (const field of root.querySelectorAll("[data-editor]")) import("./editor/editor.js").then(({ edit }) => edit(field));
}

prepare(document.body);
document.addEventListener("crux:added", (event) => prepare(event.target));
document.addEventListener("htmx:afterSettle", (event) => prepare(event.target));

const arena = document.getElementById("arena");
const follower = document.querySelector("[data-follows]");
if (arena) showUnread(arena);
if (arena) followArena(arena);
else if (follower) followChanges(document.body.dataset.arena ?? location.pathname.match(/^\/arenas\/\d+\//)[0], follower.dataset.follows);
else if (document.body.dataset.arena) listen(document.body.dataset.arena, { cursor: () => "access" });
