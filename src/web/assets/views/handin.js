// Handing in a program: the rubric and the upload, and a submission's report beside its source.

import { refresh } from "../core/feeds.js";
import { read } from "../core/link.js";
import { addressOf, go } from "../core/navigation.js";
import { credential, isInClass, isStaff, labTitle, notify, state, update } from "../core/state.js";
import { h, reveal } from "../draw/dom.js";
import {
  PRIMARY,
  actions,
  badge,
  button,
  classes,
  counted,
  empty,
  heading,
  localTime,
  muted,
  personInWords,
  segment,
  table,
} from "../draw/parts.js";
import { logInButton } from "./shell.js";

/** @import { Child, Markup } from "../draw/dom.js" */
/** @import { ReadError } from "../core/link.js" */
/** @import { PickedFile } from "../core/state.js" */

/** The server's limits. It would hang up on a larger upload, and a browser could not tell why. */
const MOST_MEGABYTES = 100;
const MOST_FILES = 5000;
const FILES_LISTED = 12;

/** @param {number} number */
const rounded = (number) => Math.round(100 * number) / 100;

/** The checker puts commands and output in backticks. @param {string} text */
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));

/** @param {{lab: string, exercise: string}} which */
const handInPath = ({ lab, exercise }) => `handin/${lab}/${exercise}`;

/** @param {string} failure */
const refuse = (failure) => update(() => (state.upload.failure = failure));

/** A file that is picked again replaces the earlier one, so files can come from several folders. @param {PickedFile[]} picked */
function addFiles(picked) {
  const all = [...state.upload.files.filter(({ path }) => picked.every((it) => it.path !== path)), ...picked];
  const bytes = all.reduce((sum, { file }) => sum + file.size, 0);
  if (all.length > MOST_FILES || bytes > MOST_MEGABYTES * 2 ** 20)
    return refuse(`That is more than ${MOST_MEGABYTES} MB or ${MOST_FILES} files. Pick only your source files.`);
  update(() => Object.assign(state.upload, { files: all, failure: "" }));
}

/**
 * Adds what was dropped to `found`, with all that is in a folder, until there are too many.
 * @type {(entry: FileSystemEntry, found: PickedFile[]) => Promise<void>}
 */
async function collect(entry, found) {
  if (found.length > MOST_FILES) return;
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return void found.push({ path: entry.fullPath.slice(1), file });
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** A reader gives a folder in batches, and then an empty one. @type {() => Promise<FileSystemEntry[]>} */
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const inner of batch) await collect(inner, found);
  }
}

/** @param {DragEvent} event */
async function drop(event) {
  event.preventDefault();
  const { upload } = state;
  // The items can be read only while the event lasts.
  const items = [...(event.dataTransfer?.items ?? [])].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  /** @type {PickedFile[]} */
  const found = [];
  try {
    for (const { entry, file } of items) {
      if (entry) await collect(entry, found);
      else if (file) found.push({ path: file.name, file });
    }
    if (upload === state.upload) addFiles(found);
  } catch {
    refuse("Some of that could not be read, so none of it was added.");
  }
}

/** @param {HandIn} handIn */
async function send({ lab, exercise }) {
  const { upload } = state;
  const code = credential();
  update(() => Object.assign(upload, { isSending: true, failure: "" }));
  const form = new FormData();
  for (const { path, file } of upload.files) {
    // A browser refuses to read a file that has been saved again since it was picked.
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) {
      const failure = `${path} has changed since you picked it, so nothing was handed in. Pick it again.`;
      return update(() => Object.assign(upload, { isSending: false, failure }));
    }
    form.append("file", new Blob([bytes]), path);
  }
  /** @type {{submission: SubmissionSummary, is_repeat: boolean} | ReadError} */
  const answer = await read(`api/submissions/${lab}/${exercise}`, code, { form }).catch((error) => error);
  update(() => (upload.isSending = false));
  refresh("handIn", "lab");
  if (answer instanceof Error) {
    const unsure =
      "The server did not answer, so your files may not have arrived. Send them again: the same files never spend a second attempt.";
    upload.failure = answer.code ? answer.message : unsure;
    // Someone who has gone to another view must still hear of it.
    if (upload !== state.upload && code === credential()) notify("upload", `${exercise}: ${upload.failure}`);
  } else if (upload === state.upload) {
    const { submission } = answer.submission;
    go(`submission/${submission}`);
    const holds = () => state.route.submission === submission;
    if (answer.is_repeat)
      notify("upload", "You have handed in the same files before, so this spent no attempt.", { holds });
  }
}

