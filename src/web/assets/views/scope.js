// What the board and the timetable share: the choice of a lab and a section, and warnings.

import { addressOf, go } from "../core/navigation.js";
import { urlOf } from "../core/site.js";
import { isStaff, showDialog, state } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, button, empty, select } from "../draw/parts.js";
import { projectorLink, startLoggingIn } from "./shell.js";

/** @import { Child, Markup } from "../draw/dom.js" */
/** What the server has answered. @typedef {{section: string | null, sections: string[]}} Scope */

/** In an address. Without it, the server gives a TA their own section. */
const EVERY_SECTION = "*";

/**
 * The section that a button acts on, or null for every section. It follows the menu at once, and the
 * server's answer where the address names none, or spells it otherwise.
 * @param {Scope} scope
 */
function chosenSection({ section, sections }) {
  const asked = state.route.query.section;
  return asked === EVERY_SECTION ? null : (sections.find((name) => name === asked) ?? section);
}

/** Whom a button acts on, in words. @param {Scope} scope */
export function audience(scope) {
  const section = chosenSection(scope);
  return section ? `section ${section}` : scope.sections.length > 1 ? "every section" : "the class";
}

/**
 * Gives `send` a command that is held to the chosen section. If it would reach several, it asks first.
 * @type {(scope: Scope, label: string, command: string, send: (line: string) => void) => void}
 */
export function inSection(scope, label, command, send) {
  const { sections } = scope;
  const section = chosenSection(scope);
  if (section) return send(`${command} section ${section}`);
  if (sections.length < 2) return send(command);
  showDialog({
    title: `${label}?`,
    body: `This reaches all ${sections.length} sections, whichever day they meet: ${sections.join(", ")}.`,
    confirm: { label: `Yes, all ${sections.length} sections`, act: () => send(`${command} every section`) },
  });
}

/** `anyLab` is what it means to choose no lab. @type {(scope: Scope & {labs: string[]}, anyLab: string, ...more: Child[]) => Markup} */
export function scopeBar(scope, anyLab, ...more) {
  const { labs, sections } = scope;
  const { view, query } = state.route;
  const [label, other] = view === "board" ? ["Timetable", "timetable"] : ["Class board", "board"];
  const everySection = [EVERY_SECTION, "every section"];
  return h(
    "div",
    { class: "toolbar" },
    labs.length > 1 && select("Lab", query.lab ?? "", [["", anyLab], ...labs], (lab) => go(view, { lab })),
    sections.length > 0 &&
      select("Section", chosenSection(scope) ?? EVERY_SECTION, [everySection, ...sections], (section) =>
        go(view, { section }),
      ),
    h("a", { class: "button", href: addressOf(other) }, label),
    projectorLink({ class: "button narrow" }),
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

/** In place of a staff view that has nothing to show. @type {(title: string, feed: string, why?: string) => Markup} */
export function placeholder(title, feed, why = state.failures[feed]?.message) {
  const { server, login, route } = state;
  const isBadLink = why && (route.query.lab || route.query.section);
  const content =
    server && !isStaff()
      ? [
          h("p", {}, `The ${feed} is for staff. Log in with a staff code.`),
          !login && button("Enter your code", startLoggingIn, PRIMARY),
        ]
      : [h("p", {}, why ?? "Loading…"), isBadLink && h("a", { class: "button", href: urlOf(feed) }, "Choose again")];
  return h("section", { key: "placeholder", class: "card page" }, h("h2", {}, title), empty(...content));
}
