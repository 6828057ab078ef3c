// The play view: the lobby, a game, its ending or someone else's game, and the transcript beside it.

import { clicks } from "../core/input.js";
import { find } from "../core/link.js";
import { addressOf } from "../core/navigation.js";
import { activity, exerciseRow, labTitle, state, update } from "../core/state.js";
import { h, reveal } from "../draw/dom.js";
import {
  PRIMARY,
  actions,
  badge,
  button,
  classes,
  counted,
  empty,
  heading,
  isInColumns,
  muted,
  personInWords,
} from "../draw/parts.js";
import { checkIn, drawList, drawQuestion, drawView, gameTitle, stage } from "../draw/picture.js";
import { drawFrame } from "../draw/replay.js";
import { lowerButton } from "./board.js";
import { leaveButton, raceCard } from "./company.js";
import { controlsOf } from "./games.js";
import { hand, lineToAttempt, lineToStart, lobby, mayStart } from "./lobby.js";
import { notices, timeLeft } from "./shell.js";
import { terminal } from "./terminal.js";

/** @import { Ended } from "../core/state.js" */
/** @import { Child, Markup } from "../draw/dom.js" */

/** The screens on which stage.css puts the transcript beside the game. */
export const WIDE = "(min-width: 60rem) and (min-height: 32rem)";

const FEW_TURNS = 5;

/** @type {Record<string, string>} */
const HEADLINES = {
  won: "You got the Wumpus!",
  pit: "You fell into a pit",
  eaten: "The Wumpus ate you",
  "own-arrow": "Your own arrow hit you",
  origin: "Back at the origin",
  boundary: "The robot hit the boundary",
  done: "All answered",
  quit: "You ended the game",
  limit: "The limit was reached",
  stopped: "The game was stopped",
};

/** @param {Activity} playing */
const titleOf = ({ exercise, race, game }) =>
  exercise ? `Exercise ${exercise}` : race ? `Race ${race}` : gameTitle(game);

/** How the last answer or move fared. */
function lastMark() {
  const check = checkIn(state.lastTurn);
  if (check) return check.legal ? badge("right", "Legal") : badge("wrong", "Not legal");
  const credit = find(state.lastTurn, "marked")?.credit;
  if (credit === undefined) return null;
  return badge(
    credit === 1 ? "right" : "wrong",
    `Last answer: ${credit === 1 ? "right" : credit ? "half right" : "wrong"}`,
  );
}

/** The game's latest words. A screen reader has them from the transcript. */
function said() {
  const { text, isAnswer } = state.said;
  const props = {
    class: classes({ said: true, columns: isInColumns(text) || /^ {2}/m.test(text) }),
    "aria-hidden": true,
  };
  return h("p", { ...props, drawn: reveal(isAnswer && state.said) }, text);
}

/** @type {(view: Activity, controls: import("./games.js").Controls | null) => Child[]} */
function game(view, controls) {
  const progress = view.view === "quiz" ? `Question ${view.move} of ${view.questions}` : `Session ${view.session}`;
  const lab = view.lab && (state.lab?.labs.length ?? 0) > 1 && muted(labTitle(view.lab));
  const head = h(
    "div",
    { class: "heading game" },
    heading(titleOf(view), h("span", { id: "progress", class: "muted" }, progress), lab),
    timeLeft(view.race ? state.deadlines.race : state.deadlines.exercise),
    view.race ? leaveButton(view.race) : button("Lobby", clicks("/lobby")),
  );
  if (!controls) return [head, h("p", {}, muted("Play this game by typing below. Type help for its rules.")), hand()];
  const { question, hint, buttons, status } = controls;
  return [
    stage(controls, {
      head,
      lead: question && h("div", { class: "lead question", drawn: reveal(view.move) }, question),
      controls: [h("p", { class: "hint", "aria-live": "polite" }, hint), actions(buttons)],
      notes: [
        h("div", { class: "story" }, status, view.terms_left && terms(view.terms_left), lastMark(), said()),
        !view.race && hand(),
      ],
      list: view.history && drawList(view.history, state.listChange),
    }),
  ];
}

