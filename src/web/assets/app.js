// Starts the page, and draws it whenever the state changes. docs/page.md explains the parts.

import { connect, followBrowser } from "./core/connection.js";
import { pollFeeds } from "./core/feeds.js";
import { guardAgainstRepeats } from "./core/input.js";
import { startNavigation } from "./core/navigation.js";
import { followRoute } from "./core/replays.js";
import { onChange, state, update } from "./core/state.js";
import { prepareStorage } from "./core/storage.js";
import { h, render } from "./draw/dom.js";
import { boardView, raisedHands } from "./views/board.js";
import { header, notices } from "./views/header.js";
import { playView } from "./views/play.js";
import { replayView, sessionsView } from "./views/sessions.js";
import { timetableView } from "./views/timetable.js";

const TICK_MS = 500;
const VIEWS = {
  play: playView,
  sessions: sessionsView,
  replay: replayView,
  board: boardView,
  timetable: timetableView,
};

function draw() {
  const hands = state.route.view === "board" ? raisedHands().length : 0;
  // A browser's history keeps titles, so they name nobody.
  document.title = hands ? `(${hands}) wumpd` : "wumpd";
  // A new key makes new elements, so not even a field's undo history passes to the next person.
  const page = h(
    "div",
    { id: "page", key: state.person },
    header(),
    notices(),
    h("main", { tabindex: -1 }, VIEWS[state.route.view]()),
  );
  render(document.body, page);
}

prepareStorage();
for (const listener of [followRoute, pollFeeds, draw]) onChange(listener);
guardAgainstRepeats();
startNavigation();
connect();
setInterval(() => update(), TICK_MS);
// A tab that was frozen, or kept for the Back button, has had no `storage` event.
for (const event of ["storage", "pageshow", "visibilitychange"]) addEventListener(event, followBrowser);
