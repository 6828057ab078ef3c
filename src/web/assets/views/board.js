// The staff's live table of the class. The server decides who comes first.

import { refresh } from "../core/feeds.js";
import { click } from "../core/input.js";
import { go } from "../core/navigation.js";
import { isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { badge, button, classes, counted, empty, table } from "../draw/parts.js";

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
  const { name, player, hand, stuck, doing, score, idle_seconds } = student;
  const watch = button(name, () => click(`/watch @${player}`) && go(""), { class: "link", "aria-label": `Watch ${name}` });
  const question = hand !== null && [badge("hand"), h("span", { title: hand }, hand), lowerButton(student)];
  return {
    key: player,
    class: classes({ needy: hand !== null || stuck, gone: doing === "gone" }),
    cells: [
      [watch, h("small", {}, player)],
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
  return button(`${counted(hands, "hand")} up`, showFirst, { key: "hands", class: classes({ hands: true, up: hands }) });
}

export function boardView() {
  const { board, roll, failures } = state;
  if (!isStaff() || !board) {
    const words = !state.server || isStaff() ? failures.board || "Loading…" : "The board is for staff. Log in with a staff code.";
    return h("section", { key: "no board", class: "card page" }, h("h2", {}, "Class board"), empty(words));
  }
  const hold = (/** @type {number} */ ms) => () => update(() => (roll.heldUntil = Date.now() + ms));
  const summary = `Present: ${board.students.length}. Absent: ${board.absent}. Guests: ${board.guests}.`;
  return h(
    "section",
    { id: "board", key: "board", class: "card page", "aria-label": "Class board" },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, "Class board"),
      h("span", { class: failures.board ? "refused" : "muted" }, failures.board || summary),
      handsButton(),
    ),
    roll.rows.length === 0
      ? empty("No student is here yet.")
      : table(["Student", "Needs", "Doing", "#Score", "#Idle"], roll.rows.map((student) => row(student, board.points)), {
          id: "roll",
          onpointerover: hold(Infinity),
          onpointerleave: hold(HOLD_MS),
        }),
  );
}
