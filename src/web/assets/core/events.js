// What each message from the server does to the state.

import { changeBetween } from "../draw/list.js";
import { checkIn } from "../draw/picture.js";
import { refresh } from "./feeds.js";
import { eventsIn, find, withoutCode, wordsOf } from "./lines.js";
import { go } from "./navigation.js";
import { activity, dismiss, isStaff, notify, position, print, state, update } from "./state.js";

/** @import { Message, Sent } from "./lines.js" */

/** A deadline is left alone unless it is further out than this, or the clock would stutter. */
const CLOCK_SLACK_MS = 2500;

export const LOSSES = {
  race: "Your place in the race could not be restored: the race has ended, or you were away too long.",
  watch: "Your watch could not be restored.",
  private: "Private play could not be restored, so others can watch you again.",
};

/** @param {Activity} playing */
export const titleOf = ({ exercise, race, game }) => (exercise ? `Exercise ${exercise}` : race ? `Race ${race}` : game);

/**
 * No state follows a game's last line, so its events must bring the drawing up to date.
 * @type {(view: Prompt, event: AnyEvent) => Prompt}
 */
function movedBy(view, event) {
  if ("trail" in view && event.type === "stepped")
    return { ...view, x: event.x, y: event.y, trail: [...view.trail, [view.x, view.y]] };
  if ("room" in view && event.type === "moved") return { ...view, room: event.room, exits: [0, 0, 0] };
  if ("room" in view && event.type === "flown") return { ...view, room: event.to, exits: [0, 0, 0] };
  return view;
}

/** @type {(session: number, outcome: string, before: Activity | null, events: AnyEvent[]) => void} */
function keepLastPosition(session, outcome, before, events) {
  const playing = before?.session === session ? before : null;
  // A plain walk starts and ends in one reply.
  const start = playing ?? (find(events, "stepped") && { move: 1, x: 0, y: 0, trail: [] });
  const scored = find(events, "scored");
  state.ended = {
    session,
    outcome,
    title: playing ? titleOf(playing) : (find(events, "ended")?.game ?? ""),
    view: start ? events.reduce(movedBy, start) : null,
    score: scored ? `${scored.score} of ${scored.points} points` : "",
  };
}

/** @param {Extract<AnyEvent, {type: "watching" | "watched" | "fell_behind"}>} event */
function follow(event) {
  const { player, view } = event;
  const events = event.type === "watched" ? event.events : [];
  const ended = find(events, "ended");
  const before = state.watched;
  if (ended && before?.view) {
    state.watched = {
      player,
      view: events.reduce(movedBy, before.view),
      title: `${before.title}, ended: ${ended.outcome}`,
    };
  } else {
    const listChange =
      event.type === "watched" && event.input !== null ? changeBetween(before?.history, view?.history) : null;
    state.watched = {
      player,
      view,
      title: view ? titleOf(view) : "",
      check: checkIn(events),
      history: view?.history,
      listChange,
    };
  }
}

/**
 * Events that are not named here need only their words in the terminal.
 * @type {(event: AnyEvent, message: Message, before: Activity | null) => void}
 */
function apply(event, message, before) {
  const isNews = message.type !== "reply";
  switch (event.type) {
    case "session_started":
    case "session_resumed":
      state.ended = null;
      return dismiss("session", "time");
    case "session_ended":
      keepLastPosition(event.session, event.outcome ?? "", before, eventsIn(message));
      refresh("lab", "unfinished");
      return dismiss("time");
    case "session_taken":
      return notify("session", message.text, { label: "Move it here", line: `/resume ${event.session}` });
    case "exercise_closed":
      refresh("lab");
      dismiss("time");
      return notify(`closed ${before?.exercise}`, wordsOf(message));
    case "time_left":
      return notify("time", message.text);
    case "timetable":
      // A warning is untrue once its time has been extended.
      if (activity() && (message.state.seconds_left ?? Infinity) > 300) dismiss("time");
      return refresh("lab", "unfinished", "timetable");
    case "session_set_aside":
      return refresh("lab", "unfinished", "timetable");
    case "attempt_granted":
    case "labs_edited":
    case "free_play_stopped":
      refresh("lab", "unfinished", "timetable");
      return notify(event.type, wordsOf(message));
    case "marked":
      state.credit = event.credit;
      return;
    case "named":
      return notify(
        "code",
        `You are now ${event.player}. Write down your code, which is shown only once: ${event.code}`,
      );
    case "not_restored":
      return notify(`lost ${event.what}`, LOSSES[event.what]);
    case "watching":
    case "watched":
    case "fell_behind":
      return follow(event);
    case "frame":
      state.typedFrame = event;
      return;
    case "race_opened":
      state.raceResult = null;
      if (!event.for_class) return;
      state.classRace = { race: event.race, section: event.section };
      if (!isStaff())
        notify("race", `The class is invited to race ${event.race}.`, { label: "Join", line: `/join ${event.race}` });
      return;
    case "race_joined":
    case "race_left":
      if (!isNews) dismiss("race");
      state.raceResult = null;
      return refresh("race");
    case "race_started":
      dismiss("race");
      refresh("race");
      return go("");
    case "race_over":
      state.raceResult = event;
      return refresh("race");
    case "race_cancelled":
      refresh("race");
      return notify("race", wordsOf(message));
    case "hand":
      refresh("board");
      return notify("hand", `${event.name} has raised a hand. ${event.message}`);
    case "hand_lowered":
    case "announcement":
    case "muted":
    case "watch_ended":
      if (isNews) notify(event.type, message.text);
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
  if (!reply.ok && sent.by === "click") {
    // Only "Start again" is clicked during an unfinished command, and cancelling is its purpose.
    if (reply.code !== "cancelled") notify("refused", wordsOf(reply));
    refresh("lab");
  } else if (state.route.view === "timetable") {
    notify("changed", wordsOf(reply));
    refresh("timetable");
  }
}

/**
 * Forgets what belonged to the position that a line has just left.
 * @type {(reply: Reply, before: Activity | null) => void}
 */
function moveOn(reply, before) {
  const after = activity(reply.state);
  const isSameSession = before?.session === after?.session;
  const change = isSameSession ? changeBetween(before?.history, after?.history) : null;
  state.said = before ? wordsOf(reply).trim() : "";
  if (position(reply.state) === position() && !change && !checkIn(reply.events)) return;
  state.choice = null;
  state.credit = null;
  state.check = checkIn(reply.events);
  state.listChange = change;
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
      echo(message, sent);
      print(wordsOf(message), message.ok ? "" : "refused");
      moveOn(message, before);
    }
    if (find(events, "session_started") || find(events, "session_resumed")) {
      // A phone has the terminal out of sight, and a graded hunt opens with what costs points.
      const begun = activity(message.state);
      const said = begun?.exercise && "room" in begun ? wordsOf(message).trim() : "";
      Object.assign(state, { said, check: null, credit: null, listChange: null });
    }
    state.server = message.state;
    state.deadlines = {
      exercise: deadline(state.deadlines.exercise, message.state.seconds_left),
      race: deadline(state.deadlines.race, message.state.racing?.seconds_left),
    };
    for (const event of events) apply(event, message, before);
  });
}
