// Reads the list of sessions, and the replay that the address names.

import { Viewer } from "../draw/viewer.js";
import { nameLine } from "./navigation.js";
import { read } from "./site.js";
import { credential, notify, state, update } from "./state.js";

/** @import { ReadError } from "./site.js" */

/** Whose list `state.search` holds. */
let searcher = "";

/** Reads the first page of the list, or with `isOlder` its next. */
export async function searchSessions(isOlder = false) {
  const earlier = isOlder ? (state.search.rows ?? []) : [];
  const search = { ...state.search, isLoading: true, failure: "" };
  update(() => (state.search = search));
  const terms = Object.entries({
    ...(isOlder ? search.applied : search.filter),
    before: String(earlier.at(-1)?.session ?? ""),
  });
  const query = new URLSearchParams(terms.filter(([, value]) => value.trim()));
  if (!isOlder) search.applied = { ...search.filter };
  try {
    /** @type {Extract<ServerEvent, {type: "sessions"}>} */
    const page = await read(`api/sessions?${query}`, credential());
    Object.assign(search, { rows: [...earlier, ...page.sessions], hasMore: page.more });
  } catch (error) {
    Object.assign(search, { rows: earlier, hasMore: isOlder, failure: /** @type {ReadError} */ (error).message });
  }
  update(() => (search.isLoading = false));
}

/** @type {(session: number, line: number, key: string) => Promise<void>} */
async function openReplay(session, line, key) {
  /** @type {NonNullable<typeof state.replay>} */
  const replay = { key };
  state.replay = replay;
  const get = (/** @type {string} */ part) => read(`api/replay/${session}${part}`, credential());
  try {
    /** @type {Extract<ServerEvent, {type: "replay_opened"}>} */
    const { summary, lines } = await get("");
    if (state.replay !== replay) return;
    const source = {
      frame: (/** @type {number} */ number) => get(`/frame/${number}`),
      transcript: async (/** @type {number} */ from) => (await get(`/transcript/${from}`)).frames,
    };
    Object.assign(replay, { summary, viewer: new Viewer(source, lines, update) });
    replay.viewer?.seek(line, 0);
  } catch (error) {
    update(() => (replay.failure = /** @type {ReadError} */ (error)));
  }
}

/** Starts and stops reading as the route, and the reader, change. */
export function followRoute() {
  const { route, replay, server, search } = state;
  const reader = server ? `${state.person} ${server.player}` : "";
  const key = route.view === "replay" && reader ? `${reader} ${route.session}` : "";
  if (key !== (replay?.key ?? "")) {
    replay?.viewer?.close();
    update(() => (state.replay = null));
    if (key && route.view === "replay") openReplay(route.session, route.line, key);
  } else if (replay?.viewer) {
    nameLine(replay.viewer.line);
  }
  if (route.view === "sessions" && credential() && (searcher !== reader || !(search.rows || search.isLoading))) {
    searcher = reader;
    searchSessions();
  }
}

/** A plain link could not carry the code. @param {number} session */
export async function download(session) {
  const person = state.person;
  const file = await read(`api/replay/${session}/html`, credential(), (response) => response.blob()).catch(
    (/** @type {ReadError} */ error) => error,
  );
  if (person !== state.person) return;
  if (file instanceof Error) return notify("refused", file.message);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `wumpd-session-${session}.html` }).click();
  URL.revokeObjectURL(href);
}
