// Draws the squares of navigate and the robot's plane.

import { classes, makeClickable, svg } from "./dom.js";

const CELL = 40;
/** @type {Record<string, number>} */
const DEGREES = { north: 0, east: 90, south: 180, west: 270 };

/** @type {(index: number, side: number) => string} */
const place = (index, side) => `translate(${(index % side) * CELL} ${Math.floor(index / side) * CELL})`;

const tile = () => svg("rect", { class: "shape", x: -18, y: -18, width: 36, height: 36, rx: 6 });

/**
 * A grid is one stop for the Tab key, and the arrow keys move within it.
 * @type {(label: string, viewBox: string, side: number, cells: SVGElement[], extras: SVGElement[]) => SVGElement}
 */
function grid(label, viewBox, side, cells, extras) {
  const drawing = svg("svg", { viewBox, role: "group", "aria-label": label }, ...cells, ...extras);
  drawing.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -side, ArrowDown: side }[event.key];
    if (!step) return;
    event.preventDefault();
    cells[cells.findIndex((cell) => cell === event.target) + step]?.focus();
  });
  return drawing;
}

/** @type {(blocked: number[], marker?: Marker | null, pick?: (square: number) => void) => SVGElement} */
export function drawSquares(blocked, marker, pick) {
  const cells = Array.from({ length: 100 }, (_, index) => {
    const square = index + 1;
    const flags = { square: true, blocked: blocked.includes(square), here: square === marker?.square };
    const words = [`Square ${square}`, flags.blocked && "blocked", flags.here && `marker facing ${marker?.facing}`];
    const label = words.filter(Boolean).join(", ");
    const attributes = { class: classes(flags), transform: place(index, 10), role: "img", "aria-label": label };
    const cell = svg("g", attributes, tile(), svg("text", {}, String(square)));
    if (pick) makeClickable(cell, `square ${square}`, square === (marker?.square ?? 1), () => pick(square));
    return cell;
  });
  const transform = marker ? `${place(marker.square - 1, 10)} rotate(${DEGREES[marker.facing]})` : "";
  const pointer = marker ? [svg("path", { class: "pointer", d: "M0 -28 10 -14H-10Z", transform })] : [];
  return grid("The grid, with north at the top", "-30 -30 420 420", 10, cells, pointer);
}

/** @type {(view: View, pick?: (x: number, y: number) => void) => SVGElement} */
export function drawPlane(view, pick) {
  const [reach, side] = [5, 11];
  const cells = Array.from({ length: side * side }, (_, index) => {
    const [x, y] = [(index % side) - reach, reach - Math.floor(index / side)];
    const flags = {
      point: true,
      boundary: Math.max(Math.abs(x), Math.abs(y)) === reach,
      origin: x === 0 && y === 0,
      visited: view.trail?.some((point) => point[0] === x && point[1] === y),
      here: x === view.x && y === view.y,
    };
    const label = [`(${x},${y})`, flags.here && "robot", flags.visited && "visited"].filter(Boolean).join(", ");
    const radius = flags.here ? 14 : flags.visited || flags.origin ? 8 : 3;
    const attributes = { class: classes(flags), transform: place(index, side), role: "img", "aria-label": label };
    const cell = svg("g", attributes, tile(), svg("circle", { r: radius }));
    const isTabStop = view.x === undefined ? flags.origin : flags.here;
    if (pick) makeClickable(cell, `point ${x} ${y}`, isTabStop, () => pick(x, y));
    return cell;
  });
  const axes = Array.from({ length: side }, (_, index) => [
    svg("text", { class: "axis", "aria-hidden": "true", x: index * CELL, y: side * CELL - 8 }, String(index - reach)),
    svg("text", { class: "axis", "aria-hidden": "true", x: -34, y: index * CELL }, String(reach - index)),
  ]);
  return grid("The robot's plane", "-48 -22 472 466", side, cells, axes.flat());
}
