// The list of sessions to replay: one's own or, for staff, everyone's.

import { find } from "./connection.js";
import { badge, button, byId, html, redraw, table } from "./dom.js";

/** @type {(connection: import("./connection.js").Connection, earlier?: SessionRow[]) => Promise<void>} */
export async function showSessions(connection, earlier = []) {
  const isStaff = connection.state?.role === "staff";
  const reply = await connection.send(`/sessions ${isStaff ? "all" : ""} ${earlier.at(-1)?.session ?? ""}`, true);
  const page = find(reply, "sessions");
  const sessions = [...earlier, ...(page?.sessions ?? [])];
  byId("sessions-title").textContent = isStaff ? "Everyone's sessions" : "Your sessions";
  if (sessions.length === 0) {
    const words = page ? "Nothing yet. Play a game, or log in to see your earlier ones." : "Log in to see your sessions.";
    return redraw(byId("session-list"), [html("p", { class: "empty" }, words)]);
  }

  const rows = sessions.map((it) => {
    const label = `Session ${it.session}`;
    const resume = html("a", { href: "/", "data-command": `/resume ${it.session}` }, `Resume ${it.session}`);
    return [
      it.outcome || isStaff ? html("a", { href: `/replay/${it.session}` }, label) : resume,
      ...(isStaff ? [it.name || it.player] : []),
      it.exercise ? `exercise ${it.exercise}` : it.race ? `race ${it.race}` : it.game,
      badge(it.outcome ?? "unfinished"),
      new Date(it.started).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" }),
    ];
  });
  const titles = ["Session", ...(isStaff ? ["Player"] : []), "Game", "Outcome", "Started"];
  const more = page?.more ? [button("Show older ones", () => showSessions(connection, sessions))] : [];
  redraw(byId("session-list"), [table(titles, rows), html("div", { class: "actions" }, ...more)]);
}
