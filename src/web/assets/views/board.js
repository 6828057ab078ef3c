// The staff's live table of the class. The server decides who comes first.

import { refresh } from "../core/feeds.js";
import { click } from "../core/input.js";
import { go } from "../core/navigation.js";
import { isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { badge, button, classes, counted, empty, table } from "../draw/parts.js";
import { reportCard } from "./report.js";
import { inSection, placeholder, scopeBar, warningList } from "./scope.js";

/** A finger leaves the screen between looking and tapping, so the order is held a little longer. */
const HOLD_MS = 2000;

/** @param {number} seconds */
const brief = (seconds) => (seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m`);

export const raisedHands = () => state.board?.students.filter((student) => student.hand !== null) ?? [];

/** @param {StudentRow} student */
export const lowerButton = ({ player, name }) =>
  button("Lower", () => void click(`/lower @${player}`), { "aria-label": `Lower the hand of ${name}` });

/** @type {(student: StudentRow, points: number) => Parameters<typeof table>[1][number]} */
function row(student, points) {
  const { name, player, sections, hand, stuck, doing, score, idle_seconds } = student;
  const watch = button(name, () => click(`/watch @${player}`) && go(""), {
    class: "link",
    "aria-label": `Watch ${name}`,
  });
  const question = hand !== null && [badge("hand"), h("span", { title: hand }, hand), lowerButton(student)];
  return {
    key: player,
    class: classes({ needy: hand !== null || stuck, gone: doing === "gone" }),
    cells: [
      [watch, h("small", {}, [player, ...sections].join(" · "))],
      h("div", { class: "asking" }, question || (stuck && badge("stuck"))),
      doing,
      score === null ? "–" : `${score} / ${points}`,
      brief(idle_seconds),
    ],
  };
}

/** It stays in sight however far the table is scrolled. */
function handsButton() {
  const hands = raisedHands().length;
  const showFirst = () => {
    state.roll.heldUntil = 0;
    refresh("board");
    scrollTo(0, 0);
  };
  return button(`${counted(hands, "hand")} up`, showFirst, {
    key: "hands",
    class: classes({ hands: true, up: hands }),
  });
}

/** @param {ClassBoard} board */
function classCard(board) {
  const { roll, failures, scope } = state;
  const hold = (/** @type {number} */ ms) => () => update(() => (roll.heldUntil = Date.now() + ms));
  const summary = `Present: ${board.students.length}. Absent: ${board.absent}. Guests: ${board.guests}.`;
  const race = button(
    scope.section ? "Race this section" : "Race the class",
    () => click(inSection("/race class")) && go(""),
  );
  const rows = roll.rows.map((student) => row(student, board.points));
  const props = { id: "roll", class: "folding", onpointerover: hold(Infinity), onpointerleave: hold(HOLD_MS) };
  return h(
    "section",
    { id: "board", class: "card page", "aria-label": "Class board" },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, "Class board"),
      h("span", { class: failures.board ? "refused" : "muted" }, failures.board || summary),
      handsButton(),
    ),
    scopeBar(board.labs, board.sections, hold(0), race),
    rows.length > 0
      ? table(["Student", "Needs", "Doing", "#Score", "#Idle"], rows, props)
      : empty("No student is here yet."),
  );
}

export function boardView() {
  const { board, report } = state;
  if (!isStaff() || !board) return placeholder("Class board", "board");
  const isCurrent = report?.lab === board.lab && report.section === board.section;
  return h(
    "div",
    { key: "board", class: "board-and-report" },
    classCard(board),
    h("div", {}, warningList(board.warnings), isCurrent && reportCard(report)),
  );
}
