// What each message from the server does to the state.

import { personInWords, racerName } from "../draw/parts.js";
import { changeBetween, checkIn } from "../draw/picture.js";
import { refresh } from "./feeds.js";
import { click } from "./input.js";
import { eventsIn, find, refusalInWords, withoutCode, withoutCommands, wordsOf } from "./link.js";
import { go } from "./navigation.js";
import { activity, addToChat, exerciseRow, labTitle, notify, position, print, state, update } from "./state.js";

/** @import { Message, Sent } from "./link.js" */

/** A deadline is left alone unless it is further out than this, or the clock would stutter. */
const CLOCK_SLACK_MS = 2500;

const isIdle = () => !activity();

/** For news that no state can tell to be stale. */
function forAMinute() {
  const end = Date.now() + 60_000;
  return () => Date.now() < end;
}

/** Each holds until the player has the thing again. */
const LOSSES = {
  race: {
    text: "Your place in the race could not be restored: the race has ended, or you were away too long.",
    holds: () => !state.server?.racing,
  },
  watch: { text: "Your watch could not be restored.", holds: () => state.server?.mode !== "watching" },
  private: {
    text: "Private play could not be restored, so others can watch you again.",
    holds: () => !state.server?.private,
  },
};

/** @param {Lost} what */
export const reportLoss = (what) => notify(`lost ${what}`, LOSSES[what].text, LOSSES[what]);

/** @param {number} session */
export function reportTaken(session) {
  const action = { label: "Move it here", act: () => click(`/resume ${session}`) && go("") };
  notify("session", `Session ${session} is open on another connection.`, { action, holds: isIdle });
}

/** @type {(view: Extract<Prompt, {view: "wumpus"}>, sign: keyof Senses) => typeof view} */
const outdating = (view, sign) => ({
  ...view,
  visited: view.visited.map((visit) => ({ ...visit, outdated: { ...visit.outdated, [sign]: true } })),
});

/**
 * No state follows a game's last line, so its events must bring the drawing up to date.
 * @type {(view: Prompt, event: AnyEvent) => Prompt}
 */
function movedBy(view, event) {
  if (view.view === "walk" && event.type === "stepped")
    return { ...view, x: event.x, y: event.y, trail: [...view.trail, [view.x, view.y]] };
  if (view.view === "wumpus" && event.type === "moved") return { ...view, room: event.room };
  if (view.view === "wumpus" && event.type === "flown") return { ...outdating(view, "bats"), room: event.to };
  if (view.view === "wumpus" && ["missed", "wumpus_slipped"].includes(event.type)) return outdating(view, "stench");
  return view;
}

/** @type {(ended: Extract<AnyEvent, {type: "session_ended"}>, playing: Activity | null, events: AnyEvent[]) => void} */
function keepEnding({ session, outcome, turns, needless_risks: risks }, playing, events) {
  const before = playing?.session === session ? playing : null;
  /** A plain walk starts and ends in one reply. @type {Prompt | undefined} */
  const start = before ?? (find(events, "stepped") && { view: "walk", move: 1, x: 0, y: 0, trail: [] });
  const game = before?.game ?? find(events, "ended")?.game ?? "";
  const view = start ? events.reduce(movedBy, start) : null;
  state.ended = { session, game, outcome, turns, risks, before, events, view };
}

/** @param {Extract<AnyEvent, {type: "watching" | "watched" | "fell_behind"}>} event */
function follow(event) {
  const { player, view } = event;
  const events = event.type === "watched" ? event.events : [];
  const before = state.watched;
  if (find(events, "ended") && before?.view) {
    state.watched = { player, events, playing: before.playing, view: events.reduce(movedBy, before.view) };
  } else {
    const isLine = event.type === "watched" && event.input !== null;
    const listChange = isLine ? changeBetween(before?.playing?.history, view?.history) : null;
    state.watched = { player, events, playing: view, view, listChange };
  }
}

/** @param {Activity | null} playing */
function reportClosing(playing) {
  const { lab, exercise } = playing ?? {};
  const row = exerciseRow(lab, exercise);
  // The lab is read again, and this notice must not go on the word of the old reading.
  if (row) row.open = false;
  notify(
    `closed ${lab}/${exercise}`,
    `${labTitle(lab)}: ${exercise} has closed. Your attempt keeps its score so far.`,
    {
      holds: () => isIdle() && !exerciseRow(lab, exercise)?.open,
    },
  );
}

