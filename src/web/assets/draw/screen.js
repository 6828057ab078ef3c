// Draws a viewer: the transcript, the drawing, the undo list, the explanation and the sliders.

import { h } from "./dom.js";
import { changeBetween, drawList } from "./list.js";
import { REPEATS, actions, badge, button, empty } from "./parts.js";
import { answerInWords, checkIn, drawQuestion, drawView, stage } from "./picture.js";
import { copyButton, drawTranscript } from "./transcript.js";

/** @import { Child, Markup } from "./dom.js" */
/** @import { Frame, Viewer } from "./viewer.js" */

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
 * @param {object} place
 * @param {number} [place.step]
 * @param {import("./list.js").ListChange | null} [place.listChange]
 * @param {Child[]} controls
 */
export function drawFrame(frame, { step = Infinity, listChange }, ...controls) {
  const index = Math.min(step, frame.steps.length - 1);
  const part = frame.steps[index];
  const { view, history } = part ?? frame;
  const { answered, hidden } = frame;
  const figure = answered
    ? drawQuestion(answered.question, answered.given, answered.right)
    : drawView(view, { hidden, check: checkIn(frame.events) });
  const change = part ? changeBetween(frame.steps[index - 1]?.history, history) : listChange;
  const explanation = h(
    "p",
    { id: "explanation", "aria-live": "polite" },
    part ? part.output.trim() : explained(frame),
  );
  return stage(figure, history && drawList(history, change), ...controls, explanation);
}

/** @param {Viewer} viewer */
function scrubber(viewer) {
  /** @type {(act: () => void) => () => void} */
  const byHand = (act) => () => {
    act();
    viewer.pause();
  };
  /** @type {(label: string, range: {min: number, max: number}, value: number, seek: (to: number) => void) => Markup} */
  const slider = (label, range, value, seek) => {
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
      byHand(() => seek(target.valueAsNumber))();
    const input = h("input", {
      type: "range",
      "aria-label": label,
      "data-home": true,
      ...range,
      value: String(value),
      oninput,
    });
    return h(
      "div",
      { key: label, class: "slider" },
      input,
      h("span", { class: "muted" }, `${label} ${value} of ${range.max}`),
    );
  };
  const { line, lastLine, step, steps } = viewer;
  const stepRange = { min: 1, max: steps.length };
  return h(
    "div",
    { class: "scrubber" },
    lastLine > 0 && slider("Line", { min: 0, max: lastLine }, line, (to) => viewer.seek(to)),
    steps.length > 0 && slider("Step", stepRange, Math.min(step + 1, steps.length), (to) => viewer.seek(line, to - 1)),
    actions(
      button("Back", viewer.isAtStart ? null : byHand(() => viewer.back()), { "aria-label": "Step back", ...REPEATS }),
      viewer.isPlaying
        ? button("Pause", () => viewer.pause(), { key: "play", class: "primary" })
        : button("Play", () => viewer.play(), { key: "play", class: "primary" }),
      button("Next", viewer.isAtEnd ? null : byHand(() => viewer.next()), { "aria-label": "Step forward", ...REPEATS }),
    ),
  );
}

/** @type {(viewer: Viewer, title: string, details: Child[], ...tools: Child[]) => Markup} */
export function drawViewer(viewer, title, details, ...tools) {
  const retry = button("Try again", () => viewer.fetchMissing());
  return h(
    "section",
    { id: "replay", key: "replay", class: "split", "aria-label": "Replay" },
    h(
      "div",
      { class: "card panel", "aria-busy": viewer.frame?.line !== viewer.line },
      h("div", { class: "heading" }, h("h2", {}, title), h("p", { class: "muted" }, details)),
      viewer.failure && h("p", { class: "refused", role: "alert" }, viewer.failure, " ", retry),
      viewer.frame ? drawFrame(viewer.frame, viewer, scrubber(viewer)) : empty("Loading…"),
    ),
    h("div", { class: "card terminal" }, drawTranscript(viewer), h("footer", {}, copyButton(viewer), tools)),
  );
}
