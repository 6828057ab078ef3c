// Draws a replay: the drawing with its controls and explanation, and the transcript beside it.

import { h } from "./dom.js";
import { REPEATS, actions, badge, button, classes, empty, heading, isInColumns, localTime, muted } from "./parts.js";
import { answerInWords, changeBetween, drawList, drawQuestion, drawView, stage } from "./picture.js";

/** @import { Child, Markup } from "./dom.js" */
/** @import { Frame, Viewer } from "./viewer.js" */

/** An exported file knows the kind of an exercise, even where it lacks its name. @typedef {SessionSummary & {task?: ExerciseParameters | null}} Summary */

/** What was played, like `lab-1/walk, attempt 2`. @param {Summary} summary */
export function whatOf({ game, lab, exercise, attempt, race, task }) {
  if (exercise) return attempt ? `${lab}/${exercise}, attempt ${attempt}` : `${lab}/${exercise}`;
  if (task) return "undo" in task ? "undo quiz" : `${game} ${Object.keys(task)[0]}`;
  return race ? `race ${race}` : game;
}

/** A lab that is no longer served has no points, but a share is stored. @param {Summary} summary */
export function scoreOf({ score, points, share }) {
  if (score !== null) return `${score} / ${points}`;
  return share === null ? "" : `${Math.round(100 * share)}%`;
}

/** @param {Summary} summary */
export const titleOf = (summary) => `Session ${summary.session}: ${whatOf(summary)}`;

/** @param {AnsweredQuestion} answered */
function bothAnswers({ number, given, right }) {
  const isRight = answerInWords(given) === answerInWords(right);
  return [
    `Question ${number}. `,
    badge(isRight ? "right" : "wrong", `Answer given: ${answerInWords(given)}`),
    " ",
    badge("right", `Right answer: ${answerInWords(right)}`),
  ];
}

/** @param {Frame} frame */
function explained({ input, verdict, explanation, answered }) {
  if (answered) return bothAnswers(answered);
  const label = verdict?.replace("_", " ") ?? "";
  // An explanation opens with its verdict, which the badge has.
  const reason = explanation?.startsWith(label)
    ? explanation.slice(label.length).replace(/^[.:]/, "")
    : ` ${explanation ?? ""}`;
  return [input !== null && h("code", { class: "typed" }, input), " ", verdict && badge(verdict, label), reason];
}

/**
 * @param {Frame} frame
 * @param {{step?: number, listChange?: import("./picture.js").ListChange | null}} place
 * @param {{head: Child, controls?: Child[], notes?: Child[]}} parts
 */
export function drawFrame(frame, { step = Infinity, listChange }, { head, controls, notes = [] }) {
  const index = Math.min(step, frame.steps.length - 1);
  const part = frame.steps[index];
  const { view, history } = part ?? frame;
  const { answered, hidden, events } = frame;
  const picture = answered
    ? drawQuestion(answered.question, answered.given, answered.right)
    : drawView(view, { hidden, events, showsDoubts: true });
  const change = part ? changeBetween(frame.steps[index - 1]?.history, history) : listChange;
  const explanation = h(
    "p",
    { id: "explanation", "aria-live": "polite" },
    part ? part.output.trim() : explained(frame),
  );
  const question = picture?.question && h("div", { class: "question" }, picture.question);
  const list = history && drawList(history, change);
  return stage(picture, { head, controls, list, notes: [question, explanation, ...notes] });
}

/** @type {(viewer: Viewer, label: string, range: {min: number, max: number}, value: number, seek: (to: number) => void) => Markup} */
function slider(viewer, label, range, value, seek) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    seek(target.valueAsNumber);
    viewer.pause();
  };
  const input = h("input", { type: "range", "aria-label": label, ...range, value: String(value), oninput });
  return h("div", { key: label, class: "slider" }, input, muted(`${label} ${value} of ${range.max}`));
}

/** @param {Viewer} viewer */
function transport(viewer) {
  /** @param {1 | -1} way */
  const advance = (way) => () => {
    viewer.advance(way);
    viewer.pause();
  };
  /** @type {(label: string, key: string) => import("./dom.js").Props} */
  const stepping = (label, key) => ({ "aria-label": label, "aria-keyshortcuts": key, ...REPEATS });
  return actions(
    button("Back", viewer.isAtStart ? null : advance(-1), stepping("Step back", "ArrowLeft")),
    viewer.isPlaying
      ? button("Pause", () => viewer.pause(), { key: "play", class: "primary" })
      : button("Play", () => viewer.play(), { key: "play", class: "primary" }),
    button("Next", viewer.isAtEnd ? null : advance(1), stepping("Next step", "ArrowRight")),
  );
}

