// A room's pages work without this. It keeps them up to date, and gets answers through a bad network.

import { keepFitted } from "./fitting.js";
import { keepForms } from "./forms.js";
import { follow } from "./following.js";

const main = document.getElementById("content");
document.querySelector("[data-automatic]")?.submit();
if (main.dataset.socket) {
  keepForms(main);
  follow(main);
  keepFitted(main);
}
