// What the page reads again and again over HTTP, for as long as it is on the screen.

import { ReadError, read } from "./site.js";
import { credential, dismiss, isInClass, isStaff, state, update } from "./state.js";

/**
 * @template T
 * @typedef {object} Feed
 * @property {() => string | false} path False while it is not wanted.
 * @property {(value: T | null) => number} take Gets null if there is no such thing. Returns the seconds until it is due again.
 */

const RETRY_SECONDS = 3;

const isInLobby = () => state.route.view === "play" && state.server?.mode === "lobby";
/** @param {string} view */
const isStaffAt = (view) => isStaff() && state.route.view === view;

/** The lab or section that was chosen may have been withdrawn. */
function widenScope() {
  state.scope = { lab: "", section: "" };
  return RETRY_SECONDS;
}

/** @type {Feed<LabOverview>} */
const lab = {
  path: () => isInClass() && isInLobby() && "api/lab",
  take(overview) {
    state.lab = overview;
    for (const { name, open } of overview?.labs[0]?.exercises ?? []) if (open) dismiss(`closed ${name}`);
    const exercises = overview?.labs.flatMap((scores) => scores.exercises) ?? [];
    // What may be played freely depends on which exercises are open.
    if (state.offers) refresh("offers");
    return Math.min(20, ...exercises.map((exercise) => (exercise.changes_in_seconds ?? Infinity) + 0.5));
  },
};

/** @type {Feed<NonNullable<typeof state.offers>>} */
const offers = {
  path: () => isInLobby() && "api/offers",
  take(allowed) {
    state.offers = allowed ?? { games: [], naming: false };
    return 30;
  },
};

/** @type {Feed<{sessions: SessionSummary[]}>} */
const unfinished = {
  path: () => isInLobby() && `api/sessions?outcome=unfinished${isStaff() ? `&of=@${state.server?.player}` : ""}`,
  take(page) {
    state.unfinished = page?.sessions ?? [];
    return 60;
  },
};

/** @type {Feed<Standings>} */
const race = {
  path: () => Boolean(state.server?.racing || state.classRace) && "api/race",
  take(standings) {
    state.race = standings;
    if (state.classRace && standings?.phase !== "open") dismiss("race");
    if (!standings) state.classRace = null;
    return 2;
  },
};

/** @type {Feed<ClassBoard>} */
const board = {
  path() {
    if (isStaffAt("board")) return `api/board?${new URLSearchParams(state.scope)}`;
    return isStaffAt("play") && state.server?.mode === "watching" && "api/board";
  },
  take(fresh) {
    if (!fresh) return widenScope();
    state.board = fresh;
    // While the order is held, newcomers go last, and those who have gone keep their row.
    const held = Date.now() < state.roll.heldUntil ? state.roll.rows : [];
    const rows = new Map(held.map((row) => [row.player, { ...row, doing: "gone" }]));
    for (const student of fresh.students) rows.set(student.player, student);
    state.roll.rows = [...rows.values()];
    return 1.5;
  },
};

/** @type {Feed<LabReport>} */
const report = {
  path: () =>
    isStaffAt("board") &&
    Boolean(state.board?.lab) &&
    `api/report?${new URLSearchParams({ ...state.scope, lab: state.board?.lab ?? "" })}`,
  take(fresh) {
    state.report = fresh;
    return 4;
  },
};

/** @type {Feed<FullTimetable>} */
const timetable = {
  path: () => isStaffAt("timetable") && `api/timetable?${new URLSearchParams({ section: state.scope.section })}`,
  take(fresh) {
    state.timetable = fresh;
    return fresh ? 4 : widenScope();
  },
};

// Each feed has a type of its own, which only its `take` needs to know.
const FEEDS = /** @type {Record<string, Feed<unknown>>} */ ({
  lab,
  offers,
  unfinished,
  race,
  board,
  report,
  timetable,
});

/**
 * The latest request of each feed. An answer to any other is dropped.
 * @type {Map<string, {key: string, due: number}>}
 */
const requests = new Map();

/** @param {string[]} names */
export const refresh = (...names) => update(() => names.forEach((name) => requests.delete(name)));

export const refreshAll = () => refresh(...Object.keys(FEEDS));

/** @type {(name: string, feed: Feed<unknown>, path: string, key: string) => Promise<void>} */
async function fetchFeed(name, feed, path, key) {
  const request = { key, due: Infinity };
  requests.set(name, request);
  const answer = await read(path, credential()).catch((/** @type {ReadError} */ error) => error);
  if (requests.get(name) !== request) return;
  update(() => {
    const isRefused = answer instanceof ReadError;
    const hasFailed = isRefused && ["", "store_failed"].includes(answer.code);
    state.failures[name] = hasFailed ? answer.message : "";
    request.due = Date.now() + 1000 * (hasFailed ? RETRY_SECONDS : feed.take(isRefused ? null : answer));
  });
}

/** Starts the requests that are due. */
export function pollFeeds() {
  for (const [name, feed] of Object.entries(FEEDS)) {
    const path = credential() && feed.path();
    const key = `${state.person} ${state.server?.player} ${path}`;
    const last = requests.get(name);
    if (!path) requests.delete(name);
    else if (last?.key !== key || last.due <= state.now) fetchFeed(name, feed, path, key);
  }
}
