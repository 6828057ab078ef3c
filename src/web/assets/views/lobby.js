// What can be begun or taken up again.

import { click, clicks } from "../core/input.js";
import { isInClass, state } from "../core/state.js";
import { h } from "../draw/dom.js";
import { actions, button, empty } from "../draw/parts.js";
import { field, form, rememberMe } from "./fields.js";
import { hand, labs } from "./lab.js";

/** @type {{game: Game, label: string, line: string, about: string}[]} */
const GAMES = [
  {
    game: "wumpus",
    label: "Hunt the Wumpus",
    line: "wumpus fair=yes",
    about: "A cave that can be solved without a guess.",
  },
  { game: "wumpus", label: "Hunt the Wumpus, any cave", line: "wumpus", about: "The classic deal, luck and all." },
  { game: "navigate", label: "Navigate", line: "navigate", about: "Is a move on a grid with blocked squares legal?" },
  {
    game: "walk",
    label: "Random walk",
    line: "walk step",
    about: "A robot wanders until it is home or hits the edge.",
  },
];
const RESUMES_OFFERED = 3;

/** Until the server has said, every game is offered. @param {Game} game */
const isOffered = (game) => state.offers?.games.includes(game) ?? true;

/** @param {typeof GAMES[number]} choice */
function gameButton({ game, label, line, about }) {
  const isOn = isOffered(game);
  const props = { type: "button", onclick: isOn ? clicks(line) : undefined, "aria-disabled": !isOn };
  return h(
    "button",
    props,
    h("b", {}, label),
    " ",
    h("small", {}, isOn ? about : "Off until you finish your attempt."),
  );
}

function resumes() {
  // The lab's own rows resume exercises, and only a race that is still on can be gone back to.
  const open = state.unfinished.filter(({ game, exercise, race }) =>
    race ? race === state.server?.racing?.race : !exercise && isOffered(game),
  );
  const buttons = open
    .slice(0, RESUMES_OFFERED)
    .map(({ game, session }) => button(`Resume ${game}, session ${session}`, clicks(`/resume ${session}`)));
  return buttons.length > 0 && actions(buttons);
}

function company() {
  const isPrivate = Boolean(state.server?.private);
  const isFree = !state.server?.racing && isOffered("wumpus");
  return actions(
    isFree && button("Open a race", clicks("/race")),
    isFree && button("Join a race", clicks("/join")),
    button("Who is on", clicks("/who")),
    button("Top hunters", clicks("/top")),
    button("Private", clicks(`/private ${isPrivate ? "off" : "on"}`), { "aria-pressed": isPrivate }),
  );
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

export function lobby() {
  // Where guests are shut out they get no key, and one from earlier gets them no game.
  if (state.server?.role === "guest" && (!state.guestKey || state.offers?.games.length === 0)) {
    return [h("h2", {}, "Log in to begin"), empty("This server is for the class. Enter your login code above.")];
  }
  // The games would otherwise jump down, under the pointer, when the exercises come.
  if (isInClass() && state.failures.lab === undefined) return [empty("Loading…")];
  return [
    state.failures.lab && h("p", { class: "refused" }, `Your scores may be out of date. ${state.failures.lab}`),
    ...labs(),
    hand(),
    h(
      "section",
      { key: "free", class: "free-play" },
      h("h2", {}, state.lab ? "Free play, for no points" : "Choose a game"),
      h("div", { class: "choices" }, GAMES.map(gameButton)),
      resumes(),
      company(),
      state.offers?.naming && naming(),
    ),
  ];
}
