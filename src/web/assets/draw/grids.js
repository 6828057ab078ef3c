// Draws the squares of navigate and the robot's plane.

import { h } from "./dom.js";
import { REPEATS, classes, clickable } from "./parts.js";

/** @import { Child, Markup } from "./dom.js" */

/** @typedef {{x: number, y: number}} Point */

const CELL = 40;
const REACH = 5;
const DEGREES = { north: 0, east: 90, south: 180, west: 270 };
const TILE = h("rect", { class: "shape", x: -18, y: -18, width: 36, height: 36, rx: 6 });

/** @type {(index: number, side: number) => string} */
const cellAt = (index, side) => `translate(${(index % side) * CELL} ${Math.floor(index / side) * CELL})`;

/**
 * Names a cell for a screen reader, with each flag that is set.
 * @type {(name: string, flags: Record<string, unknown>) => string}
 */
const described = (name, flags) => [name, ...Object.keys(flags).filter((words) => flags[words])].join(", ");

/**
 * A grid is one stop for the Tab key, and the arrow keys move within it, unless they steer.
 * @type {(label: string, viewBox: string, side: number, cells: Markup[], extras: Child[], steers?: boolean) => Markup}
 */
function grid(label, viewBox, side, cells, extras, steers = false) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -side, ArrowDown: side }[event.key];
    if (!step || !(event.target instanceof SVGElement)) return;
    event.preventDefault();
    const all = /** @type {SVGElement[]} */ ([...(event.target.parentElement?.children ?? [])]);
    all[all.indexOf(event.target) + step]?.focus();
  };
  const props = { key: label, viewBox, role: "group", "aria-label": label, ...(steers ? REPEATS : { onkeydown }) };
  return h("svg", props, h("g", {}, cells), extras);
}

/** An arrow from where a move started, or a cross where it was stopped. @param {MoveCheck} check */
function verdictSign({ square, heading, legal }) {
  const transform = `${cellAt(square - 1, 10)} rotate(${DEGREES[heading]})`;
  const d = legal ? "M0 -11V-29M-6 -23 0 -29 6 -23" : "M-6 -14 6 -26M6 -14 -6 -26";
  const label = legal ? "The move is legal" : "The move is not legal";
  return h("path", { class: `verdict ${legal ? "legal" : "illegal"}`, role: "img", "aria-label": label, d, transform });
}

/**
 * @param {{blocked: Grid, marker: Marker | null}} view
 * @param {object} options
 * @param {MoveCheck | null} [options.check]
 * @param {number | null} [options.chosen]
 * @param {number | null} [options.right] The right answer, in a replay.
 * @param {(square: number) => void} [options.pick]
 */
export function drawSquares({ blocked, marker }, { check, chosen, right, pick } = {}) {
  const cells = Array.from({ length: 100 }, (_, index) => {
    const square = index + 1;
    const here = square === marker?.square;
    const flags = { blocked: blocked.includes(square), chosen: square === chosen, right: square === right };
    const props = {
      class: classes({ square: true, here, ...flags }),
      transform: cellAt(index, 10),
      "aria-label": described(`Square ${square}`, { [`marker facing ${marker?.facing}`]: here, ...flags }),
      ...clickable(pick && (() => pick(square)), square === (marker?.square ?? 1)),
    };
    return h("g", props, TILE, h("text", {}, square));
  });
  const transform = marker && `${cellAt(marker.square - 1, 10)} rotate(${DEGREES[marker.facing]})`;
  const pointer = marker && h("path", { class: "pointer", d: "M0 -25 9 -13H-9Z", transform });
  return grid("The grid, with north at the top", "-28 -28 416 416", 10, cells, [pointer, check && verdictSign(check)]);
}

/**
 * @param {object} options
 * @param {Point} [options.robot]
 * @param {Trail} [options.trail]
 * @param {Point} [options.chosen]
 * @param {(point: Point) => void} [options.pick]
 */
export function drawPlane({ robot, trail = [], chosen, pick }) {
  const side = 2 * REACH + 1;
  const cells = Array.from({ length: side * side }, (_, index) => {
    const x = (index % side) - REACH;
    const y = REACH - Math.floor(index / side);
    const isAt = (/** @type {Point | undefined} */ point) => point?.x === x && point.y === y;
    const flags = { robot: isAt(robot), visited: trail.some(([x, y]) => isAt({ x, y })), chosen: isAt(chosen) };
    const origin = x === 0 && y === 0;
    const props = {
      class: classes({ point: true, origin, boundary: Math.max(Math.abs(x), Math.abs(y)) === REACH, ...flags }),
      transform: cellAt(index, side),
      "aria-label": described(`(${x},${y})`, flags),
      ...clickable(pick && (() => pick({ x, y })), robot ? flags.robot : origin),
    };
    return h("g", props, TILE, h("circle", { r: flags.robot ? 14 : flags.visited || origin ? 8 : 3 }));
  });
  const axes = Array.from({ length: side }, (_, index) => [
    h("text", { class: "axis", "aria-hidden": true, x: index * CELL, y: side * CELL - 8 }, index - REACH),
    h("text", { class: "axis", "aria-hidden": true, x: -34, y: index * CELL }, REACH - index),
  ]);
  return grid("The robot's plane", "-48 -22 472 468", side, cells, axes.flat(), Boolean(robot && pick));
}