/** Picking sends nothing, since a submission spends an attempt. @param {HandIn} handIn */
function uploadForm(handIn) {
  const { files, isSending, failure } = state.upload;
  const pick = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    addFiles([...(target.files ?? [])].map((file) => ({ path: file.name, file })));
    // Otherwise picking the same file again would be no change.
    target.value = "";
  };
  const items = files.slice(0, FILES_LISTED).map(({ path }) => {
    const remove = () => update(() => (state.upload.files = files.filter((it) => it.path !== path)));
    return h(
      "li",
      { key: path },
      h("code", {}, path),
      button("Remove", isSending ? null : remove, { class: "link", "aria-label": `Remove ${path}` }),
    );
  });
  const label = isSending ? "Sending…" : `Hand in ${files.length > 0 ? counted(files.length, "file") : ""}`.trim();
  return [
    h(
      "label",
      { class: "drop" },
      h("b", {}, "Choose your files, or drop them here"),
      h("small", {}, "Source files, a folder or a zip"),
      h("input", { type: "file", multiple: true, class: "unseen", onchange: pick }),
    ),
    files.length > 0 &&
      h(
        "ul",
        { id: "picked" },
        items,
        files.length > items.length && h("li", {}, muted(`and ${files.length - items.length} more`)),
      ),
    actions(
      button(label, files.length > 0 && !isSending ? () => send(handIn) : null, { ...PRIMARY, key: "send" }),
      files.length > 1 && button("Remove all", isSending ? null : () => update(() => (state.upload.files = []))),
    ),
    h(
      "p",
      { id: "outcome", key: "outcome", role: "status", class: "refused", drawn: reveal(failure || false) },
      failure,
    ),
  ];
}

/** How a submission stands, in a few words. @param {SubmissionSummary} summary */
function resultOf({ status, place, score, points }) {
  switch (status) {
    case "waiting":
      return place === 0 ? "Being checked" : place ? `Number ${place} in the queue` : "Waiting";
    case "needs_a_person":
      return "No mark yet: staff must look at it";
    case "did_not_build":
      return "Does not compile";
    case "our_fault":
      return "Could not be checked, which is our fault";
    default:
      return score === null ? "Marked" : `${score} of ${points} points`;
  }
}

/** @param {HandIn} handIn */
function submissionList({ submissions }) {
  const rows = submissions.map((summary) => {
    const { submission, arrived, is_best, spends_attempt } = summary;
    const isShown = submission === state.route.submission;
    return {
      key: submission,
      cells: [
        h(
          "a",
          { href: addressOf(`submission/${submission}`), "aria-current": isShown && "page" },
          `Submission ${submission}`,
        ),
        [
          resultOf(summary),
          " ",
          is_best && badge("done", "counts"),
          " ",
          !spends_attempt && h("small", {}, "no attempt spent"),
        ],
        localTime(arrived),
      ],
    };
  });
  return rows.length > 0 && table(["Submission", "Result", "Arrived"], rows, { id: "submissions", class: "folding" });
}

/** @param {HandIn} handIn */
function rubricCard({ rubric: { parts, left_out, never_checked }, points }) {
  const worth = (/** @type {number} */ outOf) => counted(rounded((outOf * points) / 100), "point");
  const items = parts.map(({ name, out_of, checks }) => {
    const rules = checks.map((check) => h("li", {}, withCode(check.rule), " ", h("small", {}, worth(check.out_of))));
    return h(
      "details",
      { key: name },
      h("summary", {}, h("b", {}, name), " ", muted(worth(out_of))),
      h("ul", {}, rules),
    );
  });
  return h(
    "section",
    { id: "rubric", class: "card page" },
    h("h2", {}, "How it is marked"),
    items,
    left_out.length > 0 && h("p", {}, muted(`These parts do not count: ${left_out.join(", ")}.`)),
    never_checked.length > 0 &&
      h("details", { key: "never" }, h("summary", {}, "What is never checked"), sentences(never_checked)),
  );
}

