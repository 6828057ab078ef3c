// Reads the list of sessions and the replay that the address names, and finds students by name.

import { Viewer } from "../draw/viewer.js";
import { read, withQuery } from "./link.js";
import { amendAddress } from "./navigation.js";
import { credential, isStaff, notify, state, update } from "./state.js";

/** @import { ReadError } from "./link.js" */
/** @import { OpenReplay, Student } from "./state.js" */

/** The words of a name, whatever their case and accents. @param {string} text */
const wordsIn = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/**
 * The students whom a text could mean. With `isWhole`, the start of a word is not enough.
 * @type {(text: string, isWhole?: boolean) => Student[]}
 */
export function studentsCalled(text, isWhole = false) {
  const students = state.students ?? [];
  const key = text.trim().toLowerCase();
  const typed = wordsIn(text);
  if (typed.length === 0) return [];
  // Staff's lists show a student as "Name (handle)", and that may be pasted.
  const handle = /^@(.*)|\((.*)\)$/.exec(key)?.slice(1).join("");
  const withHandle = students.filter(({ player }) => player.toLowerCase() === handle);
  if (withHandle.length > 0 || key.startsWith("@")) return withHandle;
  return students.filter(({ name, player, id }) => {
    const fits = (/** @type {string} */ word) =>
      wordsIn(name).some((it) => (isWhole ? it === word : it.startsWith(word)));
    return typed.every(fits) || [player, id].some((it) => it.toLowerCase() === key);
  });
}

/** Reads the first page of the list, or with `isOlder` its next. */
export async function readSessions(isOlder = false) {
  const earlier = isOlder ? (state.sessions.rows ?? []) : [];
  const list = { ...state.sessions, rows: isOlder ? earlier : null, isLoading: true, failure: "" };
  update(() => (state.sessions = list));
  const { who = "", what, outcome } = state.route.query;
  const [student, namesake] = studentsCalled(who);
  // The server also knows guests, and players who are not on the class list.
  const of = student ? `@${student.player}` : who;
  try {
    const path = withQuery("api/sessions", { of, what, outcome, before: earlier.at(-1)?.session.toString() });
    /** Where several students fit, the view asks which. @type {{sessions: SessionSummary[], more: boolean}} */
    const page = namesake ? { sessions: [], more: false } : await read(path, credential());
    Object.assign(list, { rows: [...earlier, ...page.sessions], hasMore: page.more });
  } catch (error) {
    Object.assign(list, { rows: earlier, hasMore: isOlder, failure: /** @type {ReadError} */ (error).message });
  }
  update(() => (list.isLoading = false));
}

/** @type {(session: number, key: string) => Promise<void>} */
async function openReplay(session, key) {
  /** @type {OpenReplay} */
  const replay = { key };
  state.replay = replay;
  const get = (/** @type {string} */ part) => read(`api/replay/${session}${part}`, credential());
  try {
    /** @type {Extract<ServerEvent, {type: "replay_opened"}> & {may_download: boolean}} */
    const { summary, lines, may_download } = await get("");
    if (state.replay !== replay) return;
    const source = {
      frame: (/** @type {number} */ number) => get(`/frame/${number}`),
      transcript: async (/** @type {number} */ from) => (await get(`/transcript/${from}`)).frames,
    };
    Object.assign(replay, { summary, mayDownload: may_download, viewer: new Viewer(source, lines, update) });
    const number = (/** @type {string} */ name) => Math.trunc(Number(state.route.query[name])) || 0;
    replay.viewer?.seek(number("line"), Math.max(0, number("step") - 1));
  } catch (error) {
    update(() => (replay.failure = /** @type {ReadError} */ (error)));
  }
}

/** Starts and stops reading as the route, and the reader, change. */
export function followRoute() {
  const { route, replay, server } = state;
  const reader = server ? `${state.person} ${server.player}` : "";
  const key = route.session !== undefined && reader ? `${reader} ${route.session}` : "";
  if (key !== (replay?.key ?? "")) {
    replay?.viewer?.close();
    update(() => (state.replay = null));
    if (key) openReplay(route.session ?? 0, key);
  } else if (replay?.viewer?.frame && replay.viewer.frame.line === replay.viewer.line) {
    const { line, step, steps } = replay.viewer;
    amendAddress({ line: String(line), step: steps.length > 0 ? String(Math.min(step + 1, steps.length)) : "" });
  }
  const { who, what, outcome } = route.query;
  const listKey = JSON.stringify([reader, who, what, outcome]);
  const isReady = credential() && (state.students || !isStaff());
  if (route.view === "sessions" && isReady && state.sessions.key !== listKey) {
    state.sessions.key = listKey;
    readSessions();
  }
}

/** A plain link could not carry the code. @param {number} session */
export async function download(session) {
  const person = state.person;
  const file = await read(`api/replay/${session}/html`, credential(), { isFile: true }).catch(
    (/** @type {ReadError} */ error) => error,
  );
  if (person !== state.person) return;
  if (file instanceof Error) return notify("refused", file.message);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `wumpd-session-${session}.html` }).click();
  URL.revokeObjectURL(href);
}