/** @param {Extract<AnyEvent, {type: "chat" | "announcement"}>} event */
function hearChat(event) {
  const from = racerName({ player: event.from, staff: event.staff });
  const isPrivate = event.type === "chat" && event.private;
  addToChat({ from, text: event.message, kind: isPrivate ? "private" : event.staff ? "staff" : "" });
  // What staff say to a student must reach one who is not reading the chat.
  if (event.type === "announcement" || (isPrivate && event.staff))
    notify(`${event.type} ${event.message}`, `${from}: ${event.message}`);
}

/**
 * Events that are not named here need only their words in the transcript.
 * @type {(event: AnyEvent, message: Message, before: Activity | null) => void}
 */
function apply(event, message, before) {
  const words = withoutCommands(wordsOf(message));
  switch (event.type) {
    case "session_started":
    case "session_resumed":
      state.ended = null;
      state.lastLab = activity()?.lab ?? state.lastLab;
      return;
    case "session_ended":
      keepEnding(event, before, eventsIn(message));
      // Until it has been read again, the lab would offer an attempt that has just been used.
      if (before?.exercise) delete state.failures.lab;
      return refresh("lab", "unfinished", "offers");
    case "session_taken":
      return reportTaken(event.session);
    case "exercise_closed":
      refresh("lab");
      return reportClosing(before);
    case "timetable":
    case "session_set_aside":
      return refresh("lab", "unfinished", "timetable", "handIn");
    case "attempt_granted":
    case "free_play_stopped": {
      const session = activity()?.session;
      refresh("lab", "unfinished", "timetable", "handIn");
      return notify(event.type, words, { holds: () => isIdle() || activity()?.session === session });
    }
    case "labs_edited":
      refresh("lab", "unfinished", "timetable", "board");
      return notify(event.type, wordsOf(message));
    case "named":
    case "code_issued": {
      const owner = event.type === "named" ? null : personInWords(event);
      // A student's new code ends their last one.
      state.codes = [
        ...state.codes.filter((it) => it.owner !== owner),
        { code: event.code, owner, view: state.route.view },
      ];
      return;
    }
    case "not_restored":
      return reportLoss(event.what);
    case "watching":
    case "watched":
    case "fell_behind":
      return follow(event);
    case "watch_ended":
      if (message.type !== "reply")
        notify(event.type, words, { holds: () => isIdle() && state.server?.mode === "lobby" });
      return;
    case "frame":
      state.typedFrame = event;
      return;
    case "race_opened":
      if (message.type === "reply" && event.for_class) state.openedRace = event.race;
      if (message.type === "reply") state.raceResult = null;
      return refresh("race", "offers");
    case "race_joined":
    case "race_left":
      state.raceResult = null;
      // Unasked, it means that the race could not be started for this player.
      if (message.type === "race_left") notify("race", words, { holds: () => !state.server?.racing });
      return refresh("race", "offers");
    case "race_finish":
    case "race_dropout":
      return refresh("race");
    case "race_started":
      refresh("race", "offers");
      if (before?.exercise) {
        const text = `Your attempt at ${before.exercise} is saved. Resume it after the race.`;
        notify("set aside", text, { holds: () => activity()?.session !== before.session });
      }
      return go("");
    case "race_over":
      state.raceResult = event;
      return refresh("race", "offers", "ending");
    case "race_cancelled":
      refresh("race", "offers");
      return notify("race", words, { holds: forAMinute() });
    case "hand_in":
      return go(`handin/${event.lab}/${event.exercise}`);
    case "submission_checked": {
      const { submission } = event.submission;
      const action = { label: "Read the report", act: () => go(`submission/${submission}`) };
      refresh("lab", "handIn", "submission");
      return notify("checked", words, { action, holds: () => state.route.submission !== submission });
    }
    case "hand":
      return refresh("board");
    case "hand_lowered":
      if (message.type !== "reply") notify(event.type, words, { holds: () => state.server?.hand === null });
      return;
    case "muted":
      refresh("offers");
      if (message.type !== "reply") notify(event.type, words, { holds: forAMinute() });
      return;
    case "said":
      return addToChat({ from: "", text: wordsOf(message).trim(), kind: "mine" });
    case "chat":
      return hearChat(event);
    case "announcement":
      if (message.type !== "reply") return hearChat(event);
      return addToChat({ from: "", text: `You announce: ${event.message}`, kind: "mine" });
  }
}

