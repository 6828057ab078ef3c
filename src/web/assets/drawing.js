// Chooses the drawing for a game, and the buttons and clicks that type its commands.

import { drawCave } from "./cave.js";
import { button, html } from "./dom.js";
import { drawPlane, drawSquares } from "./grids.js";

/** @typedef {{drawing: Element[], hint: string, actions: Element[]}} Controls */
/** @typedef {{type: (line: string) => void, redraw: () => void}} Page */

/** What the player has chosen on the page and not typed yet. */
const chosen = { aim: /** @type {number[] | null} */ (null), facing: "north", going: "straight" };

export function lowerBow() {
  chosen.aim = null;
}

/** @param {View} view */
function squaresOf({ question, blocked, marker }) {
  if (!question?.blocked) return blocked && { blocked, marker };
  return { blocked: question.blocked, marker: { square: question.square ?? 1, facing: question.orientation ?? "" } };
}

/**
 * A drawing to look at, for a watcher or a replay.
 * @type {(view: View, hidden?: Hidden | null) => Element[]}
 */
export function picture(view, hidden) {
  if (view.room) return drawCave(view, { hidden });
  const squares = squaresOf(view);
  if (squares) return [drawSquares(squares.blocked, squares.marker)];
  return view.question === null ? [] : [drawPlane(view)];
}

/** @type {(view: View, page: Page) => Controls} */
export function controls(view, page) {
  if (view.room) return wumpus(view, page);
  return squaresOf(view) ? navigate(view, page) : walk(view, page);
}

/** @type {(page: Page, commands: Record<string, string>) => Element[]} */
const buttons = (page, commands) =>
  Object.entries(commands).map(([label, line]) => button(label, () => page.type(line)));

/** @type {(view: View, page: Page) => Controls} */
function wumpus(view, page) {
  const aim = chosen.aim;
  const aimAt = (/** @type {number[] | null} */ rooms) => {
    chosen.aim = rooms;
    page.redraw();
  };
  if (aim) {
    const line = `s ${aim.length} ${aim.join(" ")}`;
    const fire = button("Fire", () => page.type(line), { class: "primary", "data-key": "Shoot" });
    fire.toggleAttribute("disabled", aim.length === 0);
    const pick = (/** @type {number} */ room) => aimAt(aim.at(-1) === room ? aim.slice(0, -1) : [...aim, room]);
    return {
      drawing: drawCave(view, { aim, pick }),
      hint: aim.length ? `The arrow is aimed through ${aim.join(", then ")}.` : "Click the rooms to shoot through, in order.",
      actions: [fire, button("Cancel", () => aimAt(null), { "data-key": aim.length ? "Cancel" : "Shoot" })],
    };
  }
  const aids = view.exercise || view.race ? [] : buttons(page, { Hint: "hint" });
  return {
    drawing: drawCave(view, { pick: (room) => page.type(view.awaiting ? String(room) : `m ${room}`) }),
    hint: view.has_arrow ? "Click a room to move there." : "You have no arrow. Click a room to move there.",
    actions: [
      button("Shoot", () => aimAt([]), { class: "primary" }),
      ...buttons(page, { Undo: "u" }),
      ...aids,
      ...buttons(page, { Rules: "help", Lobby: "/lobby" }),
    ],
  };
}

/** @type {(label: string, key: "facing" | "going", values: string[]) => Element} */
function choice(label, key, values) {
  const options = values.map((value) => html("option", value === chosen[key] ? { selected: "" } : {}, value));
  const select = /** @type {HTMLSelectElement} */ (html("select", { "data-key": key }, ...options));
  select.addEventListener("change", () => (chosen[key] = select.value));
  return html("label", {}, `${label} `, select);
}

/** @type {(view: View, page: Page) => Controls} */
function navigate(view, page) {
  const { blocked, marker } = squaresOf(view) ?? { blocked: [] };
  const isQuery = !view.question && !view.listing && !view.awaiting;
  const pick = (/** @type {number} */ square) =>
    page.type(isQuery ? `${square} ${chosen.facing} ${chosen.going}` : String(square));
  const drawing = [drawSquares(blocked, marker, pick)];
  if (view.question) {
    const actions = buttons(page, { Illegal: "illegal", Lobby: "/lobby" });
    return { drawing, hint: "Click the square where the move leads, or Illegal.", actions };
  }
  if (view.listing) {
    return { drawing, hint: "Click the squares to block, then Done.", actions: buttons(page, { Done: "0", Lobby: "/lobby" }) };
  }
  return {
    drawing,
    hint: "Choose a move, then click the square where it starts.",
    actions: [
      choice("Facing", "facing", ["north", "west", "south", "east"]),
      choice("go", "going", ["straight", "left", "back", "right"]),
      ...buttons(page, { Why: "why", Undo: "u", Lobby: "/lobby" }),
    ],
  };
}

/** @type {(view: View, page: Page) => Controls} */
function walk(view, page) {
  if (view.question) {
    const endings = buttons(page, { Walking: "walking", Origin: "origin", Boundary: "boundary" });
    return {
      drawing: [drawPlane(view, view.awaiting ? undefined : (x, y) => page.type(`${x} ${y}`))],
      hint: view.awaiting ? "Now say whether the walk has ended." : "Click the point where the robot ends up.",
      actions: view.awaiting ? endings : buttons(page, { Lobby: "/lobby" }),
    };
  }
  /** @type {(x: number, y: number) => void} */
  const steerTowards = (x, y) => {
    const [across, up] = [x - (view.x ?? 0), y - (view.y ?? 0)];
    if (Math.abs(across) > Math.abs(up)) page.type(across > 0 ? "right" : "left");
    else if (up) page.type(up > 0 ? "up" : "down");
  };
  return {
    drawing: [drawPlane(view, steerTowards)],
    hint: "Click a point to steer one step towards it.",
    actions: buttons(page, { "Random step": "step", Run: "run", Undo: "u", Lobby: "/lobby" }),
  };
}
