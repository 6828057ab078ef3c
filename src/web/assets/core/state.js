// All that the page shows. Views only read it, and `update` is the one way to change it.
//
// Nothing about a person is kept anywhere else in the page, so `wipe` leaves nothing of them.

/** @import { ListChange } from "../draw/picture.js" */
/** @import { Frame, Viewer } from "../draw/viewer.js" */
/** @import { Sent } from "./link.js" */

/**
 * Something that must be seen in any view. It replaces the one with the same key.
 * @typedef {object} Notice
 * @property {string} key
 * @property {string} text
 * @property {() => unknown} [holds] Whether it is still true. Once it is not, the notice goes for good.
 * @property {{label: string, act: () => void}} [action]
 */
/**
 * A question or a text that waits for the player.
 * @typedef {object} Dialog
 * @property {string} title
 * @property {import("../draw/dom.js").Child} body
 * @property {{label: string, act: () => void}} [confirm]
 * @property {() => unknown} [holds] Whether it still makes sense. Once it does not, the dialog closes.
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
 * @typedef {object} Ended
 * @property {number} session
 * @property {string} game
 * @property {Outcome | null} outcome
 * @property {number} turns
 * @property {number} risks
 * @property {Activity | null} before
 * @property {Prompt | null} view
 * @property {AnyEvent[]} events Of its last line.
 * @property {Frame | null} [frame] Its last, with all that was hidden. Null while that may not be seen.
 */
/**
 * @typedef {object} Watched
 * @property {string} player
 * @property {Activity | null} playing
 * @property {Prompt | null} view
 * @property {AnyEvent[]} events
 * @property {ListChange | null} [listChange]
 */
/**
 * The list of sessions. `key` tells whose it is, and of which search.
 * @typedef {{key: string, rows: SessionSummary[] | null, hasMore: boolean, isLoading: boolean, failure: string}} SessionList
 */
/**
 * The replay that the address names, or why there is none.
 * @typedef {{key: string, summary?: SessionSummary, mayDownload?: boolean, viewer?: Viewer, failure?: import("./link.js").ReadError}} OpenReplay
 */
/** @typedef {{player: string, name: string, id: string, sections: string[]}} Student */
/** `path` has the folders that it was dropped in. @typedef {{path: string, file: File}} PickedFile */
/** @typedef {{id: number, from: string, text: string, kind: "mine" | "private" | "staff" | ""}} ChatMessage */
/**
 * What the address says. `query` has all that was chosen: `lab`, `section`, a search, a replay's place.
 * @typedef {object} Route
 * @property {"play" | "sessions" | "replay" | "board" | "timetable" | "handin" | "submission"} view
 * @property {Record<string, string>} query
 * @property {number} [session]
 * @property {number} [submission]
 * @property {string} [program] Like `week-2/prog6`.
 */

const PIECES_KEPT = 800;
const NOTICES_KEPT = 4;
const CHAT_KEPT = 200;

let serial = 0;

/** What belongs to one address of a program or a submission. */
export const blankHandIn = () => ({
  /** @type {HandIn | null} */
  handIn: null,
  /** @type {SubmissionDetail | null} */
  submission: null,
  upload: { files: /** @type {PickedFile[]} */ ([]), isSending: false, failure: "" },
});

