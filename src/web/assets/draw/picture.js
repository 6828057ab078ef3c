// Chooses the drawing for a game or a question by its tag, and draws what goes round it, with the undo list.

import { caveLegend, drawCave } from "./cave.js";
import { h } from "./dom.js";
import { drawPlane, drawSquares } from "./grids.js";
import { classes, counted, empty } from "./parts.js";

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
    case "wumpus": {
      // Once the hunt is over, no tunnel is a way to go.
      const exits = events.some(({ type }) => type === "ended") ? [] : view.exits;
      return {
        figure: drawCave({ ...view, exits }, { hidden, showsDoubts, events }),
        legend: caveLegend({ hidden, showsDoubts }),
      };
    }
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
 * @param {{head: Child, lead?: Child, controls?: Child[], notes?: Child[], list?: Child}} parts
 */
export const stage = (picture, { head, lead, controls = [], notes = [], list }) =>
  h(
    "div",
    { class: "stage" },
    head,
    lead,
    h("div", { class: "figure" }, picture?.figure ?? empty("There is no drawing of this. The transcript has it all.")),
    h("div", { class: "controls" }, controls),
    h("div", { class: "notes", role: "group", "aria-label": "Notes", tabindex: 0 }, notes, picture?.legend, list),
  );

/** @typedef {{kind: "push" | "pop" | "replace", oldHead: HistoryNode}} ListChange */

const NODES_DRAWN = 6;
const WHOLE_NODES_DRAWN = 3;

/**
 * What one line did to the list, if anything.
 * @type {(before: HistoryView | null | undefined, after: HistoryView | null | undefined) => ListChange | null}
 */
export function changeBetween(before, after) {
  const oldHead = before?.nodes[0];
  if (!oldHead || !after) return null;
  if (after.length === before.length + 1) return { kind: "push", oldHead };
  if (after.length === before.length - 1) return { kind: "pop", oldHead };
  const isReplaced = after.length === before.length && JSON.stringify(after.nodes[0]) !== JSON.stringify(oldHead);
  return isReplaced ? { kind: "replace", oldHead } : null;
}

/** The main field of a node, and the others in small print. @type {(node: HistoryNode) => string[]} */
function fieldsOf(node) {
  switch (node.view) {
    case "walk":
      return [`(${node.x},${node.y})`];
    case "navigate":
      return [
        node.marker ? `${node.marker.square} ${node.marker.facing}` : "no marker",
        `${node.blocked.length} blocked`,
      ];
    case "wumpus": {
      if (!node.board) return [`room ${node.room}`];
      const { wumpus, bats, pits, arrow } = node.board;
      const pieces = [
        `wumpus ${wumpus}`,
        `pits ${pits.join(" ")}`,
        `bats ${bats.join(" ")}`,
        `arrow ${arrow ?? "held"}`,
      ];
      return [`room ${node.room}`, ...pieces];
    }
    default:
      return ["state"];
  }
}

/** @param {ListChange} change */
function changeInWords({ kind, oldHead }) {
  const old = h("s", {}, `${oldHead.move}: ${fieldsOf(oldHead)[0]}`);
  return { push: ["Pushed a new head"], pop: ["Popped ", old], replace: ["Replaced ", old] }[kind];
}

/** @type {(list: HistoryView, change?: ListChange | null) => import("./dom.js").Markup} */
export function drawList({ nodes, length }, change) {
  const boxes = nodes
    .slice(0, nodes.some((node) => node.view === "wumpus" && node.board) ? WHOLE_NODES_DRAWN : NODES_DRAWN)
    .map((node, index) => {
      const [main, ...others] = fieldsOf(node);
      const kind = classes({ node: true, first: index === 0, [change?.kind ?? "still"]: index === 0 });
      const fields = h(
        "span",
        {},
        main,
        others.length > 0 &&
          h(
            "small",
            {},
            others.map((it) => h("span", {}, `${it} `)),
          ),
      );
      return h("li", { key: `${node.move} ${main}` }, h("span", { class: kind }, h("b", {}, node.move), " ", fields));
    });
  const leftOut = length - boxes.length;
  return h(
    "section",
    { class: "undo-list", "aria-label": "Undo list" },
    h("h3", {}, `Undo list: ${counted(length, "node")}`),
    h("p", { class: "change" }, change ? changeInWords(change) : []),
    h(
      "ol",
      {},
      h("li", { key: "head" }, h("code", {}, "head")),
      boxes,
      leftOut > 0 && h("li", { key: "more" }, h("span", { class: "muted" }, `${leftOut} more`)),
      h("li", { key: "null" }, h("code", {}, "null")),
    ),
  );
}