/** The one sentence on why a game ended as it did. @param {Ended} ended */
function whyItEnded({ outcome, turns, events, frame, view, before }) {
  const flight = events.findLast((event) => event.type === "flown");
  const path = events.flatMap((event) => (event.type === "arrow_flew" ? [event.room] : []));
  // An explanation has its verdict first, and then the clue and the chance.
  const clue = frame?.explanation
    ?.split(". ")
    .find((sentence) => sentence.includes(outcome === "pit" ? "a pit in" : "the Wumpus in"));
  const luck =
    frame?.verdict === "safe"
      ? ", and the clues had made that sure"
      : frame?.verdict
        ? ", though the clues had not made that sure"
        : "";
  if (outcome === "won") return `Your arrow found him in room ${path.at(-1)}${luck}.`;
  if (outcome === "own-arrow") return `The arrow's path led back to you in room ${path.at(-1)}.`;
  if (view?.view === "wumpus" && (outcome === "pit" || outcome === "eaten")) {
    if (flight) return `The bats in room ${flight.from} dropped you in room ${flight.to}.`;
    if (path.length > 0) return `Your arrow missed, and sent him into room ${view.room}.`;
    return clue ? `${clue}.` : `${outcome === "pit" ? "It" : "He"} was in room ${view.room}.`;
  }
  if (view?.view === "walk")
    return `The robot is at (${view.x},${view.y}), after ${counted(view.trail.length, "step")}.`;
  const result = state.raceResult;
  if (outcome === "stopped" && result && result.race === before?.race) {
    const place = result.standings.findIndex(({ player }) => player === state.server?.player) + 1;
    return `The race ended before your hunt did.${place ? ` You are number ${place} of ${result.standings.length}.` : ""}`;
  }
  return outcome === "done" ? "" : `It had lasted ${counted(turns, "turn")}.`;
}

/** @type {(ended: Ended, scored: {score: number, points: number}) => string | false} */
const whyPointsWereLost = ({ outcome, risks }, { score, points }) =>
  outcome === "won" &&
  score < points &&
  ` You lost points for ${counted(risks, "needless risk")}, which the replay explains.`;

/** They stay in sight, since the last turn ends the attempt. @param {Caps} left */
function terms({ max_turns, max_undos, risk_cost_percent }) {
  const limits = [max_turns !== null && counted(max_turns, "turn"), max_undos !== null && counted(max_undos, "undo")];
  const left = limits.filter(Boolean).join(" and ");
  const isLate = max_turns !== null && max_turns <= FEW_TURNS;
  const text = `${left && `${left} left. `}A needless risk costs ${risk_cost_percent}%.`;
  return h("small", { id: "terms", class: classes({ refused: isLate }) }, text);
}

/** @param {Ended} ended */
function againButton({ game, before }) {
  if (before?.race) return null;
  if (!before?.exercise) {
    const line = state.playAgain.toLowerCase().includes(game) ? state.playAgain : lineToStart(game);
    return button("Play again", state.offers?.games.some((it) => it === game) ? clicks(line) : null, PRIMARY);
  }
  const row = state.failures.lab === null ? exerciseRow(before.lab, before.exercise) : undefined;
  const start = row && mayStart(row) && !row.unfinished ? clicks(lineToAttempt(row)) : null;
  return button("Next attempt", start, { title: row && `${row.attempts_used} of ${row.attempts} attempts used` });
}

