// What can be begun or taken up again: a lab's exercises, and free games.

import { click, clicks } from "../core/input.js";
import { addressOf } from "../core/navigation.js";
import { isInClass, state, update } from "../core/state.js";
import { mark } from "../draw/cave.js";
import { h } from "../draw/dom.js";
import { actions, badge, button, classes, empty, form, heading, muted } from "../draw/parts.js";
import { gameTitle } from "../draw/picture.js";
import { company, raceCard } from "./company.js";
import { field, rememberMe, logInButton } from "./shell.js";

/** @import { Child, Markup } from "../draw/dom.js" */

const RESUMES_OFFERED = 3;

/**
 * How the games that the page can draw are offered. Any other in the server's catalog gets a plain card.
 * @type {Record<string, {about: string, line?: string, variant?: string, art: Markup[]}>}
 */
const CARDS = {
  wumpus: {
    about: "Follow the clues, dodge the pits, and shoot once you are sure. No guess is needed.",
    line: "wumpus fair=yes",
    variant: "Any cave, luck and all",
    art: [h("path", { d: "M0 -21 21 -6 13 19H-13L-21 -6Z" }), mark("wumpus", 0, 1)],
  },
  navigate: {
    about: "Block some squares, and see which moves are legal.",
    art: [
      h("path", { d: "M-18 -18H18V18H-18ZM-6 -18V18M6 -18V18M-18 -6H18M-18 6H18" }),
      h("path", { class: "filled", d: "M6 -18H18V-6H6ZM0 -3 3 3H-3Z" }),
    ],
  },
  walk: {
    about: "A robot wanders until it is home or hits the edge.",
    line: "walk step",
    art: [h("path", { d: "M-18 16H-6V4H-18V-10H4V6H16V-12" }), h("circle", { class: "filled", cx: 16, cy: -14, r: 5 })],
  },
};

/** @param {string} game */
export const lineToStart = (game) => CARDS[game]?.line ?? game;

export function hand() {
  if (state.server?.role !== "student") return null;
  const question = state.server.hand;
  const raise = () => click(`/hand ${state.fields.question}`.trim()) && update(() => (state.fields.question = ""));
  const isUp = question !== null;
  return form(
    { key: "hand", class: classes({ "hand-form": true, up: isUp }) },
    isUp ? clicks("/hand down") : raise,
    isUp
      ? h("p", {}, h("b", {}, "Your hand is up. "), question)
      : field("question", "Your question, if you like", { maxlength: 200, spellcheck: "true" }),
    h("button", {}, isUp ? "Lower hand" : "Raise hand"),
  );
}

/** @param {ExerciseRow} exercise */
export function mayStart({ open, unfinished, attempts, attempts_used }) {
  return (open && (unfinished || attempts_used < attempts)) || state.server?.role === "staff";
}

/** Had the attempt ended in another tab, `/start` would use up the next one. @param {ExerciseRow} exercise */
export const lineToAttempt = ({ session, start }) => (session ? `/resume ${session}` : `/start ${start}`);

/** `where` names its lab, if there are several. @type {(exercise: ExerciseRow, where: string) => Markup} */
function exerciseButton(exercise, where) {
  const { name, start, unfinished, open, is_program } = exercise;
  const isOn = mayStart(exercise);
  // A program's rubric and reports can be read at any time.
  const verb = is_program ? (isOn ? "Hand in" : "See") : unfinished ? "Resume" : "Start";
  const props = {
    key: "start",
    class: classes({ button: true, primary: isOn }),
    "aria-label": `${verb} ${name}${where}`,
  };
  if (is_program) return h("a", { ...props, href: addressOf(`handin/${start}`) }, verb);
  if (isOn) return button(verb, clicks(lineToAttempt(exercise)), props);
  return h("span", { class: "instead" }, open ? "No attempts left" : "Closed");
}

/** @type {(exercise: ExerciseRow, where: string, labStatus: string) => Markup} */
function exerciseItem(exercise, where, labStatus) {
  const { name, points, score, attempts, attempts_used, open, status } = exercise;
  const details = [
    `${attempts_used} of ${attempts} attempts used`,
    status !== labStatus && status !== "open" && status,
  ].filter(Boolean);
  return h(
    "li",
    { key: name, class: classes({ closed: !open }) },
    h("div", {}, h("b", {}, name), " ", badge(open ? "open" : "closed"), h("small", {}, details.join(" · "))),
    h("span", { class: "number" }, `${score ?? "–"} / ${points}`),
    exerciseButton(exercise, where),
  );
}

