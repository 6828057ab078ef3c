// Keeps the tab connected, as whoever the browser is logged in as. A new connection is put where the
// last one was, and the player is told what is gone.

import { receive, reportLoss, reportTaken } from "./events.js";
import { refreshAll } from "./feeds.js";
import { Link, codeIn, eventsIn, find, refusalInWords, withoutCode, wordsOf } from "./link.js";
import { forgetQuery } from "./navigation.js";
import { activity, dismiss, notify, print, state, update, wipe } from "./state.js";
import { forgetLogin, loadLogin, loadPlace, saveLogin, savePlace } from "./storage.js";

/** @import { Message, Sent } from "./link.js" */
/** @import { Place } from "./storage.js" */

const LONGEST_RETRY_MS = 5000;
/** How many broken attempts to come back are remembered, besides the last whole connection. */
const ATTEMPTS_KEPT = 3;
const UNANSWERED_KEPT = 100;
const CODE_IS_DEAD = "Your code no longer works, so you are logged out. Ask staff for a new one.";

/** @type {Link | null} */
let link = null;
let retryTimer = 0;
let failures = 0;

function hangUp() {
  clearTimeout(retryTimer);
  link?.close();
  link = null;
}

function rememberPlace() {
  const { server, login, guestKey, pending } = state;
  if (!server || state.link !== "online") return;
  savePlace({
    login: login?.id,
    guestKey: guestKey ?? undefined,
    player: server.player,
    connections: [server.connection],
    // A replay hides the session underneath it, which is still there.
    session: server.mode === "replay" ? loadPlace().session : server.session,
    race: server.racing?.race,
    isPrivate: server.private,
    isWatching: server.mode === "watching",
    unanswered: pending.slice(0, UNANSWERED_KEPT).map(({ line }) => withoutCode(line)),
  });
}

/** Forgets the person, and starts again as whoever the browser now is. @param {string} why */
function startOver(why) {
  hangUp();
  savePlace(null);
  wipe();
  forgetQuery();
  failures = 0;
  reportIdentity(why);
  connect();
}

/** It needs no server. If there is one, the player's place there is given up at once. */
export function logOut(why = "You are logged out, in every tab.") {
  // A tab that has slept through a change of person must not log the new one out.
  if (loadLogin()?.id === state.login?.id) forgetLogin();
  link?.ask("/logout");
  startOver(why);
}

/** Call this whenever another tab may have logged in or out. Returns whether one has. */
export function followBrowser() {
  const login = loadLogin();
  if (login?.id === state.login?.id) return false;
  if (state.login) {
    link?.ask("/logout");
    startOver(
      login
        ? "Another tab has logged in with a new code, and this tab has followed."
        : "You were logged out in another tab.",
    );
  } else {
    connect();
  }
  return true;
}

/**
 * Stores a code that the player has just logged in with, or been given.
 * @type {(reply: Reply, sent: Sent) => void}
 */
function noteIdentity(reply, sent) {
  const { events, state: now } = reply;
  const code = find(events, "logged_in")
    ? codeIn(sent.line)
    : (find(events, "named") ?? find(events, "guest_key"))?.code;
  if (!code) return;
  const wasSomeoneElse = state.login && state.server?.player !== now.player;
  if (now.role === "guest") {
    if (state.login) return logOut();
    state.guestKey = code;
  } else if (!state.login || wasSomeoneElse) {
    state.login = saveLogin(code, state.fields.remember && !wasSomeoneElse);
    state.guestKey = null;
    Object.assign(state.fields, { code: "", name: "", remember: false });
    state.isLoggingIn = false;
    dismiss("identity");
    if (wasSomeoneElse) startOver(`You are now ${now.name ?? now.player}, in every tab.`);
  }
}

/** @type {(message: Message, sent?: Sent) => void} */
function hear(message, sent) {
  const person = state.person;
  if (find(eventsIn(message), "logged_out")) return logOut();
  if (message.type === "reply" && sent) noteIdentity(message, sent);
  if (person !== state.person) return;
  receive(message, sent);
  rememberPlace();
}