/** @param {string[]} all */
const sentences = (all) =>
  h(
    "ul",
    {},
    all.map((words) => h("li", {}, withCode(words))),
  );

/** In place of a view that has not come. @type {(title: string, feed: string) => Markup} */
function absent(title, feed) {
  const failure = state.failures[feed];
  const mustLogIn = state.server && !isInClass();
  const words = mustLogIn ? "Log in with your class code to see this." : (failure?.message ?? "Loading…");
  const ways = actions(
    mustLogIn && !state.login && logInButton(),
    (mustLogIn || failure) && h("a", { class: "button", href: addressOf("") }, "Go to the lobby"),
  );
  return h("section", { key: "absent", class: "card page" }, h("h2", {}, title), empty(h("p", {}, words), ways));
}

export function handInView() {
  const { handIn, route } = state;
  if (!handIn) return absent("Hand in a program", "handIn");
  const { lab, exercise, points, score, attempts, attempts_used, open, status, submissions } = handIn;
  const theirs = isStaff() && route.query.of && (submissions[0] ?? { player: route.query.of });
  const mayHandIn = !theirs && open && (attempts_used < attempts || isStaff());
  const why = open ? "You have used all your attempts." : `You cannot hand in now: it is ${status}.`;
  // Left to itself, a browser would leave the page to show a file that is dropped beside the mark.
  const ondragover = (/** @type {DragEvent} */ event) => event.preventDefault();
  return h(
    "div",
    { key: "handin", class: "pair", ondragover, ondrop: mayHandIn && !state.upload.isSending ? drop : ondragover },
    h(
      "section",
      { id: "handin", class: "card page" },
      heading(
        theirs ? `${exercise}, by ${personInWords(theirs)}` : `Hand in ${exercise}`,
        badge(open ? "open" : "closed"),
        h("b", { class: "total" }, `${score ?? "–"} / ${points}`),
      ),
      h("p", {}, muted([labTitle(lab), status !== "open" && status].filter(Boolean).join(" · "))),
      h(
        "p",
        {},
        `${attempts_used} of ${attempts} attempts used. The best one counts, and a program that does not compile spends none.`,
      ),
      ...(mayHandIn ? uploadForm(handIn) : [!theirs && h("p", { class: "refused" }, why)]),
      submissionList(handIn),
    ),
    rubricCard(handIn),
  );
}

/** A program's text, which may be wider than the page. @type {(label: string, text: string | null | undefined) => Child} */
const block = (label, text) =>
  !!text && h("div", { class: "block" }, h("small", {}, label), h("pre", { tabindex: 0 }, text));

/** @param {CheckResult & Partial<Failure>} check */
function failureItem({ name, rule, problem, input = "", expected, got, drawing, cause }) {
  // A blank line is an answer too.
  const typed = input && input.replace(/\n$/, "").replace(/^$/gm, "(Enter)");
  return h(
    "article",
    { key: name, class: "failure" },
    h("h3", {}, badge("wrong", "failed"), " ", name),
    h("p", {}, muted(...withCode(rule))),
    h("p", {}, withCode(problem ?? "")),
    h(
      "div",
      { class: "blocks" },
      block("Input", typed),
      block("What should follow", expected),
      block("What your program printed", got || "(nothing)"),
    ),
    block("What happens", drawing),
    cause && h("p", { class: "cause" }, h("b", {}, "Likely cause: "), withCode(cause)),
  );
}