const blank = () => ({
  /** New after each wipe. */
  person: ++serial,
  /** @type {Route} */
  route: { view: "play", query: {} },
  /** Counts the changes of address. */
  visits: 0,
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
  /** Clicks that wait their turn. See `clickAgain`. @type {{session?: number, line: () => string | null}[]} */
  queued: [],
  /** News. The notices that follow from the rest of the state are not kept. @type {Notice[]} */
  notices: [],
  /** The keys of those other notices that have been dismissed. @type {string[]} */
  dismissed: [],
  /**
   * Each is shown only once, so it stays until it is dismissed, in the view where it was asked for.
   * @type {{code: string, owner: string | null, view: Route["view"]}[]}
   */
  codes: [],
  /** @type {Dialog | null} */
  dialog: null,
  fields: { code: "", remember: false, command: "", name: "", question: "", chat: "" },
  /** On a narrow screen, the login form is folded away until it is wanted. */
  isLoggingIn: false,
  /** What the server's greeting says to staff on a connection that is unsafe for their code. */
  staffWarning: "",

  /** What is shown beside the game. @type {"transcript" | "chat"} */
  sidePane: "transcript",
  /** `calls` counts how often the player has asked to see it. */
  chat: { messages: /** @type {ChatMessage[]} */ ([]), unread: 0, calls: 0 },
  /** The terminal's text. @type {{id: number, kind: string, text: string}[]} */
  pieces: [],
  /** Typed lines, oldest first, and how far back the arrow keys have gone. */
  recall: { lines: /** @type {string[]} */ ([]), back: 0 },
  /** Whether the player's last line was typed. Their focus then stays in the field. */
  isTyping: false,
  /** The game's latest reply. It is an answer if the line asked something, and moved nothing. */
  said: { text: "", isAnswer: false },

  /** @type {Choice | null} */
  choice: null,
  /** What a click on the grid of `navigate` does. */
  tool: { facing: "north", going: "straight", isBlocking: false },
  /** Of the last line that changed the game or was judged. @type {AnyEvent[]} */
  lastTurn: [],
  /** The line that began the last free game, without its seed. */
  playAgain: "",
  /** The session in which the player has agreed to take hints. @type {number | null} */
  hinted: null,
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
  /** The lab of the last attempt, which the lobby keeps in sight once it has closed. */
  lastLab: "",
  /** @type {SessionSummary[]} */
  unfinished: [],
  /**
   * The games, who is on, the races, and what the lab allows just now.
   * @type {(Offers & {catalog: {game: Game, summary: string}[]}) | null}
   */
  offers: null,
  /** The class's race that this member of staff opened last. @type {number | null} */
  openedRace: null,
  /** @type {Standings | null} */
  race: null,
  /** @type {Standings | null} */
  raceResult: null,
  /** @type {ClassBoard | null} */
  board: null,
  /** The board's rows as they are drawn. They keep their order until `heldUntil`. */
  roll: { rows: /** @type {StudentRow[]} */ ([]), heldUntil: 0 },
  /** @type {Student[] | null} */
  students: null,
  /** @type {LabReport | null} */
  report: null,
  /** @type {FullTimetable | null} */
  timetable: null,
  /** The timetable's form, and the reply to it. */
  change: { kind: "", what: "", student: "", span: "", needsEnd: false, reply: { ok: true, text: "" } },
  /**
   * Why a feed is out of date or was refused, by its name. A feed has an entry once it has been tried.
   * @type {Record<string, import("./link.js").ReadError | null>}
   */
  failures: {},
  /** What the form above the sessions holds. @type {Record<string, string>} */
  search: {},
  /** @type {SessionList} */
  sessions: { key: "", rows: null, hasMore: false, isLoading: false, failure: "" },
  /** @type {OpenReplay | null} */
  replay: null,
  ...blankHandIn(),
});

export const state = blank();

/** @type {(() => void)[]} */
const listeners = [];
let isDirty = false;

/** @param {Notice | Dialog} shown */
const stillHolds = ({ holds }) => !holds || holds();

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
    state.notices = state.notices.filter(stillHolds);
    if (state.dialog && !stillHolds(state.dialog)) state.dialog = null;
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

/** @type {(key: string, text: string, options?: Pick<Notice, "holds" | "action">) => void} */
export function notify(key, text, options) {
  dismiss(key);
  state.notices = [...state.notices, { key, text: text.trim(), ...options }].slice(-NOTICES_KEPT);
}

/** @param {Dialog | null} dialog */
export const showDialog = (dialog) => update(() => (state.dialog = dialog));

/** @param {Omit<ChatMessage, "id">} message */
export function addToChat(message) {
  const { chat } = state;
  chat.messages = [...chat.messages, { id: ++serial, ...message }].slice(-CHAT_KEPT);
  if (message.kind !== "mine") chat.unread++;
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

/**
 * The class's race that concerns this player: the one that they joined, that of the section in
 * the address, the one that they opened, or else the newest.
 */
export function classRace() {
  const races = state.offers?.races.filter((race) => race.for_class) ?? [];
  const chosen = isStaff() && state.route.query.section && state.board?.section;
  return (
    races.find(({ race }) => race === state.server?.racing?.race) ??
    races.find(({ section }) => section === chosen) ??
    races.find(({ race }) => race === state.openedRace) ??
    races[0]
  );
}

/** An exercise is known only by its lab and its name together. @type {(lab?: string, name?: string) => ExerciseRow | undefined} */
export const exerciseRow = (lab, name) =>
  state.lab?.labs.find((it) => it.lab === lab)?.exercises.find((it) => it.name === name);

/** @param {string | undefined} lab */
export const labTitle = (lab) => state.lab?.labs.find((it) => it.lab === lab)?.title ?? lab;
