// Keeps the address bar and the state's route in step.

import { focusHome } from "../draw/dom.js";
import { ROOT, urlOf } from "./site.js";
import { state, update } from "./state.js";

/** Safari refuses a page that changes its address as often as a slider moves. */
const ADDRESS_DELAY_MS = 350;

let addressTimer = 0;

/** @returns {import("./state.js").Route} */
function routeOfAddress() {
  const [page, session] = location.pathname.slice(ROOT.pathname.length).split("/");
  const line = Math.trunc(Number(new URLSearchParams(location.search).get("line"))) || 0;
  if (page === "replay") return session ? { view: "replay", session: Number(session), line } : { view: "sessions" };
  return { view: page === "board" || page === "timetable" ? page : "play" };
}

function followAddress() {
  clearTimeout(addressTimer);
  update(() => {
    state.route = routeOfAddress();
    state.roll.heldUntil = 0;
  });
  // This runs after the redraw that `update` has queued.
  queueMicrotask(() => {
    scrollTo(0, history.state?.scroll ?? 0);
    const cameFrom = document.querySelector(`main a[href="${CSS.escape(history.state?.left ?? "")}"]`);
    if (cameFrom instanceof HTMLElement) cameFrom.focus({ preventScroll: true });
    else focusHome();
  });
}

/** @param {string} path Relative to the site's root. */
export function go(path) {
  const url = urlOf(path);
  if (url === location.href) return;
  history.replaceState({ scroll: scrollY, left: url }, "");
  history.pushState(null, "", url);
  // Back returns to a list as it was left, and a link gets a fresh one.
  if (routeOfAddress().view === "sessions")
    state.search = { ...state.search, rows: null, isLoading: false, failure: "" };
  followAddress();
}

/** Makes the address name a line of the open replay. @param {number} line */
export function nameLine(line) {
  if (state.route.view !== "replay" || state.route.line === line) return;
  state.route.line = line;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `?line=${line}`), ADDRESS_DELAY_MS);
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
    go(link.href);
  });
  followAddress();
}
