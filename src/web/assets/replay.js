// The replay viewer. The server runs the session, and this asks it for one frame at a time.

import { find } from "./connection.js";
import { badge, byId, html, inputById } from "./dom.js";
import { picture } from "./drawing.js";

const PLAY_INTERVAL_MS = 900;
/** As many as the server's `list` gives. */
const LINES_LISTED = 50;

export class Replay {
  #slider = inputById("slider");
  /** @type {Frame[]} */
  #transcript = [];
  #isLoading = false;
  #timer = 0;
  #connection;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    const byHand = (/** @type {number} */ step) => () => {
      this.pause();
      this.#seek(this.#slider.valueAsNumber + step);
    };
    this.#slider.addEventListener("input", byHand(0));
    byId("replay-back").addEventListener("click", byHand(-1));
    byId("replay-next").addEventListener("click", byHand(1));
    byId("replay-play").addEventListener("click", () => (this.#timer ? this.pause() : this.#play()));
  }

  /** Resolves with the reason if it cannot be opened. @param {string} session */
  async open(session) {
    const reply = await this.#connection.send(`/replay ${session}`, true);
    const opened = find(reply, "replay_opened");
    if (!opened) return reply?.text.split("\n")[0] ?? "The connection was lost.";
    byId("replay-title").textContent = `Session ${opened.session}: ${opened.game} by ${opened.name || opened.player}`;
    this.#transcript = [];
    this.#slider.max = String(opened.lines);
    await this.#seek(0);
    return null;
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    byId("replay-play").textContent = "Play";
  }

  #play() {
    const isAtEnd = () => this.#slider.value === this.#slider.max;
    if (isAtEnd()) this.#seek(0);
    byId("replay-play").textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#seek(this.#slider.valueAsNumber + 1);
      if (isAtEnd()) this.pause();
    }, PLAY_INTERVAL_MS);
  }

  /** Outside a replay, these lines would be taken for moves. @param {string} line */
  async #ask(line) {
    return this.#connection.state?.mode === "replay" ? this.#connection.send(line, true) : null;
  }

  /** However fast the slider moves, one request is under way at a time. @param {number} line */
  async #seek(line) {
    this.#slider.valueAsNumber = line;
    if (this.#isLoading) return;
    this.#isLoading = true;
    for (let shown = -1; shown !== this.#slider.valueAsNumber; ) {
      shown = this.#slider.valueAsNumber;
      if (!this.#transcript.some((frame) => frame.line === shown)) {
        const listed = await this.#ask(`list ${shown - (shown % LINES_LISTED)}`);
        this.#transcript = find(listed, "transcript")?.frames ?? [];
      }
      const frame = find(await this.#ask(String(shown)), "frame");
      if (frame) this.#show(frame);
    }
    this.#isLoading = false;
  }

  /** @param {Events["frame"]} frame */
  #show({ line, view, hidden, input, verdict, explanation }) {
    byId("replay-drawing").replaceChildren(...picture(view, hidden));
    byId("position").textContent = `${line} / ${this.#slider.max}`;
    const label = verdict?.replace("_", " ") ?? "";
    const reason = explanation?.slice(label.length).replace(/^[.:]/, "") ?? "";
    byId("explanation").replaceChildren(
      ...(input === null ? [] : [html("code", { class: "typed" }, input), " "]),
      ...(verdict ? [badge(verdict, label), reason] : []),
    );

    const pieces = this.#transcript.map((frame) => {
      const when = frame.line === line ? "current" : frame.line > line ? "later" : "";
      const typed = html("span", { class: "typed" }, frame.input === null ? "" : `${frame.input}\n`);
      const piece = html("span", { class: `frame ${when}` }, typed, frame.output);
      piece.addEventListener("click", () => this.#seek(frame.line));
      return piece;
    });
    const transcript = byId("transcript");
    transcript.replaceChildren(...pieces);
    const current = pieces.find((piece) => piece.classList.contains("current"));
    transcript.scrollTop = (current?.offsetTop ?? 0) - transcript.clientHeight / 3;
  }
}
