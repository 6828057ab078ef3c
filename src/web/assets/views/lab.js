// A student's side of a lab: the exercises, the time left, and the hand.

import { click, clicks } from "../core/input.js";
import { state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, badge, button, classes, clock } from "../draw/parts.js";
import { field, form } from "./fields.js";

/** @param {number | null} deadline */
export function timeLeft(deadline) {
  if (deadline === null) return null;
  const seconds = (deadline - state.now) / 1000;
  const kind = classes({ clock: true, soon: seconds <= 300, urgent: seconds <= 60 });
  return h("span", { class: kind, role: "timer" }, `${clock(seconds)} left`);
}

export function hand() {
  if (state.server?.role !== "student") return null;
  const question = state.server.hand;
  const raise = () => click(`/hand ${state.fields.question}`.trim()) && update(() => (state.fields.question = ""));
  const isUp = question !== null;
  return form(
    { key: "hand", class: classes({ "hand-form": true, up: isUp }) },
    isUp ? clicks("/hand down") : raise,
    isUp
      ? h("p", {}, h("b", {}, "Your hand is up. "), question)
      : field("question", "Your question, if you like", { maxlength: 200, spellcheck: "true" }),
    h("button", {}, isUp ? "Lower hand" : "Raise hand"),
  );
}

/** @param {ExerciseRow} exercise */
function exerciseRow({ name, start, points, score, attempts, attempts_used, unfinished, session, open, status }) {
  // Had the attempt ended in another tab, `/start` would use up the next one.
  const line = session ? `/resume ${session}` : `/start ${start}`;
  const hasAttempt = unfinished || attempts_used < attempts;
  const verb = unfinished ? "Resume" : "Start";
  const mayStart = (open && hasAttempt) || state.server?.role === "staff";
  const tried = `${attempts_used} of ${attempts} attempts used`;
  return h(
    "li",
    { key: name, class: classes({ closed: !open }) },
    h(
      "div",
      {},
      h("b", {}, name),
      " ",
      badge(open ? "open" : "closed"),
      h("small", {}, tried),
      status !== "open" && h("small", {}, status),
    ),
    h("span", { class: "number" }, `${score ?? "–"} / ${points}`),
    mayStart
      ? button(verb, clicks(line), { ...PRIMARY, key: "start", "aria-label": `${verb} ${name}` })
      : h("span", { class: "muted" }, open ? "No attempts left" : "Closed"),
  );
}

/** The labs that are open are shown whole. The others fold up, with their totals in sight. */
export function labs() {
  return (state.lab?.labs ?? []).map(({ lab, title, total, points, exercises, open, status }, index) => {
    const score = h("b", { class: "total" }, `Total: ${total} / ${points}`);
    const rows = h("ul", { class: "rows" }, exercises.map(exerciseRow));
    const props = { key: lab, class: "lab", "aria-label": title };
    if (open || index === 0)
      return h("section", props, h("div", { class: "heading" }, h("h2", {}, title), score), rows);
    return h("details", props, h("summary", {}, title, " ", h("small", {}, status), score), rows);
  });
}
