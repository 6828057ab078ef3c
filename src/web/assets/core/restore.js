// Puts a new connection where the tab's last one was, and says what is gone.

import { receive, reportLoss, reportTaken } from "./events.js";
import { eventsIn, find, refusalInWords, wordsOf } from "./lines.js";
import { activity, notify, print, state } from "./state.js";

/** @import { Link } from "./link.js" */
/** @import { Message } from "./lines.js" */
/** @import { Place } from "./storage.js" */

/**
 * @typedef {object} Arrival
 * @property {Reply | null} login The last login that worked.
 * @property {Reply | null} resumed
 * @property {Reply | null} refused Why the browser's code does not work.
 * @property {string | null} guestKey
 * @property {boolean} isGuestGone
 */

/**
 * Logs in, and closes each earlier connection of ours: any of them may hold the session.
 * @type {(link: Link, code: string, earlier: number[]) => Promise<Reply>}
 */
async function logInAfter(link, code, earlier) {
  const lines = earlier.length ? earlier.map((id) => `/login ${code} after ${id}`) : [`/login ${code}`];
  const first = await link.ask(lines[0] ?? "");
  if (first.ok) await Promise.all(lines.slice(1).map((line) => link.ask(line)));
  return first;
}

/**
 * Sends the lines. The page shows nothing of them yet, so that nobody is a guest for a moment.
 * @type {(link: Link, place: Place, code: string | undefined) => Promise<Arrival>}
 */
export async function comeBack(link, { guestKey, connections = [], session }, code) {
  /** @type {Arrival} */
  const arrival = { login: null, resumed: null, refused: null, guestKey: null, isGuestGone: false };
  if (guestKey) {
    const reply = await logInAfter(link, guestKey, connections);
    if (reply.ok) Object.assign(arrival, { login: reply, guestKey });
    else arrival.isGuestGone = true;
  }
  // A guest's tab whose browser has logged in since brings its game along.
  if (code) {
    const reply = await logInAfter(link, code, guestKey ? [] : connections);
    if (!reply.ok) return { ...arrival, refused: reply };
    Object.assign(arrival, { login: reply, guestKey: null });
  }
  if (session && arrival.login && !arrival.isGuestGone) {
    // With "after", it is never taken from a connection to which the player has moved it.
    arrival.resumed = await link.ask(`/resume ${session} after ${connections.at(-1) ?? 0}`);
  }
  if (!arrival.login) arrival.guestKey = find((await link.ask("/key")).events, "guest_key")?.code ?? null;
  // News that the login set off, such as a race's result, comes before this reply.
  await link.ask("/ping");
  return arrival;
}

/** Says who the tab has become. That holds until it is someone else again, or has a new name. @param {string} text */
export function reportIdentity(text) {
  /** It is not known until the tab has connected. @type {string | undefined} */
  let player;
  const holds = () => state.link !== "online" || (player ??= state.server?.player) === state.server?.player;
  notify("identity", text, { holds });
}

/** @param {string[]} lines */
export function reportUnanswered(lines) {
  if (lines.length === 0) return;
  const which = lines.length === 1 ? `“${lines[0]}”` : `${lines.length} lines, from “${lines[0]}” on`;
  const words = `The connection broke before the server answered ${which}. Check whether that counted: nothing is sent twice.`;
  notify("unanswered", words);
  print(`${words}\n`, "refused");
}

/**
 * After a restart the server cannot know what was lost, so the tab compares for itself.
 * @type {(place: Place, arrival: Arrival, now: State, events: AnyEvent[]) => void}
 */
function reportLosses(place, { resumed, isGuestGone }, now, events) {
  const who = now.name ?? now.player;
  if (isGuestGone) {
    const why = `The server has restarted, or you were away for over a minute, so ${place.player} and that guest's games are gone.`;
    reportIdentity(`${why} You are now ${who}.`);
  } else if (place.player && !place.login && now.role !== "guest") {
    reportIdentity(`This browser was logged in from another tab, so this tab is now ${who} too.`);
  }
  if (place.race && !now.racing && !find(events, "race_over")) reportLoss("race");
  if (place.isWatching && now.mode !== "watching") reportLoss("watch");
  if (place.isPrivate && !now.private) reportLoss("private");
  if (place.session && resumed?.code === "in_use") {
    reportTaken(place.session);
  } else if (resumed && !resumed.ok) {
    const text = `Session ${place.session} could not be resumed. ${refusalInWords(wordsOf(resumed))}`;
    notify("session", text, { holds: () => !activity() });
  }
}

/**
 * Shows the outcome all at once.
 * @type {(place: Place, arrival: Arrival, greeting: string, messages: Message[]) => void}
 */
export function arrive(place, arrival, greeting, messages) {
  const { login, resumed } = arrival;
  if (!login) print(greeting.replace(/lobby> $/, ""));
  if (resumed?.ok) print(wordsOf(resumed));
  else if (login && !state.server) print(wordsOf(login));
  state.guestKey = arrival.guestKey;
  for (const message of messages) receive(message);
  if (state.server) reportLosses(place, arrival, state.server, messages.flatMap(eventsIn));
}