/** @type {(known: number | null, seconds: number | null | undefined) => number | null} */
function deadline(known, seconds) {
  if (seconds === null || seconds === undefined) return null;
  const told = Date.now() + seconds * 1000;
  return known !== null && Math.abs(told - known) < CLOCK_SLACK_MS ? known : told;
}

/** @type {(reply: Reply, sent: Sent) => void} */
function echo(reply, sent) {
  const holdsSecret = reply.code === "holds_secret";
  if (holdsSecret) state.recall.lines = state.recall.lines.filter((line) => line !== sent.line);
  // A line is echoed with its reply, so that a pasted script reads in order.
  print(state.server?.prompt ?? "");
  print(`${holdsSecret ? "••••" : withoutCode(sent.line)}\n`, "typed");
  // A student's new code has a card of its own, which staff can put away before others look.
  const words = find(reply.events, "code_issued") ? withoutCode(wordsOf(reply)) : wordsOf(reply);
  print(words, reply.ok ? "" : "refused");
  if (reply.ok || sent.by !== "click") return;
  refresh("lab", "offers");
  // Only "Start again" is clicked during an unfinished command, and cancelling is its purpose.
  if (!sent.answered && reply.code !== "cancelled") notify("refused", refusalInWords(wordsOf(reply)));
}

/** What a game said, less what the page shows in its own way. @param {Message} message */
function narration(message) {
  const words = wordsOf(message).replace(/^(Session \d+[: ]|Exiting Program).*/gm, "");
  // Maps and lists of commands are indented. Only a marked answer's own drawing has no picture on the page.
  return find(eventsIn(message), "marked")
    ? words.trim()
    : withoutCommands(words.replace(/^( {2,}\S.*| *[\\/|#\d ]{9,}.*)$/gm, ""));
}

/**
 * Forgets what belonged to the position that a line has just left.
 * @type {(reply: Reply, sent: Sent, before: Activity | null) => void}
 */
function moveOn(reply, sent, before) {
  const after = activity(reply.state);
  const change = before?.session === after?.session ? changeBetween(before?.history, after?.history) : null;
  const hasMoved = position(reply.state) !== position() || Boolean(change);
  const isForGame = !sent.line.trim().startsWith("/") && !sent.answered && (reply.ok || sent.by === "typing");
  if (isForGame)
    state.said = {
      text: reply.ok ? narration(reply) : wordsOf(reply).trim(),
      isAnswer: !hasMoved && sent.by === "click",
    };
  if (isForGame && !before && find(reply.events, "session_started"))
    state.playAgain = sent.line.replace(/\b(seed|dice)\s*=\s*\w+/gi, "").trim();
  if (hasMoved || checkIn(reply.events))
    Object.assign(state, { choice: null, lastTurn: reply.events, listChange: change });
}

/** @type {(message: Message, sent?: Sent) => void} */
export function receive(message, sent) {
  update(() => {
    const before = activity();
    const events = eventsIn(message);
    if (message.type !== "reply") {
      print(message.text, message.type === "watched" ? "" : "news");
    } else if (sent && sent.by !== "page") {
      state.pending = state.pending.filter((other) => other !== sent);
      state.isTyping = sent.by === "typing";
      echo(message, sent);
      moveOn(message, sent, before);
    }
    if (find(events, "session_started") || find(events, "session_resumed"))
      Object.assign(state, { said: { text: narration(message), isAnswer: false }, lastTurn: [], listChange: null });
    state.server = message.state;
    state.deadlines = {
      exercise: deadline(state.deadlines.exercise, message.state.seconds_left),
      race: deadline(state.deadlines.race, message.state.racing?.seconds_left),
    };
    for (const event of events) apply(event, message, before);
    if (message.type === "reply") sent?.answered?.(message);
  });
}
