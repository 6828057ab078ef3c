// The drawing and the buttons of each game and quiz. Each click types the line that a player could have.
//
// A slip of the hand must cost no points. So whatever is graded is first marked on the page, and only
// Confirm sends it.

import { click, clickAgain, clicks } from "../core/input.js";
import { refusalInWords, wordsOf } from "../core/link.js";
import { activity, choice, choose, showDialog, state, update } from "../core/state.js";
import { areJoined, caveLegend, drawCave, surroundings } from "../draw/cave.js";
import { h } from "../draw/dom.js";
import { drawPlane, drawSquares } from "../draw/grids.js";
import { PRIMARY, REPEATS, button, labelled, select } from "../draw/parts.js";
import { checkIn, drawQuestion, drawView, gridOf } from "../draw/picture.js";
import { input } from "./shell.js";

/** @import { Child } from "../draw/dom.js" */

/** @typedef {import("../draw/picture.js").Picture & {hint: string, buttons: Child[], status?: Child}} Controls */

const ARROW_RANGE = 3;
/** Shoot, Fire and Confirm are one element, which so keeps the focus. */
const MAIN = { ...PRIMARY, key: "main" };
const CONFIRMS = { ...MAIN, "aria-keyshortcuts": "Enter" };

const undoButton = () => button("Undo", () => clickAgain(() => "u"), REPEATS);

function rulesButton() {
  const show = (/** @type {Reply} */ reply) =>
    showDialog({
      title: "Rules",
      body: h("pre", {}, reply.ok ? wordsOf(reply).trim() : refusalInWords(wordsOf(reply))),
    });
  return button("Rules", () => click("help", show));
}

/** @param {number} session */
function hintButton(session) {
  const take = () => click("hint") && (state.hinted = session);
  const ask = () =>
    showDialog({
      title: "Take a hint?",
      body: "A game with a hint counts as practice, and stays off the leaderboard.",
      confirm: { label: "Show the hint", act: take },
      holds: () => activity()?.session === session,
    });
  return button("Hint", state.hinted === session ? take : ask);
}

/** @type {(view: WumpusView & Activity, aim: number[]) => Controls} */
function aiming(view, aim) {
  /** @param {number} room */
  const pick = (room) => {
    if (aim.at(-1) === room) choose({ aim: aim.slice(0, -1) });
    else if (aim.length < ARROW_RANGE) choose({ aim: [...aim, room] });
  };
  const path = `The arrow is aimed through ${aim.join(", then ")}${aim.length < ARROW_RANGE ? "" : ", and flies no further"}.`;
  const rooms = [view.room, ...aim];
  const gap = aim.findIndex((room, index) => !areJoined(rooms[index], room));
  const warning = gap >= 0 && `No tunnel leads from room ${rooms[gap]} to room ${aim[gap]}: the arrow would ricochet.`;
  const mayFire = aim.length > 0 && !(warning && view.exercise);
  return {
    figure: drawCave(view, { aim, pick }),
    hint: warning || (aim.length ? path : `Pick up to ${ARROW_RANGE} rooms to shoot through, in order.`),
    buttons: [
      button("Fire", mayFire ? clicks(`s ${aim.length} ${aim.join(" ")}`) : null, CONFIRMS),
      button("Cancel", () => choose({ aim: undefined })),
    ],
  };
}

/** @type {(view: WumpusView & Activity) => Controls} */
function wumpus(view) {
  const { aim, room, isUndo } = choice();
  if (aim && view.has_arrow) return aiming(view, aim);
  const isGraded = Boolean(view.exercise);
  const pick = (/** @type {number} */ to) => (isGraded ? choose({ room: to, isUndo: false }) : click(`m ${to}`));
  const figure = drawCave(view, { chosen: room, events: state.lastTurn, pick });
  const cancel = button("Cancel", () => choose({ room: undefined, isUndo: false }));
  if (isUndo)
    return { figure, hint: "Undo your last turn?", buttons: [button("Confirm", clicks("u"), CONFIRMS), cancel] };
  if (room) {
    const isExit = view.exits.includes(room);
    return {
      figure,
      hint: isExit ? `Move to room ${room}?` : `No tunnel leads from room ${view.room} to room ${room}.`,
      buttons: [button("Confirm", isExit ? clicks(`m ${room}`) : null, CONFIRMS), cancel],
    };
  }
  return {
    figure,
    hint: view.has_arrow ? "Pick a room to move to." : `Fetch your arrow from room ${view.arrow}.`,
    buttons: [
      button("Shoot", view.has_arrow ? () => choose({ aim: [] }) : null, MAIN),
      isGraded ? button("Undo", () => choose({ isUndo: true })) : undoButton(),
      !isGraded && !view.race && hintButton(view.session),
      rulesButton(),
    ],
  };
}

/** @type {(view: NavigateView) => Controls} */
function navigate(view) {
  const { tool } = state;
  const isBlocking = view.listing || tool.isBlocking;
  /** @param {number} square */
  const pick = (square) => {
    if (!isBlocking) click(`${square} ${tool.facing} ${tool.going}`);
    else if (view.blocked.includes(square)) click(`unblock ${square}`);
    else click(view.listing ? String(square) : `block ${square}`);
  };
  const figure = drawSquares(view, { check: checkIn(state.lastTurn), pick });
  if (view.listing)
    return {
      figure,
      hint: "Pick squares to block or free, then press Done.",
      buttons: [button("Done", clicks("0"), PRIMARY)],
    };
  return {
    figure,
    hint: isBlocking ? "Pick squares to block or free." : "Choose a move, then pick its starting square.",
    buttons: [
      select("Facing", tool.facing, ["north", "west", "south", "east"], (value) => update(() => (tool.facing = value))),
      select("Go", tool.going, ["straight", "left", "back", "right"], (value) => update(() => (tool.going = value))),
      button("Block", () => update(() => (tool.isBlocking = !isBlocking)), { "aria-pressed": isBlocking }),
      button("Why", view.marker && clicks("why")),
      undoButton(),
    ],
  };
}

