// The staff's live table of the class, what to teach again, and the choice of a lab and a section,
// which the timetable shares. The server decides who comes first.

import { refresh } from "../core/feeds.js";
import { click } from "../core/input.js";
import { urlOf } from "../core/link.js";
import { addressOf, go } from "../core/navigation.js";
import { isStaff, showDialog, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import {
  badge,
  button,
  classes,
  counted,
  empty,
  heading,
  person,
  personInWords,
  segment,
  select,
  table,
} from "../draw/parts.js";
import { projectorLink, logInButton } from "./shell.js";

/** @import { Child, Markup } from "../draw/dom.js" */

/** What the server has answered. @typedef {{section: string | null, sections: string[]}} Scope */

/** In an address. Without it, the server gives a TA their own section. */
const EVERY_SECTION = "*";

/**
 * The section that a button acts on, or null for every section. It follows the menu at once, and the
 * server's answer where the address names none, or spells it otherwise.
 * @param {Scope} scope
 */
function chosenSection({ section, sections }) {
  const asked = state.route.query.section;
  return asked === EVERY_SECTION ? null : (sections.find((name) => name === asked) ?? section);
}

/** Whom a button acts on, in words. @param {Scope} scope */
export function audience(scope) {
  const section = chosenSection(scope);
  return section ? `section ${section}` : scope.sections.length > 1 ? "every section" : "the class";
}

/**
 * Gives `send` a command that is held to the chosen section. If it would reach several, it asks first.
 * @type {(scope: Scope, label: string, command: string, send: (line: string) => void) => void}
 */
export function inSection(scope, label, command, send) {
  const { sections } = scope;
  const section = chosenSection(scope);
  if (section) return send(`${command} section ${section}`);
  if (sections.length < 2) return send(command);
  showDialog({
    title: `${label}?`,
    body: `This reaches all ${sections.length} sections, whichever day they meet: ${sections.join(", ")}.`,
    confirm: { label: `Yes, all ${sections.length} sections`, act: () => send(`${command} every section`) },
  });
}

/** `anyLab` is what it means to choose no lab. @type {(scope: Scope & {labs: string[]}, anyLab: string, ...more: Child[]) => Markup} */
export function scopeBar(scope, anyLab, ...more) {
  const { labs, sections } = scope;
  const { view, query } = state.route;
  const [label, other] = view === "board" ? ["Timetable", "timetable"] : ["Class board", "board"];
  const everySection = [EVERY_SECTION, "every section"];
  return h(
    "div",
    { class: "toolbar" },
    labs.length > 1 && select("Lab", query.lab ?? "", [["", anyLab], ...labs], (lab) => go(view, { lab })),
    sections.length > 0 &&
      select("Section", chosenSection(scope) ?? EVERY_SECTION, [everySection, ...sections], (section) =>
        go(view, { section }),
      ),
    h("a", { class: "button", href: addressOf(other) }, label),
    projectorLink({ class: "button narrow" }),
    more,
  );
}

/** @param {string[]} warnings */
export const warningList = (warnings) =>
  warnings.length > 0 &&
  h(
    "ul",
    { class: "warnings" },
    warnings.map((words) => h("li", {}, words)),
  );

/** In place of a staff view that has nothing to show. @type {(title: string, feed: string, why?: string) => Markup} */
export function placeholder(title, feed, why = state.failures[feed]?.message) {
  const { server, login, route } = state;
  const isBadLink = why && (route.query.lab || route.query.section);
  const content =
    server && !isStaff()
      ? [h("p", {}, `The ${feed} is for staff. Log in with a staff code.`), !login && logInButton()]
      : [h("p", {}, why ?? "Loading…"), isBadLink && h("a", { class: "button", href: urlOf(feed) }, "Choose again")];
  return h("section", { key: "placeholder", class: "card page" }, h("h2", {}, title), empty(...content));
}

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

/** Those who need a person's look come first. @param {HandInRow[]} programs */
function programsCard(programs) {
  const rows = programs.map((row) => {
    const { player, exercise, submissions, score, submission, waiting, needs_look } = row;
    const link = h("a", { href: addressOf(`submission/${submission}`) }, `${exercise}, submission ${submission}`);
    const needs = [needs_look && badge("hand", needs_look), " ", waiting && badge("waiting")];
    return {
      key: `${player} ${exercise}`,
      cells: [person(row), link, needs, score ?? "–", counted(submissions, "submission")],
    };
  });
  const list = table(["Student", "Program", "Needs", "#Score", "#In all"], rows, { class: "folding" });
  return (
    rows.length > 0 && h("section", { id: "programs", class: "card page" }, h("h2", {}, "Programs handed in"), list)
  );
}

/** @param {BugRow} bug */
const bugBar = ({ exercise, check, students, tested, submission }) =>
  missedBar(`${exercise}: ${check}`, students, tested, addressOf(`submission/${submission}`));

/** @param {ConceptRow} concept */
const conceptBar = ({ title, tested, missed, session, line }) =>
  missedBar(title, missed, tested, session !== null && addressOf(`replay/${session}`, { line: line?.toString() }));

/** `href` leads to an example. @type {(title: string, missed: number, tested: number, href: string | false) => Markup} */
function missedBar(title, missed, tested, href) {
  const example = href && h("a", { href, "aria-label": `Show one that missed: ${title}` }, "Show one");
  return h(
    "li",
    {},
    h("div", { class: "caption" }, h("span", {}, title), h("b", {}, `${Math.round((100 * missed) / tested)}%`)),
    h("div", { class: "bar" }, segment("missed", missed / tested)),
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
function reportCard({ title, concepts, bugs, exercises, total, not_started, unreadable }) {
  return h(
    "section",
    { id: "report", class: "card page", "aria-label": "What to teach again" },
    h("div", {}, h("h2", {}, "What to teach again"), h("small", {}, `Missed on first attempts at ${title}`)),
    concepts.length > 0
      ? h("ul", {}, concepts.map(conceptBar))
      : bugs.length === 0 && h("p", { class: "muted" }, "Nothing has been answered yet."),
    bugs.length > 0 && [h("h3", {}, "The programs' commonest bugs"), h("ul", {}, bugs.map(bugBar))],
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
    h("div", { class: "stack" }, classCard(board), programsCard(board.programs)),
    h("div", {}, warningList(board.warnings), isCurrent && reportCard(report)),
  );
}