/** A report counts out of 100, and is shown in the exercise's points. @type {(report: CheckReport, points: number) => Child[]} */
function reportParts({ mark, parts, checks, error, notes, learnt, passed, failed, skipped }, points) {
  const scaled = (/** @type {number} */ mark) => rounded((mark * points) / 100);
  const bars = parts.map(({ name, mark, out_of }) =>
    h(
      "li",
      { key: name },
      h(
        "div",
        { class: "caption" },
        h("span", {}, name),
        h("b", {}, `${mark === null ? "?" : scaled(mark)} / ${scaled(out_of)}`),
      ),
      h(
        "div",
        { class: classes({ bar: true, lacking: mark !== null && mark < out_of }) },
        segment("full", out_of ? (mark ?? 0) / out_of : 0),
      ),
    ),
  );
  const all = checks.map(({ name, status, reason }) =>
    h(
      "li",
      {},
      badge({ passed: "right", failed: "wrong", skipped: "" }[status], status),
      ` ${name} `,
      reason && h("small", {}, reason),
    ),
  );
  const untried = checks
    .filter((it) => it.status === "skipped" && it.out_of > 0)
    .map((it) => `${it.name}: ${it.reason}`);
  const hasRun = passed + failed > 0;
  return [
    block("What went wrong", error),
    hasRun && h("ul", { id: "parts" }, bars),
    ...checks.filter(({ status }) => status === "failed").map(failureItem),
    hasRun &&
      untried.length > 0 &&
      h("div", {}, h("h3", {}, mark === null ? "Not tried" : "Not tried, so not earned"), sentences(untried)),
    notes.length > 0 && h("div", {}, h("h3", {}, "Worth knowing"), sentences(notes)),
    hasRun &&
      h(
        "details",
        { key: "all" },
        h("summary", {}, `${passed} passed, ${failed} failed, ${skipped} skipped`),
        h("ul", { class: "checks" }, all),
      ),
    learnt.length > 0 &&
      h("details", { key: "learnt" }, h("summary", {}, "How the program behaves"), sentences(learnt)),
  ];
}

/** The source is long, and never changes. @type {WeakMap<SourceFile[], Markup>} */
const drawnSources = new WeakMap();

/** @param {SourceFile[]} files */
function sourceCard(files) {
  const draw = (/** @type {SourceFile} */ { path, text }) => {
    const lines = text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
    const numbers = lines.split("\n").map((_, index) => index + 1);
    const code = h(
      "div",
      { class: "code", tabindex: 0 },
      h("pre", { "aria-hidden": true }, numbers.join("\n")),
      h("pre", {}, lines),
    );
    return h("details", { key: path, open: true }, h("summary", {}, h("code", {}, path)), code);
  };
  const card =
    drawnSources.get(files) ??
    h("section", { id: "source", class: "card page" }, h("h2", {}, "Source"), files.map(draw));
  drawnSources.set(files, card);
  return card;
}

export function submissionView() {
  const { submission: detail, handIn } = state;
  if (!detail) return absent("Submission", "submission");
  const { summary, report, files } = detail;
  const isMine = summary.player === state.server?.player;
  const back = addressOf(handInPath(summary), { of: isMine ? "" : `@${summary.player}` });
  const details = [
    !isMine && `by ${personInWords(summary)}`,
    localTime(summary.arrived),
    !summary.spends_attempt && "no attempt spent",
  ];
  return h(
    "div",
    { key: `submission ${summary.submission}`, class: "pair" },
    h(
      "section",
      { id: "submission", class: "card page" },
      heading(`${summary.exercise}, submission ${summary.submission}`, muted(details.filter(Boolean).join(" · "))),
      h(
        "div",
        { class: "result" },
        h("p", { id: "result", role: "status" }, resultOf(summary)),
        h(
          "a",
          { class: "button", href: back },
          !isMine ? "All of theirs" : handIn?.open === false ? "All of yours" : "Hand in again",
        ),
      ),
      summary.status === "waiting" &&
        h("p", {}, muted("The files are stored. You can leave this page, and the result will be here.")),
      state.failures.submission && h("p", { class: "refused" }, state.failures.submission.message),
      ...(report ? reportParts(report, summary.points ?? 100) : []),
      handIn && handIn.submissions.length > 1 && submissionList(handIn),
    ),
    sourceCard(files),
  );
}
