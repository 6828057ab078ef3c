// Chooses the drawing for any game or question, for those who only look.

import { drawCave } from "./cave.js";
import { h } from "./dom.js";
import { drawPlane, drawSquares } from "./grids.js";
import { empty } from "./parts.js";

/** @import { Child, Markup } from "./dom.js" */

/** @param {MoveQuestion} question */
export const gridOf = ({ blocked, square, orientation }) => ({ blocked, marker: { square, facing: orientation } });

/** @param {Question} question */
export function questionInWords(question) {
  if ("steps" in question) return `The robot steps ${question.steps.join(", ")}. Where is it, and has its walk ended?`;
  if ("commands" in question) {
    return `The player starts in room ${question.start}, and types these lines. Give the room, the move number and the length of the list.`;
  }
  const { square, orientation, direction } = question;
  return `You are on square ${square}, facing ${orientation}, and go ${direction}. Where does this move lead?`;
}

/** @param {QuizAnswer} answer */
export function answerInWords(answer) {
  if ("destination" in answer) return String(answer.destination ?? "illegal");
  if ("ending" in answer) return `(${answer.x},${answer.y}) ${answer.ending}`;
  return `room ${answer.room}, move ${answer.move}, length ${answer.length}`;
}

/** The map shows which moves are refused. @param {UndoQuestion} question */
export function drawCommands({ start, commands }) {
  const [map] = drawCave({ room: start, exits: [], visited: [] });
  return [
    h(
      "ol",
      { class: "commands" },
      commands.map((line) => h("li", {}, h("code", {}, line))),
    ),
    map,
  ];
}

/** The points that a robot leaves on these steps from the origin. @param {Step[]} steps */
function trailOf(steps) {
  const at = { x: 0, y: 0 };
  return steps.map((step) => {
    const left = /** @type {[number, number]} */ ([at.x, at.y]);
    at.x += Number(step === "right") - Number(step === "left");
    at.y += Number(step === "up") - Number(step === "down");
    return left;
  });
}

/**
 * A question, with whichever answers are known.
 * @type {(question: Question, given?: QuizAnswer, right?: QuizAnswer) => Child[]}
 */
export function drawQuestion(question, given, right) {
  const words = h("p", { class: "question" }, questionInWords(question));
  if ("commands" in question) return [words, ...drawCommands(question)];
  if ("steps" in question) {
    const [chosen, robot] = [given, right].map((answer) => (answer && "x" in answer ? answer : undefined));
    return [words, drawPlane({ chosen, robot, trail: robot && trailOf(question.steps) })];
  }
  const [chosen, correct] = [given, right].map((answer) =>
    answer && "destination" in answer ? answer.destination : null,
  );
  return [words, drawSquares(gridOf(question), { chosen, right: correct })];
}

/** @type {(events: AnyEvent[]) => MoveCheck | null} */
export const checkIn = (events) => events.findLast((event) => event.type === "verdict" || event.type === "why") ?? null;

/** @type {(view: Prompt, extras?: {hidden?: Hidden | null, check?: MoveCheck | null}) => Child[]} */
export function drawView(view, { hidden, check } = {}) {
  if ("room" in view) return drawCave(view, { hidden });
  if ("blocked" in view) return [drawSquares(view, { check })];
  if ("trail" in view) return [drawPlane({ robot: view, trail: view.trail })];
  return view.question ? drawQuestion(view.question) : [empty("There is no question to show here.")];
}

/**
 * A drawing, the undo list beside it, and what goes under them.
 * @type {(figure: Child[], list: Child, ...below: Child[]) => Markup}
 */
export const stage = (figure, list, ...below) =>
  h("div", { class: "stage" }, h("div", { class: "figure" }, figure), h("div", { class: "below" }, below), list);
