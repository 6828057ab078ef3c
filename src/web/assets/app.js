// Starts the page, and draws it whenever the state changes. docs/page.md explains the parts.

import { connect, followBrowser } from "./core/connection.js";
import { pollFeeds } from "./core/feeds.js";
import { followTyping, guardAgainstRepeats, sendQueuedClicks } from "./core/input.js";
import { startNavigation } from "./core/navigation.js";
import { followRoute } from "./core/replays.js";
import { onChange, state, update } from "./core/state.js";
import { prepareStorage } from "./core/storage.js";
import { followShortcuts, h, render } from "./draw/dom.js";
import { boardView, raisedHands } from "./views/board.js";
import { handInView, submissionView } from "./views/handin.js";
import { WIDE, playView } from "./views/play.js";
import { replayView, sessionsView } from "./views/sessions.js";
import { dialog, header, notices } from "./views/shell.js";
import { timetableView } from "./views/timetable.js";

const TICK_MS = 500;
const VIEWS = {
  play: playView,
  sessions: sessionsView,
  replay: replayView,
  board: boardView,
  timetable: timetableView,
  handin: handInView,
  submission: submissionView,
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
    h("main", { tabindex: -1 }, VIEWS[state.route.view]()),
    // A drawing would change its size if they came and went below it, so a wide screen has them beside it.
    !(state.route.view === "play" && matchMedia(WIDE).matches) && notices(),
    dialog(),
  );
  render(document.body, page);
}

prepareStorage();
for (const listener of [sendQueuedClicks, followRoute, pollFeeds, draw]) onChange(listener);
guardAgainstRepeats();
followShortcuts();
followTyping();
startNavigation();
connect();
setInterval(() => update(), TICK_MS);
addEventListener("resize", () => update());
// A tab that was frozen, or kept for the Back button, has had no `storage` event.
for (const event of ["storage", "pageshow", "visibilitychange"]) addEventListener(event, followBrowser);
