// Views describe elements with `h`, and `render` changes the page to match.
//
// An element that stays is kept, so a redraw takes neither the focus nor a click that is under way.
// Text only ever becomes text nodes, so nothing that a player wrote can be markup.

/**
 * Attributes, and a few properties. `key` tells an element from its siblings when they come, go or
 * move. `drawn` is called once the page is up to date.
 * @typedef {{
 *   key?: string | number,
 *   style?: Record<string, string>,
 *   drawn?: (element: HTMLElement) => void,
 *   onclick?: (event: MouseEvent) => void,
 *   onkeydown?: (event: KeyboardEvent) => void,
 *   onpaste?: (event: ClipboardEvent) => void,
 *   oninput?: (event: {target: HTMLInputElement}) => void,
 *   onchange?: (event: {target: HTMLInputElement}) => void,
 *   onsubmit?: (event: SubmitEvent) => void,
 *   [attribute: string]: unknown,
 * }} Props
 */
/** @typedef {{tag: string, props: Props, children: Child[]}} Markup */
/** @typedef {Markup | string | number | boolean | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";
/** What a user changes, so that the attribute no longer tells. */
const LIVE = ["value", "checked"];

/** What each node was last drawn from. @type {WeakMap<Node, {id: string, source: Markup | string}>} */
const origins = new WeakMap();
/** @type {(() => void)[]} */
const whenDrawn = [];

/** @type {(tag: string, props?: Props, ...children: (Child | Child[])[]) => Markup} */
export const h = (tag, props = {}, ...children) => ({ tag, props, children: children.flat() });

/** @type {(element: HTMLElement, name: string, value: unknown) => void} */
function setProp(element, name, value) {
  if (name === "key" || name === "drawn") return;
  if (name.startsWith("on") || LIVE.includes(name)) Reflect.set(element, name, value ?? null);
  else if (name === "style") Object.assign(element.style, value);
  else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/** @type {(element: HTMLElement, before: Props, markup: Markup) => void} */
function patchElement(element, before, { props, children }) {
  patchChildren(element, children);
  for (const name of Object.keys({ ...before, ...props })) {
    const current = LIVE.includes(name) ? Reflect.get(element, name) : before[name];
    if (current !== props[name]) setProp(element, name, props[name]);
  }
  if (props.drawn) whenDrawn.push(() => props.drawn?.(element));
}

/** @type {(parent: Element, source: Markup | string) => Node} */
function create(parent, source) {
  if (typeof source === "string") return document.createTextNode("");
  const isDrawing = source.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, source.tag) : document.createElement(source.tag);
}

/** @type {(parent: Element, children: Child[]) => void} */
function patchChildren(parent, children) {
  const unused = new Map([...parent.childNodes].map((node) => [origins.get(node)?.id, node]));
  /** @type {Set<Node>} */
  const nodes = new Set();
  children.forEach((child, index) => {
    if (child === null || child === undefined || child === "" || typeof child === "boolean") return;
    const source = typeof child === "number" ? String(child) : child;
    const id = typeof source === "string" ? `#${index}` : `${source.tag} ${source.props.key ?? `#${index}`}`;
    const node = unused.get(id) ?? create(parent, source);
    unused.delete(id);
    nodes.add(node);
    const before = origins.get(node)?.source;
    if (before === source) return;
    origins.set(node, { id, source });
    if (typeof source === "string") node.nodeValue = source;
    else patchElement(/** @type {HTMLElement} */ (node), typeof before === "object" ? before.props : {}, source);
  });
  for (const node of [...parent.childNodes]) if (!nodes.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** On a touch screen, the focus stays out of fields, as the keyboard would cover the game. */
export function focusHome() {
  const selector = matchMedia("(pointer: fine)").matches ? "[data-home]" : "[data-home]:not(input)";
  const home = document.querySelector(selector) ?? document.querySelector("main");
  if (home instanceof HTMLElement) home.focus({ preventScroll: true });
}

/**
 * If the element with the focus goes, the focus goes to the one marked `data-home`.
 * @type {(root: Element, ...children: Child[]) => void}
 */
export function render(root, ...children) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  patchChildren(root, children);
  if (focused && !focused.isConnected) focusHome();
  else if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
  for (const call of whenDrawn.splice(0)) call();
}

/** What each element showed when it was last scrolled to. @type {WeakMap<Element, unknown>} */
const revealed = new WeakMap();

/**
 * For `drawn`: scrolls an element into view once for each thing that it shows, so that a reader can
 * scroll away again. It does nothing while `shows` is false.
 * @type {(shows: unknown) => (element: Element) => void}
 */
export const reveal = (shows) => (element) => {
  if (shows !== false && revealed.get(element) !== shows) element.scrollIntoView({ block: "nearest" });
  revealed.set(element, shows);
};

/** Lets a key press the control that names it in `aria-keyshortcuts`, wherever the focus is. */
export function followShortcuts() {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const hasOwnUse = key === "Enter" ? "input, button, a, summary, [role=button]" : "input:not([type=range]), #log";
    if (target instanceof Element && target.closest(`${hasOwnUse}, select, dialog`)) return;
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (!control) return;
    event.preventDefault();
    if (event.repeat && !control.closest("[data-repeats]")) return;
    // Enter then confirms what was picked, and does not press whichever button was clicked last.
    if (control instanceof SVGElement) focusHome();
    control.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}
