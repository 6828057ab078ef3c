// Builds elements. Text only ever becomes text nodes, so nothing a player wrote can be markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {(label: string, act: () => void, attributes?: Attributes) => HTMLElement} */
export function button(label, act, attributes = {}) {
  const element = html("button", { type: "button", "data-key": label, ...attributes }, label);
  element.addEventListener("click", act);
  return element;
}

/** @type {(kind: string, label?: string) => HTMLElement} */
export const badge = (kind, label = kind) => html("span", { class: `badge ${kind}` }, label);

/** @type {(flags: Record<string, unknown>) => string} */
export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/**
 * Makes part of a drawing work like a button, for mouse and keyboard.
 * @type {(element: SVGElement, key: string, isTabStop: boolean, act: () => void) => void}
 */
export function makeClickable(element, key, isTabStop, act) {
  filled(element, { role: "button", tabindex: isTabStop ? 0 : -1, "data-key": key }, []);
  element.addEventListener("click", act);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  });
}

/**
 * Replaces the children, and gives the focus back to whichever has the same key.
 * @type {(parent: HTMLElement, children: Child[], fallback?: HTMLElement) => void}
 */
export function redraw(parent, children, fallback) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  parent.replaceChildren(...children);
  if (!focused) return;
  const key = CSS.escape(focused.getAttribute("data-key") ?? "");
  const successor = /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${key}"]`));
  (successor ?? fallback)?.focus({ preventScroll: true });
}

/**
 * @param {string[]} titles A title that starts with # heads a column of numbers.
 * @param {Child[][]} rows
 */
export function table(titles, rows) {
  const kind = (/** @type {number} */ column) => ({ class: titles[column]?.startsWith("#") ? "number" : "" });
  const head = titles.map((title, column) => html("th", { scope: "col", ...kind(column) }, title.replace("#", "")));
  const body = rows.map((row) => html("tr", {}, ...row.map((cell, column) => html("td", kind(column), cell))));
  return html("table", {}, html("thead", {}, html("tr", {}, ...head)), html("tbody", {}, ...body));
}
