// The view for the front of the room. It needs no login, so it shows counts and handles only.

import { ROOT, read, urlOf } from "./core/link.js";
import { h, render } from "./draw/dom.js";
import {
  badge,
  classes,
  clock,
  counted,
  drawStandings,
  empty,
  finishedIn,
  raceInWords,
  racerName,
  segment,
  select,
} from "./draw/parts.js";

const REFRESH_MS = 1000;
const RACERS_SHOWN = 8;
const WAITING_SHOWN = 24;

/** @type {ProjectorPage | null} */
let page = null;
let failure = "";
/** The lab and section to show. They are in the address, so that a bookmark keeps them. */
const scope = new URLSearchParams(location.search);

/** @param {ProjectorPage} page */
function choosers({ labs, sections, section }) {
  /** @type {(name: string) => (value: string) => void} */
  const set = (name) => (value) => {
    scope.set(name, value);
    history.replaceState(null, "", `?${scope}`);
    refresh();
  };
  // The server forgives letter case in an address, and a menu does not.
  const chosen = sections.find((name) => name === scope.get("section")) ?? (scope.get("section") && section) ?? "";
  return [
    labs.length > 1 && select("Lab", scope.get("lab") ?? "", [["", "current"], ...labs], set("lab")),
    sections.length > 0 && select("Section", chosen, [["", "every section"], ...sections], set("section")),
  ];
}

/** @param {ProjectorPage} page */
function joining(page) {
  const { title, join, present, enrolled, online } = page;
  // Opened from another machine or through a proxy, this page's own address is known to work.
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname) && ROOT.pathname === "/";
  const url = isLocal ? join.url : ROOT.href;
  const host = isLocal ? join.host : location.hostname;
  const attendance = enrolled ? `${present} of ${counted(enrolled, "student")} here` : `${online} online`;
  return h(
    "section",
    { class: "join" },
    h("img", { src: urlOf(`qr.svg?${new URLSearchParams({ url })}`), alt: "A QR code of the address" }),
    h(
      "div",
      {},
      h("h1", {}, title ?? "wumpd"),
      // A long address shrinks to stay on one line. Only a bare host can do without its last slash.
      h(
        "p",
        { id: "url", style: { fontSize: `min(3em, ${160 / url.length} * var(--hundredth))` } },
        url.replace(/^(\w+:\/\/[^/]*)\/$/, "$1"),
      ),
      join.port !== null && h("p", {}, "or ", h("code", {}, `telnet ${host} ${join.port}`)),
      h(
        "p",
        { class: "status" },
        h("span", { class: failure ? "refused" : "muted", role: "status" }, failure || attendance),
        choosers(page),
      ),
    ),
  );
}

/** @param {ProjectorPage} page */
function progress({ exercises, enrolled }) {
  const times = exercises.map(({ status, open_sections }) =>
    open_sections.length > 0 ? open_sections.map((it) => `${it.section}: ${it.status}`).join("; ") : status,
  );
  const isShared = times.every((words) => words === times[0]);
  const rows = exercises.map(({ name, working, finished }, index) => {
    const all = Math.max(1, enrolled);
    const title = h("span", {}, h("b", {}, name), !isShared && h("small", {}, ` ${times[index]}`));
    const counts = h("span", { class: "muted" }, `${finished} finished, ${working} working`);
    // Someone on a second attempt is in both counts.
    const bar = h(
      "div",
      { class: "bar" },
      segment("full", finished / all),
      segment("faint", Math.min(working, all - finished) / all),
    );
    return h("div", {}, h("div", { class: "caption" }, title, counts), bar);
  });
  return (
    rows.length > 0 &&
    h(
      "section",
      { id: "progress", class: "card", "aria-label": "Progress" },
      isShared && h("small", {}, times[0]),
      rows,
    )
  );
}

/** @param {ProjectorPage} page */
function racing({ race, race_seconds_left }) {
  if (!race) return null;
  const { phase, standings } = race;
  const title = { open: "press Join, or type /join", running: "under way", over: "final standings" }[phase];
  const isOpen = phase === "open";
  // Those who have not moved yet are not among the furthest on.
  const leaders = phase === "running" ? standings.filter(({ turns }) => turns > 0) : standings;
  const others = standings.length - Math.min(leaders.length, isOpen ? WAITING_SHOWN : RACERS_SHOWN);
  const timer = race_seconds_left !== null && h("b", { role: "timer" }, clock(race_seconds_left));
  const waiting = standings.slice(0, WAITING_SHOWN).map((placing) => badge("waiting", racerName(placing)));
  return h(
    "section",
    { id: "race", class: "card", "aria-label": "Race" },
    h("div", { class: "caption" }, h("h2", {}, `Race ${race.race}: ${title}`), timer),
    isOpen
      ? h("p", { class: "racers" }, waiting)
      : leaders.length > 0 && drawStandings({ ...race, standings: leaders }, RACERS_SHOWN),
    !isOpen && h("div", { class: "bar" }, segment("full", finishedIn(race) / standings.length)),
    h(
      "div",
      { class: "caption muted" },
      h("span", {}, raceInWords(race)),
      others > 0 && h("span", {}, `${others} more`),
    ),
  );
}

/**
 * Shrinks the type until everything is on the screen, however many exercises there are.
 * @param {HTMLElement} main
 */
function fit(main) {
  const overflows = (/** @type {Element} */ box) =>
    box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
  for (let percent = 130; percent >= 40; percent -= 5) {
    main.style.fontSize = `max(15px, ${percent}%)`;
    if (![main, ...main.querySelectorAll(".card")].some(overflows)) return;
  }
}

function draw() {
  const cards = page ? [progress(page), racing(page)].filter(Boolean) : [];
  const content = page
    ? [joining(page), cards.length > 0 && h("div", { class: "columns" }, cards)]
    : [empty(h("h1", {}, failure), location.search && h("a", { href: urlOf("projector") }, "Show the whole class"))];
  render(document.body, h("main", { class: classes({ bare: cards.length === 0 }), drawn: fit }, content));
}

async function refresh() {
  const query = scope.toString();
  /** @type {ProjectorPage | Error} */
  const answer = await read(`api/projector?${query}`, null).catch((error) => error);
  if (query !== scope.toString()) return;
  failure = answer instanceof Error ? answer.message : "";
  if (!(answer instanceof Error)) page = answer;
  draw();
}

async function keepFresh() {
  await refresh();
  setTimeout(keepFresh, REFRESH_MS);
}

addEventListener("resize", draw);
keepFresh();
