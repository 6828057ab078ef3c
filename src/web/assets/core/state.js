// All that the page shows. Views only read it, and `update` is the one way to change it.
//
// Nothing about a person is kept anywhere else in the page, so `wipe` leaves nothing of them.

/** @import { Sent } from "./lines.js" */
/** @import { ListChange } from "../draw/list.js" */
/** @import { Frame, Viewer } from "../draw/viewer.js" */

/**
 * Something that must be seen in any view. It replaces the one with the same key.
 * @typedef {{key: string, text: string, action?: {label: string, line: string}}} Notice
 */
/**
 * What the player has picked and not sent. It holds only `at` the position where it was picked.
 * @typedef {object} Choice
 * @property {string} at
 * @property {number[]} [aim]
 * @property {number} [room]
 * @property {boolean} [isUndo]
 * @property {number | "illegal"} [square]
 * @property {{x: number, y: number}} [point]
 * @property {WalkEnding} [ending]
 * @property {Record<string, string>} [numbers]
 */
/**
 * A session that has just ended, as it last stood.
 * @typedef {{session: number, title: string, outcome: string, view: Prompt | null, score: string}} Ended
 */
/**
 * @typedef {object} Watched
 * @property {string} player
 * @property {string} title
 * @property {Prompt | null} view
 * @property {MoveCheck | null} [check]
 * @property {HistoryView | null} [history]
 * @property {ListChange | null} [listChange]
 */
/**
 * @typedef {object} Search
 * @property {Record<string, string>} filter What the form holds.
 * @property {Record<string, string>} applied What the rows were found by.
 * @property {SessionSummary[] | null} rows
 * @property {boolean} hasMore
 * @property {boolean} isLoading
 * @property {string} failure
 */
/** @typedef {{view: "play" | "sessions" | "board" | "timetable"} | {view: "replay", session: number, line: number}} Route */

const PIECES_KEPT = 800;
const NOTICES_KEPT = 4;

let serial = 0;

const blank = () => ({
  /** New after each wipe. */
  person: ++serial,
  /** @type {Route} */
  route: { view: "play" },
  now: Date.now(),

  /** @type {"connecting" | "online" | "lost" | "closed"} */
  link: "connecting",
  /** @type {import("./storage.js").Login | null} */
  login: null,
  /** @type {string | null} */
  guestKey: null,
  /** The server's latest word on where the player stands. @type {State | null} */
  server: null,
  /** The player's lines that have had no reply yet. @type {Sent[]} */
  pending: [],
  /** @type {Notice[]} */
  notices: [],
  fields: { code: "", remember: false, command: "", name: "", question: "" },

  /** The terminal's text. @type {{id: number, kind: string, text: string}[]} */
  pieces: [],
  /** Typed lines, oldest first, and how far back the arrow keys have gone. */
  recall: { lines: /** @type {string[]} */ ([]), back: 0 },
  /** The game's latest reply, for screens on which the terminal is out of sight. */
  said: "",

  /** @type {Choice | null} */
  choice: null,
  /** What a click on the grid of `navigate` does. */
  tool: { facing: "north", going: "straight", isBlocking: false },
  /** @type {MoveCheck | null} */
  check: null,
  /** Of the question answered last. @type {number | null} */
  credit: null,
  /** @type {ListChange | null} */
  listChange: null,
  /** @type {Ended | null} */
  ended: null,
  /** @type {Watched | null} */
  watched: null,
  /** Of a replay that was opened by typing. @type {Frame | null} */
  typedFrame: null,
  /** On this browser's clock. */
  deadlines: { exercise: /** @type {number | null} */ (null), race: /** @type {number | null} */ (null) },

  /** @type {LabOverview | null} */
  lab: null,
  /** @type {SessionSummary[]} */
  unfinished: [],
  /**
   * What the lab allows just now. See src/server/queries/offers.rs.
   * @type {{games: Game[], naming: boolean} | null}
   */
  offers: null,
  /**
   * The class's race, from its opening until it is over.
   * @type {{race: number, section: string | null} | null}
   */
  classRace: null,
  /** @type {Standings | null} */
  race: null,
  /** @type {Standings | null} */
  raceResult: null,
  /** @type {ClassBoard | null} */
  board: null,
  /** The board's rows as they are drawn. They keep their order until `heldUntil`. */
  roll: { rows: /** @type {StudentRow[]} */ ([]), heldUntil: 0 },
  /** What staff's views are limited to. Empty is the current lab, or the whole class. */
  scope: { lab: "", section: "" },
  /** @type {LabReport | null} */
  report: null,
  /** @type {FullTimetable | null} */
  timetable: null,
  /** The timetable's form. */
  change: { kind: "", what: "", student: "", span: "" },
  /**
   * Why a feed is out of date, by its name. A feed has an entry once it has been tried.
   * @type {Record<string, string>}
   */
  failures: {},
  /** @type {Search} */
  search: { filter: {}, applied: {}, rows: null, hasMore: false, isLoading: false, failure: "" },
  /** @type {{key: string, summary?: SessionSummary, viewer?: Viewer, failure?: import("./site.js").ReadError} | null} */
  replay: null,
});

export const state = blank();

/** @type {(() => void)[]} */
const listeners = [];
let isDirty = false;

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

/**
 * Listeners run once for many changes, and before the next click can be made.
 * @param {() => unknown} [change]
 */
export function update(change) {
  change?.();
  if (isDirty) return;
  isDirty = true;
  queueMicrotask(() => {
    isDirty = false;
    state.now = Date.now();
    for (const listener of listeners) listener();
  });
}

export function wipe() {
  state.replay?.viewer?.close();
  update(() => Object.assign(state, blank(), { route: state.route }));
}

/** @param {string[]} keys */
export const dismiss = (...keys) =>
  update(() => (state.notices = state.notices.filter(({ key }) => !keys.includes(key))));

/** @type {(key: string, text: string, action?: Notice["action"]) => void} */
export function notify(key, text, action) {
  dismiss(key);
  state.notices = [...state.notices, { key, text: text.trim(), action }].slice(-NOTICES_KEPT);
}

/** @type {(text: string, kind?: string) => void} */
export function print(text, kind = "") {
  if (text) update(() => (state.pieces = [...state.pieces, { id: ++serial, kind, text }].slice(-PIECES_KEPT)));
}

/** What the player reads with over HTTP. */
export const credential = () =>
  (state.server?.role === "guest" ? state.guestKey : state.server && state.login?.code) ?? null;

export const isStaff = () => state.server?.role === "staff";
export const isInClass = () => isStaff() || state.server?.role === "student";

/** The session being played. @type {(server?: State | null) => (BaseState & Activity) | null} */
export const activity = (server = state.server) => (server?.session === undefined ? null : server);

/** @type {(server?: State | null) => string} */
export const position = (server = state.server) => `${server?.session} ${activity(server)?.move}`;

/** @returns {Choice} */
export const choice = () => (state.choice?.at === position() ? state.choice : { at: position() });

/** @param {Partial<Choice>} picked */
export const choose = (picked) => update(() => (state.choice = { ...choice(), ...picked }));
