// A race's table, for racers and for the projector.

import { badge, clock, counted, table } from "./parts.js";

/**
 * Anyone can choose a handle that looks like staff's, but none with brackets.
 * @param {{player: string, staff: string | null}} racer
 */
export const racerName = ({ player, staff }) => (staff ? `${staff} (staff)` : player);

/** How a hunt stands, or the outcome of one that was played to its end. @param {Placing} placing */
function statusOf({ outcome, left }) {
  if (left || outcome === "quit") return "left";
  return outcome === "stopped" || outcome === "limit" ? "cut off" : (outcome ?? "hunting");
}

/** @type {(race: Standings, status: string) => number} */
const countOf = (race, status) => race.standings.filter((placing) => statusOf(placing) === status).length;

/** @param {Standings} race */
export const finishedIn = (race) =>
  ["hunting", "left", "cut off"].reduce((rest, status) => rest - countOf(race, status), race.standings.length);

/** Like `3 racers waiting`, or `30 of 59 finished, 27 cut off, 2 left`. @param {Standings} race */
export function raceInWords(race) {
  if (race.phase === "open") return `${counted(race.standings.length, "racer")} waiting`;
  const others = ["cut off", "left"].filter((it) => countOf(race, it)).map((it) => `${countOf(race, it)} ${it}`);
  return [`${finishedIn(race)} of ${race.standings.length} finished`, ...others].join(", ");
}

/**
 * The first `most` racers, and `me` wherever they stand.
 * @type {(race: Standings, most: number, me?: string) => import("./dom.js").Markup}
 */
export function drawStandings({ standings }, most, me) {
  const rows = standings.map((placing, index) => ({
    key: placing.player,
    class: placing.player === me ? "me" : "",
    cells: [
      placing.outcome === "won" && index + 1,
      racerName(placing),
      badge(statusOf(placing)),
      placing.needless_risks,
      placing.turns,
      placing.ms !== null && clock(placing.ms / 1000),
    ],
  }));
  const shown = rows.filter((row, index) => index < most || row.key === me);
  return table(["##", "Player", "Status", "#Risks", "#Turns", "#Time"], shown, { class: "standings" });
}
