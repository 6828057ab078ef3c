// What the page reads again and again over HTTP, for as long as it is on the screen.

import { ReadError, read, withQuery } from "./link.js";
import { classRace, credential, isInClass, isStaff, state, update } from "./state.js";

/**
 * @template T
 * @typedef {object} Feed
 * @property {() => string | false} path False while it is not wanted. A new path is read at once, even if only what follows its `#` is new, which is not sent.
 * @property {(value: T | null) => number} take Gets null if there is no such thing. Returns the seconds until it is due again.
 */

const RETRY_SECONDS = 3;

const isInLobby = () => state.route.view === "play" && state.server?.mode === "lobby";
/** @param {string} view */
const isStaffAt = (view) => isStaff() && state.route.view === view;

/** @type {Feed<LabOverview>} */
const lab = {
  // An attempt needs its lab's title, and only once.
  path: () => isInClass() && (isInLobby() || !state.lab) && "api/lab",
  take(overview) {
    state.lab = overview;
    const exercises = overview?.labs.flatMap((scores) => scores.exercises) ?? [];
    return Math.min(20, ...exercises.map((exercise) => (exercise.changes_in_seconds ?? Infinity) + 0.5));
  },
};

/** @type {Feed<NonNullable<typeof state.offers>>} */
const offers = {
  path: () => (isInLobby() ? "api/offers#lobby" : "api/offers"),
  take(fresh) {
    state.offers = fresh;
    return isInLobby() && !document.hidden ? 3 : 20;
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

/** @type {Feed<import("../draw/viewer.js").Frame>} */
const ending = {
  // A number past the end gives the last frame.
  path: () => (state.ended && !state.ended.frame ? `api/replay/${state.ended.session}/frame/${2 ** 31}` : false),
  take(frame) {
    if (state.ended) state.ended.frame = frame;
    // A race's cave is secret until the race is over.
    return 10;
  },
};

/** @type {Feed<Standings>} */
const race = {
  path: () =>
    Boolean(state.server?.racing || (isStaff() && classRace())) &&
    withQuery("api/race", { race: classRace()?.race.toString() }),
  take(standings) {
    state.race = standings;
    return 2;
  },
};

/** Staff read it in every view, since their notices of raised hands come from it. @type {Feed<ClassBoard>} */
const board = {
  path() {
    const { lab, section } = state.route.query;
    return isStaff() && `${withQuery("api/board", { lab, section })}#${state.route.view}`;
  },
  take(fresh) {
    state.board = fresh;
    // While the order is held, newcomers go last, and those who have gone keep their row.
    const held = Date.now() < state.roll.heldUntil ? state.roll.rows : [];
    const rows = new Map(held.map((row) => [row.player, { ...row, doing: "gone" }]));
    for (const student of fresh?.students ?? []) rows.set(student.player, student);
    state.roll.rows = [...rows.values()];
    return isStaffAt("board") ? 1.5 : 3;
  },
};

/** @type {Feed<LabReport>} */
const report = {
  path() {
    const lab = state.board?.lab;
    return isStaffAt("board") && !!lab && withQuery("api/report", { lab, section: state.route.query.section });
  },
  take(fresh) {
    state.report = fresh;
    return 4;
  },
};

/** @type {Feed<FullTimetable>} */
const timetable = {
  path: () => isStaffAt("timetable") && withQuery("api/timetable", { section: state.route.query.section }),
  take(fresh) {
    state.timetable = fresh;
    return 4;
  },
};

/** @type {Feed<{students: import("./state.js").Student[]}>} */
const students = {
  path: () => (isStaffAt("timetable") || isStaffAt("sessions")) && "api/students",
  take(list) {
    state.students = list?.students ?? [];
    return 15;
  },
};

/** A submission's view has it too, to keep the earlier ones in sight. @type {Feed<HandIn>} */
const handIn = {
  path() {
    const { program, query } = state.route;
    const shown = state.submission?.summary;
    const [which, of] = shown ? [`${shown.lab}/${shown.exercise}`, `@${shown.player}`] : [program, query.of];
    return (
      isInClass() && !!which && `${withQuery(`api/submissions/${which}`, { of: isStaff() ? of : "" })}#${state.visits}`
    );
  },
  take(fresh) {
    state.handIn = fresh;
    return fresh?.submissions.some(({ status }) => status === "waiting") ? 2 : 10;
  },
};

/** @type {Feed<SubmissionDetail>} */
const submission = {
  path: () =>
    isInClass() && state.route.view === "submission" && `api/submission/${state.route.submission}#${state.visits}`,
  take(fresh) {
    state.submission = fresh;
    return fresh?.summary.status === "waiting" ? 2 : 60;
  },
};

// Each feed has a type of its own, which only its `take` needs to know.
const FEEDS = /** @type {Record<string, Feed<unknown>>} */ ({
  lab,
  offers,
  unfinished,
  ending,
  race,
  board,
  report,
  timetable,
  students,
  handIn,
  submission,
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
    state.failures[name] = isRefused ? answer : null;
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
