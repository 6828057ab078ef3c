// What is above every view: the pages, the link's state, who is logged in, and notices.

import { connect, logOut } from "../core/connection.js";
import { click } from "../core/input.js";
import { go } from "../core/navigation.js";
import { urlOf } from "../core/site.js";
import { dismiss, isStaff, state } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, badge, button } from "../draw/parts.js";
import { field, form, rememberMe } from "./fields.js";

const LINK_WORDS = { connecting: "Connecting…", online: "", lost: "Reconnecting…", closed: "Not connected" };

function pages() {
  const current = { play: "play", sessions: "sessions", replay: "sessions", board: "board", timetable: "board" }[
    state.route.view
  ];
  /** @type {(label: string, view: string, path: string) => import("../draw/dom.js").Markup} */
  const link = (label, view, path) => h("a", { href: urlOf(path), "aria-current": view === current && "page" }, label);
  const scope = new URLSearchParams(Object.entries(state.scope).filter(([, value]) => value)).toString();
  return h(
    "nav",
    { "aria-label": "Pages" },
    link("Play", "play", ""),
    link("Replays", "sessions", "replay"),
    isStaff() && link("Board", "board", "board"),
    h("a", { href: urlOf(scope ? `projector?${scope}` : "projector"), target: "_blank", rel: "noopener" }, "Projector"),
  );
}

function linkStatus() {
  const isWaiting = state.link === "online" && state.pending.length > 0;
  // Every line is waited for, and a screen reader need not hear of each.
  return h(
    "div",
    { id: "link", "data-link": isWaiting ? "waiting" : state.link },
    h("span", { role: "status" }, LINK_WORDS[state.link]),
    isWaiting && h("span", {}, "Waiting…"),
    state.link === "closed" && button("Connect again", connect, { class: "link" }),
  );
}

function account() {
  const { server, login } = state;
  const isBehind = Boolean(login) && server?.role === "guest";
  const who = server &&
    !isBehind && [h("b", {}, server.name ?? server.player), server.name && h("small", {}, server.player)];
  const player = h("span", { id: "player" }, who || [], isStaff() && badge("staff"));
  if (login) return [player, button("Log out", () => logOut())];
  const code = field("code", "Login code", { id: "code", required: true, maxlength: 40, autocapitalize: "characters" });
  const logIn = () => click(`/login ${state.fields.code}`);
  return [player, form({ id: "login" }, logIn, code, rememberMe(), h("button", {}, "Log in"))];
}

export function header() {
  const logo = h("img", { src: urlOf("icon.svg"), alt: "", width: 24, height: 24 });
  return h("header", {}, h("h1", {}, logo, h("span", {}, "wumpd")), pages(), linkStatus(), account());
}

/** They float over the page, so that nothing moves under the pointer when one comes. */
export function notices() {
  const cards = state.notices.map(({ key, text, action }) => {
    const act = () => {
      if (!action || !click(action.line)) return;
      dismiss(key);
      go("");
    };
    const close = button("×", () => dismiss(key), { class: "link", "aria-label": "Dismiss" });
    return h("div", { key, class: "notice" }, h("p", {}, text), action && button(action.label, act, PRIMARY), close);
  });
  return h("div", { id: "notices", role: "status", "aria-atomic": false }, cards);
}
