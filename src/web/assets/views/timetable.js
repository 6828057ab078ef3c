// The times in force and every exception to them, and a form that changes them.

import { refresh } from "../core/feeds.js";
import { click } from "../core/input.js";
import { find, refusalInWords, withoutCommands, wordsOf } from "../core/link.js";
import { studentsCalled } from "../core/replays.js";
import { isStaff, state, update } from "../core/state.js";
import { h, reveal } from "../draw/dom.js";
import {
  PRIMARY,
  badge,
  counted,
  form,
  heading,
  labelled,
  muted,
  person,
  personInWords,
  select,
  table,
} from "../draw/parts.js";
import { audience, inSection, placeholder, scopeBar, warningList } from "./board.js";
import { input } from "./shell.js";

/** @import { Child } from "../draw/dom.js" */

const CANDIDATES_SHOWN = 8;
/** Any other word in a span's place could be read as a name or a section. */
const SPAN = /^(\d+ ?[a-z]*|off)$/i;

/**
 * Each change's command, the verb on its button, and its fields in the command's order. One without a
 * student is for the chosen section.
 * @type {Record<string, {command: string, verb: string, needs: ("student" | "what" | "span")[]}>}
 */
const CHANGES = {
  "Open now": { command: "/open", verb: "Open", needs: ["what"] },
  "Close now": { command: "/close", verb: "Close", needs: ["what"] },
  "Extend the closing time": { command: "/extend", verb: "Extend", needs: ["what", "span"] },
  "Back to the file's times": { command: "/timetable reset", verb: "Reset", needs: ["what"] },
  "Extend for one student": { command: "/extend", verb: "Extend", needs: ["student", "what", "span"] },
  "Give another attempt": { command: "/retry", verb: "Add an attempt", needs: ["student", "what"] },
  "Issue a new code": { command: "/newcode", verb: "Issue a new code", needs: ["student"] },
};

/** @type {(text: string, ok?: boolean) => void} */
const tell = (text, ok = false) => update(() => (state.change.reply = { ok, text }));

/** @param {Reply} reply */
function showReply(reply) {
  const { change } = state;
  refresh("timetable");
  if (reply.code === "needs_end") {
    change.needsEnd = true;
    return tell("That time has passed, so it would never close again. Say how long to open it for.");
  }
  if (!reply.ok) return tell(refusalInWords(wordsOf(reply)));
  // A second click must not extend twice.
  Object.assign(change, { kind: "", span: "", needsEnd: false });
  tell(find(reply.events, "code_issued") ? "The old code no longer works." : withoutCommands(wordsOf(reply)), true);
}

/** Offers the students whom the field could mean, as buttons. @type {(text: string, pick: (text: string) => void) => Child} */
export function candidates(text, pick) {
  const students = studentsCalled(text);
  const buttons = students.slice(0, CANDIDATES_SHOWN).map((student) => {
    const details = [student.id, ...student.sections].filter(Boolean);
    const onclick = () => pick(personInWords(student));
    return h("button", { key: student.player, type: "button", onclick }, person(student, ...details));
  });
  const others = students.length - buttons.length;
  return (
    buttons.length > 0 &&
    h("div", { class: "candidates" }, muted("Which student?"), buttons, others > 0 && muted(`and ${others} more`))
  );
}

