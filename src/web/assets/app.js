// Joins the views to the connection and to the address bar.

import { Board } from "./board.js";
import { Connection, find } from "./connection.js";
import { button, byId, inputById } from "./dom.js";
import { Play } from "./play.js";
import { Replay } from "./replay.js";
import { showSessions } from "./sessions.js";

const VIEWS = ["play", "sessions", "replay", "board"];
/** News that must be seen, whichever view is open. */
const URGENT = ["announcement", "race_opened", "session_taken", "exercise_closed", "goodbye"];

let hasBeenGreeted = false;
let currentView = "";
/** Views open one after another, since each may have to close the last one's replay. */
let navigation = Promise.resolve();

const connection = new Connection({
  greeted(text) {
    if (!hasBeenGreeted || !text.endsWith("> ")) play.terminal.print(text, "lobby> ");
    hasBeenGreeted = true;
  },
  received(message, isSilent, line) {
    const { player, role } = message.state;
    byId("player").textContent = player;
    byId("login").hidden = role !== "guest";
    byId("logout").hidden = role === "guest";
    byId("board-link").hidden = role !== "staff";
    play.receive(message, isSilent, line);
    if (message.code === "login_failed") notify(message.text.split("\n")[0]);
    if (URGENT.includes(message.type) && currentView !== "play") notify(message.text);
    if (message.type === "race_started") go("/");
    if (connection.isReady && (find(message, "logged_in") || find(message, "logged_out"))) route();
  },
  ready() {
    if (byId("notice").dataset.isAboutLink) notify();
    play.terminal.print("", connection.state?.prompt ?? "");
    route(true);
  },
  heldElsewhere(session) {
    const moveHere = button("Move it here", () => go("/", `/resume ${session}`));
    notify(`Session ${session} is open on another connection.`, moveHere);
  },
  closed(willRetry) {
    const guestsLose = connection.state?.role === "guest" && connection.state.session;
    if (guestsLose) play.terminal.print("A guest's game ends with its connection. Claim a /name to keep yours.\n", "", "news");
    if (guestsLose && connection.state) connection.state.session = undefined;
    const reconnect = button("Connect again", () => {
      reconnect.remove();
      connection.open();
    });
    if (willRetry) notify("The connection is lost. Reconnecting…");
    else notify("The connection is closed.", reconnect);
    byId("notice").dataset.isAboutLink = "yes";
  },
});
const play = new Play(connection);
const replay = new Replay(connection);
const board = new Board(connection, (player) => go("/", `/watch ${player}`));

/** Shows a line under the header, or clears it. @type {(words?: string, action?: Element) => void} */
function notify(words, action) {
  delete byId("notice").dataset.isAboutLink;
  byId("notice").replaceChildren(...[words, action].filter((part) => part !== undefined));
}

/** @param {string} view */
function show(view) {
  currentView = view;
  for (const name of VIEWS) byId(name).hidden = name !== view;
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.getAttribute("data-view") === (view === "replay" ? "sessions" : view);
    if (isCurrent) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
}

/** Opens the view that the address names. */
function route(keepsNotice = false) {
  navigation = navigation.then(async () => {
    const [, page, session] = location.pathname.split("/");
    board.stop();
    replay.pause();
    if (!keepsNotice && connection.isReady) notify();
    if (currentView === "replay" && connection.state?.mode === "replay") await connection.send("q", true);
    const refusal = page === "replay" && session ? await replay.open(session) : undefined;
    if (refusal) notify(refusal);
    show(refusal === null ? "replay" : page === "replay" ? "sessions" : page === "board" ? "board" : "play");
    if (currentView === "replay") byId("slider").focus();
    if (currentView === "sessions") await showSessions(connection);
    if (currentView === "board") board.start();
    if (currentView === "play") play.enter();
  });
  return navigation;
}

/** Goes to a path, and there types a command. @type {(path: string, command?: string | null) => Promise<void>} */
async function go(path, command) {
  if (path !== location.pathname) history.pushState(null, "", path);
  await route();
  if (command) play.type(command);
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.pathname, link.getAttribute("data-command"));
});
addEventListener("popstate", () => route());
byId("login").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = inputById("code");
  if (play.type(`/login ${field.value}`)) field.value = "";
});
byId("logout").addEventListener("click", () => play.type("/logout"));

if (location.pathname === "/") show("play");
connection.open();
