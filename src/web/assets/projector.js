// The view for the front of the room. It needs no login, so it shows counts and handles only.

import { badge, byId, html, table } from "./dom.js";

const REFRESH_MS = 1500;
const PLACES_SHOWN = 8;
/** @type {Record<string, string>} */
const PHASES = { open: "type /join to take part", running: "under way", over: "final standings" };

/** @param {Projection} projection */
function showJoining({ title, join, present, enrolled, online }) {
  // Opened from another machine or through a proxy, this page's own address is known to work.
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  byId("title").textContent = title ?? "wumpd";
  byId("url").textContent = (isLocal ? join.url : location.origin).replace(/\/$/, "");
  byId("telnet").textContent = `telnet ${isLocal ? join.host : location.hostname} ${join.port}`;
  byId("attendance").textContent = enrolled ? `· ${present} of ${enrolled} students here` : `· ${online} online`;
}

/** @param {Projection} projection */
function showProgress({ exercises, enrolled }) {
  /** @type {(kind: string, students: number) => HTMLElement} */
  const segment = (kind, students) => {
    const element = html("span", { class: kind });
    element.style.width = `${(100 * students) / Math.max(1, enrolled)}%`;
    return element;
  };
  const rows = exercises.map(({ name, status, started, finished }) => {
    const working = started - finished;
    const title = html("span", {}, html("strong", {}, name), html("small", { class: "muted" }, ` ${status}`));
    const counts = html("span", { class: "muted" }, `${finished} finished, ${working} working`);
    const bar = html("div", { class: "bar" }, segment("finished", finished), segment("working", working));
    return html("div", {}, html("div", { class: "caption" }, title, counts), bar);
  });
  byId("progress").hidden = rows.length === 0;
  byId("progress").replaceChildren(html("h2", {}, "Progress"), ...rows);
}

/** @param {Projection} projection */
function showRace({ race }) {
  byId("race").hidden = !race;
  if (!race) return;
  const rows = race.standings.slice(0, PLACES_SHOWN).map(({ player, outcome, needless_risks, turns }, index) => [
    outcome === "won" ? `${index + 1}.` : "",
    player,
    badge(outcome ?? (race.phase === "open" ? "ready" : "hunting")),
    String(needless_risks ?? ""),
    String(turns),
  ]);
  const unseen = race.standings.length - rows.length;
  byId("race").replaceChildren(
    html("h2", {}, `Race ${race.race}: ${PHASES[race.phase] ?? race.phase}`),
    table(["#", "Player", "Status", "#Risks", "#Turns"], rows),
    ...(unseen ? [html("p", { class: "muted" }, `and ${unseen} more`)] : []),
  );
}

async function refresh() {
  try {
    const response = await fetch("/api/projector", { signal: AbortSignal.timeout(5000) });
    /** @type {Projection} */
    const projection = await response.json();
    for (const showPart of [showJoining, showProgress, showRace]) showPart(projection);
  } catch {
    byId("attendance").textContent = "· the server is not answering";
  }
  setTimeout(refresh, REFRESH_MS);
}

refresh();