/** @type {(timetable: FullTimetable, labs: LabTimes[]) => Child} */
function changeForm(timetable, labs) {
  const { change } = state;
  const { command = "", verb = "", needs: usual = [] } = CHANGES[change.kind] ?? {};
  const needs = change.needsEnd ? [...usual, /** @type {const} */ ("span")] : usual;
  const isForOne = needs.includes("student");
  // The field's text is never sent, so no word in it can make a command reach anyone else.
  const matches = studentsCalled(change.student, true);
  const student = matches.length === 1 ? matches[0] : undefined;
  const whom = isForOne ? student && personInWords(student) : audience(timetable);
  const label = verb ? `${verb}${whom ? ` for ${whom}` : ""}` : "Apply";
  const targets = labs.flatMap(({ lab, windows }) => [
    ...(command === "/retry" ? [] : [[`${lab}/`, `all of ${lab}`]]),
    ...new Set(windows.map(({ exercise }) => `${lab}/${exercise}`)),
  ]);

  const apply = () => {
    const words = { student: `@${student?.player}`, what: change.what, span: change.span.trim() };
    const line = [command, ...needs.map((name) => words[name])].join(" ");
    if (isForOne && !student)
      tell(
        studentsCalled(change.student).length > 0
          ? "Pick the student whom you mean."
          : "Fill in Student with the name, id or handle of someone on the class list.",
      );
    else if (needs.includes("span") && !SPAN.test(words.span)) tell("Give the time as minutes, or like 2h or 2d.");
    else if (isForOne) click(line, showReply);
    else inSection(timetable, label, line, (whole) => click(whole, showReply));
  };
  /** @type {(name: "kind" | "what") => (value: string) => void} */
  const choose = (name) => (value) => {
    Object.assign(change, { [name]: value, needsEnd: false });
    tell("");
  };
  /** @type {(label: string, name: "student" | "span", placeholder: string) => Child} */
  const text = (label, name, placeholder) =>
    needs.includes(name) &&
    labelled(
      label,
      input(change[name], (value) => (change[name] = value), { required: true, placeholder }),
    );
  const { reply } = change;
  return form(
    { class: "search", "aria-label": "Change the timetable" },
    apply,
    select("Change", change.kind, [["", "choose…"], ...Object.keys(CHANGES)], choose("kind"), { required: true }),
    text("Student", "student", "name, id or handle"),
    isForOne && !student && candidates(change.student, (picked) => update(() => (change.student = picked))),
    needs.includes("what") &&
      select("Exercise", change.what, [["", "choose…"], ...targets], choose("what"), { required: true }),
    change.needsEnd ? text("For how long", "span", "50 or 2h") : text("By", "span", "10, 2h, 2d or off"),
    h("button", { ...PRIMARY, key: "apply" }, label),
    h(
      "p",
      {
        id: "outcome",
        key: "outcome",
        role: "status",
        class: reply.ok ? "" : "refused",
        drawn: reveal(!!reply.text && reply),
      },
      reply.text,
    ),
  );
}

/** @param {LabTimes} times */
function labTimes({ lab, title, zone, timed, windows, extensions }) {
  /** @type {(label: string, time: string | null, source: string) => Child[]} */
  const when = (label, time, source) => [
    h("span", { class: "folded" }, `${label} `),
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
      person({ name, player }),
      exercise,
      make_up ? "make-up" : `+${minutes} min`,
      `+${counted(extra_attempts, "attempt")}`,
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
  const { timetable, failures, route } = state;
  if (!isStaff() || !timetable) return placeholder("Timetable", "timetable");
  const { warnings, extra_time } = timetable;
  const labs = timetable.labs.filter(({ lab }) => !route.query.lab || lab === route.query.lab.toLowerCase());
  if (route.query.lab && labs.length === 0)
    return placeholder("Timetable", "timetable", `There is no lab “${route.query.lab}”.`);
  const stretched = extra_time.map((row) => `${personInWords(row)} ×${row.factor}`);
  return h(
    "section",
    { id: "timetable", key: "timetable", class: "card page", "aria-label": "Timetable" },
    heading("Timetable", h("span", { class: "refused" }, failures.timetable?.message)),
    scopeBar({ ...timetable, labs: timetable.labs.map(({ lab }) => lab) }, "every lab"),
    changeForm(timetable, labs),
    warningList(warnings),
    labs.map(labTimes),
    // This page may be shown to the class, and extra time is private.
    stretched.length > 0 &&
      h("details", { key: "extra" }, h("summary", {}, "Students with extra time"), stretched.join("; ")),
  );
}
