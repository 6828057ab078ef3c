// Chooses the drawing for a game or a question by its tag, and lays out what goes round it.

import { caveLegend, drawCave } from "./cave.js";
import { h } from "./dom.js";
import { drawPlane, drawSquares } from "./grids.js";
import { empty } from "./parts.js";

/** @import { Child, Markup } from "./dom.js" */
/** @typedef {{figure: Child, question?: Child[], legend?: Child}} Picture */

/** A game that is not named here goes by the word that starts it. @type {Record<string, string>} */
const TITLES = { navigate: "Navigate", walk: "Random walk", wumpus: "Hunt the Wumpus" };

/** @param {string} game */
export const gameTitle = (game) => TITLES[game] ?? game;

/** @param {MoveQuestion} question */
export const gridOf = ({ blocked, square, orientation }) => ({ blocked, marker: { square, facing: orientation } });

/** @param {QuizAnswer} answer */
export function answerInWords(answer) {
  switch (answer.topic) {
    case "navigate":
      return String(answer.destination ?? "illegal");
    case "walk":
      return `(${answer.x},${answer.y}) ${answer.ending}`;
    case "undo":
      return `room ${answer.room}, move ${answer.move}, length ${answer.length}`;
    default:
      return JSON.stringify(answer);
  }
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
 * A question, with whichever answers are known. Null if the page cannot draw its kind.
 * @type {(question: Question, given?: QuizAnswer, right?: QuizAnswer) => Picture | null}
 */
export function drawQuestion(question, given, right) {
  switch (question.topic) {
    case "navigate": {
      const { square, orientation, direction } = question;
      const [chosen, correct] = [given, right].map((it) => (it?.topic === "navigate" ? it.destination : null));
      return {
        question: [
          `You are on square ${square}, facing ${orientation}, and go ${direction}. Where does this move lead?`,
        ],
        figure: drawSquares(gridOf(question), { chosen, right: correct }),
      };
    }
    case "walk": {
      const [chosen, robot] = [given, right].map((it) => (it?.topic === "walk" ? it : undefined));
      return {
        question: [`The robot steps ${question.steps.join(", ")}. Where is it, and has its walk ended?`],
        figure: drawPlane({ chosen, robot, trail: robot && trailOf(question.steps) }),
      };
    }
    case "undo": {
      const lines = question.commands.map((line) => h("li", {}, h("code", {}, line)));
      return {
        question: [
          `The player starts in room ${question.start}, and types these lines. Give the room, the move number and the length of the list.`,
          h("ol", { class: "commands" }, lines),
        ],
        // The map shows which moves are refused.
        figure: drawCave({ room: question.start, exits: [], visited: [] }),
      };
    }
    default:
      return null;
  }
}

/** @type {(events: AnyEvent[]) => MoveCheck | null} */
export const checkIn = (events) => events.findLast((event) => event.type === "verdict" || event.type === "why") ?? null;

/**
 * A game, for those who only look. Null if the page cannot draw it.
 * @param {Prompt} view
 * @param {{events?: AnyEvent[], hidden?: Hidden | null, showsDoubts?: boolean}} extras
 * @returns {Picture | null}
 */
export function drawView(view, { events = [], hidden, showsDoubts } = {}) {
  switch (view.view) {
    case "wumpus":
      return { figure: drawCave(view, { hidden, showsDoubts, events }), legend: caveLegend({ hidden, showsDoubts }) };
    case "navigate":
      return { figure: drawSquares(view, { check: checkIn(events) }) };
    case "walk":
      return { figure: drawPlane({ robot: view, trail: view.trail }) };
    case "quiz":
      return view.question ? drawQuestion(view.question) : { figure: empty("There is no question to show here.") };
    default:
      return null;
  }
}

/**
 * Every view of a game has these parts. stage.css places them for each shape of screen. What changes
 * in size belongs in `notes`, which come last, so that the controls stay under the finger.
 * @param {Picture | null} picture
 * @param {{head: Child, lead?: Child, controls?: Child[], notes?: Child[]}} parts
 */
export const stage = (picture, { head, lead, controls = [], notes = [] }) =>
  h(
    "div",
    { class: "stage" },
    head,
    lead,
    h("div", { class: "figure" }, picture?.figure ?? empty("There is no drawing of this. The transcript has it all.")),
    h("div", { class: "controls" }, controls),
    h("div", { class: "notes", role: "group", "aria-label": "Notes", tabindex: 0 }, notes, picture?.legend),
  );
