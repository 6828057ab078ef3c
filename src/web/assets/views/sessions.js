// The list of sessions, which for staff is everyone's, and the replay of one.

import { click } from "../core/input.js";
import { go } from "../core/navigation.js";
import { download, searchSessions } from "../core/replays.js";
import { urlOf } from "../core/site.js";
import { credential, isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, actions, badge, button, empty, localTime, select, table } from "../draw/parts.js";
import { drawViewer } from "../draw/screen.js";
import { form, input } from "./fields.js";

/** @type {(Outcome | "unfinished")[]} */
const OUTCOMES = [
  "unfinished",
  "done",
  "won",
  "pit",
  "eaten",
  "own-arrow",
  "origin",
  "boundary",
  "quit",
  "limit",
  "stopped",
];

/** @param {SessionSummary} summary */
function whatOf({ game, lab, exercise, attempt, race }) {
  if (exercise) return `${lab}/${exercise}, attempt ${attempt}`;
  return race ? `race ${race}` : game;
}

/** A lab that is no longer served has no points, but a share is stored. @param {SessionSummary} summary */
function scoreOf({ score, points, share }) {
  if (score !== null) return `${score} / ${points}`;
  return share === null ? "" : `${Math.round(100 * share)}%`;
}

function searchForm() {
  const { filter } = state.search;
  /** @type {(label: string, name: string) => import("../draw/dom.js").Markup} */
  const term = (label, name) =>
    h(
      "label",
      {},
      h("span", {}, label),
      input(filter[name] ?? "", (value) => (filter[name] = value), {}),
    );
  return form(
    { class: "search", role: "search" },
    () => searchSessions(),
    term("Student", "of"),
    term("Lab", "lab"),
    term("Exercise", "exercise"),
    select("Outcome", filter.outcome ?? "", [["", "any"], ...OUTCOMES], (value) =>
      update(() => (filter.outcome = value)),
    ),
    h("button", PRIMARY, "Search"),
  );
}

/** @param {SessionSummary} summary */
function row(summary) {
  const { session, outcome, player, name, started, race } = summary;
  const mayResume = !outcome && player === state.server?.player && (!race || race === state.server.racing?.race);
  const resume = button("Resume", () => click(`/resume ${session}`) && go(""), {
    class: "link",
    "aria-label": `Resume session ${session}`,
  });
  // An attempt that has run out of time can be replayed, finished or not.
  const mayReplay = outcome || isStaff() || summary.exercise;
  return {
    key: session,
    cells: [
      mayReplay ? h("a", { href: urlOf(`replay/${session}`) }, `Session ${session}`) : `Session ${session}`,
      ...(isStaff() ? [name || player] : []),
      whatOf(summary),
      scoreOf(summary),
      [badge(outcome ?? "unfinished"), " ", mayResume && resume],
      localTime(started),
    ],
  };
}

function sessionList() {
  const { rows, failure } = state.search;
  if (state.server && !credential()) return empty("Log in to see your sessions.");
  if (!rows) return empty("Loading…");
  const titles = ["Session", ...(isStaff() ? ["Player"] : []), "What", "#Score", "Outcome", "Started"];
  if (rows.length > 0) return table(titles, rows.map(row), { id: "session-list", class: "folding" });
  return (
    !failure &&
    empty(isStaff() ? "No session matches." : "Nothing yet. Play a game, or log in to see your earlier ones.")
  );
}

export function sessionsView() {
  const { hasMore, isLoading, failure } = state.search;
  return h(
    "section",
    { key: "sessions", class: "card page", "aria-label": "Sessions", "aria-busy": isLoading },
    h("h2", {}, isStaff() ? "Everyone's sessions" : "Your sessions"),
    isStaff() && searchForm(),
    sessionList(),
    failure && h("p", { class: "refused", role: "alert" }, failure),
    hasMore && actions(button("Show older ones", isLoading ? null : () => searchSessions(true))),
  );
}

export function replayView() {
  const { viewer, summary, failure } = state.replay ?? {};
  if (viewer && summary) {
    const { session, name, player, outcome, started } = summary;
    const details = [
      badge(outcome ?? "unfinished"),
      " ",
      [scoreOf(summary), localTime(started)].filter(Boolean).join(" · "),
    ];
    const title = `Session ${session}: ${whatOf(summary)}, by ${name || player}`;
    return drawViewer(
      viewer,
      title,
      details,
      button("Download", () => download(session)),
    );
  }
  const mustLogIn = failure?.code && state.server?.role === "guest" && failure.code !== "wrong_state";
  const retry = failure?.code === "" && actions(button("Try again", () => update(() => (state.replay = null))));
  const words = mustLogIn
    ? "Log in to see this replay: enter your login code above."
    : (failure?.message ?? "Loading…");
  return h("section", { key: "no replay", class: "card page" }, h("h2", {}, "Replay"), empty(words), retry);
}
