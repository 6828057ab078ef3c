// The play view: the terminal, and beside it the lobby or the game's drawing.

import { titleOf } from "../core/events.js";
import { clicks } from "../core/input.js";
import { urlOf } from "../core/site.js";
import { activity, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { drawList } from "../draw/list.js";
import { PRIMARY, actions, badge, button, empty } from "../draw/parts.js";
import { drawView, stage } from "../draw/picture.js";
import { drawFrame } from "../draw/screen.js";
import { lowerButton } from "./board.js";
import { navigate, walk, wumpus } from "./games.js";
import { hand, timeLeft } from "./lab.js";
import { lobby } from "./lobby.js";
import { quiz } from "./quizzes.js";
import { raceCard } from "./race.js";
import { terminal } from "./terminal.js";

/** @import { Child, Markup } from "../draw/dom.js" */

/** @type {(title: string, ...details: Child[]) => Markup} */
const heading = (title, ...details) => h("div", { class: "heading" }, h("h2", {}, title), details);

/** @type {(view: Activity) => import("./games.js").Controls} */
function controlsOf(view) {
  if (view.awaiting) {
    // A click's words would be added to those typed. Any word that does not fit drops them.
    const hint = `So far you have typed “${view.awaiting.typed.trim()}”. Type the rest, or start again.`;
    return { figure: drawView(view), hint, buttons: [button("Start again", clicks("cancel"))] };
  }
  if ("room" in view) return wumpus(view);
  if ("blocked" in view) return navigate(view);
  if ("trail" in view) return walk(view);
  return view.question ? quiz(view.question) : { figure: [], hint: "", buttons: [] };
}

/** How the last answer or move fared. */
function lastMark() {
  const { credit, check } = state;
  if (check) return check.legal ? badge("right", "Legal") : badge("wrong", "Not legal");
  if (credit === null) return null;
  return badge(
    credit === 1 ? "right" : "wrong",
    `Last answer: ${credit === 1 ? "right" : credit ? "half right" : "wrong"}`,
  );
}

const said = () => h("p", { class: "said", "aria-hidden": true }, state.said);

/** @param {Activity} view */
function game(view) {
  const { figure, hint, buttons } = controlsOf(view);
  const progress = "questions" in view ? `Question ${view.move} of ${view.questions}` : `Session ${view.session}`;
  const leave = view.race ? button("Leave race", clicks("/leave")) : button("Lobby", clicks("/lobby"));
  const deadline = view.race ? state.deadlines.race : state.deadlines.exercise;
  return [
    heading(titleOf(view), h("span", { class: "muted" }, progress), lastMark(), timeLeft(deadline), leave),
    stage(
      figure,
      view.history && drawList(view.history, state.listChange),
      h("p", { class: "hint", "aria-live": "polite" }, hint),
      actions(buttons),
      said(),
    ),
    !view.race && hand(),
  ];
}

/** @param {import("../core/state.js").Ended} ended */
function lastPosition({ session, title, outcome, view, score }) {
  const back = button("Back to the lobby", () => update(() => (state.ended = null)), PRIMARY);
  const replay = !state.server?.racing && h("a", { class: "button", href: urlOf(`replay/${session}`) }, "Replay it");
  return [
    heading(
      title,
      h("span", { class: "muted" }, `Session ${session} ended`),
      badge(outcome),
      lastMark(),
      h("b", {}, score),
    ),
    stage(view ? drawView(view) : [], null, actions(back, replay), said()),
  ];
}

function watching() {
  const { player = "", view, title, check, history, listChange } = state.watched ?? {};
  const student = state.board?.students.find((row) => row.player === player);
  const isAsking = student && student.hand !== null;
  return [
    heading(
      `Watching ${student?.name ?? player}`,
      h("span", { class: "muted" }, title),
      button("Stop", clicks("/lobby")),
    ),
    isAsking && h("p", { class: "asking" }, badge("hand"), h("span", {}, student.hand), lowerButton(student)),
    stage(
      view ? drawView(view, { check }) : [empty("They are not playing just now.")],
      history && drawList(history, listChange),
    ),
  ];
}

function typedReplay() {
  const frame = state.typedFrame;
  return [heading(`Replay, line ${frame?.line ?? 0}`, button("Stop", clicks("q"))), frame && drawFrame(frame, {})];
}

/** @returns {[string, Child[]]} A name for the panel, and what is in it. */
function panel() {
  const playing = activity();
  if (playing) return [`session ${playing.session}`, game(playing)];
  if (!state.server) return ["waiting", [empty("Connecting…")]];
  if (state.server.mode === "watching") return ["watching", watching()];
  if (state.server.mode === "replay") return ["replay", typedReplay()];
  return state.ended ? ["ended", lastPosition(state.ended)] : ["lobby", lobby()];
}

/** The panel that was last scrolled to. @type {WeakRef<Element> | undefined} */
let shown;

/** On a phone, a new panel would start wherever the last was scrolled to. @param {HTMLElement} element */
function startAtTop(element) {
  if (shown?.deref() === element) return;
  shown = new WeakRef(element);
  if (document.activeElement?.id !== "command") scrollTo(0, 0);
}

export function playView() {
  const [key, content] = panel();
  const isBusy = state.pending.length > 0 || state.link !== "online";
  return h(
    "section",
    { id: "play", key: "play", class: "split", "aria-label": "Play" },
    h("div", { id: "panel", key, class: "card panel", "data-busy": isBusy, drawn: startAtTop }, content),
    h("div", { key: "side", class: "side" }, raceCard(), terminal()),
  );
}
