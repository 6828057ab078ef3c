// What the board and the timetable share: the choice of a lab and a section, and warnings.

import { urlOf } from "../core/site.js";
import { isStaff, state } from "../core/state.js";
import { h } from "../draw/dom.js";
import { empty, select } from "../draw/parts.js";

/** @import { Child, Markup } from "../draw/dom.js" */

/** Holds a command to the chosen section. @param {string} line */
export const inSection = (line) => (state.scope.section ? `${line} section ${state.scope.section}` : line);

/** @type {(labs: string[], sections: string[], change: () => void, ...more: Child[]) => Markup} */
export function scopeBar(labs, sections, change, ...more) {
  const { scope, route } = state;
  /** @type {(name: "lab" | "section") => (value: string) => void} */
  const set = (name) => (value) => {
    scope[name] = value;
    change();
  };
  const [label, path] = route.view === "board" ? ["Timetable", "timetable"] : ["Class board", "board"];
  return h(
    "div",
    { class: "toolbar" },
    labs.length > 1 && select("Lab", scope.lab, [["", "current"], ...labs], set("lab")),
    sections.length > 0 && select("Section", scope.section, [["", "all"], ...sections], set("section")),
    h("a", { class: "button", href: urlOf(path) }, label),
    more,
  );
}

/** @param {string[]} warnings */
export const warningList = (warnings) =>
  warnings.length > 0 &&
  h(
    "ul",
    { class: "warnings" },
    warnings.map((words) => h("li", {}, words)),
  );

/** In place of a staff view that has nothing to show. @type {(title: string, feed: string) => Markup} */
export function placeholder(title, feed) {
  const failure = state.failures[feed];
  const forStaff = failure === undefined ? "Loading…" : failure || "No lab is being served.";
  const words = state.server && !isStaff() ? `The ${feed} is for staff. Log in with a staff code.` : forStaff;
  return h("section", { key: "placeholder", class: "card page" }, h("h2", {}, title), empty(words));
}