/**
 * A session can have 100,000 lines, so only the batch with the current one is drawn afresh.
 * @type {WeakMap<TranscriptLine[], Markup>}
 */
const plainBatches = new WeakMap();
/**
 * The line that was last scrolled to, so that a reader can scroll away from it.
 * @type {WeakRef<Element> | undefined}
 */
let scrolledTo;

/** Where the prompt at the end of some output starts. @param {string} output */
const promptStart = (output) => output.lastIndexOf("\n") + 1;

/** @type {(viewer: Viewer, batch: TranscriptLine[], previous?: TranscriptLine) => Markup} */
function drawBatch(viewer, batch, previous) {
  const isCurrent = batch.some(({ line }) => line === viewer.line);
  const known = isCurrent ? undefined : plainBatches.get(batch);
  if (known) return known;
  const lines = batch.map(({ line, input, output }, index) => {
    // A prompt belongs with the line that was typed at it.
    const before = (batch[index - 1] ?? previous)?.output ?? "";
    const onclick = () => {
      if (getSelection()?.isCollapsed === false) return;
      viewer.pause();
      viewer.seek(line);
    };
    return h(
      "div",
      { class: classes({ frame: true, current: line === viewer.line, columns: isInColumns(output) }), onclick },
      input !== null && before.slice(promptStart(before)),
      input !== null && h("span", { class: "typed" }, `${input}\n`),
      line === viewer.lastLine ? output : output.slice(0, promptStart(output)),
    );
  });
  const markup = h("div", {}, lines);
  if (!isCurrent) plainBatches.set(batch, markup);
  return markup;
}

/** @param {HTMLElement} box */
function scrollToCurrent(box) {
  const current = box.querySelector(".current");
  if (!(current instanceof HTMLElement) || current === scrolledTo?.deref()) return;
  scrolledTo = new WeakRef(current);
  box.scrollTop = current.offsetTop - box.clientHeight / 3;
}

/** @param {Viewer} viewer */
function drawTranscript(viewer) {
  const batches = viewer.batches.map((batch, index) => drawBatch(viewer, batch, viewer.batches[index - 1]?.at(-1)));
  const props = { id: "transcript", class: "text", role: "group", "aria-label": "Transcript", tabindex: 0 };
  return h(
    "div",
    { ...props, drawn: scrollToCurrent },
    batches,
    !viewer.hasWholeTranscript && h("p", { class: "muted" }, "Loading…"),
  );
}

/** The text stays selected, which shows what was copied. @param {Viewer} viewer */
function copyButton(viewer) {
  const copy = () => {
    getSelection()?.selectAllChildren(document.getElementById("transcript") ?? document.body);
    // `navigator.clipboard` is missing over plain HTTP, which is how most labs are served.
    document.execCommand("copy");
  };
  return button("Copy transcript", viewer.hasWholeTranscript ? copy : null);
}

/** `by` is the player, as this reader may know them. @type {(viewer: Viewer, summary: Summary, by: string, ...tools: Child[]) => Markup} */
export function drawViewer(viewer, summary, by, ...tools) {
  const { frame, line, lastLine, step, steps, failure } = viewer;
  const details = [`by ${by}`, scoreOf(summary), localTime(summary.started)].filter(Boolean).join(" · ");
  const head = heading(titleOf(summary), badge(summary.outcome ?? "unfinished"), muted(details));
  const controls = [
    transport(viewer),
    lastLine > 0 && slider(viewer, "Line", { min: 0, max: lastLine }, line, (to) => viewer.seek(to)),
  ];
  const stepRange = { min: 1, max: steps.length };
  const notes = [
    steps.length > 0 &&
      slider(viewer, "Step", stepRange, Math.min(step + 1, steps.length), (to) => viewer.seek(line, to - 1)),
  ];
  const retry = button("Try again", () => viewer.fetchMissing());
  return h(
    "section",
    { id: "replay", key: "replay", class: "split", "aria-label": "Replay" },
    h(
      "div",
      { class: "card panel", "aria-busy": frame?.line !== line },
      failure && h("p", { class: "refused", role: "alert" }, failure, " ", retry),
      frame ? drawFrame(frame, viewer, { head, controls, notes }) : empty("Loading…"),
    ),
    h("div", { class: "card terminal" }, drawTranscript(viewer), h("footer", {}, copyButton(viewer), tools)),
  );
}
