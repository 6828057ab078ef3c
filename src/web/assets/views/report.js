// What to teach again, as bars.

import { urlOf } from "../core/site.js";
import { h } from "../draw/dom.js";
import { counted, segment } from "../draw/parts.js";

/** @param {ConceptRow} concept */
function conceptBar({ key, title, tested, missed, percent_missed, session }) {
  const example =
    session !== null &&
    h("a", { href: urlOf(`replay/${session}`), "aria-label": `Show a session that missed: ${title}` }, "Show one");
  return h(
    "li",
    { key },
    h("div", { class: "caption" }, h("span", {}, title), h("b", {}, `${Math.round(percent_missed)}%`)),
    h("div", { class: "bar" }, segment("missed", percent_missed / 100)),
    h("div", { class: "caption" }, h("small", {}, `${missed} of ${tested} missed it`), h("small", {}, example)),
  );
}

/** @param {Spread} spread */
function spreadRow({ name, points, started, lowest, median, highest, bands }) {
  const tallest = Math.max(1, ...bands);
  const label = `Students by fifths of the points: ${bands.join(", ")}`;
  const columns = bands.map((count) => h("span", { style: { height: `${(100 * count) / tallest}%` } }));
  const figures = started
    ? `${started} started; median ${median} of ${points}, from ${lowest} to ${highest}`
    : "Nobody has started";
  return h(
    "li",
    { key: name, class: "caption" },
    h("div", {}, name, h("small", {}, figures)),
    h("div", { class: "bands", role: "img", "aria-label": label, title: label }, columns),
  );
}

/** @param {LabReport} report */
export function reportCard({ title, concepts, exercises, total, not_started, unreadable }) {
  return h(
    "section",
    { id: "report", class: "card page", "aria-label": "What to teach again" },
    h("div", {}, h("h2", {}, "What to teach again"), h("small", {}, `Missed on first attempts at ${title}`)),
    concepts.length > 0
      ? h("ul", {}, concepts.map(conceptBar))
      : h("p", { class: "muted" }, "Nothing has been answered yet."),
    unreadable.length > 0 &&
      h("p", { class: "refused" }, `These sessions could not be read, and are left out: ${unreadable.join(", ")}`),
    h("h3", {}, "Scores"),
    h("ul", {}, [...exercises, total].map(spreadRow)),
    not_started.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Not started: ${counted(not_started.length, "student")}`),
        not_started.map(({ name }) => name).join("; "),
      ),
  );
}
