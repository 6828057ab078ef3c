// One WebSocket, from its opening to its loss.

import { urlOf } from "./site.js";

/** @import { Message, Sent } from "./lines.js" */

/** A broken Wi-Fi link closes nothing. These two add up to how long that can go unnoticed. */
const PING_AFTER_MS = 4000;
const ANSWER_WITHIN_MS = 9000;

/**
 * @typedef {object} LinkListener
 * @property {() => void} opened
 * @property {(text: string) => void} greeted
 * @property {(message: Message, sent?: Sent) => void} heard
 * @property {() => void} lost
 */

/** It pairs replies with lines, and notices silence. Once it is closed or lost, it tells nothing more. */
export class Link {
  #socket = new WebSocket(urlOf("ws").replace(/^http/, "ws"));
  /** @type {{sent: Sent, resolve: (reply: Reply) => void}[]} */
  #waiting = [];
  #timer = 0;
  #listener;

  /** @param {LinkListener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#socket.onopen = () => listener.opened();
    this.#socket.onclose = () => this.#lose();
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#watch();
  }

  /**
   * If the link is lost first, the promise never settles, so whatever awaits it goes no further.
   * @param {Sent} sent
   * @returns {Promise<Reply>}
   */
  send(sent) {
    return new Promise((resolve) => {
      if (this.#socket.readyState !== WebSocket.OPEN) return;
      this.#waiting.push({ sent, resolve });
      if (this.#waiting.length === 1) this.#watch();
      // A control character could end the line or the input, and replies would lose their order.
      const line = sent.line.replace(/\p{Cc}/gu, " ");
      this.#socket.send(sent.stamp ? `/at ${sent.stamp} ${line}` : line);
    });
  }

  /** Sends a line of the page's own. @param {string} line */
  ask(line) {
    return this.send({ line, by: "page" });
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #lose() {
    this.close();
    this.#listener.lost();
  }

  #watch() {
    clearTimeout(this.#timer);
    const isDue = this.#waiting.length > 0 || this.#socket.readyState !== WebSocket.OPEN;
    this.#timer = isDue
      ? setTimeout(() => this.#lose(), ANSWER_WITHIN_MS)
      : setTimeout(() => this.ask("/ping"), PING_AFTER_MS);
  }

  /** @param {string} data */
  #receive(data) {
    if (!data.startsWith("{")) return this.#listener.greeted(data);
    /** @type {Message} */
    const message = JSON.parse(data);
    const asked = message.type === "reply" ? this.#waiting.shift() : undefined;
    // News shows only that one direction works, so it does not excuse a missing reply.
    if (asked) this.#watch();
    this.#listener.heard(message, asked?.sent);
    if (message.type === "reply") asked?.resolve(message);
  }
}
