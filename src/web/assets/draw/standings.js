// A race's table, for racers and for the projector.

import { badge, clock, table } from "./parts.js";

/** @param {Standings} race */
export const finishedIn = (race) => race.standings.filter((placing) => placing.outcome).length;

/**
 * The first `most` racers, and `me` wherever they stand.
 * @type {(race: Standings, most: number, me?: string) => import("./dom.js").Markup}
 */
export function drawStandings({ standings, phase }, most, me) {
  const rows = standings.map(({ player, outcome, needless_risks, turns, ms }, index) => ({
    key: player,
    class: player === me ? "me" : "",
    cells: [
      outcome === "won" && index + 1,
      player,
      badge(outcome ?? (phase === "over" ? "left" : "hunting")),
      needless_risks,
      turns,
      ms !== null && clock(ms / 1000),
    ],
  }));
  const shown = rows.filter((row, index) => index < most || row.key === me);
  return table(["#", "Player", "Status", "#Risks", "#Turns", "#Time"], shown, { class: "standings" });
}
