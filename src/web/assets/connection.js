// The WebSocket. It pairs replies with lines, and after a break it logs in and resumes by itself.

const CODE_KEY = "wumpd.code";
const SESSION_KEY = "wumpd.session";
const LONGEST_RETRY_MS = 5000;
/** After a reload, the server may take a moment to see that the old connection has closed. */
const HANDOVER_MS = 700;

/**
 * The event of this type, whether it is in a reply or is the message itself.
 * @template {keyof Events} Type
 * @param {Incoming | null} message
 * @param {Type} type
 */
export function find(message, type) {
  const found = [message, ...(message?.events ?? [])].find((event) => event?.type === type);
  return /** @type {Events[Type] | undefined} */ (/** @type {unknown} */ (found));
}

/** The code in a login command. @param {string} line */
export const codeIn = (line) => /^[\s,/]*login[\s,]*(\S.*)$/i.exec(line)?.[1];

/**
 * Reads or writes what outlives the page. A browser may forbid that, and play goes on without.
 * @type {(store: "localStorage" | "sessionStorage", key: string, value?: string | null) => string | null}
 */
function remembered(store, key, value) {
  try {
    if (value === null) window[store].removeItem(key);
    else if (value !== undefined) window[store].setItem(key, value);
    return window[store].getItem(key);
  } catch {
    return null;
  }
}

/**
 * @typedef {object} Listener
 * @property {(text: string) => void} greeted
 * @property {(message: Incoming, isSilent: boolean, line?: string) => void} received
 * @property {() => void} ready Logged in and resumed, as far as that was possible.
 * @property {(session: string) => void} heldElsewhere
 * @property {(willRetry: boolean) => void} closed
 */

export class Connection {
  /** @type {State | null} */
  state = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {{line: string, isSilent: boolean, resolve: (reply: Incoming | null) => void}[]} */
  #waiting = [];
  #code = remembered("localStorage", CODE_KEY);
  #isRestoring = false;
  #wasDismissed = false;
  #failures = 0;
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Whether the player's own lines can be sent. */
  get isReady() {
    return this.#socket?.readyState === WebSocket.OPEN && !this.#isRestoring;
  }

  open() {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`);
    this.#socket = socket;
    this.#wasDismissed = false;
    this.#isRestoring = true;
    socket.addEventListener("open", () => this.#restore(socket));
    socket.addEventListener("message", ({ data }) => {
      if (data.startsWith("{")) this.#receive(JSON.parse(data));
      else this.#listener.greeted(data);
    });
    socket.addEventListener("close", () => {
      for (const { resolve } of this.#waiting.splice(0)) resolve(null);
      this.#listener.closed(!this.#wasDismissed);
      // The jitter keeps a class from coming back in step.
      const delay = Math.min(LONGEST_RETRY_MS, 400 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
      if (!this.#wasDismissed) setTimeout(() => this.open(), delay);
    });
  }

  /**
   * Resolves with the reply, or with null if the connection is lost first.
   * @param {string} line
   * @param {boolean} isSilent Whether the page asks for its own use.
   * @returns {Promise<Incoming | null>}
   */
  send(line, isSilent = false) {
    return new Promise((resolve) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return resolve(null);
      this.#waiting.push({ line, isSilent, resolve });
      // A control character could end the line or the input, and replies would lose their order.
      this.#socket.send(line.replace(/\p{Cc}/gu, " "));
    });
  }

  /** @param {WebSocket} socket */
  async #restore(socket) {
    const previous = this.state?.connection ?? 0;
    const session = remembered("sessionStorage", SESSION_KEY);
    if (!(await this.send("/json", true))) return;
    this.#failures = 0;
    const login = this.#code ? await this.send(`/login ${this.#code}`, Boolean(session || previous)) : null;
    if (login?.code === "login_failed") this.#rememberCode(null);
    let resumed = null;
    if (session && login?.ok) {
      // "after" takes the session only from our own dead connection, never from another.
      const resume = () => this.send(`/resume ${session} after ${previous}`, true);
      resumed = await resume();
      if (resumed?.code === "in_use") {
        await new Promise((resolve) => setTimeout(resolve, HANDOVER_MS));
        if (socket !== this.#socket) return;
        resumed = await resume();
      }
    }
    if (socket.readyState !== WebSocket.OPEN) return;
    this.#isRestoring = false;
    this.#rememberSession();
    if (resumed?.ok) this.#listener.received(resumed, false);
    this.#listener.ready();
    if (session && resumed?.code === "in_use") this.#listener.heldElsewhere(session);
  }

  /** @param {Incoming} message */
  #receive(message) {
    const asked = message.type === "reply" ? this.#waiting.shift() : undefined;
    const goodbye = find(message, "goodbye");
    this.state = message.state;
    // Coming back unasked would undo a kick, or push someone else out in turn.
    if (goodbye && goodbye.reason !== "shutdown") this.#wasDismissed = true;
    const code = find(message, "logged_in") ? codeIn(asked?.line ?? "") : find(message, "named")?.code;
    if (code) this.#rememberCode(code);
    if (find(message, "logged_out") || goodbye?.reason === "revoked") this.#rememberCode(null);
    if (!this.#isRestoring) this.#rememberSession();
    this.#listener.received(message, asked?.isSilent ?? false, asked?.line);
    asked?.resolve(message);
  }

  /** @param {string | null} code */
  #rememberCode(code) {
    this.#code = code;
    remembered("localStorage", CODE_KEY, code);
  }

  #rememberSession() {
    // A replay hides the session underneath it, which is still there.
    if (this.state?.mode === "replay") return;
    remembered("sessionStorage", SESSION_KEY, this.state?.session?.toString() ?? null);
  }
}
