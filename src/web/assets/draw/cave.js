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

/** @param {number | undefined} room */
const placeOf = (room) => PLACES.find((place) => place.room === room) ?? { x: 0, y: 0 };

/** The way from one room to another, in degrees clockwise from north. @type {(from: number, to: number) => number} */
function bearing(from, to) {
  const [a, b] = [placeOf(from), placeOf(to)];
  return (Math.atan2(b.x - a.x, a.y - b.y) * 180) / Math.PI;
}

/** Clockwise from north. */
const ARROW_KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/**
 * Gives each tunnel from a room an arrow key of its own: of all the ways to do so, the one in which
 * keys and tunnels point most alike.
 * @type {(from: number) => Map<number, string>}
 */
function keysFrom(from) {
  /** @type {{keys: [number, string][], fit: number}[]} */
  let ways = [{ keys: [], fit: 0 }];
  for (const { room } of PLACES.filter(({ room }) => areJoined(from, room))) {
    ways = ways.flatMap(({ keys, fit }) =>
      ARROW_KEYS.filter((key) => keys.every(([, taken]) => taken !== key)).map((key) => ({
        keys: [...keys, /** @type {[number, string]} */ ([room, key])],
        fit: fit - polar(1, bearing(from, room) - 90 * ARROW_KEYS.indexOf(key)).y,
      })),
    );
  }
  return new Map(ways.sort((a, b) => b.fit - a.fit)[0]?.keys);
}

/** @type {(from: number, to: number, key: string) => Markup} */
function keyCap(from, to, key) {
  const [start, step] = [placeOf(from), polar(ROOM_RADIUS + 14, bearing(from, to))];
  const transform = `translate(${start.x + step.x} ${start.y + step.y}) rotate(${90 * ARROW_KEYS.indexOf(key)})`;
  const cap = h("rect", { x: -8, y: -8, width: 16, height: 16, rx: 4 });
  return h("g", { class: "key", transform }, cap, h("path", { d: "M0 4V-4M-3.5 -1 0 -4.5 3.5 -1" }));
}

/** What a player senses: its name in the game, its field in the protocol, and what it means. */
const SENSES = /** @type {const} */ ([
  ["stench", "stench", "You smell a stench: the Wumpus is next door."],
  ["draft", "draft", "You feel a draft: a pit is next door."],
  ["rustling", "bats", "You hear rustling: bats are next door."],
]);
const HAZARDS = ["wumpus", "pit", "bats"];
const PIECES = [...HAZARDS, "arrow"];
const BAT = "M0 -2 2 -5 3 -2Q6 -6 10 -3Q7 -1 7 3Q4 1 3 4Q1 3 0 6Q-1 3 -3 4Q-4 1 -7 3Q-7 -1 -10 -3Q-6 -6 -3 -2L-2 -5Z";
/** @type {Record<string, string>} */
const SYMBOLS = {
  stench: "M-5 6q-3 -3 0 -6t0 -6M0 7q-3 -3.5 0 -7t0 -7M5 6q-3 -3 0 -6t0 -6",
  draft: "M-7 -2H2a2.5 2.5 0 1 0 -2 -4M-7 2H5a2.5 2.5 0 1 1 -2 4",
  rustling: BAT,
  bats: BAT,
  wumpus: "M-7 -8-3 -5H3L7 -8V2a7 6 0 0 1 -14 0ZM-5 -2v2.5h3.5ZM5 -2v2.5h-3.5ZM-4 3l2 3 2 -2 2 2 2 -3Z",
  pit: "M-9 0a9 6.5 0 1 0 18 0a9 6.5 0 1 0 -18 0ZM-6.5 1.5a6.5 3.5 0 1 0 13 0a6.5 3.5 0 1 0 -13 0Z",
  arrow: "M-6 6 6 -6M0 -6H6V0M-7 3H-3V7",
};

/** A symbol in a disc. `kind` starts with its name. @type {(kind: string, x?: number, y?: number) => Markup} */
export function mark(kind, x = 0, y = 0) {
  const [name = ""] = kind.split(" ");
  const props = { class: classes({ mark: true, [kind]: true, solid: PIECES.includes(name) }) };
  const symbol = h("path", { d: SYMBOLS[name] });
  return h("g", { ...props, transform: `translate(${x} ${y})` }, h("circle", { r: 12.5 }), symbol);
}

/** @type {(kinds: string[], y: number) => Markup[]} */
const markRow = (kinds, y) => kinds.map((kind, index) => mark(kind, (index - (kinds.length - 1) / 2) * 24, y));

/**
 * Each hazard has its own third of a room, so that colour is not all that tells them apart.
 * @param {string} hazard
 */
function shade(hazard) {
  const [from, to] = [-60, 60].map((edge) => polar(ROOM_RADIUS, HAZARDS.indexOf(hazard) * 120 + edge));
  const d = `M0 0L${from?.x} ${from?.y}A${ROOM_RADIUS} ${ROOM_RADIUS} 0 0 1 ${to?.x} ${to?.y}Z`;
  return h("path", { class: `shade ${hazard}`, d });
}

/**
 * Explains the marks. With `hidden`, it has those that only a replay or an ending shows.
 * @param {{hidden?: WumpusHidden | null, showsDoubts?: boolean}} options
 */
