// Draws the cave. Where a player may go, and what they sensed, comes from the server.

import { h } from "./dom.js";
import { classes, clickable } from "./parts.js";

/** @import { Markup } from "./dom.js" */

/** The three rings of the handout's map, each clockwise from `start` degrees. */
const RINGS = [
  { radius: 72, start: 36, rooms: [2, 3, 4, 5, 1] },
  { radius: 146, start: 0, rooms: [9, 10, 11, 12, 13, 14, 15, 6, 7, 8] },
  { radius: 224, start: 0, rooms: [18, 19, 20, 16, 17] },
];
const ROOM_RADIUS = 24;

/** @type {(radius: number, degrees: number) => {x: number, y: number}} */
function polar(radius, degrees) {
  const radians = (degrees * Math.PI) / 180;
  return { x: radius * Math.sin(radians), y: -radius * Math.cos(radians) };
}

const PLACES = RINGS.flatMap(({ radius, start, rooms }) =>
  rooms.map((room, index) => {
    const degrees = start + (360 * index) / rooms.length;
    return { room, next: rooms[(index + 1) % rooms.length], radius, degrees, ...polar(radius, degrees) };
  }),
).sort((a, b) => a.room - b.room);

/** A tunnel runs round each ring, and between rooms that lie on one spoke. */
const TUNNELS = PLACES.flatMap((from) =>
  PLACES.filter((to) => to.room === from.next || (to.degrees === from.degrees && to.radius > from.radius)).map(
    (to) => ({ from, to }),
  ),
);

/** @type {(a: number | undefined, b: number) => boolean} */
export const areJoined = (a, b) =>
  TUNNELS.some(({ from, to }) => (from.room === a && to.room === b) || (from.room === b && to.room === a));

const SENSES = ["stench", "draft", "rustling"];
const HAZARDS = ["wumpus", "pit", "bats"];
const PIECES = [...HAZARDS, "arrow"];

/** @type {(name: string, x?: number, y?: number) => Markup} */
function mark(name, x = 0, y = 0) {
  const kind = classes({ mark: true, [name]: true, solid: PIECES.includes(name) });
  const letter = h("text", {}, name.charAt(0).toUpperCase());
  return h("g", { class: kind, transform: `translate(${x} ${y})` }, h("circle", { r: 12 }), letter);
}

/** @type {(names: string[], y: number) => Markup[]} */
const markRow = (names, y) => names.map((name, index) => mark(name, (index - (names.length - 1) / 2) * 23, y));

/**
 * Each hazard has its own third of a room, so that colour is not all that tells them apart.
 * @param {string} hazard
 */
function shade(hazard) {
  const [from, to] = [-60, 60].map((edge) => polar(ROOM_RADIUS, HAZARDS.indexOf(hazard) * 120 + edge));
  const d = `M0 0L${from?.x} ${from?.y}A${ROOM_RADIUS} ${ROOM_RADIUS} 0 0 1 ${to?.x} ${to?.y}Z`;
  return h("path", { class: `shade ${hazard}`, d });
}

/** @param {boolean} showsHidden */
function legend(showsHidden) {
  /** @type {(label: string, viewBox: string, ...symbol: Markup[]) => Markup} */
  const entry = (label, viewBox, ...symbol) => h("span", {}, h("svg", { viewBox, "aria-hidden": true }, symbol), label);
  const marks = [...SENSES, ...(showsHidden ? PIECES : [])].map((name) => entry(name, "-13 -13 26 26", mark(name)));
  const ring = h("circle", { class: "shape", r: ROOM_RADIUS });
  const shades = HAZARDS.map((name) => entry(`maybe ${name}`, "-26 -26 52 52", ring, shade(name)));
  return h("div", { class: "legend" }, marks, showsHidden ? shades : []);
}

/**
 * @param {{room: Room, exits: Room[], visited: Visits}} view
 * @param {object} options
 * @param {Hidden | null} [options.hidden]
 * @param {number[]} [options.chosen]
 * @param {boolean} [options.isAiming] Any room can be aimed at, so each is a stop for the Tab key.
 * @param {(room: number) => void} [options.pick]
 */
export function drawCave(view, { hidden, chosen = [], isAiming = false, pick } = {}) {
  const tunnels = TUNNELS.map(({ from, to }) => {
    const near = from.room === view.room || to.room === view.room;
    return h("line", { class: classes({ tunnel: true, near }), x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  });
  const hiding = hidden ? [[hidden.wumpus], hidden.pits, hidden.bats, [hidden.arrow]] : [];
  const possible = hidden ? [hidden.possible.wumpus, hidden.possible.pits, hidden.possible.bats] : [];
  const rooms = PLACES.map(({ room, x, y }) => {
    const visit = view.visited.find((it) => it.room === room);
    const sensed = SENSES.filter((_, index) => [visit?.stench, visit?.draft, visit?.bats][index]);
    const pieces = PIECES.filter((_, index) => hiding[index]?.includes(room));
    const feared = HAZARDS.filter((_, index) => possible[index]?.includes(room));
    const flags = {
      visited: visit,
      here: room === view.room,
      exit: view.exits.includes(room),
      chosen: chosen.includes(room),
    };
    const words = [`Room ${room}`, flags.here ? "you are here" : visit && "visited", flags.chosen && "chosen"];
    return h(
      "g",
      {
        class: classes({ room: true, ...flags }),
        transform: `translate(${x} ${y})`,
        "aria-label": [...words.filter(Boolean), ...sensed, ...pieces, ...feared.map((it) => `maybe ${it}`)].join(", "),
        ...clickable(pick && (() => pick(room)), flags.exit || isAiming),
      },
      h("circle", { class: "shape", r: ROOM_RADIUS }),
      feared.map(shade),
      h("text", {}, room),
      markRow(sensed, 25),
      markRow(pieces, -25),
    );
  });
  const cave = h(
    "svg",
    { key: "cave", viewBox: "-248 -263 496 484", role: "group", "aria-label": "The cave" },
    tunnels,
    rooms,
  );
  return [cave, legend(Boolean(hidden))];
}
