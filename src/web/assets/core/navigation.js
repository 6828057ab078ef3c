// Keeps the address bar and the state's route in step.

import { focusHome } from "../draw/dom.js";
import { ROOT, urlOf, withQuery } from "./link.js";
import { blankHandIn, dismiss, state, update } from "./state.js";

/** Safari refuses a page that changes its address as often as a slider moves. */
const ADDRESS_DELAY_MS = 350;

let addressTimer = 0;

/** It is `main` that scrolls, between the header and the notices. */
const scroller = () => document.querySelector("main");

/** @returns {import("./state.js").Route} */
function routeOfAddress() {
  const [page, first, second] = location.pathname.slice(ROOT.pathname.length).split("/");
  const query = Object.fromEntries(new URLSearchParams(location.search));
  if (page === "replay") return first ? { view: "replay", session: Number(first), query } : { view: "sessions", query };
  if (page === "submission") return { view: page, submission: Number(first), query };
  if (page === "handin") return { view: page, program: `${first}/${second}`, query };
  return { view: page === "board" || page === "timetable" ? page : "play", query };
}

function followAddress() {
  clearTimeout(addressTimer);
  const before = state.route.view;
  update(() => {
    state.route = routeOfAddress();
    state.search = { ...state.route.query };
    state.roll.heldUntil = 0;
    state.dialog = null;
    state.visits++;
    Object.assign(state, blankHandIn());
    state.failures.handIn = state.failures.submission = null;
  });
  dismiss("refused");
  // This runs after the redraw that `update` has queued.
  queueMicrotask(() => {
    // A menu or a form that has changed the address keeps the focus.
    if (state.route.view === before && document.activeElement?.closest("form, .toolbar")) return;
    scroller()?.scrollTo(0, history.state?.scroll ?? 0);
    const cameFrom = document.querySelector(`main a[href="${CSS.escape(history.state?.left ?? "")}"]`);
    if (cameFrom instanceof HTMLElement) cameFrom.focus({ preventScroll: true });
    else focusHome();
  });
}

/**
 * The address of a view. It keeps the lab and the section that staff have chosen, so that no visit to
 * another view, and no reload, widens them.
 * @type {(path: string, terms?: Record<string, string | undefined>) => string}
 */
export function addressOf(path, terms = {}) {
  const { lab, section } = state.route.query;
  return urlOf(withQuery(path, { lab, section, ...terms }));
}

/** @param {string} url */
function visit(url) {
  if (url === location.href) return;
  history.replaceState({ scroll: scroller()?.scrollTop, left: url }, "");
  history.pushState(null, "", url);
  // Back returns to a list as it was left, and a link gets a fresh one.
  if (routeOfAddress().view === "sessions") state.sessions.key = "";
  followAddress();
}

/** @type {(path: string, terms?: Record<string, string | undefined>) => void} */
export const go = (path, terms) => visit(addressOf(path, terms));

/** Changes terms of the present address, without a new entry in the history. @param {Record<string, string>} terms */
export function amendAddress(terms) {
  const { query } = state.route;
  if (Object.entries(terms).every(([name, value]) => value === (query[name] ?? ""))) return;
  Object.assign(query, terms);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(
    () => history.replaceState(null, "", withQuery(location.pathname, query)),
    ADDRESS_DELAY_MS,
  );
}

/** A search may name a student, and must go with whoever made it. */
export function forgetQuery() {
  clearTimeout(addressTimer);
  state.route.query = {};
  history.replaceState(null, "", location.pathname);
}

export function startNavigation() {
  // A browser would look for the icon afresh, relative to each new address.
  document.querySelector("link[rel=icon]")?.setAttribute("href", urlOf("icon.svg"));
  history.scrollRestoration = "manual";
  addEventListener("popstate", followAddress);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link || link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    visit(link.href);
  });
  followAddress();
}