export function caveLegend({ hidden, showsDoubts } = {}) {
  /** @type {(label: string, viewBox: string, ...symbol: Markup[]) => Markup} */
  const entry = (label, viewBox, ...symbol) => h("span", {}, h("svg", { viewBox, "aria-hidden": true }, symbol), label);
  const marked = (/** @type {string} */ label, kind = label) => entry(label, "-14 -14 28 28", mark(kind));
  const ring = h("circle", { class: "shape", r: ROOM_RADIUS });
  return h(
    "div",
    { class: "legend" },
    SENSES.map(([name]) => marked(name)),
    marked("out of date", "stench old"),
    (hidden ? PIECES : ["arrow"]).map((name) => marked(name)),
    hidden && showsDoubts ? HAZARDS.map((name) => entry(`maybe ${name}`, "-26 -26 52 52", ring, shade(name))) : [],
  );
}

/** Where the player stands, and what they sense there. @param {WumpusView} view */
export function surroundings({ room, senses }) {
  const clues = SENSES.filter(([, field]) => senses[field]).map(([name, , words]) =>
    h("p", { key: name }, h("svg", { viewBox: "-14 -14 28 28", "aria-hidden": true }, mark(name)), words),
  );
  const quiet = h("p", { class: "muted" }, "All is quiet. No danger is next door.");
  return h("div", { class: "clues" }, h("b", {}, `You are in room ${room}.`), clues.length > 0 ? clues : quiet);
}

/** An arrow's way, from the archer's room on. @param {number[]} rooms */
function arrowPath(rooms) {
  const points = rooms.map((room) => `${placeOf(room).x},${placeOf(room).y}`).join(" ");
  const label = `The arrow's path: rooms ${rooms.join(", ")}`;
  return rooms.length > 1 && h("polyline", { class: "flight", points, role: "img", "aria-label": label });
}

/**
 * @param {Pick<WumpusView, "room" | "visited"> & {exits: Room[], arrow?: Room | null}} view
 * @param {object} options
 * @param {WumpusHidden | null} [options.hidden]
 * @param {boolean} [options.showsDoubts] Whether to shade where the player could have feared each hazard.
 * @param {AnyEvent[]} [options.events] Of the last turn.
 * @param {number} [options.chosen]
 * @param {number[]} [options.aim] Any room can be aimed at, so each is then a stop for the Tab key.
 * @param {(room: number) => void} [options.pick]
 */
export function drawCave(view, { hidden, showsDoubts, events = [], chosen, aim, pick } = {}) {
  const tunnels = TUNNELS.map(({ from, to }) => {
    const near = view.exits.length > 0 && (from.room === view.room || to.room === view.room);
    return h("line", { class: classes({ tunnel: true, near }), x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  });
  const flown = events.flatMap((event) => (event.type === "arrow_flew" ? [event.room] : []));
  const hiding = hidden ? [[hidden.wumpus], hidden.pits, hidden.bats, [hidden.arrow]] : [[], [], [], [view.arrow]];
  const possible = hidden && showsDoubts ? [hidden.possible.wumpus, hidden.possible.pits, hidden.possible.bats] : [];
  const tip = aim?.at(-1) ?? view.room;
  const keys = pick ? keysFrom(tip) : new Map();
  const rooms = PLACES.map(({ room, x, y }) => {
    const visit = view.visited.find((it) => it.room === room);
    const sensed = SENSES.filter(([, field]) => visit?.[field]).map(([name, field]) =>
      visit?.outdated[field] ? `${name} old` : name,
    );
    const pieces = PIECES.filter((_, index) => hiding[index]?.includes(room));
    const feared = HAZARDS.filter((_, index) => possible[index]?.includes(room));
    const flags = {
      visited: visit,
      here: room === view.room,
      exit: view.exits.includes(room),
      chosen: room === chosen || aim?.includes(room),
      hole: pieces.includes("pit"),
    };
    const words = [
      `Room ${room}`,
      flags.here ? "you are here" : visit && "visited",
      flags.chosen && "chosen",
      ...sensed.map((kind) => kind.replace(" old", " (out of date)")),
      ...pieces,
      ...feared.map((it) => `maybe ${it}`),
    ];
    return h(
      "g",
      {
        class: classes({ room: true, ...flags }),
        transform: `translate(${x} ${y})`,
        "aria-label": words.filter(Boolean).join(", "),
        "aria-keyshortcuts": keys.get(room),
        ...clickable(pick && (() => pick(room)), flags.exit || Boolean(aim)),
      },
      // A finger that just misses a room has still meant it.
      h("circle", { class: "halo", r: ROOM_RADIUS + 9 }),
      h("circle", { class: "shape", r: ROOM_RADIUS }),
      feared.map(shade),
      h("text", {}, room),
      markRow(sensed, 26),
      markRow(pieces, -26),
    );
  });
  return h(
    "svg",
    {
      key: "cave",
      class: classes({ aiming: aim }),
      viewBox: "-250 -264 500 488",
      role: "group",
      "aria-label": "The cave",
    },
    tunnels,
    arrowPath([view.room, ...(aim ?? flown)]),
    h("g", { key: "rooms" }, rooms),
    h(
      "g",
      { key: "keys", "aria-hidden": true },
      [...keys].map(([room, key]) => keyCap(tip, room, key)),
    ),
  );
}
