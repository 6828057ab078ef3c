// The whole text of a replay, with the current line marked.

import { h } from "./dom.js";
import { button, classes } from "./parts.js";

/** @import { Markup } from "./dom.js" */
/** @import { Viewer } from "./viewer.js" */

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
      { class: classes({ frame: true, current: line === viewer.line }), onclick },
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
export function drawTranscript(viewer) {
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
export function copyButton(viewer) {
  const copy = () => {
    getSelection()?.selectAllChildren(document.getElementById("transcript") ?? document.body);
    // `navigator.clipboard` is missing over plain HTTP, which is how most labs are served.
    document.execCommand("copy");
  };
  return button("Copy transcript", viewer.hasWholeTranscript ? copy : null);
}
