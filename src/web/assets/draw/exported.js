// Starts the viewer in an exported file, which holds its session. See src/web/export.rs.

import { followShortcuts, render } from "./dom.js";
import { drawViewer, titleOf } from "./replay.js";
import { Viewer } from "./viewer.js";

/** @import { Frame } from "./viewer.js" */

/**
 * Each distinct value is in `values` once, and arrays and objects hold indices into it.
 * @type {{summary: import("./replay.js").Summary, frames: number[], values: unknown[]}}
 */
const { summary, frames, values } = JSON.parse(document.getElementById("session")?.textContent ?? "");

/** @type {(index: number) => unknown} */
function unpacked(index) {
  const value = values[index];
  if (Array.isArray(value)) return value.map(unpacked);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, unpacked(field)]));
}

const allFrames = /** @type {Frame[]} */ (frames.map(unpacked));
const source = {
  frame: async (/** @type {number} */ line) => /** @type {Frame} */ (allFrames[line]),
  transcript: async (/** @type {number} */ from) => allFrames.slice(from, from + 50),
};
const main = document.querySelector("main") ?? document.body;
const viewer = new Viewer(source, allFrames.length - 1, () =>
  render(main, drawViewer(viewer, summary, summary.player)),
);
document.title = titleOf(summary);
followShortcuts();
viewer.seek(0, 0);
