// Nobody can scroll a projector. A box that is too full gives up the parts that it names, and then shrinks a little.

const SIZES = ["0.92em", "0.85em", "0.78em"];

const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

function fit(box) {
  const parts = [...box.querySelectorAll("[data-part]")];
  const notice = box.querySelector("[data-if-cut]") ?? {};
  for (const part of parts) part.hidden = false;
  [notice.hidden, box.style.fontSize] = [true, ""];
  for (const name of box.dataset.fits.split(" ")) {
    const part = parts.find((one) => one.dataset.part === name);
    if (part && overflows(box)) [part.hidden, notice.hidden] = [true, false];
  }
  for (const size of SIZES) if (overflows(box)) box.style.fontSize = size;
}

export function keepFitted(main) {
  const fitAll = () => main.querySelectorAll("[data-fits]").forEach(fit);
  // Later, so that the countdown has been drawn.
  main.addEventListener("crux:added", () => queueMicrotask(fitAll));
  addEventListener("resize", fitAll);
  fitAll();
}
