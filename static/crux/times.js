// Shows times in the viewer's zone, and counts deadlines down.

const ANYWHERE_ON_EARTH = "Etc/GMT+12";
const SIX_DAYS = 6 * 86_400_000;
const timeZone = document.body.dataset.zone || undefined;

function zoneName(moment) {
  if (timeZone === ANYWHERE_ON_EARTH) return "AoE";
  // Each locale has letters for its own continent's zones only.
  const names = ["en-GB", "en-US", "en-AU", "en-IN"].map((locale) =>
    new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: "short" })
      .formatToParts(moment)
      .find((part) => part.type === "timeZoneName").value,
  );
  return names.find((name) => !/\d/.test(name)) ?? names[0];
}

const clock = { timeZone, hour: "2-digit", minute: "2-digit" };
const near = new Intl.DateTimeFormat("en-GB", { ...clock, weekday: "short" });
const far = new Intl.DateTimeFormat("en-GB", { ...clock, day: "numeric", month: "short", year: "numeric" });

function timeLeft(moment) {
  const seconds = Math.ceil((moment - Date.now()) / 1000);
  if (seconds <= 0) return "now";
  const units = [
    [Math.floor(seconds / 86_400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "min"],
    [seconds % 60, "s"],
  ];
  const first = units.findIndex(([amount]) => amount > 0);
  return `in ${units.slice(first, first + 2).flat().join(" ")}`;
}

function tick(root) {
  for (const time of root.querySelectorAll("time[data-countdown]")) {
    const text = timeLeft(new Date(time.dateTime));
    if (time.textContent !== text) time.textContent = text;
  }
}

export function showTimes(root) {
  for (const time of root.querySelectorAll("time[datetime]")) {
    const moment = new Date(time.dateTime);
    const zone = zoneName(moment);
    time.title = `${far.format(moment)} ${zone}`;
    time.textContent = Math.abs(moment - Date.now()) < SIX_DAYS ? `${near.format(moment)} ${zone}` : time.title;
  }
  tick(root);
}

setInterval(() => tick(document), 1000);
