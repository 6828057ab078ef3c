// The drawing and the buttons of each game. Each click types the line that a player could have.

import { click, clicks } from "../core/input.js";
import { choice, choose, state, update } from "../core/state.js";
import { areJoined, drawCave } from "../draw/cave.js";
import { drawPlane, drawSquares } from "../draw/grids.js";
import { PRIMARY, REPEATS, button, select } from "../draw/parts.js";

/** @import { Child } from "../draw/dom.js" */
/** @typedef {{figure: Child[], hint: string, buttons: Child[]}} Controls */

const ARROW_RANGE = 3;
/** Shoot, Fire and Confirm are one element, which so keeps the focus. */
const MAIN = { ...PRIMARY, key: "main" };

/** @type {(view: WumpusView & Activity, aim: number[]) => Controls} */
function aiming(view, aim) {
  /** @param {number} room */
  const pick = (room) => {
    if (aim.at(-1) === room) choose({ aim: aim.slice(0, -1) });
    else if (aim.length < ARROW_RANGE) choose({ aim: [...aim, room] });
  };
  const path = `The arrow is aimed through ${aim.join(", then ")}${aim.length < ARROW_RANGE ? "" : ", and flies no further"}.`;
  const rooms = [view.room, ...aim];
  const gap = aim.findIndex((room, index) => !areJoined(rooms[index], room));
  const warning = gap >= 0 && `No tunnel leads from room ${rooms[gap]} to room ${aim[gap]}: the arrow would ricochet.`;
  const mayFire = aim.length > 0 && !(warning && view.exercise);
  return {
    figure: drawCave(view, { chosen: aim, isAiming: true, pick }),
    hint: warning || (aim.length ? path : `Pick up to ${ARROW_RANGE} rooms to shoot through, in order.`),
    buttons: [
      button("Fire", mayFire ? clicks(`s ${aim.length} ${aim.join(" ")}`) : null, MAIN),
      button("Cancel", () => choose({ aim: undefined })),
    ],
  };
}

/** @type {(view: WumpusView & Activity) => Controls} */
export function wumpus(view) {
  const { aim, room, isUndo } = choice();
  if (aim && view.has_arrow) return aiming(view, aim);
  // A slip of the hand would cost points, so a graded move is confirmed like any graded answer.
  const isGraded = Boolean(view.exercise);
  const pick = (/** @type {number} */ to) => (isGraded ? choose({ room: to, isUndo: false }) : click(`m ${to}`));
  const figure = drawCave(view, { chosen: room ? [room] : [], pick });
  if (isUndo) {
    const cancel = button("Cancel", () => choose({ isUndo: false }));
    return { figure, hint: "Undo your last turn?", buttons: [button("Confirm", clicks("u"), MAIN), cancel] };
  }
  if (room) {
    const isExit = view.exits.includes(room);
    return {
      figure,
      hint: isExit ? `Move to room ${room}?` : `No tunnel leads from room ${view.room} to room ${room}.`,
      buttons: [
        button("Confirm", isExit ? clicks(`m ${room}`) : null, MAIN),
        button("Cancel", () => choose({ room: undefined })),
      ],
    };
  }
  return {
    figure,
    hint: `${view.has_arrow ? "" : "You have no arrow. "}Pick a room to move to.`,
    buttons: [
      button("Shoot", view.has_arrow ? () => choose({ aim: [] }) : null, MAIN),
      isGraded ? button("Undo", () => choose({ isUndo: true })) : button("Undo", clicks("u"), REPEATS),
      !isGraded && !view.race && button("Hint", clicks("hint")),
      button("Rules", clicks("help")),
    ],
  };
}

/** @type {(view: NavigateView) => Controls} */
export function navigate(view) {
  const { tool } = state;
  const isBlocking = view.listing || tool.isBlocking;
  /** @param {number} square */
  const pick = (square) => {
    if (view.blocked.includes(square)) click(`unblock ${square}`);
    else if (view.listing) click(String(square));
    else click(isBlocking ? `block ${square}` : `${square} ${tool.facing} ${tool.going}`);
  };
  const figure = [drawSquares(view, { check: state.check, pick })];
  if (view.listing) {
    return {
      figure,
      hint: "Pick squares to block or free, then press Done.",
      buttons: [button("Done", clicks("0"), PRIMARY)],
    };
  }
  return {
    figure,
    hint: isBlocking
      ? "Pick squares to block or free."
      : "Choose a move, then pick its starting square. Picking a blocked one frees it.",
    buttons: [
      select("Facing", tool.facing, ["north", "west", "south", "east"], (value) => update(() => (tool.facing = value))),
      select("Go", tool.going, ["straight", "left", "back", "right"], (value) => update(() => (tool.going = value))),
      button("Block", () => update(() => (tool.isBlocking = !isBlocking)), { "aria-pressed": isBlocking }),
      button("Why", view.marker && clicks("why")),
      button("Undo", clicks("u"), REPEATS),
    ],
  };
}

/** @type {(view: WalkView) => Controls} */
export function walk(view) {
  /** @param {import("../draw/grids.js").Point} point */
  const pick = ({ x, y }) => {
    const across = x - view.x;
    const up = y - view.y;
    if (Math.abs(across) > Math.abs(up)) click(across > 0 ? "right" : "left");
    else if (up) click(up > 0 ? "up" : "down");
  };
  return {
    figure: [drawPlane({ robot: view, trail: view.trail, pick })],
    hint: "Pick a point to steer one step towards it.",
    buttons: [
      button("Random step", clicks("step"), { ...PRIMARY, ...REPEATS }),
      button("Run", clicks("run")),
      button("Undo", clicks("u"), REPEATS),
    ],
  };
}
