// A graded answer is chosen and marked on the page. Only Confirm sends it.

import { clicks } from "../core/input.js";
import { choice, choose } from "../core/state.js";
import { h } from "../draw/dom.js";
import { drawPlane, drawSquares } from "../draw/grids.js";
import { PRIMARY, button } from "../draw/parts.js";
import { drawCommands, gridOf, questionInWords } from "../draw/picture.js";
import { input } from "./fields.js";

/** @import { Child } from "../draw/dom.js" */
/**
 * `line` is the answer, once all of it is chosen.
 * @typedef {{drawing: Child[], options: Child[], prompt: string, line: string | undefined}} AnswerForm
 */

/** @type {WalkEnding[]} */
const ENDINGS = ["walking", "origin", "boundary"];
const UNDO_NUMBERS = ["Room", "Move", "Length"];

/** @type {(question: MoveQuestion) => AnswerForm} */
function moveForm(question) {
  const { square } = choice();
  const chosen = square === "illegal" ? null : square;
  return {
    drawing: [drawSquares(gridOf(question), { chosen, pick: (square) => choose({ square }) })],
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
    drawing: [drawPlane({ chosen: point, pick: (point) => choose({ point }) })],
    options: ENDINGS.map(option),
    prompt: point ? "Now say how the walk stands." : "Pick the point where the robot ends up.",
    line: point && ending && `${point.x} ${point.y} ${ending}`,
  };
}

/** @type {(question: UndoQuestion) => AnswerForm} */
function undoForm(question) {
  const { numbers = {} } = choice();
  const values = UNDO_NUMBERS.map((name) => numbers[name]?.trim() ?? "");
  /** @param {string} name */
  const option = (name) => {
    const set = (/** @type {string} */ value) => choose({ numbers: { ...numbers, [name]: value } });
    return h(
      "label",
      { key: name },
      h("span", {}, name),
      input(numbers[name] ?? "", set, { inputmode: "numeric", maxlength: 2, class: "short" }),
    );
  };
  return {
    drawing: drawCommands(question),
    options: UNDO_NUMBERS.map(option),
    prompt: "Fill in all three numbers.",
    line: values.every((value) => /^\d+$/.test(value)) ? values.join(" ") : undefined,
  };
}

/** @type {(question: Question) => import("./games.js").Controls} */
export function quiz(question) {
  const { drawing, options, prompt, line } =
    "steps" in question ? walkForm() : "commands" in question ? undoForm(question) : moveForm(question);
  return {
    figure: [h("p", { class: "question" }, questionInWords(question)), ...drawing],
    hint: line ? `Your answer is ${line}. You can change it until you confirm.` : prompt,
    buttons: [...options, button("Confirm", line ? clicks(line) : null, PRIMARY)],
  };
}
