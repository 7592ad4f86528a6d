// What axe finds serious on the page, and whether it passed each paint that it has tried.
//
// Contrast takes five sixths of its time, and a site has few ways of painting text. So it is measured
// on one text of each paint. Where axe does not pass that one, it is measured on all the others too.
async (passedBefore) => {
  // Whatever these find is rated less than serious.
  const MINOR = /^(region|landmark-.*|empty-heading|heading-order)$/;
  const OF_TEXT = ["color", "fontSize", "fontWeight", "textShadow", "webkitTextFillColor", "webkitTextStroke"];
  const OF_BOX = ["backgroundColor", "backgroundImage", "opacity", "mixBlendMode", "filter", "position"];
  const BARE_BOX = "rgba(0, 0, 0, 0),none,1,normal,none,static";
  const styled = (style, names) => names.map((name) => style[name]).join();
  const named = (element) => `${element?.tagName}.${element?.getAttribute("class")}`;
  const hasText = (element) =>
    element.matches("input, select, textarea") ||
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());

  // A block that is still fading in would be measured paler than anyone reads it.
  for (const one of document.getAnimations()) {
    if (Number.isFinite(one.effect.getComputedTiming().endTime)) one.finish();
  }

  // In the order of the document, so each parent comes before its children.
  const behind = new Map();
  const byPaint = new Map();
  for (const element of document.querySelectorAll("*")) {
    const style = getComputedStyle(element);
    const box = styled(style, OF_BOX);
    behind.set(element, `${behind.get(element.parentElement) ?? ""}${box === BARE_BOX ? "" : `${box} > `}`);
    if (!hasText(element)) continue;
    const paint = [behind.get(element), named(element.parentElement), named(element), styled(style, OF_TEXT)].join();
    if (!passedBefore[paint]) (byPaint.get(paint) ?? byPaint.set(paint, []).get(paint)).push(element);
  }

  async function run(measured, options) {
    axe.configure({ rules: [{ id: "color-contrast", selector: "[data-measured]" }] });
    for (const element of measured) element.setAttribute("data-measured", "");
    const results = await axe.run({ selectors: false, elementRef: true, ...options });
    for (const element of measured) element.removeAttribute("data-measured");
    return results;
  }

  // Each run lays out the whole page anew. So a paint that is in doubt is measured whole in the first.
  const paints = [...byPaint.keys()];
  const first = (paint) => byPaint.get(paint).find((element) => element.checkVisibility());
  const inDoubt = (paint) => paint in passedBefore || !first(paint);
  const minor = axe.getRules().filter((rule) => MINOR.test(rule.ruleId));
  const { passes, violations } = await run(
    paints.flatMap((paint) => (inDoubt(paint) ? byPaint.get(paint) : first(paint))),
    {
      rules: Object.fromEntries(minor.map((rule) => [rule.ruleId, { enabled: false }])),
      resultTypes: ["passes", "violations"],
    },
  );
  const sound = new Set(passes.find((rule) => rule.id === "color-contrast")?.nodes.map((node) => node.element));
  const unsettled = paints.filter((paint) => !inDoubt(paint) && !sound.has(first(paint)));
  const others = unsettled.flatMap((paint) => byPaint.get(paint).filter((element) => element !== first(paint)));
  if (others.length) {
    const more = await run(others, { runOnly: ["color-contrast"], resultTypes: ["violations"] });
    violations.push(...more.violations);
  }
  const serious = violations.filter((one) => ["serious", "critical"].includes(one.impact));
  return {
    serious: serious.map((one) => `${one.id}: ${one.nodes[0].html}`),
    passed: Object.fromEntries(paints.filter(first).map((paint) => [paint, sound.has(first(paint))])),
  };
}
