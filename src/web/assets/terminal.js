// The text of the game, and the field in which commands are typed.

import { codeIn } from "./connection.js";
import { byId, html, inputById } from "./dom.js";

const PIECES_KEPT = 1500;
const COMMANDS_KEPT = 200;

export class Terminal {
  field = inputById("command");
  #log = byId("log");
  /** Always the last thing in the log, until a line is typed after it. */
  #prompt = html("span");
  /** @type {string[]} */
  #history = [];
  #recalled = 0;

  /** @param {(line: string) => boolean} submit Says whether the line could be sent. */
  constructor(submit) {
    byId("command-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const line = this.field.value;
      if (!submit(line)) return;
      if (line.trim() && !codeIn(line) && line !== this.#history.at(-1)) this.#history.push(line);
      this.#history = this.#history.slice(-COMMANDS_KEPT);
      this.#recalled = this.#history.length;
      this.field.value = "";
    });
    this.field.addEventListener("keydown", (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.#recalled = Math.max(0, Math.min(this.#history.length, this.#recalled + step));
      this.field.value = this.#history[this.#recalled] ?? "";
    });
    // A field would join a pasted script's lines into one.
    this.field.addEventListener("paste", (event) => {
      const lines = (event.clipboardData?.getData("text") ?? "").trimEnd().split(/\r\n|\r|\n/);
      if (lines.length < 2) return;
      event.preventDefault();
      lines.every((line) => submit(line.slice(0, this.field.maxLength + 1)));
    });
  }

  /** @param {string} line */
  echo(line) {
    this.#prompt = html("span");
    this.#log.append(html("span", { class: "typed" }, `${codeIn(line) ? "/login ••••-••••-••••" : line}\n`));
    this.scrollToEnd();
  }

  /**
   * @param {string} text With or without the prompt at its end.
   * @param {string} prompt
   * @param {string} kind
   */
  print(text, prompt, kind = "") {
    const log = this.#log;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
    const words = prompt && text.endsWith(prompt) ? text.slice(0, -prompt.length) : text;
    const piece = html("span", { class: kind }, words);
    // News goes above an unchanged prompt, so that a screen reader does not read that again.
    if (this.#prompt.isConnected && this.#prompt.textContent === prompt) {
      if (words) this.#prompt.before(piece);
    } else {
      this.#prompt.remove();
      this.#prompt = html("span", {}, prompt);
      log.append(piece, this.#prompt);
    }
    while (log.childNodes.length > PIECES_KEPT) log.firstChild?.remove();
    if (wasAtEnd) this.scrollToEnd();
  }

  scrollToEnd() {
    this.#log.scrollTop = this.#log.scrollHeight;
  }

  /** On a touch screen, the keyboard that this brings up would cover the game. */
  focus() {
    if (matchMedia("(pointer: fine)").matches) this.field.focus();
  }
}