/** @param {Ended} ended */
function ending(ended) {
  const { session, game, outcome, before, view, events, frame } = ended;
  const scored = find(events, "scored");
  const lead = h(
    "div",
    {
      id: "ending",
      class: classes({ lead: true, good: ["won", "origin", "done"].includes(outcome ?? "") }),
      role: "status",
    },
    h(
      "h3",
      {},
      HEADLINES[outcome ?? ""] ?? `The game has ended: ${outcome}`,
      scored && ` · ${scored.score} of ${scored.points} points`,
    ),
    h("p", {}, whyItEnded(ended), scored && whyPointsWereLost(ended, scored)),
  );
  const buttons = actions(
    againButton(ended),
    frame !== null && h("a", { key: "replay", class: "button", href: addressOf(`replay/${session}`) }, "Replay"),
    button("Back to the lobby", () => update(() => (state.ended = null))),
  );
  const { answered } = frame ?? {};
  const picture = answered
    ? drawQuestion(answered.question, answered.given, answered.right)
    : view && drawView(view, { events, hidden: frame?.hidden });
  return [
    stage(picture, {
      head: heading(before ? titleOf(before) : gameTitle(game), muted(`Session ${session} ended`)),
      lead,
      controls: [buttons],
      list: frame?.history && drawList(frame.history),
      notes: [
        find(events, "marked") && h("div", { class: "story" }, lastMark(), said()),
        picture?.question && h("div", { class: "question" }, picture.question),
        before?.race && frame === null && h("p", {}, muted("The cave stays secret until the race is over.")),
      ],
    }),
  ];
}

function watching() {
  const { player = "", playing, view, events = [], listChange } = state.watched ?? {};
  const student = state.board?.students.find((row) => row.player === player);
  const outcome = find(events, "ended")?.outcome;
  const picture = view ? drawView(view, { events }) : { figure: empty("They are not playing just now.") };
  const isAsking = student && student.hand !== null;
  return [
    stage(picture, {
      head: heading(
        `Watching ${personInWords(student ?? { player })}`,
        playing && muted(titleOf(playing)),
        outcome && badge(outcome),
        button("Stop", clicks("/lobby")),
      ),
      lead: h(
        "div",
        { class: "lead" },
        isAsking && h("p", { class: "asking" }, badge("hand"), h("span", {}, student.hand), lowerButton(student)),
        picture?.question && h("div", { class: "question" }, picture.question),
      ),
      list: !outcome && playing?.history && drawList(playing.history, listChange),
    }),
  ];
}

function typedReplay() {
  const frame = state.typedFrame;
  const head = heading(`Replay, line ${frame?.line ?? 0}`, button("Stop", clicks("q")));
  return [frame ? drawFrame(frame, {}, { head }) : head];
}

/** @returns {{key: string, content: Child[], takesKeys?: boolean, isText?: boolean}} */
function panel() {
  const playing = activity();
  if (playing) {
    const controls = controlsOf(playing);
    return {
      key: `session ${playing.session}`,
      content: game(playing, controls),
      takesKeys: !!controls,
      isText: !controls,
    };
  }
  if (!state.server) return { key: "waiting", content: [empty("Connecting…")] };
  if (state.server.mode === "watching") return { key: "watching", content: watching() };
  if (state.server.mode === "replay") return { key: "replay", content: typedReplay() };
  return state.ended ? { key: "ended", content: ending(state.ended) } : { key: "lobby", content: lobby() };
}

/** The panel that has been entered. @type {WeakRef<Element> | undefined} */
let entered;

/** A new panel starts at its top. If it is a game that was not typed for, the arrow keys work at once. @param {HTMLElement} element */
function enter(element) {
  if (entered?.deref() === element) return;
  entered = new WeakRef(element);
  const focused = document.activeElement;
  const isWriting = focused instanceof HTMLInputElement && (state.isTyping || focused.value !== "");
  if (!isWriting && element.hasAttribute("data-home")) element.focus({ preventScroll: true });
  if (!isWriting) document.querySelector("main")?.scrollTo(0, 0);
}

export function playView() {
  const { key, content, takesKeys, isText } = panel();
  const props = {
    id: "panel",
    key,
    class: "card panel",
    tabindex: -1,
    "data-home": takesKeys,
    "data-busy": state.pending.length > 0 || state.link !== "online",
    drawn: enter,
  };
  const side = [key !== "lobby" && raceCard(), matchMedia(WIDE).matches && notices(), terminal()];
  return h(
    "section",
    { id: "play", key: "play", class: classes({ split: true, typing: isText }), "aria-label": "Play" },
    h("div", props, content),
    h("div", { key: "side", class: "side" }, side),
  );
}