/** @param {"lost" | "closed"} how */
function goOffline(how) {
  hangUp();
  reportUnanswered(state.pending.map(({ line }) => withoutCode(line)));
  update(() => Object.assign(state, { link: how, pending: [], queued: [] }));
  savePlace({ ...loadPlace(), unanswered: [] });
  // The jitter keeps a class from coming back in step.
  const delay = Math.min(LONGEST_RETRY_MS, 400 * 2 ** failures++) * (0.5 + Math.random() / 2);
  if (how === "lost") retryTimer = setTimeout(() => followBrowser() || connect(), delay);
}

/** @type {(reason: GoodbyeReason, message: Message) => void} */
function leave(reason, message) {
  if (reason === "revoked") return logOut(CODE_IS_DEAD);
  // Coming back unasked would undo a kick, or push someone else out in turn.
  if (reason === "shutdown") return goOffline("lost");
  notify("link", wordsOf(message));
  goOffline("closed");
}

export function connect() {
  hangUp();
  const login = loadLogin();
  const place = loadPlace();
  if (place.login && place.login !== login?.id) return startOver("The login that this tab had has ended.");
  reportUnanswered(place.unanswered ?? []);
  update(() => Object.assign(state, { login, pending: [], link: state.link === "lost" ? "lost" : "connecting" }));

  let greeting = "";
  /** What has come while the place is being restored. @type {Message[] | null} */
  let held = [];
  const fresh = new Link({
    async opened() {
      const { connection } = (await fresh.ask("/json")).state;
      const [whole, ...attempts] = [...(place.connections ?? []), connection];
      savePlace({ ...place, unanswered: [], connections: [whole ?? connection, ...attempts.slice(-ATTEMPTS_KEPT)] });
      const arrival = await comeBack(fresh, place, login?.code);
      if (link !== fresh) return;
      if (arrival.refused?.code === "login_failed") return logOut(CODE_IS_DEAD);
      // Trying again would only send the code once more, perhaps over a link that is unsafe for it.
      if (arrival.refused?.code === "forbidden") return logOut(wordsOf(arrival.refused));
      if (arrival.refused) {
        notify("link", wordsOf(arrival.refused));
        return goOffline("lost");
      }
      failures = 0;
      state.link = "online";
      dismiss("link", "offline");
      arrive(place, arrival, greeting, held ?? []);
      held = null;
      rememberPlace();
      refreshAll();
    },
    greeted(text) {
      greeting = text;
      state.staffWarning = /^Staff: .*/m.exec(text)?.[0] ?? "";
      // A server that is full says so, in place of a prompt.
      if (!text.endsWith("> ")) notify("link", text);
    },
    heard(message, sent) {
      if (held) held.push(message);
      else hear(message, sent);
      const goodbye = find(eventsIn(message), "goodbye");
      if (goodbye && link === fresh) leave(goodbye.reason, message);
    },
    lost: () => goOffline("lost"),
  });
  link = fresh;
}

/** Sends a line of the player's, or says why not. Returns whether it went. @param {Sent} sent */
export function send(sent) {
  // The news of a logout elsewhere may be late, and no line may go out in the wrong name.
  if (followBrowser() || state.link !== "online") {
    notify("offline", `There is no connection, so “${withoutCode(sent.line)}” was not sent.`);
    return false;
  }
  dismiss("refused", "unanswered");
  state.pending = [...state.pending, sent];
  rememberPlace();
  link?.send(sent);
  return true;
}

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
async function comeBack(link, { guestKey, connections = [], session }, code) {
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
function reportIdentity(text) {
  /** It is not known until the tab has connected. @type {string | undefined} */
  let player;
  const holds = () => state.link !== "online" || (player ??= state.server?.player) === state.server?.player;
  notify("identity", text, { holds });
}

/** @param {string[]} lines */
function reportUnanswered(lines) {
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
function arrive(place, arrival, greeting, messages) {
  const { login, resumed } = arrival;
  if (!login) print(greeting.replace(/lobby> $/, ""));
  if (resumed?.ok) print(wordsOf(resumed));
  else if (login && !state.server) print(wordsOf(login));
  state.guestKey = arrival.guestKey;
  for (const message of messages) receive(message);
  if (state.server) reportLosses(place, arrival, state.server, messages.flatMap(eventsIn));
}
