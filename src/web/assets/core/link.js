// How the page talks to the server: lines and their replies over a WebSocket, and reading over HTTP.

/**
 * A line on its way. The page's own lines are not shown. A form that shows the reply itself has `answered`.
 * @typedef {{line: string, by: "typing" | "click" | "page", stamp?: string, answered?: (reply: Reply) => void}} Sent
 */
/** @typedef {Reply | News} Message */

const LOGIN = /^[\s,/]*(?:at \S+ [\s,/]*)?login[\s,]*(\S.*?)(?:[\s,]+after[\s,]*\d+)?[\s,]*$/i;
const CODE = /\b[0-9a-z]{4}-[0-9a-z]{4}-[0-9a-z]{4}\b/gi;
const HIDDEN_CODE = "••••-••••-••••";

/** The code of a login command, as an HTTP header can hold it. @param {string} line */
export const codeIn = (line) => LOGIN.exec(line)?.[1]?.replace(/[^0-9a-z]/gi, "");

/** A line as it may be shown or kept. @param {string} line */
export const withoutCode = (line) => (LOGIN.test(line) ? `/login ${HIDDEN_CODE}` : line.replace(CODE, HIDDEN_CODE));

/** @param {string} line */
export const isLogout = (line) => /^[\s,]*\/[\s,]*logout[\s,]*$/i.test(line);

/**
 * All that happened to this player. A watched player's events stay inside theirs.
 * @type {(message: Message) => AnyEvent[]}
 */
export const eventsIn = (message) =>
  (message.type === "reply" ? message.events : [message]).flatMap((event) =>
    event.type === "race_started" || event.type === "session_stopped" ? [event, ...event.events] : [event],
  );

/**
 * @template {AnyEvent["type"]} Type
 * @param {AnyEvent[]} events
 * @param {Type} type
 */
export const find = (events, type) =>
  /** @type {Extract<AnyEvent, {type: Type}> | undefined} */ (events.find((event) => event.type === type));

/** A message's text, without the prompt that ends it. @param {Message} message */
export const wordsOf = ({ text, state: { prompt } }) =>
  prompt && text.endsWith(prompt) ? text.slice(0, -prompt.length) : text;

/** The server breaks sentences at 80 columns, and the page has widths of its own. @param {string} text */
export const unwrapped = (text) => text.replace(/^(\S.{59,})\n(?=[a-z]+[ ,.])/gm, "$1 ");

/**
 * The server's words, for someone who clicks: without the sentences that say what to type.
 * @param {string} text
 */
export function withoutCommands(text) {
  const isKept = (/** @type {string} */ sentence) => !/(^|[\s'`])\/[a-z]|\btype\b|`wumpd /i.test(sentence);
  const lines = unwrapped(text)
    .split("\n")
    .map((line) => (line.match(/.*?[.?!](?=\s|$)|.+/g) ?? []).filter(isKept).join(""));
  return lines.filter((line) => line.trim()).join("\n");
}

/** @param {string} text */
export const refusalInWords = (text) => withoutCommands(text).trim() || "That cannot be done just now.";

/** A proxy may put the site under any path, so every address is relative to this script's. */
export const ROOT = new URL("..", import.meta.url);

const TIMEOUT_MS = 12_000;
const UPLOAD_TIMEOUT_MS = 600_000;

/** @param {string} path */
export const urlOf = (path) => new URL(path, ROOT).href;

/** A path with those terms of a query that are not blank. @type {(path: string, terms: Record<string, string | undefined>) => string} */
export function withQuery(path, terms) {
  const query = new URLSearchParams(
    Object.entries(terms).flatMap(([name, value]) => (value?.trim() ? [[name, value]] : [])),
  );
  return String(query) ? `${path}?${query}` : path;
}

/** A request that failed. `code` is the server's, or empty if it did not answer. */
export class ReadError extends Error {
  /** @param {{code?: string, text?: string}} refusal */
  constructor({ code = "", text = "The server is not answering." }) {
    super(refusalInWords(text));
    this.code = code;
  }
}

/**
 * Reading never goes through the WebSocket, where it could be taken for a move.
 * @param {string} path
 * @param {string | null} code
 * @param {{form?: FormData, isFile?: boolean}} options A form is posted. An answer is JSON, unless it is a file.
 */
export async function read(path, code, { form, isFile } = {}) {
  const headers = code ? { Authorization: `Bearer ${code}` } : undefined;
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), form ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS);
  let refusal;
  try {
    // The browser's cache would keep names and scores after a logout.
    const response = await fetch(urlOf(path), {
      method: form ? "POST" : "GET",
      body: form,
      headers,
      cache: "no-store",
      signal: request.signal,
    });
    if (response.ok) return await (isFile ? response.blob() : response.json());
    refusal = await response.json();
  } catch {
    refusal = {};
  } finally {
    clearTimeout(timer);
  }
  throw new ReadError(refusal);
}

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
