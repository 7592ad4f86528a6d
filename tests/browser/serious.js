// What axe finds serious on the page, and the paints whose contrast it has newly passed.
//
// Contrast takes five sixths of its time, and a site has few ways of painting text. So it is measured
// on one text of each paint. Where axe does not pass that one, it is measured on all the others too.
async (passedBefore) => {
  const OF_TEXT = ["color", "fontSize", "fontWeight", "textShadow", "webkitTextFillColor", "webkitTextStroke"];
  const OF_BOX = ["backgroundColor", "backgroundImage", "opacity", "mixBlendMode", "filter", "position"];
  const BARE_BOX = "rgba(0, 0, 0, 0),none,1,normal,none,static";
  const styled = (style, names) => names.map((name) => style[name]).join();
  const named = (element) => `${element?.tagName}.${element?.getAttribute("class")}`;
  const hasText = (element) =>
    element.matches("input, select, textarea") ||
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());

  // In the order of the document, so each parent comes before its children.
  const behind = new Map();
  const byPaint = new Map();
  const known = new Set(passedBefore);
  for (const element of document.querySelectorAll("*")) {
    const style = getComputedStyle(element);
    const box = styled(style, OF_BOX);
    behind.set(element, `${behind.get(element.parentElement) ?? ""}${box === BARE_BOX ? "" : `${box} > `}`);
    if (!hasText(element)) continue;
    const paint = [behind.get(element), named(element.parentElement), named(element), styled(style, OF_TEXT)].join();
    if (!known.has(paint)) (byPaint.get(paint) ?? byPaint.set(paint, []).get(paint)).push(element);
  }

  async function run(measured, options) {
    axe.configure({ rules: [{ id: "color-contrast", selector: "[data-measured]" }] });
    for (const element of measured) element.setAttribute("data-measured", "");
    const results = await axe.run({ selectors: false, elementRef: true, ...options });
    for (const element of measured) element.removeAttribute("data-measured");
    return results;
  }

  const first = (paint) => byPaint.get(paint).find((element) => element.checkVisibility());
  const paints = [...byPaint.keys()];
  const samples = paints.map(first).filter(Boolean);
  const onlyContrast = { runOnly: ["color-contrast"], resultTypes: ["passes"] };
  const { passes } = samples.length ? await run(samples, onlyContrast) : { passes: [] };
  const sound = new Set(passes.flatMap((rule) => rule.nodes.map((node) => node.element)));
  const unsettled = paints.filter((paint) => !sound.has(first(paint))).flatMap((paint) => byPaint.get(paint));
  const { violations } = await run(unsettled, { resultTypes: ["violations"] });
  const serious = violations.filter((one) => ["serious", "critical"].includes(one.impact));
  return {
    serious: serious.map((one) => `${one.id}: ${one.nodes[0].html}`),
    passed: paints.filter((paint) => sound.has(first(paint))),
  };
}
