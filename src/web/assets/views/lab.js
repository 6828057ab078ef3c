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

/** @type {(exercise: ExerciseRow, fullName: string) => import("../draw/dom.js").Markup} */
function exerciseRow({ name, points, score, attempts, attempts_used, unfinished, open, status }, fullName) {
  const hasAttempt = unfinished || attempts_used < attempts;
  const verb = unfinished ? "Resume" : "Start";
  const mayStart = (open && hasAttempt) || state.server?.role === "staff";
  const tried = `${attempts_used} of ${attempts} attempts used`;
  return h(
    "li",
    { key: name, class: classes({ closed: !open }) },
    h("div", {}, h("b", {}, name), " ", badge(open ? "open" : "closed", status), h("small", {}, tried)),
    h("span", { class: "number" }, `${score ?? "–"} / ${points}`),
    mayStart
      ? button(verb, clicks(`/start ${fullName}`), { ...PRIMARY, key: "start", "aria-label": `${verb} ${name}` })
      : h("span", { class: "muted" }, open ? "No attempts left" : "Closed"),
  );
}

export function labs() {
  const { lab } = state;
  if (!lab) return [];
  const total = h("b", { class: "total" }, `Total: ${lab.total} / ${lab.points}`);
  return [
    h(
      "section",
      { key: "lab", class: "lab" },
      h("div", { class: "heading" }, h("h2", {}, lab.title), total),
      h("ul", { class: "rows" }, lab.exercises.map((exercise) => exerciseRow(exercise, exercise.name))),
    ),
  ];
}