/** The lab that was worked on last comes first. It and the open ones are shown whole, and the others fold up. */
function labs() {
  const isLast = (/** @type {LabScores} */ { lab }) => Number(lab === state.lastLab);
  const all = [...(state.lab?.labs ?? [])].sort((a, b) => isLast(b) - isLast(a));
  return all.map(({ lab, title, total, points, exercises, open, status }, index) => {
    const score = h("b", { class: "total" }, `Total: ${total} / ${points}`);
    const items = exercises.map((exercise) => exerciseItem(exercise, all.length > 1 ? ` in ${title}` : "", status));
    const rows = h("ul", { class: "rows" }, items);
    const props = { key: lab, class: "lab", "data-lab": lab };
    if (open || index === 0)
      return h("section", props, heading(title, score), status !== "open" && h("small", {}, status), rows);
    return h("details", props, h("summary", {}, title, " ", h("small", {}, status), score), rows);
  });
}

/** @param {{game: Game, summary: string}} entry */
function gameCard({ game, summary }) {
  const { about = summary, variant, art = [h("path", { d: "M-14 -10 -2 0-14 10M2 12H16" })] } = CARDS[game] ?? {};
  const isOn = state.offers?.games.includes(game);
  const start = h(
    "button",
    { type: "button", onclick: isOn ? clicks(lineToStart(game)) : undefined, "aria-disabled": !isOn },
    h("svg", { viewBox: "-26 -26 52 52", "aria-hidden": true }, art),
    h("b", {}, gameTitle(game)),
    " ",
    h("small", {}, isOn ? about : "Off until you finish your attempt."),
  );
  return h("li", { key: game }, start, isOn && variant && button(variant, clicks(game), { class: "link" }));
}

function resumes() {
  // The lab's own rows resume exercises.
  const open = state.unfinished.filter((it) => it.may_resume && !it.exercise && state.offers?.games.includes(it.game));
  const buttons = open
    .slice(0, RESUMES_OFFERED)
    .map(({ game, session }) => button(`Resume ${game}, session ${session}`, clicks(`/resume ${session}`)));
  return buttons.length > 0 && actions(buttons);
}

function naming() {
  const isGuest = state.server?.role === "guest";
  const name = field("name", "Name", { required: true, maxlength: 20, autocapitalize: "none" });
  return form(
    { key: "name", class: "name-form" },
    () => click(`/name ${state.fields.name}`),
    isGuest && h("p", { class: "muted" }, "With a name, your games are kept and your wins are ranked."),
    name,
    h("button", {}, isGuest ? "Take a name" : "Change name"),
    isGuest && rememberMe(),
  );
}

/** @returns {Child[]} */
export function lobby() {
  const { offers, failures, server } = state;
  // Where guests are shut out they get no key, and one from earlier reads nothing.
  if (server?.role === "guest" && (!state.guestKey || failures.offers?.code === "login_required")) {
    return [empty(h("h2", {}, "Log in to begin"), h("p", {}, "This server is for the class."), logInButton())];
  }
  // The games would otherwise jump down, under the pointer, when the exercises come.
  if (!offers || (isInClass() && failures.lab === undefined)) return [empty(failures.offers?.message ?? "Loading…")];
  const race = raceCard();
  const freePlay = h(
    "section",
    { key: "free" },
    heading(state.lab ? "Free play" : "Choose a game", state.lab && muted("for no points")),
    h("ul", { class: "games" }, offers.catalog.map(gameCard)),
    resumes(),
  );
  const isStale =
    failures.lab?.code === "" &&
    h("p", { class: "refused" }, `Your scores may be out of date. ${failures.lab.message}`);
  return [
    h(
      "div",
      { class: classes({ lobby: true, racing: race }) },
      race,
      h("div", { key: "games" }, isStale, labs(), hand(), freePlay, offers.naming && naming()),
      company(offers),
    ),
  ];
}
