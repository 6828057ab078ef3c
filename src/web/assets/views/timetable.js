// The times in force and every exception to them, and a form that changes them.

import { click } from "../core/input.js";
import { isStaff, state, update } from "../core/state.js";
import { h } from "../draw/dom.js";
import { PRIMARY, badge, select, table } from "../draw/parts.js";
import { form, input } from "./fields.js";
import { inSection, placeholder, scopeBar, warningList } from "./scope.js";

/** @import { Child } from "../draw/dom.js" */
/** @typedef {typeof state.change} Change */

/**
 * Each change's fields, and the command that makes it.
 * @type {Record<string, {needs: (keyof Change)[], line: (change: Change) => string}>}
 */
const CHANGES = {
  "Open now": { needs: ["what"], line: ({ what }) => inSection(`/open ${what}`) },
  "Close now": { needs: ["what"], line: ({ what }) => inSection(`/close ${what}`) },
  "Extend for everyone": { needs: ["what", "span"], line: ({ what, span }) => inSection(`/extend ${what} ${span}`) },
  "Back to the file's times": { needs: ["what"], line: ({ what }) => inSection(`/timetable reset ${what}`) },
  "Extend for one student": {
    needs: ["student", "what", "span"],
    line: ({ student, what, span }) => `/extend ${student} ${what} ${span}`,
  },
  "Give another attempt": { needs: ["student", "what"], line: ({ student, what }) => `/retry ${student} ${what}` },
  "Issue a new code": { needs: ["student"], line: ({ student }) => `/newcode ${student}` },
};

/** @param {LabTimes[]} labs */
function changeForm(labs) {
  const { change } = state;
  const chosen = CHANGES[change.kind];
  const targets = labs.flatMap(({ lab, windows }) => [
    [`${lab}/`, `all of ${lab}`],
    ...new Set(windows.map(({ exercise }) => `${lab}/${exercise}`)),
  ]);
  /** @type {(label: string, name: keyof Change, placeholder: string) => Child} */
  const text = (label, name, placeholder) =>
    chosen?.needs.includes(name) &&
    h(
      "label",
      {},
      h("span", {}, label),
      input(change[name], (value) => (change[name] = value), { required: true, placeholder }),
    );
  const apply = () => chosen && click(chosen.line(change)) && update(() => (change.kind = ""));
  return form(
    { class: "search", "aria-label": "Change the timetable" },
    apply,
    select(
      "Change",
      change.kind,
      [["", "choose…"], ...Object.keys(CHANGES)],
      (kind) => update(() => (change.kind = kind)),
      { required: true },
    ),
    text("Student", "student", "name, id or @handle"),
    chosen?.needs.includes("what") &&
      select("Exercise", change.what, [["", "choose…"], ...targets], (what) => update(() => (change.what = what)), {
        required: true,
      }),
    text("By", "span", "10, 2h, 2d or off"),
    h("button", PRIMARY, "Apply"),
  );
}

/** @param {LabTimes} times */
function labTimes({ lab, title, zone, timed, windows, extensions }) {
  /** @type {(label: string, time: string | null, source: string) => Child[]} */
  const when = (label, time, source) => [
    h("span", { class: "narrow" }, `${label} `),
    time ?? "no limit",
    source !== "file" && h("small", {}, source),
  ];
  const rows = windows.map(({ exercise, section, opens, opens_from, closes, closes_from, offset, open }) => ({
    key: `${exercise} ${section}`,
    cells: [
      h("b", {}, exercise),
      section ?? "everyone",
      badge(open ? "open" : "closed"),
      when("Opens", opens, opens_from),
      when("Closes", closes, closes_from),
      `UTC${offset}`,
    ],
  }));
  const given = extensions.map(({ name, player, exercise, minutes, make_up, extra_attempts, status, open }) => ({
    key: `${player} ${exercise}`,
    cells: [
      name,
      exercise,
      make_up ? "make-up" : `+${minutes} min`,
      `+${extra_attempts} attempts`,
      badge(open ? "open" : "closed", status),
    ],
  }));
  return h(
    "section",
    { key: lab },
    h(
      "div",
      { class: "heading" },
      h("h3", {}, title),
      h("small", {}, `${lab}, in ${zone}${timed ? "" : "; extra time does not apply"}`),
    ),
    table(["Exercise", "Section", "Now", "Opens", "Closes", "Offset"], rows, { class: "folding" }),
    given.length > 0 &&
      table(["Extension for", "Exercise", "Time", "Attempts", "For them"], given, { class: "folding" }),
  );
}

export function timetableView() {
  const { timetable, failures } = state;
  if (!isStaff() || !timetable) return placeholder("Timetable", "timetable");
  const { labs, sections, warnings, extra_time } = timetable;
  const stretched = extra_time.map(({ name, factor }) => `${name} (×${factor})`);
  return h(
    "section",
    { id: "timetable", key: "timetable", class: "card page", "aria-label": "Timetable" },
    h("div", { class: "heading" }, h("h2", {}, "Timetable"), h("span", { class: "refused" }, failures.timetable)),
    scopeBar([], sections, update),
    changeForm(labs),
    warningList(warnings),
    labs.map(labTimes),
    // This page may be shown to the class, and extra time is private.
    stretched.length > 0 &&
      h("details", { key: "extra" }, h("summary", {}, "Students with extra time"), stretched.join("; ")),
  );
}
