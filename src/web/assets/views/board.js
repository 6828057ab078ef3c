// The staff's live table of the class, and what to teach again. The server decides who comes first.

import { refresh } from "../core/feeds.js";
import { click } from "../core/input.js";
import { addressOf, go } from "../core/navigation.js";
import { isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { badge, button, classes, counted, empty, heading, personInWords, segment, table } from "../draw/parts.js";
import { audience, inSection, placeholder, scopeBar, warningList } from "./scope.js";

/** A finger leaves the screen between looking and tapping, so the order is held a little longer. */
const HOLD_MS = 2000;

/** @param {number} seconds */
const brief = (seconds) => (seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m`);

export const raisedHands = () => state.board?.students.filter((student) => student.hand !== null) ?? [];

/** The name, with the handle if someone else has the same. @param {StudentRow} student */
const distinctName = (student) =>
  state.roll.rows.some(({ name, player }) => name === student.name && player !== student.player)
    ? personInWords(student)
    : student.name;

/** @param {StudentRow} student */
export const lowerButton = (student) =>
  button("Lower", () => click(`/lower @${student.player}`), {
    "aria-label": `Lower the hand of ${distinctName(student)}`,
  });

/** @type {(student: StudentRow, points: number) => Parameters<typeof table>[1][number]} */
function row(student, points) {
  const { name, player, sections, hand, stuck, doing, score, idle_seconds } = student;
  const watch = button(name, () => click(`/watch @${player}`) && go(""), {
    class: "link",
    "aria-label": `Watch ${distinctName(student)}`,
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
    document.querySelector("main")?.scrollTo(0, 0);
  };
  return button(`${counted(hands, "hand")} up`, showFirst, {
    key: "hands",
    class: classes({ hands: true, up: hands }),
  });
}

/** @param {ClassBoard} board */
function classCard(board) {
  const { roll, failures } = state;
  const hold = (/** @type {number} */ ms) => () => update(() => (roll.heldUntil = Date.now() + ms));
  const summary = `Present: ${board.students.length}. Absent: ${board.absent}. Guests: ${board.guests}.`;
  const label = `Race ${audience(board)}`;
  const race = button(label, () => inSection(board, label, "/race class", (line) => click(line) && go("")), {
    key: "race",
  });
  const rows = roll.rows.map((student) => row(student, board.points));
  const props = { id: "roll", class: "folding", onpointerover: hold(Infinity), onpointerleave: hold(HOLD_MS) };
  return h(
    "section",
    { id: "board", class: "card page", "aria-label": "Class board" },
    heading(
      "Class board",
      h("span", { class: failures.board ? "refused" : "muted" }, failures.board?.message ?? summary),
      handsButton(),
    ),
    scopeBar(board, "current", race),
    rows.length > 0
      ? table(["Student", "Needs", "Doing", "#Score", "#Idle"], rows, props)
      : empty("No student is here yet."),
  );
}

/** @param {ConceptRow} concept */
function conceptBar({ key, title, tested, missed, percent_missed, session, line }) {
  const example =
    session !== null &&
    h(
      "a",
      {
        href: addressOf(`replay/${session}`, { line: line?.toString() }),
        "aria-label": `Show one that missed: ${title}`,
      },
      "Show one",
    );
  return h(
    "li",
    { key },
    h("div", { class: "caption" }, h("span", {}, title), h("b", {}, `${Math.round(percent_missed)}%`)),
    h("div", { class: "bar" }, segment("missed", percent_missed / 100)),
    h("div", { class: "caption" }, h("small", {}, `${missed} of ${tested} missed it`), h("small", {}, example)),
  );
}

/** @param {Spread} spread */
function spreadRow({ name, points, started, lowest, median, highest, bands }) {
  const tallest = Math.max(1, ...bands);
  const label = `Students by fifths of the points: ${bands.join(", ")}`;
  const columns = bands.map((count) => h("span", { style: { height: `${(100 * count) / tallest}%` } }));
  const figures = started
    ? `${started} started; median ${median} of ${points}, from ${lowest} to ${highest}`
    : "Nobody has started";
  return h(
    "li",
    { key: name, class: "caption" },
    h("div", {}, name, h("small", {}, figures)),
    h("div", { class: "bands", role: "img", "aria-label": label, title: label }, columns),
  );
}

/** @param {LabReport} report */
function reportCard({ title, concepts, exercises, total, not_started, unreadable }) {
  return h(
    "section",
    { id: "report", class: "card page", "aria-label": "What to teach again" },
    h("div", {}, h("h2", {}, "What to teach again"), h("small", {}, `Missed on first attempts at ${title}`)),
    concepts.length > 0
      ? h("ul", {}, concepts.map(conceptBar))
      : h("p", { class: "muted" }, "Nothing has been answered yet."),
    unreadable.length > 0 &&
      h("p", { class: "refused" }, `These sessions could not be read, and are left out: ${unreadable.join(", ")}`),
    h("h3", {}, "Scores"),
    h("ul", {}, [...exercises, total].map(spreadRow)),
    not_started.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Not started: ${counted(not_started.length, "student")}`),
        not_started.map(personInWords).join("; "),
      ),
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
