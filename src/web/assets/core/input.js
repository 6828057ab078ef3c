// The two ways in which a player sends a line: by typing it, and by a click.

import { logOut, send } from "./connection.js";
import { isLogout, withoutCode } from "./lines.js";
import { notify, state, update } from "./state.js";

const LINES_RECALLED = 200;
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
 */
export function click(line) {
  if (state.pending.length > 0) {
    notify("refused", "The server had not answered your last line yet, so that click did nothing.");
    return false;
  }
  return send({ line, by: "click", stamp: (isByPointer && press.stamp) || state.server?.stamp });
}

/** @param {string} line */
export const clicks = (line) => () => void click(line);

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
