// The two ways in which a player sends a line: by typing it, and by a click.

import { logOut, send } from "./connection.js";
import { isLogout, withoutCode } from "./link.js";
import { activity, notify, state, update } from "./state.js";

const LINES_RECALLED = 200;
const MOST_CLICKS_QUEUED = 50;
/** Not every touch screen counts taps. Two that are this close, in time and place, are a double tap. */
const DOUBLE_TAP = { ms: 400, pixels: 24 };

/** Where the pointer last went down, and the stamp of what was on the screen then. */
let press = { stamp: /** @type {string | undefined} */ (undefined), isDoubleTap: false, ms: -Infinity, x: 0, y: 0 };
let isByPointer = false;

/** Returns whether the line went. @param {string} line */
export function type(line) {
  if (isLogout(line) && state.login) {
    logOut();
    return false;
  }
  if (!send({ line, by: "typing" })) return false;
  const { lines } = state.recall;
  const isWorthKeeping = line.trim() && line === withoutCode(line) && line !== lines.at(-1);
  update(() => (state.recall = { lines: isWorthKeeping ? [...lines, line].slice(-LINES_RECALLED) : lines, back: 0 }));
  return true;
}

/**
 * Sends a line that holds only for what the player was looking at. Returns whether it went.
 * @param {string} line
 * @param {(reply: Reply) => void} [answered] Shows the reply, in place of a notice.
 */
export function click(line, answered) {
  if (state.pending.length > 0) {
    notify("refused", "The server had not answered your last line yet, so that click did nothing.");
    return false;
  }
  return send({ line, answered, by: "click", stamp: (isByPointer && press.stamp) || state.server?.stamp });
}

/** @param {string} line */
export const clicks = (line) => () => void click(line);

/**
 * For a click that costs no points and is meant to be repeated: it waits its turn, and then holds if
 * the session still goes on. `line` is asked only then, as the answer may depend on the position.
 * @param {() => string | null} line
 */
export function clickAgain(line) {
  if (state.queued.length < MOST_CLICKS_QUEUED) update(() => state.queued.push({ session: activity()?.session, line }));
}

export function sendQueuedClicks() {
  while (state.pending.length === 0 && state.queued.length > 0) {
    const next = state.queued.shift();
    const line = next?.session === activity()?.session && next?.line();
    if (line) send({ line, by: "click", stamp: state.server?.stamp });
  }
}

/** A letter that is typed anywhere on the page starts a command, so nobody need click the field first. */
export function followTyping() {
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isInField = target instanceof Element && target.closest("input, select, dialog");
    if (/^\S$/.test(key) && !(isInField || ctrlKey || metaKey || altKey)) document.getElementById("command")?.focus();
  });
}

/**
 * On a quick link, the second half of a double click lands on a new screen, with a good stamp. So
 * it is dropped here, as is the repeat of a key that is held down.
 */
export function guardAgainstRepeats() {
  const mayRepeat = (/** @type {Event} */ { target }) =>
    target instanceof Element && Boolean(target.closest("[data-repeats]"));
  /** @param {Event} event */
  const drop = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  /** @param {PointerEvent} event */
  const notePress = ({ pointerType, timeStamp: ms, clientX: x, clientY: y }) => {
    const isNear = ms - press.ms < DOUBLE_TAP.ms && Math.hypot(x - press.x, y - press.y) < DOUBLE_TAP.pixels;
    press = { stamp: state.server?.stamp, isDoubleTap: isNear && pointerType === "touch", ms, x, y };
  };
  /** @param {MouseEvent} event */
  const checkClick = (event) => {
    isByPointer = event.detail > 0;
    const isSecond = event.detail > 1 || (isByPointer && press.isDoubleTap);
    if (isSecond && !mayRepeat(event)) drop(event);
  };
  /** @param {KeyboardEvent} event */
  const checkKey = (event) => {
    isByPointer = false;
    const isPress = event.key === "Enter" || (event.key === " " && !(event.target instanceof HTMLInputElement));
    if (event.repeat && isPress && !mayRepeat(event)) drop(event);
  };
  addEventListener("pointerdown", notePress, true);
  addEventListener("click", checkClick, true);
  addEventListener("keydown", checkKey, true);
}
