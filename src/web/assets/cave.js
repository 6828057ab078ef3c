// Draws the cave. Where a player may go, and what they sensed, comes from the server.

import { classes, html, makeClickable, svg } from "./dom.js";

/** The three rings of the handout's map, each clockwise from `start` degrees. */
const RINGS = [
  { radius: 72, start: 36, rooms: [2, 3, 4, 5, 1] },
  { radius: 142, start: 0, rooms: [9, 10, 11, 12, 13, 14, 15, 6, 7, 8] },
  { radius: 226, start: 0, rooms: [18, 19, 20, 16, 17] },
];

const PLACES = RINGS.flatMap(({ radius, start, rooms }) =>
  rooms.map((room, index) => {
    const degrees = start + (360 * index) / rooms.length;
    const radians = (degrees * Math.PI) / 180;
    const next = rooms[(index + 1) % rooms.length];
    return { room, next, radius, degrees, x: radius * Math.sin(radians), y: -radius * Math.cos(radians) };
  }),
).sort((a, b) => a.room - b.room);

/** A line runs round each ring, and between rooms that lie on one spoke. */
const LINES = PLACES.flatMap((from) =>
  PLACES.filter((to) => to.room === from.next || (to.degrees === from.degrees && to.radius > from.radius))
    .map((to) => ({ from, to })),
);

const SENSES = ["stench", "draft", "rustling"];
const PIECES = ["wumpus", "pit", "bats", "arrow"];

/** @type {(name: string, x?: number, y?: number) => SVGElement} */
function mark(name, x = 0, y = 0) {
  const kind = classes({ mark: true, [name]: true, solid: PIECES.includes(name) });
  const letter = svg("text", {}, name.charAt(0).toUpperCase());
  return svg("g", { class: kind, transform: `translate(${x} ${y})` }, svg("circle", { r: 9.5 }), letter);
}

/** @type {(names: string[], y: number) => SVGElement[]} */
const markRow = (names, y) => names.map((name, index) => mark(name, (index - (names.length - 1) / 2) * 20, y));

/** @param {string[]} names */
function legend(names) {
  const key = (/** @type {string} */ name) =>
    html("span", {}, svg("svg", { viewBox: "-11 -11 22 22", "aria-hidden": "true" }, mark(name)), name);
  return html("div", { class: "legend" }, ...names.map(key));
}

/**
 * @param {View} view
 * @param {{hidden?: Hidden | null, aim?: number[] | null, pick?: (room: number) => void}} options
 */
export function drawCave(view, { hidden, aim, pick }) {
  const tunnels = LINES.map(({ from, to }) => {
    const near = from.room === view.room || to.room === view.room;
    return svg("line", { class: classes({ tunnel: true, near }), x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  });
  const rooms = PLACES.map(({ room, x, y }) => {
    const visit = view.visited?.find((it) => it.room === room);
    const sensed = SENSES.filter((_, index) => [visit?.stench, visit?.draft, visit?.bats][index]);
    const places = hidden ? [[hidden.wumpus], hidden.pits, hidden.bats, [hidden.arrow]] : [];
    const pieces = PIECES.filter((_, index) => places[index]?.includes(room));
    const [here, exit, aimed] = [room === view.room, view.exits?.includes(room), aim?.includes(room)];
    const words = [`Room ${room}`, here && "you are here", visit && !here && "visited", aimed && "aimed at"];
    const group = svg(
      "g",
      {
        class: classes({ room: true, visited: visit, here, exit, aimed }),
        transform: `translate(${x} ${y})`,
        role: "img",
        "aria-label": [...words.filter(Boolean), ...sensed, ...pieces].join(", "),
      },
      svg("circle", { class: "shape", r: 23 }),
      svg("text", {}, String(room)),
      ...markRow(sensed, 23),
      ...markRow(pieces, -23),
    );
    if (pick) makeClickable(group, `room ${room}`, Boolean(exit || aim), () => pick(room));
    return group;
  });
  const cave = svg("svg", { viewBox: "-248 -262 496 482", role: "group", "aria-label": "The cave" }, ...tunnels, ...rooms);
  return [cave, legend(hidden ? [...PIECES, ...SENSES] : SENSES)];
}
