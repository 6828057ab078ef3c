// The list of sessions, which for staff is everyone's, and the replay of one.

import { click } from "../core/input.js";
import { addressOf, go } from "../core/navigation.js";
import { download, readSessions, studentsCalled } from "../core/replays.js";
import { credential, isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import {
  PRIMARY,
  actions,
  badge,
  button,
  empty,
  form,
  labelled,
  localTime,
  person,
  personInWords,
  select,
  table,
} from "../draw/parts.js";
import { drawViewer, scoreOf, whatOf } from "../draw/replay.js";
import { input, logInButton } from "./shell.js";
import { candidates } from "./timetable.js";

const OUTCOMES = "unfinished done won pit eaten own-arrow origin boundary quit limit stopped".split(" ");

/** The search goes into the address, and the list follows that. @param {Record<string, string>} terms */
function search({ who, what, outcome }) {
  update(() => (state.sessions.key = ""));
  go("replay", { who, what, outcome });
}

function searchForm() {
  const terms = state.search;
  /** @type {(label: string, name: string, placeholder: string) => import("../draw/dom.js").Markup} */
  const term = (label, name, placeholder) =>
    labelled(
      label,
      input(terms[name] ?? "", (value) => (terms[name] = value), { placeholder }),
    );
  const { who = "" } = state.route.query;
  return form(
    { class: "search", role: "search" },
    () => search(terms),
    term("Student", "who", "name, id or handle"),
    term("What", "what", "lab, exercise or game"),
    select("Outcome", terms.outcome ?? "", [["", "any"], ...OUTCOMES], (value) =>
      update(() => (terms.outcome = value)),
    ),
    h("button", PRIMARY, "Search"),
    studentsCalled(who).length > 1 && candidates(who, (picked) => search({ ...terms, who: picked })),
  );
}

/** @param {SessionSummary} summary */
function row(summary) {
  const { session, outcome, started, may_resume, may_replay } = summary;
  const resume = button("Resume", () => click(`/resume ${session}`) && go(""), {
    class: "link",
    "aria-label": `Resume session ${session}`,
  });
  return {
    key: session,
    cells: [
      may_replay ? h("a", { href: addressOf(`replay/${session}`) }, `Session ${session}`) : `Session ${session}`,
      ...(isStaff() ? [person(summary)] : []),
      whatOf(summary),
      scoreOf(summary),
      [badge(outcome ?? "unfinished"), " ", may_resume && resume],
      localTime(started),
    ],
  };
}

function sessionList() {
  const { rows, failure } = state.sessions;
  if (state.server && !credential()) return empty(h("p", {}, "Log in to see your sessions."), logInButton());
  if (!rows) return empty("Loading…");
  const titles = ["Session", ...(isStaff() ? ["Player"] : []), "What", "#Score", "Outcome", "Started"];
  if (rows.length > 0) return table(titles, rows.map(row), { id: "session-list", class: "folding" });
  if (failure || studentsCalled(state.route.query.who ?? "").length > 1) return null;
  return empty(isStaff() ? "No session matches." : "Nothing yet. Play a game, or log in to see your earlier ones.");
}

export function sessionsView() {
  const { hasMore, isLoading, failure } = state.sessions;
  return h(
    "section",
    { key: "sessions", class: "card page", "aria-label": "Sessions", "aria-busy": isLoading },
    h("h2", {}, isStaff() ? "Everyone's sessions" : "Your sessions"),
    isStaff() && searchForm(),
    sessionList(),
    failure &&
      h(
        "p",
        { class: "refused", role: "alert" },
        failure,
        " ",
        h("a", { href: addressOf("replay") }, "Show all sessions"),
      ),
    hasMore && actions(button("Show older ones", isLoading ? null : () => readSessions(true))),
  );
}

export function replayView() {
  const { viewer, summary, mayDownload, failure } = state.replay ?? {};
  if (viewer && summary) {
    const tool = mayDownload && button("Download", () => download(summary.session));
    return drawViewer(viewer, summary, personInWords(summary), tool);
  }
  const mustLogIn = failure?.code && state.server?.role === "guest" && failure.code !== "wrong_state";
  const ways = actions(
    mustLogIn && logInButton(),
    failure?.code === "" && button("Try again", () => update(() => (state.replay = null))),
    failure && h("a", { class: "button", href: addressOf("replay") }, "Back to the sessions"),
  );
  const words = mustLogIn ? "Log in to see this replay." : (failure?.message ?? "Loading…");
  return h("section", { key: "no replay", class: "card page" }, h("h2", {}, "Replay"), empty(h("p", {}, words), ways));
}