/** The step that takes the robot towards a point, from wherever it is by now. @param {import("../draw/grids.js").Point} point */
function stepTowards({ x, y }) {
  const robot = activity();
  if (robot?.view !== "walk") return null;
  const [across, up] = [x - robot.x, y - robot.y];
  if (Math.abs(across) > Math.abs(up)) return across > 0 ? "right" : "left";
  return up === 0 ? null : up > 0 ? "up" : "down";
}

/** @type {(view: WalkView) => Controls} */
function walk(view) {
  const steering = Object.entries({ Left: "←", Up: "↑", Down: "↓", Right: "→" }).map(([way, sign]) => {
    const props = { "aria-label": way, "aria-keyshortcuts": `Arrow${way}`, ...REPEATS };
    return button(sign, () => clickAgain(() => way.toLowerCase()), props);
  });
  return {
    figure: drawPlane({ robot: view, trail: view.trail, pick: (point) => clickAgain(() => stepTowards(point)) }),
    hint: "Steer the robot, or leave it to chance.",
    buttons: [
      button("Random step", () => clickAgain(() => "step"), { ...PRIMARY, ...REPEATS }),
      button("Run", () => clickAgain(() => "run")),
      undoButton(),
      h("span", { key: "steering", class: "group" }, steering),
    ],
  };
}

/**
 * `line` is the answer, once all of it is chosen. Without a figure of its own, it has the question's.
 * @typedef {{figure?: Child, options: Child[], prompt: string, line: string | undefined}} AnswerForm
 */

/** @type {WalkEnding[]} */
const ENDINGS = ["walking", "origin", "boundary"];
const UNDO_NUMBERS = ["Room", "Move", "Length"];

/** @type {(question: MoveQuestion) => AnswerForm} */
function moveForm(question) {
  const { square } = choice();
  const chosen = square === "illegal" ? null : square;
  return {
    figure: drawSquares(gridOf(question), { chosen, pick: (square) => choose({ square }) }),
    options: [button("Illegal", () => choose({ square: "illegal" }), { "aria-pressed": square === "illegal" })],
    prompt: "Pick the square where the move leads, or Illegal.",
    line: square?.toString(),
  };
}

/** @returns {AnswerForm} */
function walkForm() {
  const { point, ending } = choice();
  /** @param {WalkEnding} it */
  const option = (it) =>
    button(
      it.replace(/^./, (first) => first.toUpperCase()),
      () => choose({ ending: it }),
      { "aria-pressed": it === ending },
    );
  return {
    figure: drawPlane({ chosen: point, pick: (point) => choose({ point }) }),
    options: ENDINGS.map(option),
    prompt: point ? "Now say how the walk stands." : "Pick the point where the robot ends up.",
    line: point && ending && `${point.x} ${point.y} ${ending}`,
  };
}

/** @returns {AnswerForm} */
function undoForm() {
  const { numbers = {} } = choice();
  const values = UNDO_NUMBERS.map((name) => numbers[name]?.trim() ?? "");
  const missing = UNDO_NUMBERS.find((_, index) => !/^\d+$/.test(values[index] ?? ""));
  const line = missing ? undefined : values.join(" ");
  /** Enter goes on to a number that is missing, or else confirms. @param {KeyboardEvent} event */
  const onkeydown = ({ key }) => {
    if (key !== "Enter") return;
    if (line) click(line);
    document.getElementById(`answer-${missing ?? UNDO_NUMBERS[0]}`)?.focus();
  };
  /** @param {string} name */
  const option = (name) => {
    const set = (/** @type {string} */ value) => choose({ numbers: { ...numbers, [name]: value } });
    const props = { id: `answer-${name}`, inputmode: "numeric", maxlength: 2, class: "short", onkeydown };
    return labelled(name, input(numbers[name] ?? "", set, props));
  };
  return { options: UNDO_NUMBERS.map(option), prompt: "Fill in all three numbers.", line };
}

/** @type {(question: Question) => Controls | null} */
function quiz(question) {
  const picture = drawQuestion(question);
  if (!picture) return null;
  const form = question.topic === "navigate" ? moveForm(question) : question.topic === "walk" ? walkForm() : undoForm();
  return {
    question: picture.question,
    figure: form.figure ?? picture.figure,
    hint: form.line ? `Your answer is ${form.line}. Confirm sends it.` : form.prompt,
    buttons: [...form.options, button("Confirm", form.line ? clicks(form.line) : null, CONFIRMS)],
  };
}

/** Null for a game that the page cannot draw, which is then played by typing. @type {(view: Activity) => Controls | null} */
export function controlsOf(view) {
  if (view.awaiting) {
    // A click's words would be added to those typed. Any word that does not fit drops them.
    const hint = `So far you have typed “${view.awaiting.typed.trim()}”. Type the rest, or start again.`;
    const picture = drawView(view);
    return picture && { ...picture, hint, buttons: [button("Start again", clicks("cancel"))] };
  }
  switch (view.view) {
    case "wumpus":
      return { ...wumpus(view), legend: caveLegend(), status: surroundings(view) };
    case "navigate":
      return navigate(view);
    case "walk":
      return walk(view);
    case "quiz":
      return view.question && quiz(view.question);
    default:
      return null;
  }
}
