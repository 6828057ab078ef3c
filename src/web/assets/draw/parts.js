// Small pieces of markup and wording that many views share, down to a race's table.

import { focusHome, h } from "./dom.js";

/** @import { Child, Markup, Props } from "./dom.js" */

/** @type {(flags: Record<string, unknown>) => string} */
export const classes = (flags) =>
  Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");

/**
 * Without `act` it is off. It is never `disabled`, which would drop the focus.
 * @type {(label: string, act: (() => void) | null, props?: Props) => Markup}
 */
export const button = (label, act, props = {}) =>
  h("button", { type: "button", key: label, onclick: act ?? undefined, "aria-disabled": !act, ...props }, label);

/** For a button that is meant to be pressed again and again. Others ignore a double click. */
export const REPEATS = { "data-repeats": true };
export const PRIMARY = { class: "primary" };

/** @type {(kind: string, label?: string) => Markup} */
export const badge = (kind, label = kind) => h("span", { class: `badge ${kind}` }, label);

/** @type {(...children: (Child | Child[])[]) => Markup} */
export const actions = (...children) => h("div", { class: "actions" }, ...children);

/** @type {(...children: Child[]) => Markup} */
export const empty = (...children) => h("div", { class: "empty" }, ...children);

/** @type {(title: string, ...details: Child[]) => Markup} */
export const heading = (title, ...details) => h("div", { class: "heading" }, h("h2", {}, title), details);

/** @type {(...children: Child[]) => Markup} */
export const muted = (...children) => h("span", { class: "muted" }, ...children);

/** Two people can share a name, but never a handle. @typedef {{name?: string | null, player: string}} Person */

/** @type {(person: Person, ...more: string[]) => Child[]} */
export const person = ({ name, player }, ...more) =>
  name && name !== player ? [name, " ", h("small", {}, [player, ...more].join(" · "))] : [player];

/** @param {Person} person */
export const personInWords = ({ name, player }) => (name && name !== player ? `${name} (${player})` : player);

/** @type {(kind: string, share: number) => Markup} */
export const segment = (kind, share) => h("span", { class: kind, style: { width: `${100 * share}%` } });

/**
 * Makes part of a drawing work like a button, for mouse and keyboard.
 * @type {(act: (() => void) | undefined, isTabStop: boolean) => Props}
 */
export function clickable(act, isTabStop) {
  if (!act) return { role: "img" };
  return {
    role: "button",
    tabindex: isTabStop ? 0 : -1,
    onclick: act,
    // A mouse does not give it the focus, so that Enter then confirms what was picked.
    onmousedown(/** @type {Event} */ event) {
      event.preventDefault();
      focusHome();
    },
    onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      event.target?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    },
  };
}

/**
 * @param {string[]} titles A title that starts with # heads a column of numbers.
 * @param {{key: string | number, cells: (Child | Child[])[], class?: string}[]} rows
 * @param {Props} props
 */
export function table(titles, rows, props = {}) {
  const kind = (/** @type {number} */ column) => ({ class: classes({ number: titles[column]?.startsWith("#") }) });
  const head = titles.map((title, column) => h("th", { scope: "col", ...kind(column) }, title.replace(/^#/, "")));
  const body = rows.map(({ cells, ...row }) =>
    h(
      "tr",
      row,
      cells.map((cell, column) => h("td", kind(column), cell)),
    ),
  );
  return h("table", props, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body));
}

/**
 * An option is a value, or a value and its label.
 * @type {(label: string, value: string, options: (string | string[])[], set: (value: string) => void, props?: Props) => Markup}
 */
export function select(label, value, options, set, props = {}) {
  const choices = options
    .map((option) => [option].flat())
    .map(([key, words]) => h("option", { key, value: key }, words ?? key));
  const field = h(
    "select",
    { "aria-label": label, value, oninput: ({ target }) => set(target.value), ...props },
    choices,
  );
  return labelled(label, field);
}

/** @type {(props: Props, submit: () => void, ...children: (Child | Child[])[]) => Markup} */
export function form(props, submit, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form", { ...props, onsubmit }, ...children);
}

/** @type {(label: string, field: Markup) => Markup} */
export const labelled = (label, field) => h("label", { key: label }, h("span", {}, label), field);

/** Whether most lines of a text are laid out in columns, which wrapping would spoil. @param {string} text */
export function isInColumns(text) {
  const lines = text.trim().split("\n");
  return lines.length > 1 && 2 * lines.filter((line) => /\S {2,}\S/.test(line)).length >= lines.length;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Like `4:05`, `1:04:05` or `3 days`. @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  if (whole >= 2 * 86400) return counted(Math.floor(whole / 86400), "day");
  const two = (/** @type {number} */ number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(whole)}`;
}

/** @param {string} time */
export const localTime = (time) =>
  new Date(time).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/**
 * Anyone can choose a handle that looks like staff's, but none with brackets.
 * @param {{player: string, staff: string | null}} racer
 */
export const racerName = ({ player, staff }) => (staff ? `${staff} (staff)` : player);

/** How a hunt stands, or the outcome of one that was played to its end. @param {Placing} placing */
function statusOf({ outcome, left }) {
  if (left || outcome === "quit") return "gave up";
  return outcome === "stopped" || outcome === "limit" ? "cut off" : (outcome ?? "hunting");
}

/** @type {(race: Standings, status: string) => number} */
const countOf = (race, status) => race.standings.filter((placing) => statusOf(placing) === status).length;

/** @param {Standings} race */
export const finishedIn = (race) =>
  ["hunting", "gave up", "cut off"].reduce((rest, status) => rest - countOf(race, status), race.standings.length);

/** Like `3 racers waiting`, or `30 of 59 finished, 27 cut off, 2 gave up`. @param {Standings} race */
export function raceInWords(race) {
  if (race.phase === "open") return `${counted(race.standings.length, "racer")} waiting`;
  const others = ["cut off", "gave up"].filter((it) => countOf(race, it)).map((it) => `${countOf(race, it)} ${it}`);
  return [`${finishedIn(race)} of ${race.standings.length} finished`, ...others].join(", ");
}

/**
 * The first `most` racers, and `me` wherever they stand.
 * @type {(race: Standings, most: number, me?: string) => import("./dom.js").Markup}
 */
export function drawStandings({ standings }, most, me) {
  const rows = standings.map((placing, index) => ({
    key: placing.player,
    class: placing.player === me ? "me" : "",
    cells: [
      placing.outcome === "won" && index + 1,
      racerName(placing),
      badge(statusOf(placing)),
      placing.needless_risks,
      placing.turns,
      placing.ms !== null && clock(placing.ms / 1000),
    ],
  }));
  const shown = rows.filter((row, index) => index < most || row.key === me);
  return table(["##", "Player", "Status", "#Risks", "#Turns", "#Time"], shown, { class: "standings" });
}
