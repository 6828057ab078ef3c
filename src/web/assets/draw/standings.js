// A race's table, for racers and for the projector.

import { badge, clock, table } from "./parts.js";

/** Anyone can choose a handle that looks like staff's, but none with brackets. @param {Placing} placing */
export const racerName = ({ player, staff }) => (staff ? `${staff} (staff)` : player);

/** @param {Standings} race */
export const finishedIn = (race) => race.standings.filter((placing) => placing.outcome).length;

/**
 * The first `most` racers, and `me` wherever they stand.
 * @type {(race: Standings, most: number, me?: string) => import("./dom.js").Markup}
 */
export function drawStandings({ standings, phase }, most, me) {
  const rows = standings.map((placing, index) => ({
    key: placing.player,
    class: placing.player === me ? "me" : "",
    cells: [
      placing.outcome === "won" && index + 1,
      racerName(placing),
      badge(placing.outcome ?? (phase === "over" ? "left" : "hunting")),
      placing.needless_risks,
      placing.turns,
      placing.ms !== null && clock(placing.ms / 1000),
    ],
  }));
  const shown = rows.filter((row, index) => index < most || row.key === me);
  return table(["#", "Player", "Status", "#Risks", "#Turns", "#Time"], shown, { class: "standings" });
}
