// The race that the player is in or is invited to, and its result.

import { clicks } from "../core/input.js";
import { activity, isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, actions, button, counted } from "../draw/parts.js";
import { drawStandings, finishedIn, racerName } from "../draw/standings.js";
import { timeLeft } from "./lab.js";

/** @import { Child, Markup } from "../draw/dom.js" */

const RACERS_SHOWN = 8;
const WAITING_SHOWN = 30;

/** @type {(title: string, details: Child[], ...content: Child[]) => Markup} */
const card = (title, details, ...content) =>
  h(
    "section",
    { id: "race", class: "card", "aria-label": "Race" },
    h("div", { class: "heading" }, h("h2", {}, title), details),
    content,
  );

/** @param {Standings} race */
function racers(race) {
  if (race.phase !== "open") return drawStandings(race, RACERS_SHOWN, state.server?.player);
  const names = race.standings.slice(0, WAITING_SHOWN).map(racerName);
  const others = race.standings.length - names.length;
  return h("p", {}, names.join(", "), others > 0 && ` and ${others} more`);
}

/** @param {Standings} result */
function resultCard(result) {
  const close = button("Close", () => update(() => (state.raceResult = null)));
  return card(`Race ${result.race} is over`, [close], racers(result));
}

export function raceCard() {
  const { raceResult, classRace } = state;
  const racing = state.server?.racing;
  const id = racing?.race ?? classRace?.race;
  const race = state.race?.race === id ? state.race : null;
  const isOpen = (racing ?? race)?.phase === "open";
  const runsIt = isStaff() && id === classRace?.race;
  // A result can arrive after the news of another race, and must not cover that one's buttons.
  const hasRace = racing || ((isOpen || runsIt) && id !== raceResult?.race);
  if (!id || !hasRace) return raceResult && resultCard(raceResult);

  const count =
    race &&
    (isOpen
      ? `${counted(race.standings.length, "racer")} waiting`
      : `${finishedIn(race)} of ${race.standings.length} finished`);
  // A hunter has the clock and Leave beside the cave.
  const isHunting = activity()?.race === id;
  return card(
    `Race ${id}`,
    [h("span", { class: "muted" }, count), !isOpen && !isHunting && timeLeft(state.deadlines.race)],
    race && racers(race),
    actions(
      isOpen && (racing?.is_host || runsIt) && button("Start the race", clicks("/go"), PRIMARY),
      isOpen && !racing && button("Join", clicks(`/join ${id}`), runsIt ? {} : PRIMARY),
      racing && !isHunting && button("Leave", clicks("/leave")),
      runsIt &&
        button("End the race", clicks(classRace?.section ? `/race stop section ${classRace.section}` : "/race stop")),
    ),
  );
}
