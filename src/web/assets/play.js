// The play view: the terminal, and beside it the lobby's choices or the game's drawing.

import { find } from "./connection.js";
import { badge, button, byId, html, redraw } from "./dom.js";
import { controls, lowerBow, picture } from "./drawing.js";
import { Terminal } from "./terminal.js";

const GAMES = [
  ["Hunt the Wumpus", "wumpus fair=yes", "A cave that can be solved without a guess."],
  ["Hunt the Wumpus, any cave", "wumpus", "The classic deal, luck and all."],
  ["Navigate", "navigate", "Is a move on a grid with blocked squares legal?"],
  ["Random walk", "walk step", "A robot wanders until it is home or hits the edge."],
];

const COMPANY = { "Open a race": "/race", "Join it": "/join", "Start it": "/go", "Who is on": "/who", "Top hunters": "/top" };

export class Play {
  terminal = new Terminal((line) => this.type(line));
  /** @type {Events["lab"] | undefined} */
  #lab;
  /** @type {Events["session_ended"] | undefined} */
  #lastEnded;
  /** Someone else's game, or a replay that was opened by typing. */
  #shown = /** @type {{title: string, view: View | null, hidden?: Hidden | null} | null} */ (null);
  #signature = "";
  #connection;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  enter() {
    this.terminal.scrollToEnd();
    this.terminal.focus();
  }

  /** Returns whether the line could be sent. @param {string} line */
  type(line) {
    if (!this.#connection.isReady) return false;
    lowerBow();
    this.#connection.send(line);
    return true;
  }

  /** @type {(message: Incoming, isSilent: boolean, line?: string) => void} */
  receive(message, isSilent, line) {
    const { state } = message;
    const isStudent = state.role === "student" || state.role === "staff";
    const watched = find(message, "watching") ?? find(message, "watched") ?? find(message, "fell_behind");
    const frame = find(message, "frame");
    if (watched) this.#shown = { title: `Watching ${watched.player}`, view: watched.view };
    if (frame) this.#shown = { title: `Replay, line ${frame.line}`, ...frame };
    this.#lab = isStudent ? (find(message, "lab") ?? this.#lab) : undefined;
    this.#lastEnded = state.mode === "game" || find(message, "logged_out")
      ? undefined
      : (find(message, "session_ended") ?? this.#lastEnded);
    if (state.mode !== "game") lowerBow();

    const changesLab = ["logged_in", "session_ended", "session_set_aside", "timetable", "exercise_closed"];
    if (isStudent && [message, ...(message.events ?? [])].some(({ type }) => changesLab.includes(type))) {
      this.#connection.send("/lab", true);
    }
    if (!isSilent) {
      // A line is echoed with its reply, so that a pasted script reads in order.
      if (line !== undefined) this.terminal.echo(line);
      const isNews = message.type !== "reply" && !watched;
      this.terminal.print(message.text, state.prompt, message.ok === false ? "refused" : isNews ? "news" : "");
    }
    this.draw();
  }

  draw() {
    const state = this.#connection.state;
    // Drawing again for chat or a poll could swallow a click that is under way.
    const signature = JSON.stringify([state, this.#lab, this.#lastEnded, this.#shown]);
    if (!state || signature === this.#signature) return;
    this.#signature = signature;
    this.#redraw(state);
  }

  /** @param {State} state */
  #redraw(state) {
    const panel = state.mode === "game" ? this.#game(state) : state.mode === "lobby" ? this.#lobby() : this.#onlooker();
    const fallback = matchMedia("(pointer: fine)").matches ? this.terminal.field : undefined;
    redraw(byId("panel"), panel, fallback);
  }

  /** @param {State} state */
  #game(state) {
    const page = { type: this.type.bind(this), redraw: () => this.#redraw(state) };
    const { drawing, hint, actions } = controls(state, page);
    const title = state.exercise ? `Exercise ${state.exercise}` : state.race ? `Race ${state.race}` : state.game;
    return [
      html("h2", {}, `Session ${state.session}: ${title}`),
      html("div", { class: "figure" }, ...drawing),
      html("p", { class: "hint" }, hint),
      html("div", { class: "actions" }, ...actions),
    ];
  }

  #onlooker() {
    const { title, view, hidden } = this.#shown ?? { title: "", view: null };
    const drawing = view ? picture(view, hidden) : [html("p", { class: "empty" }, "They are in the lobby.")];
    return [
      html("h2", {}, title),
      html("div", { class: "figure" }, ...drawing),
      html("div", { class: "actions" }, button("Stop", () => this.type("/lobby"))),
    ];
  }

  #lobby() {
    /** @type {(choices: string[][]) => HTMLElement} */
    const list = (choices) =>
      html("div", { class: "choices" }, ...choices.map(([label = "", line = "", about = ""]) => {
        const choice = button(label, () => this.type(line));
        choice.append(html("span", {}, about));
        return choice;
      }));
    const panel = [html("h2", {}, this.#lab?.title ?? "Choose a game")];
    if (this.#lastEnded) {
      const { session, outcome } = this.#lastEnded;
      const replay = html("a", { href: `/replay/${session}` }, "Replay it");
      panel.push(html("p", {}, `Session ${session} ended: `, badge(outcome), " ", replay));
    }
    if (this.#lab) {
      const exercises = this.#lab.exercises.map((it) => [
        `${it.unfinished ? "Resume" : "Start"} ${it.name}`,
        `/start ${it.name}`,
        `${it.score ?? 0} of ${it.points} points, ${it.attempts_used} of ${it.attempts} attempts used, ${it.status}`,
      ]);
      const hand = button("Raise my hand", () => this.type("/hand"));
      panel.push(list(exercises), html("div", { class: "actions" }, hand), html("h3", {}, "Free play, for no points"));
    }
    const others = Object.entries(COMPANY).map(([label, line]) => button(label, () => this.type(line)));
    return [...panel, list(GAMES), html("div", { class: "actions" }, ...others)];
  }
}
